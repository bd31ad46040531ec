// The parts of the library that rest on GNU's types, on builtins, on literal suffixes and on the finer points of layout.
#include "both_sides.h"
#include <cfloat>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdarg>
#include <limits>
#include <new>
#include <sstream>
#include <string_view>
#include <tuple>
using namespace std::literals;

struct Empty {};
struct alignas(128) Aligned { int x; };

BOTH double first_double(int count, ...)
{
    va_list list;
    va_start(list, count);
    double value = va_arg(list, double);
    va_end(list);
    return value;
}

BOTH void probe(Values &values, int one)
{
    std::complex<float> a(one, 2), b(2, 4);
    std::complex<double> c = a;
    a *= b, c += 1.0i, c /= std::complex<double>(0, 0.5);
    values.add(a.real(), a.imag(), c.real(), c.imag(), a == b);
    values.add(sizeof(std::tuple<Empty, int, Empty>), sizeof(std::tuple<Empty, char, std::tuple<Empty>>));
    values.add(sizeof(std::stringstream), std::is_convertible<std::iostream *, std::ios_base *>::value);

    constexpr bool is_wider = std::numeric_limits<long double>::max() > DBL_MAX;
    values.add(is_wider, std::numeric_limits<__int128>::max() >> 120, sizeof(register_t), first_double(1, 2.5f) * 2);
    values.add(std::signbit(-1.f * one), std::fpclassify(1.0 * one), std::fabs(-2.0L * one), std::floor(2.5L * one));
    values.add((1500ms).count(), "hello"sv.substr(one).compare("ello"), "hello"sv.find('l'));

    Aligned *aligned = new (std::nothrow) Aligned{one};
    values.add((size_t)aligned % alignof(Aligned), aligned->x);
    delete aligned;
}
