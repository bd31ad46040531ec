// The host's standard library in device code.
#include "both_sides.h"
#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <complex>
#include <functional>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

struct Visitor {
    BOTH int operator()(int x) const { return x; }
    BOTH int operator()(float x) const { return int(10 * x); }
};

BOTH void probe(Values &values, int one)
{
    using namespace std::chrono_literals;
    std::optional<int> some(one), none;
    values.add(some.value(), none.value_or(7), some > none, some == 1, sizeof none);
    std::variant<int, float> either(2.5f * one);
    values.add(either.index(), std::get<float>(either), std::visit(Visitor(), either), std::get_if<int>(&either) == nullptr);
    std::complex<float> z(3 * one, 4);
    std::complex<double> wide = z;
    values.add(z.real(), wide.imag(), (z * z).real(), std::norm(z), std::conj(wide).imag(), z == z);
    values.add(std::gcd(4 * one, 6), std::lcm(4, 6 * one), (2min + one * 5s).count(), std::chrono::duration_cast<std::chrono::seconds>(one * 2500ms).count());

    std::array<int, 5> numbers = {5, 3, 4 * one, 1, 2};
    std::sort(numbers.begin(), numbers.end());
    values.add(numbers.at(one), *numbers.rbegin(), std::accumulate(numbers.begin(), numbers.end(), 0), std::max({1, 9 * one, 3}));
    values.add(*std::min_element(numbers.begin(), numbers.end(), std::greater<>()), std::clamp(12, one, 10));
    auto [a, b, c] = std::make_tuple(one, 2.0, std::less<>());
    values.add(a, b, c(a, b), sizeof(std::tuple<std::less<>, int>), std::apply(std::plus<>(), std::pair(one, 2)));
    std::string_view text = "barracuda";
    std::bitset<8> bits(5);
    values.add(text.size(), text.find('c'), text.substr(one, 3) == "arr", std::as_const(bits)[2]);
    values.add(1000 * std::sqrt(2.f * one), std::abs(-one), 1000 * std::pow(one + 1, 0.5), std::isnan(1.0));
}
