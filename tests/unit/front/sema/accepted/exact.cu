// Corners of the language in which a wrong answer would change a choice without a word.
#include <limits>
#include <type_traits>
#include <utility>
using std::is_same;

template <char> struct Narrow {};
template <int N, class = Narrow<N>> constexpr bool fits(int) { return true; }
template <int N> constexpr bool fits(long) { return false; }
template <unsigned> constexpr bool takes(int) { return true; }
template <int> constexpr bool takes(long) { return false; }
static_assert(fits<5>(0) && !fits<300>(0) && takes<1>(0) && !takes<-1>(0), "");

template <class T, class = T *> constexpr bool points(int) { return true; }
template <class T> constexpr bool points(long) { return false; }
static_assert(points<void()>(0) && !points<void() const>(0) && !points<void() &>(0), "");

struct Abstract { __device__ virtual void f() = 0; };
struct Destroyed { Destroyed(const Destroyed &) = default; __device__ ~Destroyed() {} };
struct Bound { int &&to; };
static_assert(!std::is_convertible<Abstract, Abstract>::value && !std::is_trivially_copy_constructible<Destroyed>::value, "");
static_assert(!std::is_copy_constructible<Bound>::value && std::is_move_constructible<Bound>::value, "");

namespace n {
template <class T> struct HasTag {
    template <class U> static char f(typename U::Tag *);
    template <class U> static long f(...);
    static const bool value = sizeof(f<T>(0)) == 1;
};
}
class Friendly { struct Tag; template <class> friend struct n::HasTag; };
class Closed { struct Tag; };
static_assert(n::HasTag<Friendly>::value && !n::HasTag<Closed>::value, "");

typedef float Wide __attribute__((aligned(16)));
extern Wide sample;
struct Aligned { char c; decltype(sample) v; };
struct AlignedAgain { char c; __typeof__(Aligned::v) v; };
static_assert(sizeof(Aligned) == 32 && sizeof(AlignedAgain) == 32, "");

struct Inner { typedef int type; };
struct Nested { typedef Inner type; };
using Innermost = Nested::type::type;
class Never;
static_assert(sizeof(void(Never::*)()) == 16 && is_same<Innermost, int>::value, "");
static_assert(std::is_function<int(Inner::*(Inner &))()>::value && std::is_function<int(int) &>::value, "");

struct First { __device__ constexpr int f() const { return 1; } };
struct Second : First { using First::f; __device__ constexpr int f() const { return 2; } };
struct Third : Second { using Second::f; };
static_assert(Third().f() == 2, "");

__device__ constexpr int of_int(int) { return 1; }
__device__ constexpr int of_float(float) { return 2; }
struct Callable {
    typedef int (*OfInt)(int), (*OfFloat)(float);
    __device__ constexpr operator OfInt() const { return of_int; }
    __device__ constexpr operator OfFloat() const { return of_float; }
};
static_assert(Callable()(1) == 1 && Callable()(1.f) == 2, "");

struct Unique { Unique() = default; Unique(const Unique &) = delete; };
long anything(...);
static_assert(sizeof(anything(std::declval<Unique &>())) == 8, "");
static_assert(is_same<decltype(true ? (int **)0 : (const int **)0), const int *const *>::value, "");
static_assert(is_same<std::integer_sequence<int, __integer_pack(3)...>, std::integer_sequence<int, 0, 1, 2>>::value, "");
constexpr int checked(int x) { return x > 0 ? x : throw "not positive"; }
static_assert(checked(3) == 3 && !noexcept(throw 1), "");

struct Part { Part() = default; __device__ Part(int) {} };
struct Whole { __device__ Whole(Part, int = 0) {} };

__global__ void kernel(int x)
{
    Whole function(Part(x)), variable(Part(x), 1);
    static_assert(std::is_function<decltype(function)>::value && is_same<decltype(variable), Whole>::value, "");
    [=] { static_assert(is_same<decltype((x)), const int &>::value && is_same<decltype(x), int>::value, ""); }();
    [=]() mutable { static_assert(is_same<decltype((x)), int &>::value, ""); }();
    [&] { static_assert(is_same<decltype((x)), int &>::value, ""); }();
    auto hides = [=](auto) { int (*x)() = nullptr; return x; };
    static_assert(std::is_empty<decltype(hides)>::value, "");
}

static_assert(std::is_integral_v<__int128> && std::is_same_v<std::make_unsigned_t<__int128>, unsigned __int128>);
static_assert(std::numeric_limits<__int128>::max() >> 126 == 1 && std::numeric_limits<__int128>::min() >> 126 == -2);
static_assert(std::numeric_limits<unsigned __int128>::digits10 == 38 && std::numeric_limits<short>::min() == -32768);

// A pattern that is expanded no times is not checked.
constexpr int count_of(...) { return 1; }
template <class T, int... I> constexpr auto parts(T t) -> decltype(count_of(t.template get<I>()...)) { return sizeof...(I); }
static_assert(parts(std::true_type()) == 0);
template <class T, int... I> constexpr int sum(T t) { return (t.template get<I>() + ... + 1) + (2 + ... + T::at[I]); }
static_assert(sum(std::true_type()) == 3);
template <int... I> constexpr int shifted() { return (I >> ... >> 1) + (8 >> ... >> I); }
static_assert(shifted<>() == 9 && shifted<2>() == 3);

// A constructor that fits as well as a conversion function is chosen, even if it is deleted.
struct Source;
struct Refusing { explicit Refusing(Source) = delete; };
struct Source { __device__ operator Refusing() const; };
static_assert(std::is_convertible_v<Source, Refusing> && !std::is_constructible_v<Refusing, Source>);

namespace outer { inline namespace inner { template <int> constexpr int nested(); constexpr int plain(); } }
template <int N> constexpr int outer::nested() { return N; }
constexpr int outer::plain() { return 4; }
static_assert(outer::inner::nested<3>() + outer::plain() == 7);
namespace outer { inline namespace inner { template <class> struct Later; } }
template <class T> struct outer::Later { T held; };
static_assert(sizeof(outer::inner::Later<short>) == 2);

// A constructor that guides deduction may use the member templates of its class.
template <class T> struct Guided {
    template <class U> using Small = std::enable_if_t<sizeof(U) <= sizeof(T), int>;
    template <class U> static constexpr bool fits() { return sizeof(U) > 1; }
    template <class U, Small<U> = 0, bool = fits<U>()> constexpr Guided(T, U) {}
    constexpr Guided(char, T) {}
};
static_assert(is_same<decltype(Guided(1L, 2)), Guided<long>>::value);

// An explicit conversion function makes no temporary for a reference.
struct Guarded { explicit operator int() const; };
static_assert(std::is_constructible_v<int, Guarded> && !std::is_constructible_v<const int &, Guarded>);
static_assert(is_same<decltype(true ? std::declval<const int *const &>() : std::declval<int *&>()), const int *>::value);

template <class T, T = "text"> constexpr bool takes_text(int) { return true; }
template <class T> constexpr bool takes_text(...) { return false; }
static_assert(!takes_text<bool>(0));

struct Concealed : private std::true_type {};
static_assert(is_same<decltype((const std::true_type &)Concealed()), const std::true_type &>::value);
enum Unchanging {};
struct Either { operator Unchanging &() volatile; operator unsigned &() const; };
static_assert(is_same<decltype(std::declval<Either &>() *= 2), unsigned &>::value);
template <class T> constexpr auto is_whole(int) -> decltype(bool{std::declval<T>()}) { return true; }
template <class T> constexpr bool is_whole(...) { return false; }
static_assert(is_whole<bool>(0) && !is_whole<int (&)()>(0));

struct Numbered { int number = 5; };
struct Sealed : Concealed, private Numbered { int other = 6; };
static_assert(is_same<decltype((int Sealed::*)&Numbered::number), int Sealed::*>::value);
struct Twofold { operator int() const; operator char() const; };
template <class T> constexpr auto has_choice(int) -> decltype(true ? std::declval<T>() : Unchanging(), true) { return true; }
template <class T> constexpr bool has_choice(...) { return false; }
static_assert(has_choice<std::true_type>(0) && !has_choice<Twofold>(0));
