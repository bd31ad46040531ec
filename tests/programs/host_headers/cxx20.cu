// C++20, in the program and in the standard library.
#include "both_sides.h"
#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <numbers>
#include <optional>
#include <ranges>
#include <span>
#include <tuple>
#include <variant>

template <class T> concept Addable = requires(T t) { t + t; { -t } noexcept -> std::convertible_to<T>; };
template <class T> concept Small = Addable<T> && sizeof(T) < 8;
template <class T> BOTH int rank(T) { return 0; }
template <Addable T> BOTH int rank(T) { return 1; }
BOTH int rank(Small auto) { return 2; }
template <class T> requires(sizeof(T) == 4) BOTH int sized(T) { return 1; }
BOTH int sized(long) { return 2; }

struct Undying { ~Undying() = delete; };
template <class T> concept Makes = requires(T (*make)()) { make(); };
static_assert(Makes<int> && !Makes<Undying>);

template <class T> struct Kind { static constexpr int value = 0; };
template <std::integral T> struct Kind<T> { static constexpr int value = 1; };
template <std::signed_integral T> struct Kind<T> { static constexpr int value = 2; };

template <class T> struct Wrapper {
    T held;
    template <class U> BOTH explicit(!std::same_as<T, U>) Wrapper(U u) : held(u) {}
    Wrapper(const Wrapper &) requires std::integral<T> = default;
    BOTH Wrapper(const Wrapper &other) : held(other.held + 1) {}
    BOTH int get() const requires std::floating_point<T> { return 1; }
    BOTH int get() const { return 2; }
};

struct Version {
    int major, parts[2];
    float weight;
    auto operator<=>(const Version &) const = default;
};
struct Meters {
    int value;
    BOTH bool operator==(int other) const { return value == other; }
    BOTH std::strong_ordering operator<=>(int other) const { return value <=> other; }
};

struct Defaulted { Defaulted() = default; long a; char c; };
struct Tail : Defaulted { char d; };
struct Point { int x, y; };
enum class Colour { red, green };
consteval int where() { return std::is_constant_evaluated() ? 1 : 2; }

BOTH void probe(Values &values, int one)
{
    values.add(rank(&one), rank(1.0), rank(one), sized(one), sized('a'), Kind<float>::value, Kind<unsigned>::value, Kind<int>::value);
    Wrapper<int> whole(one), same = whole;
    Wrapper<float> real(one), more = real;
    values.add(same.held, more.held, whole.get(), real.get(), std::is_trivially_copyable_v<Wrapper<int>>, std::is_convertible_v<long, Wrapper<int>>);

    Version a = {1, {2, 3}, 0}, b = {1, {2, 3 + one}, 0};
    values.add(a < b, a == b, a != b, b >= a, std::same_as<decltype(a <=> b), std::partial_ordering>);
    values.add(1 == Meters{one}, 2 != Meters{one}, 0 < Meters{one}, Meters{one} > 5, (one <=> 2) < 0, (1.0 <=> NAN) == std::partial_ordering::unordered);

    using enum Colour;
    Point p(one, 2);
    auto twice = []<class T>(T x) requires Addable<T> { return x + x; };
    values.add(sizeof(Tail), p.y, std::is_constructible_v<Point, int>, std::is_constructible_v<std::array<int, 2>, int>, green, where());
    values.add(twice(one), decltype(twice)()(2), std::same_as<decltype(u8'a'), char>, __cpp_concepts, __cpp_lib_span);

    std::array numbers = {5, 3, 4 * one, 1};
    std::span<int> view(numbers);
    std::ranges::sort(numbers);
    int sum = 0;
    for (int scale = 2; int x : view | std::views::filter([](int x) { return x % 2; }) | std::views::transform(twice))
        sum += scale * x;
    values.add(view.subspan(1).front(), sum, std::ranges::max(numbers), numbers < std::array{9, 9, 9, 9});
    values.add(std::bit_cast<unsigned>(1.f * one), std::popcount(7u * one), std::bit_ceil(5u), 100 * std::numbers::pi);
    std::optional<int> some = one;
    std::variant<int, float> either = one;
    either = 2.f;
    values.add(std::pair(1, one) < std::pair(1, 2), std::tuple(one, 2) == std::tuple(1, 2), std::nullopt != some, either.index());
}
