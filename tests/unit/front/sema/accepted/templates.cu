// Deduction, ordering, substitution failure and packs.
#include "claims.cuh"
template <class... T> struct List {};

namespace ordering {
template <class T> Tag<1> f(T);
template <class T> Tag<2> f(T *);
template <class T> Tag<3> f(const T *);
template <class T> Tag<4> g(T &);
template <class T> Tag<5> g(const T &);
template <class T> Tag<6> g(T &&, int);
template <class T> Tag<7> g(T &, int);
template <class... T> Tag<8> h(T...);
template <class T, class... U> Tag<9> h(T, U...);
template <class T> Tag<10> h(T);
template <class T, class U> Tag<11> k(T, U);
template <class T> Tag<12> k(T, T);
template <class T> Tag<13> k(T, int *);
extern int i;
extern const int c;
SAME(decltype(f(1)), Tag<1>);
SAME(decltype(f(&i)), Tag<2>);
SAME(decltype(f(&c)), Tag<3>);
SAME(decltype(g(i)), Tag<4>);
SAME(decltype(g(c)), Tag<5>);
SAME(decltype(g(1, 1)), Tag<6>);
SAME(decltype(g(i, 1)), Tag<7>);
SAME(decltype(h()), Tag<8>);
SAME(decltype(h(1, 2)), Tag<9>);
SAME(decltype(h(1)), Tag<10>);
SAME(decltype(k(1, 2.0)), Tag<11>);
SAME(decltype(k(1, 2)), Tag<12>);
SAME(decltype(k(1, &i)), Tag<13>);
}

namespace packs {
template <class... A> struct Zip {
    template <class... B> using with = List<std::pair<A, B>...>;
};
SAME(Zip<int, char>::with<long, bool>, List<std::pair<int, long>, std::pair<char, bool>>);
template <class... T> using Nested = List<List<T, T...>...>;
SAME(Nested<int, char>, List<List<int, int, char>, List<char, int, char>>);
template <class A, class B> struct Join;
template <class... A, class... B> struct Join<List<A...>, List<B...>> { using type = List<A..., B...>; };
SAME(Join<List<>, List<int, char>>::type, List<int, char>);
template <template <class...> class F, class L> struct Map;
template <template <class...> class F, template <class...> class L, class... T> struct Map<F, L<T...>> { using type = L<F<T>...>; };
SAME(Map<std::add_pointer_t, List<int, char>>::type, List<int *, char *>);
template <size_t... I> constexpr size_t sum(std::index_sequence<I...>) { return (I + ... + 0); }
HOLDS(sum(std::make_index_sequence<100>()) == 4950);
template <class... T> List<T...> given(T...);
SAME(decltype(given<long, char>(1, 2, 3.0)), List<long, char, double>);
template <class... T, std::enable_if_t<(std::is_integral_v<T> && ...), int> = 0> Tag<1> all(T...);
Tag<0> all(...);
SAME(decltype(all(1, 'c')), Tag<1>);
SAME(decltype(all(1, 2.0)), Tag<0>);
template <class F> struct Signature;
template <class R, class... A> struct Signature<R(A...)> { using type = List<R, A...>; };
template <class R, class C, class... A> struct Signature<R (C::*)(A...) const> : Signature<R(A...)> {};
struct Functor { float operator()(int, char) const; };
SAME(Signature<decltype(&Functor::operator())>::type, List<float, int, char>);
template <auto... V> struct Values { static constexpr int size = (sizeof(V) + ...); };
HOLDS(Values<'a', 1, 2LL>::size == 13);
template <class... B> struct Overloaded : B... { using B::operator()...; };
template <class... B> Overloaded(B...) -> Overloaded<B...>;
struct Other { int operator()() const; };
SAME(decltype(Overloaded{Functor{}, Other{}}()), int);
template <class... T> constexpr int by_lambda(T... x) { int n = 0; ([&] { n = n * 10 + x; }(), ...); return n; }
HOLDS(by_lambda(1, 2, 3) == 123);
template <class... T> constexpr int captured(T... x) { return [x...] { return (x + ...); }(); }
HOLDS(captured(1, 2, 3) == 6);
}

namespace members {
template <class T> struct Outer {
    struct Inner;
    template <class U> struct Pair;
    template <class U, int N = 2> constexpr int size(U) const;
    static const int value;
    constexpr Outer(int = 3);
    constexpr operator T() const;
    enum class Kind { a, b = sizeof(T) };
    struct Unused { typename T::missing field; };
    int n;
};
template <class T> struct Outer<T>::Inner { T x[2]; constexpr int get() const; };
template <class T> constexpr int Outer<T>::Inner::get() const { return sizeof x; }
template <class T> template <class U> struct Outer<T>::Pair { T t; U u; static constexpr int get(); };
template <class T> template <class U> constexpr int Outer<T>::Pair<U>::get() { return sizeof(T) * 10 + sizeof(U); }
template <class A> template <class B, int M> constexpr int Outer<A>::size(B) const { return sizeof(B) * M; }
template <class T> constexpr Outer<T>::Outer(int v) : n(v) {}
template <class T> constexpr Outer<T>::operator T() const { return n; }
template <> template <class B, int M> constexpr int Outer<char>::size(B) const { return -1; }
template <class T> struct Outer<T *> { constexpr int size() const; };
template <class T> constexpr int Outer<T *>::size() const { return 77; }
HOLDS(Outer<int>::Inner{}.get() == 8);
HOLDS(Outer<int>::Pair<short>::get() == 42);
HOLDS(Outer<int>().size(1.0) == 16 && Outer<char>().size(1.0) == -1 && Outer<int *>().size() == 77);
HOLDS(Outer<long>() + 1 == 4 && int(Outer<short>::Kind::b) == 2);
template <class T> constexpr int width = 1;
template <class T> constexpr int width<T *> = width<T> + 1;
template <> constexpr int width<char> = 10;
HOLDS(width<int **> == 3 && width<char *> == 11);
template <class T> class Secret {
    T value = 5;
    template <class U> friend class Secret;
    template <class U> friend constexpr U open(const Secret<U> &);
    friend constexpr bool operator==(Secret a, Secret b) { return a.value == b.value; }
public:
    template <class U> constexpr T plus(Secret<U> other) const { return value + other.value; }
};
template <class U> constexpr U open(const Secret<U> &s) { return s.value; }
HOLDS(open(Secret<int>()) == 5 && Secret<int>().plus(Secret<char>()) == 10 && Secret<int>() == Secret<int>());
}

namespace two_phase {
constexpr int name() { return 1; }
template <class T> struct Base { constexpr int name() const { return 2; } };
template <class T> struct Derived : Base<T> {
    constexpr int plain() const { return name(); }
    constexpr int member() const { return this->name(); }
};
HOLDS(Derived<int>().plain() == 1 && Derived<int>().member() == 2);
constexpr int pick(long) { return 1; }
template <class T> constexpr int call(T x) { return pick(x); }
constexpr int early() { return pick(1); }
constexpr int pick(int) { return 2; }
struct Late {};
constexpr int pick(Late) { return 3; }
HOLDS(call(1) == 1 && early() == 1 && call(Late()) == 3);
template <class T> constexpr int fixed(T) { return pick('a') + 0; }
HOLDS(fixed(0) == 2);
template <class D> struct Curious { constexpr int get() const { return static_cast<const D *>(this)->n; } };
struct Leaf : Curious<Leaf> { int n = 9; };
HOLDS(Leaf().get() == 9);
}

namespace failure {
template <class T, class = void> constexpr bool has_size = false;
template <class T> constexpr bool has_size<T, std::void_t<decltype(std::declval<T &>().size())>> = true;
struct Open { int size(); };
class Closed { int size(); };
struct Deleted { int size() = delete; };
HOLDS(has_size<Open> && !has_size<Closed> && !has_size<Deleted> && !has_size<int>);
template <class T> Tag<1> is_class(int T::*);
template <class T> Tag<0> is_class(...);
HOLDS(decltype(is_class<Open>(0))::value && !decltype(is_class<int>(0))::value);
template <class T, T> struct Check;
template <class T> Tag<1> has_member(Check<int (T::*)(), &T::size> *);
template <class T> Tag<0> has_member(...);
HOLDS(decltype(has_member<Open>(0))::value && !decltype(has_member<Tag<1>>(0))::value);
template <int N> std::enable_if_t<(N > 1), Tag<1>> big();
template <int N> std::enable_if_t<N <= 1, Tag<0>> big();
HOLDS(decltype(big<2>())::value && !decltype(big<1>())::value);
}

namespace deduction {
template <class T, int N> struct Vector { T v[N]; };
template <class T, int N> struct Child : Vector<T, N> {};
template <class T, int N> List<T, Tag<N>> from_base(const Vector<T, N> &);
SAME(decltype(from_base(Child<char, 3>())), List<char, Tag<3>>);
template <class T, size_t N> List<T, Tag<N>> from_list(const T (&)[N]);
SAME(decltype(from_list({1, 2, 3})), List<int, Tag<3>>);
SAME(decltype(from_list("ab")), List<char, Tag<3>>);
template <class R, class A> List<R, A> from_function(R (*)(A));
int overloaded(char);
int overloaded(char, char);
SAME(decltype(from_function(overloaded)), List<int, char>);
template <class T> struct Box {
    using Value = T;
    Box(const Value &);
    template <class U> Box(T *, U, U);
};
Box(const char *) -> Box<long>;
SAME(decltype(Box(1.0)), Box<double>);
SAME(decltype(Box((short *)0, 1, 2)), Box<short>);
SAME(decltype(Box(Box(1))), Box<int>);
struct Anything { template <class T> constexpr operator T() const { return T(7); } };
HOLDS(int(Anything()) == 7);
template <class T = int, T N = 3> constexpr T defaults(T x = N) { return x; }
HOLDS(defaults() == 3 && defaults<char, 4>() == 4 && defaults(5L) == 5);
template <class T> constexpr int declared_first(T, int = 6);
template <class U> constexpr int declared_first(U, int n) { return n; }
HOLDS(declared_first(0) == 6);
constexpr int twice(int x) { return 2 * x; }
template <int (*F)(int)> constexpr int by_pointer() { return F(4); }
template <int (&F)(int)> constexpr int by_reference() { return F(5); }
HOLDS(by_pointer<twice>() == 8 && by_pointer<&twice>() == 8 && by_reference<twice>() == 10);
struct Point { int x, y; };
template <int Point::*M> constexpr int get(Point p) { return p.*M; }
HOLDS(get<&Point::y>({1, 2}) == 2);
template <int Point::*M> struct Which : Tag<0> {};
template <> struct Which<&Point::y> : Tag<1> {};
HOLDS(Which<&Point::y>::value && !Which<&Point::x>::value);
}
