// C++20's values as template arguments, deduction for aggregates and aliases, and lifetimes in constant expressions.
#include "both_sides.h"
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct Shape {
    int rows, columns;
    constexpr int area() const { return rows * columns; }
};
template <Shape S> struct Tile { static constexpr int size = S.area(); float cells[S.rows][S.columns]; };
template <Shape S> requires(S.rows == 1) struct Tile<S> { static constexpr int size = -1; };
template <> struct Tile<Shape{7, 7}> { static constexpr int size = 0; };
template <Shape S> BOTH int columns_of(const Tile<S> &) { return S.columns; }
template <Shape S> BOTH const Shape *address_of() { return &S; }
template <Shape S> constexpr Shape transposed = {S.columns, S.rows};
static_assert(std::is_same_v<Tile<Shape{2, 3}>, Tile<transposed<Shape{1 + 2, 2}>>>);
static_assert(!std::is_same_v<Tile<Shape{2, 3}>, Tile<Shape{3, 2}>>);

template <size_t N> struct Text {
    char letters[N];
    constexpr Text(const char (&from)[N]) { std::copy_n(from, N, letters); }
};
template <Text T> BOTH int letter(int i) { return T.letters[i] + sizeof T; }
template <Text T> constexpr int operator""_length() { return sizeof T.letters - 1; }
template <auto V> using TypeOf = std::remove_const_t<decltype(V)>;
static_assert(std::is_same_v<TypeOf<Shape{}>, Shape> && std::is_same_v<TypeOf<1.5>, double>);
template <double D> BOTH int scaled(int x) { return x * D; }
template <double D> struct Real {};
static_assert(!std::is_same_v<Real<0.0>, Real<-0.0>> && std::is_same_v<Real<0.5>, Real<1 / 2.0>>);
template <std::array A> BOTH int pick(int i) { return A[i]; }
template <auto F> BOTH int apply(int x) { return F(x); }
constexpr auto triple = [](int x) { return 3 * x; };
class Hidden { int x = 0; };
template <auto> struct Takes;
template <class T> concept Structural = requires { typename Takes<T{}>; };
static_assert(Structural<Shape> && !Structural<Hidden>);

template <class A, class B> struct Two { A a; int gap = 5; B b; BOTH int sum() const { return a + gap + b; } };
template <class T, int N> struct Row { T items[N]; };
template <class T> struct Three { T items[3]; };
template <class... Fs> struct Overloaded : Fs... { using Fs::operator()...; };
template <class T> using Twin = std::pair<T, T>;
static_assert(std::is_same_v<decltype(Two{1, 2, 3.0}), Two<int, double>>);
static_assert(std::is_same_v<decltype(Two{.a = 'a', .b = 1L}), Two<char, long>>);
static_assert(std::is_same_v<decltype(Row{{1, 2, 3}}), Row<int, 3>> && std::is_same_v<decltype(Three{1., 2.}), Three<double>>);
static_assert(std::is_same_v<decltype(Twin(1L, 2L)), std::pair<long, long>>);

template <class... T> BOTH auto bind_doubled(T... values) { return [... twice = 2 * values](int x) { return (x + ... + twice); }; }
template <class... T> BOTH void increment(T &...values) { [&... each = values] { (++each, ...); }(); }

struct Noting {
    int *log, digit;
    constexpr ~Noting() { *log = *log * 10 + digit; }
};
constexpr int digit_of(Noting n) { return n.digit; }
constexpr int order_of_destruction()
{
    int log = 0;
    {
        Noting first{&log, 1}, pair[2] = {{&log, 2}, {&log, 3}};
        const Noting &kept = Noting{&log, 4};
        for (int i = digit_of({&log, 5});; i++) {
            Noting inner{&log, i + 1};
            if (i == 6)
                break;
        }
    }
    return log;
}
struct Pad { virtual constexpr int pad() const { return 0; } long room = 0; };
struct Animal { virtual constexpr int legs() const { return 2; } };
struct Dog : Pad, Animal { int count = 4; constexpr int legs() const override { return count; } };
constexpr int legs_of(const Animal &animal) { return animal.legs(); }
constexpr int with_memory(int n)
{
    std::vector<int> squares;
    for (int i = 0; i < n; i++)
        squares.push_back(i * i);
    std::string text = "ab";
    int *extra = new int[2]{7, 8}, sum = squares.back() + extra[1] + (text + "c").size();
    delete[] extra;
    return sum;
}
constexpr int with_unions()
{
    std::optional<int> maybe;
    maybe.emplace(4);
    std::variant<char, long> either = 'a';
    either = 30L;
    union { int whole; float real; } number = {1};
    number.real = 2;
    return *maybe + std::get<long>(either) + number.real;
}
constexpr int leaks(bool does) { int *p = new int; if (!does) delete p; return 0; }
template <bool Does> concept Constant = requires { typename Takes<leaks(Does)>; };
static_assert(Constant<false> && !Constant<true>);
template <int N> constexpr int constant = N;

BOTH void probe(Values &values, int one)
{
    Tile<Shape{2, 3}> tile;
    values.add(sizeof tile, tile.size, Tile<Shape{1, 9}>::size, Tile<Shape{7, 7}>::size, columns_of(tile));
    values.add(address_of<Shape{4, 5}>() == address_of<transposed<Shape{5, 4}>>(), address_of<Shape{4, 5}>()->columns);
    values.add(letter<"hello">(one), "four"_length, scaled<2.5>(4 * one), pick<std::array{3, 0, 9, 0}>(one + 1), apply<triple>(one));
    Overloaded both{[](int) { return 1; }, [](double) { return 2; }};
    int a = one, b = 5;
    increment(a, b);
    values.add(bind_doubled(one, 2.5, 3L)(100), bind_doubled()(one), a, b);
    values.add(Two{one, 2, 3.5}.sum(), both(one), both(1.0));
    values.add(constant<order_of_destruction()>, constant<legs_of(Dog{})>, constant<with_memory(20)>, constant<with_unions()>);
}
