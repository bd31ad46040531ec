// Less common corners of the language.
#include "claims.cuh"
#include <initializer_list>
template <class T> struct Base {
    using type = T;
    template <class U> struct R { using type = U; };
    template <class U> static constexpr int v = sizeof(U);

  protected:
    static constexpr int p = 3;
    constexpr Base(int = 0) {}
};
template <class T> struct D : Base<T> {
    using typename Base<T>::type;
    using Base<T>::p;
    using X = typename Base<T>::template R<char>::type;
    constexpr D() : D::Base(1) {}
    friend T;
};
SAME(D<int>::type, int);
SAME(D<int>::X, char);
HOLDS(D<int>().p == 3 && Base<int>::v<long> == 8);
template <template <class> class C> struct W { C<int> c; };
template <class T> struct Inj { using w = W<Inj>; };
HOLDS(sizeof(Inj<char>::w) == 1);
HOLDS([](int a, int b = 2) { return a + b; }(1) == 3);
struct NC {
    int n;
    constexpr NC() : n(1) {}
    constexpr NC(NC &o) : n(o.n + 1) {}
};
struct HNC {
    NC c;
};
constexpr int nc() {
    HNC a;
    HNC b = a;
    return b.c.n;
}
HOLDS(nc() == 2);
struct F {
    int f;
};
HOLDS(sizeof(F::f) == 4);
SAME(decltype(F::f), int);
struct R {
    int v;
    constexpr operator const int &() const { return v; }
};
constexpr int rr() {
    R r{2};
    const int &x = r;
    return &x == &r.v;
}
HOLDS(rr());
template <class T> constexpr auto fact(T n) {
    if (n < 2)
        return T(1);
    return n * fact(n - 1);
}
HOLDS(fact(4) == 24);
template <class T, class... A> constexpr T mk(A &&...a) { return T{static_cast<A &&>(a)...}; }
HOLDS(mk<F>(3).f == 3);
template <int... N> struct Dim {
    static constexpr int a[] = {N...};
};
HOLDS(Dim<1, 2>::a[1] == 2);
template <class... T> struct Al { alignas(T...) char c; };
HOLDS(alignof(Al<int, double>) == 8);
struct Op {
    constexpr int operator[](std::initializer_list<int> l) const { return l.size(); }
    constexpr Op operator-() const { return {}; }
    template <class T> constexpr int operator<(T) const { return 5; }
};
HOLDS((-Op())[{1, 2}] == 2 && Op().operator< <int>(1) == 5);
namespace n {
struct T {};
template <int I> constexpr int get(T) { return I; }
constexpr int operator+(T, T) { return 1; }
} // namespace n
HOLDS(n::T() + n::T() == 1 && n::operator+({}, {}) == 1);
template <class T> constexpr int ov(T, typename T::x * = 0) { return 1; }
constexpr int ov(...) { return 0; }
HOLDS(ov(1) == 0);
template <bool B> struct If {
    template <bool C = B, std::enable_if_t<C, int> = 0> constexpr If() : n(1) {}
    template <bool C = B, std::enable_if_t<!C, int> = 0> constexpr If() : n(2) {}
    int n;
};
HOLDS(If<false>().n == 2 && If<true>{}.n == 1);
struct Ex {
    explicit constexpr operator int() const { return 3; }
};
HOLDS(static_cast<int>(Ex()) == 3);
constexpr int sw(int x) {
    switch (x) {
    case 1:
        return 5;
    default:
        return 6;
    }
}
HOLDS(sw(1) == 5);
template <class T, T V> struct IC {
    constexpr operator T() const { return V; }
};
template <class N> constexpr int up(N n) {
    int a[n]{};
    return sizeof a + Tag<n>::value;
}
HOLDS(up(IC<int, 2>()) == 10);
template <class F, int... I> constexpr void each(F f, std::integer_sequence<int, I...>) { (f(Tag<I>{}), ...); }
constexpr int unrolled() {
    int s = 0;
    each(
        [&](auto i) {
            each(
                [&](auto j) {
                    constexpr int k = i * j;
                    if constexpr (i * j > 1)
                        s += Tag<k + i>::value;
                },
                std::make_integer_sequence<int, 3>{});
        },
        std::make_integer_sequence<int, 3>{});
    return s;
}
HOLDS(unrolled() == 13);
struct M {
    int v = 2;
    constexpr int g() const {
        return [this](auto x) { return h(x) + v; }(1);
    }
    constexpr int h(int x) const { return x; }
    static constexpr int st() {
        return [] { return 4; }();
    }
    int w = [this] { return v + 1; }();
};
HOLDS(M().g() == 3 && M::st() == 4 && M().w == 3);
template <class T> struct Fr {
    friend constexpr int hidden(Fr) { return sizeof(T); }
    template <class U> friend constexpr int both(Fr, U) { return sizeof(T) + sizeof(U); }
};
HOLDS(hidden(Fr<int>()) + hidden(Fr<char>()) + both(Fr<char>(), 1) == 10);
template <class T> struct V;
template <class T> constexpr T dot(V<T>);
template <class T> class V {
    T x = 2;
    friend constexpr T dot<>(V);
};
template <class T> constexpr T dot(V<T> v) { return v.x; }
HOLDS(dot(V<int>()) == 2);
union U {
    int i;
    float f;
    constexpr U(int x) : i(x) {}
    constexpr U(float x) : f(x) {}
};
HOLDS(U(2).i == 2);
template <class T> struct Ar { static constexpr int n = 0; };
template <class T> struct Ar<T[]> { static constexpr int n = 1; };
template <class T, size_t N> struct Ar<const T[N]> { static constexpr int n = 2; };
HOLDS(Ar<int[]>::n == 1 && Ar<const int[2]>::n == 2 && Ar<int[2]>::n == 0);
template <class T> using Ptr = T *;
template <class T> constexpr int al(Ptr<const T>) { return sizeof(T); }
HOLDS(al((short *)0) == 2);
template <int A, int B = A * 2> struct Df { static constexpr int n = B; };
template <int A> constexpr int df(Df<A>) { return A; }
HOLDS(df(Df<3>()) == 3);
template <class T> struct Vv { T v; };
template <class T> Vv(T) -> Vv<T>;
HOLDS(Vv{1}.v == 1);
__device__ void vol(volatile float *p, volatile F *q) {
    *p = *p + 1;
    p[1] = p[2] = 3;
    q->f++;
    float a = true ? *p : 0;
}
template <class T> constexpr int tv = 1;
template <class T> constexpr bool cmp() { return tv<T> < 2 && tv<T> >= 1; }
HOLDS(cmp<int>());
struct Cv {
    template <class T> constexpr operator T *() const { return nullptr; }
};
constexpr int *cvp = Cv();
HOLDS(!cvp);
template <class T> struct Sm {
    static __device__ T f();
    template <class U> static constexpr int g(U) { return 1; }
};
template <> __device__ int Sm<int>::f() { return 1; }
__global__ void k(int *o) { *o = Sm<int>::f(); }
enum class Fl { a = 1, b = 2 };
constexpr Fl operator|(Fl x, Fl y) { return Fl(int(x) | int(y)); }
HOLDS(int(Fl::a | Fl::b) == 3 && Fl::a < Fl::b);
struct In {
    struct A {
        int x = 1;
    };
    A a;
    static constexpr int k = sizeof(A);
    auto get() const -> decltype(a.x) { return a.x; }
};
HOLDS(In::k == 4);
