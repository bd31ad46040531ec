// What the random hierarchies leave out: dominance in lookup, traits, null pointers, zeroing and inherited constructors.
//! buffer out i64 32 values 0
//! launch run grid=1 block=2 out
//! check out
#include <new>
struct Root {
    int id;
    int Root::*member;
    __device__ int name() const { return 1; }
    __device__ operator int() const { return 1; }
    __device__ virtual int pure() const = 0;
};
struct Left : virtual Root { long left; };
struct Right : virtual Root {
    __device__ int name() const { return 2; }
    __device__ operator int() const { return 2; }
    __device__ int pure() const override { return 7 + id; }
};
struct Both : Left, Right {};
struct Hidden : private virtual Root {};
struct Reachable : Hidden, Right {};
static_assert(__is_abstract(Left) && !__is_abstract(Both) && __is_base_of(Root, Both), "");

struct Empty {};
struct Shares : virtual Empty {};
static_assert(!__is_polymorphic(Shares) && !__is_empty(Shares) && !__is_standard_layout(Shares), "");
static_assert(!__is_trivially_copyable(Shares) && !__is_aggregate(Shares) && __has_trivial_destructor(Shares), "");
template <class D, class B> __device__ auto casts_down(B *b) -> decltype(static_cast<D *>(b), 1) { return 1; }
template <class D> __device__ int casts_down(...) { return 0; }

template <class T> struct Value {
    T value;
    __device__ Value(T x) : value(x) {}
};
struct First : virtual Value<int> { using Value::Value; };
struct Second : First { using First::First; };
struct Other : virtual Value<int> { __device__ Other() : Value(-1) {} };
struct Joined : First, Other {
    __device__ Joined(int x) : Value(x), First(0) {}
    __device__ Joined() : Joined(40) {}
};
struct Last : Joined { __device__ Last() : Value(50) {} };
template <class T> __device__ T value_of(const Value<T> &v) { return v.value; }

struct Tagged { [[no_unique_address]] Empty tag; int x; };
__device__ __attribute__((noinline)) Root *root_of(Left *left) { return left; }
__device__ __attribute__((noinline)) void assign_tag(Tagged &to, const Tagged &from) { to.tag = from.tag; }

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    out += 16 * t;
    alignas(Both) char bytes[sizeof(Both)];
    __builtin_memset(bytes, 0x55, sizeof bytes);
    Both &both = *new (bytes) Both();
    *out++ = both.id + both.left, *out++ = !both.member;
    both.id = t;
    *out++ = both.name(), *out++ = both + 0, *out++ = static_cast<Left &>(both).pure();
    Root *root = root_of(t ? &both : nullptr);
    *out++ = root ? (char *)root - bytes : -1;
    *out++ = both.*&Root::id + (both.*&Root::pure)();
    Reachable reachable = Reachable();
    *out++ = static_cast<Root &>(reachable).pure();
    *out++ = casts_down<Left>(root) * 10 + casts_down<Both>((Left *)&both);
    *out++ = value_of(Second(30 + t)), *out++ = value_of(Joined()), *out++ = value_of(Last());
    Tagged a = {{}, t + 1}, b = {{}, 9};
    assign_tag(a, b);
    *out++ = sizeof a * 10 + a.x;
}
