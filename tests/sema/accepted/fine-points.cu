#include "claims.cuh"

// noexcept is a part of a function's type.
__device__ int quiet(int) noexcept;
__device__ int loud(int);
template <class T> __device__ T maybe(T x) noexcept(sizeof(T) == 4) { return x; }
struct Methods { __device__ int get() const noexcept { return 1; } };
struct MoreMethods : Methods {};
SAME(decltype(&quiet), int (*)(int) noexcept)
SAME(decltype(&maybe<int>), int (*)(int) noexcept(true))
SAME(decltype(&maybe<char>), char (*)(char) noexcept(false))
SAME(decltype(&Methods::get), int (Methods::*)() const noexcept)
SAME(decltype(true ? &quiet : &loud), int (*)(int))
HOLDS(!std::is_same<decltype(quiet), decltype(loud)>::value)
HOLDS(std::is_convertible<decltype(&quiet), decltype(&loud)>::value)
HOLDS(!std::is_convertible<decltype(&loud), decltype(&quiet)>::value)
HOLDS(std::is_convertible<decltype(&Methods::get), int (MoreMethods::*)() const>::value)
HOLDS(noexcept(declval<decltype(&quiet)>()(1)) && !noexcept(declval<decltype(&loud)>()(1)))
template <class F> struct Throws;
template <class R, class... A, bool B> struct Throws<R(A...) noexcept(B)> : Tag<!B> {};
HOLDS(Throws<decltype(loud)>::value && !Throws<decltype(quiet)>::value)
template <class F> struct Kind;
template <class R, class A> struct Kind<R(A)> : Tag<1> {};
template <class R, class A> struct Kind<R(A) noexcept> : Tag<2> {};
HOLDS(Kind<decltype(loud)>::value == 1 && Kind<decltype(quiet)>::value == 2)
template <class R, class A> Tag<sizeof(R)> result_size(R (*)(A));
PICKS(4, result_size(quiet))
template <int (*F)(int)> __device__ int through(int x) { return F(x); }
template <class F> __global__ void takes(F f, int *out) { *out = f(1); }
template __global__ void takes(int (*)(int) noexcept, int *);
__global__ void pointers(int *out)
{
    int (*plain)(int) = maybe, (&reference)(int) = maybe<int>;
    int (*strict)(int) noexcept = [](int x) noexcept { return x; };
    int (MoreMethods::*method)() const = &Methods::get;
    *out = plain(1) + reference(2) + strict(3) + (plain == strict) + through<maybe<int>>(4) + (MoreMethods().*method)();
}

// A typedef may be more aligned than its type.
typedef __align__(16) struct { float x, y, z; } Triple;
typedef __attribute__((aligned(16))) float Quad[4];
typedef int __attribute__((aligned(8))) Wide;
using Wider = Wide;
struct Holder { char c; Triple t; char d; Quad q[2]; char e; const Wider w; Wide *p; };
struct __attribute__((packed)) Squeezed { char c; Wide w; };
HOLDS(sizeof(Triple) == 12 && alignof(Triple) == 16 && alignof(Wider) == 8 && alignof(Wide *) == 8)
HOLDS(offsetof(Holder, t) == 16 && offsetof(Holder, q) == 32 && offsetof(Holder, w) == 72 && sizeof(Holder) == 96)
HOLDS(sizeof(Squeezed) == 5)
SAME(Wide, int)

// Deduction guides compete with constructors.
template <class T> struct Box { Box(T); Box(T *); Box(T, int); Box(T &&, char, char); Box(const T &, char, char); };
template <class T> Box(T) -> Box<const T>;
template <class T> Box(T, long) -> Box<void *>;
template <class T> Box(Box<T *>) -> Box<T>;
extern int number;
SAME(decltype(Box(1)), Box<const int>)
SAME(decltype(Box(&number)), Box<int>)
SAME(decltype(Box(1.0, 2)), Box<double>)
SAME(decltype(Box(&number, 2L)), Box<void *>)
SAME(decltype(Box(number, 'a', 'b')), Box<int>)
SAME(decltype(Box(Box<char>('a'))), Box<char>)

template <class... T> struct Types { template <T... V> static constexpr long sum = (0L + ... + V); };
HOLDS(Types<int, char, bool>::sum<1, 'a', true> == 99 && Types<>::sum<> == 0)

template <class T> struct Outer { enum class Size : int; };
template <class T> enum class Outer<T>::Size : int { bytes = sizeof(T), more };
HOLDS(int(Outer<double>::Size::more) == 9 && int(Outer<char>::Size::bytes) == 1)

class Guarded { protected: int kept; __device__ int get() const { return kept; } };
struct Heir : Guarded {
    friend __device__ int peek(const Heir &heir);
    template <class T> friend __device__ int peek(const Heir &heir, T);
    __device__ int both(const Heir &other) const { return Guarded::get() + other.Guarded::kept + [&] { return get(); }(); }
};
__device__ int peek(const Heir &heir) { return heir.kept + heir.get() + heir.both(heir); }
template <class T> __device__ int peek(const Heir &heir, T) { return heir.kept; }

__global__ void named_operands(int *out, Heir heir)
{
    asm("add.s32 %[sum], %[a], %[a];" : [sum] "=r"(*out) : [a] "r"(peek(heir, 1)));
}
