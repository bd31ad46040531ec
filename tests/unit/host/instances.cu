// Every kind of template argument reaches the device as the host compiler meant it.
#include "identity.cuh"
#include <array>
#include <utility>

struct S {
    int a, b;
    __device__ int get() const { return a; }
    __device__ int get() { return b; }
    __device__ int operator()(int) const noexcept { return 0; }
    struct Inner;
    template <class> struct Member {};
};
namespace n {
struct S;
inline namespace v2 {
struct __attribute__((abi_tag("tag"))) Tagged {};
template <class> struct Box;
}
namespace {
struct Hidden;
}
enum Plain { MINUS = -3, BIG = 1 << 30 };
extern "C" __device__ int in_c() { return 0; }
}
namespace {
struct Hidden;
typedef Hidden Outer;
}
using namespace n;
typedef struct { int x; } Typedefed;
typedef enum { ONLY } TypedefedEnum;
enum class Wide : unsigned long long { TOP = ~0ull };
template <class T> using Alias = T *;
struct stat_like;
int stat_like(int);

__device__ int variable, array[3];
static __device__ int internal;
template <class T> __device__ T instance;
__device__ int overloaded(int) { return 0; }
__device__ int overloaded(float) { return 0; }
template <class T> __device__ T generic(T x) { return x; }
template <class T> __device__ T generic(T *x) { return *x; }
template <class T> __device__ auto guarded(T x) -> std::enable_if_t<std::is_integral<T>::value && sizeof(x + 1) != 3, decltype(-x)> { return x; }

template <auto... V> struct Values;
template <auto... V> __global__ void of_values() { found = place_of<Values<V...>>(); }
template <auto... V> struct Launch<Values<V...>> {
    static void run() { of_values<V...><<<1, 1>>>(); }
};
template <int &R, int (*Whole)[3], const int *First, int ::S::*Null> struct Typed;
template <int &R, int (*Whole)[3], const int *First, int ::S::*Null> __global__ void of_typed() { found = place_of<Typed<R, Whole, First, Null>>(); }
template <int &R, int (*Whole)[3], const int *First, int ::S::*Null> struct Launch<Typed<R, Whole, First, Null>> {
    static void run() { of_typed<R, Whole, First, Null><<<1, 1>>>(); }
};
template <template <class> class...> struct Templates;
template <template <class> class... T> __global__ void of_templates() { found = place_of<Templates<T...>>(); }
template <template <class> class... T> struct Launch<Templates<T...>> {
    static void run() { of_templates<T...><<<1, 1>>>(); }
};
// A parameter with no name and a default still tells instances apart.
template <int N> struct Unnamed;
template <class T, int = 4> __global__ void of_unnamed() { found = place_of<T>(); }
template <> __global__ void of_unnamed<Unnamed<8>, 4>() { found = -2; }
template <int N> struct Launch<Unnamed<N>> {
    static void run() { of_unnamed<Unnamed<N>, N><<<1, 1>>>(); }
};

struct Cases {
    typedef List<::S, n::S, ::S::Inner, ::S::Member<n::S>, Tagged, Box<Box<Tagged>>, n::Hidden, Outer, Typedefed,
                 TypedefedEnum, struct stat_like, Plain, void, char, signed char, wchar_t, char16_t, long, long long,
                 __int128, std::nullptr_t, const volatile int, int *__restrict__ *, int &, int &&, int[], const int[2][3],
                 int(), int(...), int (*)(float, ...) noexcept, int() const &&, int ::S::*, int (::S::*)() const,
                 List<int (::S::*)(), int(), int (::S::*)()>, float4, std::pair<int, std::array<short, 2>>,
                 std::integer_sequence<char, 1, -1>,
                 Values<>, Values<1>, Values<1u>, Values<1L>, Values<(short)1>, Values<true>, Values<'\1', -1LL>,
                 Values<MINUS, BIG>, Values<(Plain)7>, Values<Wide::TOP>, Values<ONLY>, Values<nullptr>,
                 Values<(int *)nullptr>, Values<&variable>, Values<&internal>, Values<&instance<char>>, Values<in_c>,
                 Values<(int (*)(int))overloaded>, Values<(int (*)(float))overloaded>, Values<(int (*)(int))generic<int>>,
                 Values<(int (*)(int *))generic<int>>, Values<guarded<int>, 2>, Values<&::S::a>, Values<&::S::b>,
                 Values<(int (::S::*)())&::S::get>, Values<(int (::S::*)() const)&::S::get>, Values<&::S::operator()>,
                 Typed<variable, &array, array, nullptr>, Typed<internal, nullptr, &variable, &::S::b>,
                 Templates<>, Templates<Box, Alias>, Templates<::S::Member, Box>, Unnamed<8>>
        list;
};

int main() { return run_all(Cases::list()); }
