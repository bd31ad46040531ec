// Conversions, overload resolution, initialisation and the ambiguities of the grammar.
#include <initializer_list>
#include "claims.cuh"

struct A {};
struct B : A {};
struct C : B {};
enum Plain { plain };
enum Small : char { small };

namespace ranking {
Tag<1> number(int);
Tag<2> number(double);
Tag<3> number(char);
PICKS(1, number(short()));
PICKS(1, number(true));
PICKS(1, number(plain));
PICKS(2, number(1.0f));
PICKS(3, number(small));
Tag<1> pointer(void *);
Tag<2> pointer(A *);
Tag<3> pointer(const B *);
Tag<4> pointer(bool);
PICKS(1, pointer((int *)0));
PICKS(3, pointer((C *)0));
PICKS(4, pointer((const int *)0));
Tag<1> reference(A &);
Tag<2> reference(const A &);
Tag<3> reference(A &&);
PICKS(1, reference(declval<C &>()));
PICKS(2, reference(declval<const A>()));
PICKS(3, reference(B()));
PICKS(3, reference({}));
Tag<1> list(std::initializer_list<long>);
Tag<2> list(int);
PICKS(1, list({1}));
struct Member {
    Tag<1> get() &;
    Tag<2> get() const &;
    Tag<3> get() &&;
    static Tag<4> get(int);
};
PICKS(1, declval<Member &>().get());
PICKS(2, declval<const Member &>().get());
PICKS(3, Member().get());
PICKS(4, Member().get(1));
struct Two { operator int() const; operator float() const; };
Tag<1> converted(float);
PICKS(1, converted(Two()));
struct Number { operator int() const; };
struct Big { Big(Number); Big(int); };
Big operator+(Big, Big);
SAME(decltype(Number() + 1), int);
SAME(decltype(Number() + Big(1)), Big);
struct Handle { operator float *() const; explicit operator bool() const; };
SAME(decltype(Handle()[1]), float &);
SAME(decltype(*Handle()), float &);
SAME(decltype(Handle() + 1), float *);
SAME(decltype(!Handle()), bool);
struct Hidden { Tag<1> f(int); Tag<2> f(char); };
struct Using : Hidden { using Hidden::f; Tag<3> f(int); };
PICKS(3, Using().f(1));
PICKS(2, Using().f('c'));
Tag<1> operator|(Plain, Plain);
PICKS(1, plain | plain);
SAME(decltype(plain | 1), int);
}

namespace types {
extern int i;
extern const int c;
struct Bits { unsigned few : 3, all : 32; long wide : 40; };
extern Bits bits;
SAME(decltype(true ? i : c), const int &);
SAME(decltype(true ? i : 1L), long);
SAME(decltype(true ? declval<B &>() : declval<A &>()), A &);
SAME(decltype(true ? B() : A()), A);
SAME(decltype(true ? &c : (void *)0), const void *);
SAME(decltype(true ? nullptr : &i), int *);
SAME(decltype(true ? "a" : "bc"), const char *);
SAME(decltype(bits.few + 1), int);
SAME(decltype(bits.all + 1), unsigned);
SAME(decltype(1u + 1L), long);
SAME(decltype(1UL + 1LL), unsigned long long);
SAME(decltype(char() << 1L), int);
SAME(decltype((i, c)), const int &);
SAME(decltype(++i), int &);
SAME(decltype(i++), int);
SAME(decltype(Bits().wide), long);
SAME(decltype(0xffffffff), unsigned);
SAME(decltype(4294967295), long);
SAME(decltype(u"a"), const char16_t (&)[2]);
SAME(decltype(sizeof 1), size_t);
HOLDS(sizeof(R"x(a)"b)x") == 5 && 1'000 == 1000 && 0b101 == 5 && '\377' == char(255));
constexpr unsigned long long operator""_k(unsigned long long n) { return n * 1024; }
template <char... D> constexpr int operator""_digits() { return sizeof...(D); }
constexpr size_t operator""_length(const char *, size_t n) { return n; }
HOLDS(2_k == 2048 && 12345_digits == 5 && "abc"_length == 3);
}

namespace grammar {
struct S { int v; constexpr S(int n = 1) : v(n) {} constexpr S operator()(int n) const { return v + n; } };
constexpr int statements(int x)
{
    int(y) = 2;
    S(x).v;
    S s(int(x) + 1), t{S(x)}, u((S(3)));
    return y + s.v + t.v + u.v;
}
HOLDS(statements(10) == 26);
typedef int (*(*Table)[2])(char);
SAME(std::remove_pointer_t<Table>, int (*[2])(char));
int vexing(S());
SAME(decltype(vexing), int(S (*)()));
HOLDS((int(3) + 1) * (S(2).v) == 8 && sizeof(int(1)) == 4 && sizeof(int (*)(int)) == 8);
template <int N> struct V { static constexpr int n = N; };
HOLDS(V<(4 >> 1)>::n == 2 && V<V<1>::n + 1>::n == 2 && V<int(2.5)>::n == 2 && V<(1 > 0)>::n == 1);
constexpr int lower = 1, upper = 2;
constexpr bool first = lower < upper, second = upper > lower;
constexpr int defaults(int a = std::is_same<int, char>::value, int b = lower < upper) { return a * 10 + b; }
HOLDS(first && second && defaults() == 1);
struct stat { int n; };
int stat(struct stat *);
HOLDS(sizeof(struct stat) == 4);
inline namespace v1 { constexpr int version = 1; }
namespace a::b { constexpr int deep = 2; }
namespace alias = a::b;
HOLDS(grammar::version + alias::deep == 3);
}

namespace initialisation {
struct Inner { int a, b = a + 1; };
struct Outer : A { Inner inner[2]; char text[4]; union { int i; float f; }; };
constexpr Outer elided = {{}, 1, 2, {3}, "ab", 7};
HOLDS(elided.inner[1].b == 4 && elided.text[1] == 'b' && !elided.text[3] && elided.i == 7);
struct Options { int x = 1, y = 2, z; };
constexpr Options designated = {.y = 5, .z = 6};
HOLDS(designated.x == 1 && designated.y == 5 && designated.z == 6);
struct Which {
    int n;
    constexpr Which() : n(0) {}
    constexpr Which(int, int) : n(1) {}
    constexpr Which(std::initializer_list<int> l) : n(10 + l.size()) {}
    constexpr Which(float *) : Which(1, 2) { n += 100; }
};
HOLDS(Which{}.n == 0 && Which(1, 2).n == 1 && Which{1, 2}.n == 12 && Which{nullptr}.n == 101);
struct Heir : Which { using Which::Which; int more = 4; };
HOLDS(Heir(1, 2).n == 1 && Heir(1, 2).more == 4);
struct Pinned { int n; constexpr Pinned(int v) : n(v) {} Pinned(Pinned &&) = delete; };
constexpr Pinned make() { return Pinned(3); }
constexpr Pinned pinned = make();
HOLDS(pinned.n == 3);
constexpr int primes[] = {2, 3, 5};
HOLDS(sizeof primes == 12 && primes[2] == 5);
enum class Byte : unsigned char {};
HOLDS(Byte{7} == Byte(7));
}

namespace classes {
struct MoveOnly { MoveOnly(MoveOnly &&); };
struct Holder { MoveOnly m; };
struct Constant { const int n; };
struct Virtual { virtual void f() = 0; };
struct Concrete : Virtual { void f() override; };
struct Private : private A {};
HOLDS(!std::is_copy_constructible<Holder>::value && std::is_move_constructible<Holder>::value);
HOLDS(!std::is_copy_assignable<Constant>::value && std::is_trivially_copyable<Constant>::value);
HOLDS(std::is_abstract<Virtual>::value && std::is_default_constructible<Concrete>::value);
HOLDS(std::is_convertible<C *, A *>::value && !std::is_convertible<Private *, A *>::value);
int may_throw();
int never_throws() noexcept(sizeof(int) == 4);
HOLDS(noexcept(never_throws() + 1) && !noexcept(may_throw()));
#pragma pack(push, 2)
struct Packed { char c; double d; };
#pragma pack(pop)
struct alignas(32) Wide { char c; alignas(8) char d[3]; };
typedef struct { char c; int i; } __attribute__((packed)) Tight;
HOLDS(sizeof(Packed) == 10 && sizeof(Wide) == 32 && offsetof(Wide, d[1]) == 9 && sizeof(Tight) == 5);
}

// Each name is read once, however deeply the arguments nest.
template <int N> struct Next { constexpr operator int() const { return N + 1; } };
#define FOUR(x) Next<Next<Next<Next<x>{}>{}>{}>{}
HOLDS(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(0)))))))) == 32);
