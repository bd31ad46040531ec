#include "claims.cuh"
#include <initializer_list>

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
template <class R, class C> R method_result(R (C::*method)() const, C object);
SAME(decltype(method_result(&Methods::get, Methods())), int)
__device__ int parenthesised(int(x)) { return x; }
__device__ int recast() { return reinterpret_cast<int (*)(int) noexcept>(parenthesised)(0); }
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

struct Loud { Loud() {} Loud(Loud &&) {} };
struct HoldsLoud { Loud loud[2]; };
struct EndsLoudly { ~EndsLoudly() noexcept(false) {} };
struct HoldsEnd { EndsLoudly end; };
HOLDS(!std::is_nothrow_move_constructible<HoldsLoud>::value && !noexcept(HoldsLoud()) && !noexcept(HoldsEnd()))
HOLDS(std::is_nothrow_move_constructible<MoreMethods>::value)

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

template <class T> struct List { List(std::initializer_list<T>); List(T *, T *); };
SAME(decltype(List{&number, &number}), List<int *>)
SAME(decltype(List(&number, &number)), List<int>)

template <class T> struct Tuned { struct Options {}; enum class Mode { fast }; Tuned(T, Options = {}); Tuned(T *, Mode, int); };
SAME(decltype(Tuned(1.0)), Tuned<double>)
SAME(decltype(Tuned(&number, {}, 1)), Tuned<int>)

__device__ int counter;
template <int &R> __device__ int bump() { return ++R; }
struct Null { template <class T> __device__ operator T *() const { return nullptr; } };
__global__ void statements(int *out)
{
    switch (*out) {
    [[likely]] case 1:
        [[likely]] *out = bump<counter>();
        [[fallthrough]];
    default:
        [[maybe_unused]] float *none = Null().operator float *();
    }
}

// A value gives its type to a template parameter.
template <auto> struct Member;
template <class C, class T, T C::*M> struct Member<M> { using type = T; };
SAME(Member<&Holder::c>::type, char)
template <class T, T N> T length(int (&)[N]);
SAME(decltype(length(declval<int (&)[3]>())), size_t)

// Narrowing and access decide whether a template is chosen.
template <class To, class From> auto braces(int) -> decltype(To{declval<From>()}, Tag<1>());
template <class To, class From> Tag<0> braces(...);
struct Small { short value; };
PICKS(1, braces<int, short>(0))
PICKS(0, braces<int, long>(0))
PICKS(0, braces<unsigned, int>(0))
PICKS(0, braces<float, double>(0))
PICKS(0, braces<Small, int>(0))
PICKS(1, braces<Small, char>(0))
class Secretive { using type = int; template <class T> friend typename T::type reveal(T); };
template <class T> typename T::type reveal(T);
template <class T, class = typename T::type> Tag<1> has_type(int);
template <class T> Tag<0> has_type(...);
PICKS(0, has_type<Secretive>(0))
SAME(decltype(reveal(Secretive())), int)

struct Callable { using Pointer = Tag<1> (*)(int); operator Pointer() const; Tag<2> operator()(int, int) const; };
PICKS(1, Callable()(0))
PICKS(2, Callable()(0, 0))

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

// What can be a declaration is one, even with its name in parentheses.
struct Adder { int n; constexpr Adder(int n = 0) : n(n) {} constexpr Adder operator()(int m) const { return n + m; } };
constexpr int declared_in_parentheses(int x)
{
    int sum = 0, one = 1;
    { Adder(x)(20); sum += x.n; }
    { int(x)(300), y(4000), (z)(50000); sum += x + y + z; }
    { Adder(x), y = 600000; sum += x.n + y.n; }
    { int(*p)(&one); sum += *p; }
    Adder(x)(sum++).n;
    Adder(x)(1)(sum++);
    Adder(x), sum++;
    return sum;
}
HOLDS(declared_in_parentheses(7) == 654324)
constexpr int(at_namespace_scope)(5);
HOLDS(at_namespace_scope == 5)

// A constructor's parameters may name the static members and enumerators of its class.
template <class T> struct Rows {
    static constexpr int width = 2, height{3};
    enum { depth = sizeof(T) };
    const static unsigned last = width + 1;
    static constexpr int twice(int n) { return 2 * n; }
    constexpr Rows(T (&)[width]) {}
    constexpr Rows(T, Tag<height + depth>) {}
    constexpr Rows(T, Tag<twice(last)>, decltype(width)) {}
};
SAME(decltype(Rows(declval<float (&)[2]>())), Rows<float>)
SAME(decltype(Rows('a', Tag<4>())), Rows<char>)
SAME(decltype(Rows(1.0, Tag<6>(), 1)), Rows<double>)

constexpr std::byte mixed(std::byte b) { return ((b <<= 1) |= std::byte{1}) ^= (~std::byte{0xf0} & std::byte{0x3c}) >> 1; }
HOLDS(std::to_integer<int>(mixed(std::byte{0x88})) == 0x17 && sizeof(std::byte) == 1)
