/* trigonometry.h - the circular functions and their inverses. */
#pragma once
#include <barracuda/device/math/pairs.h>

/* So many quarter turns, and a rest of about pi / 4 at most. */
template <class T> struct __angle {
    __pair<T> rest;
    int quarters;
};

/* Word `index` of the bits of 2 / pi that matter to an integer times 2^exponent: earlier ones give whole turns. */
__BC_DEVICE unsigned long long __turn_word(int exponent, int index)
{
    unsigned before = exponent + 61;
    const unsigned *words = __two_over_pi + before / 32 + index;
    return __builtin_funnel(words[0], words[1], 31 - before % 32);
}

/* Payne and Hanek's reduction. A product's top two bits count quarter turns, and the others are their fraction. */
__BC_DEVICE __angle<float> __large_angle(float size)
{
    unsigned bits = __bits_of(size), digits = (bits & 0x7fffff) | 0x800000;
    int exponent = (int)(bits >> 23) - 150;
    unsigned long long product = digits * __turn_word(exponent, 1) + (digits * __turn_word(exponent, 2) >> 32);
    product += digits * __turn_word(exponent, 0) << 32;
    double rest = (double)(long long)(product << 2) * (M_PI_2 * 0x1p-64);
    return {{(float)rest, 0}, (int)((product >> 61) + 1) / 2};
}
__BC_DEVICE __angle<double> __large_angle(double size)
{
    unsigned long long bits = __bits_of(size), digits = (bits & 0xfffffffffffff) | 0x10000000000000;
    int exponent = (int)(bits >> 52) - 1075;
    unsigned long long first = __turn_word(exponent, 0) << 32 | __turn_word(exponent, 1);
    unsigned long long second = __turn_word(exponent, 2) << 32 | __turn_word(exponent, 3);
    unsigned long long third = __turn_word(exponent, 4) << 32 | __turn_word(exponent, 5);
    unsigned long long low = digits * second + __builtin_mulhi(digits, third);
    unsigned long long high = digits * first + __builtin_mulhi(digits, second) + (low < digits * second);
    __pair<double> fraction = __exact_sum(((int)(high >> 30) >> 2) * 0x1p-30, (unsigned)high * 0x1p-62);
    fraction = __plus(fraction, __exact_sum((unsigned)(low >> 32) * 0x1p-94, (unsigned)low * 0x1p-126));
    return {__times(fraction, __pair_of<double>(__BC_HALF_PI)), (int)((high >> 61) + 1) / 2};
}

/* Cody and Waite's reduction, in which the first step is exact. An infinity becomes a NaN. */
__BC_GENERIC __angle<T> __angle_of(T size)
{
    if (size >= __BC_BY_TYPE(0x1p16, 0x1p30) && isfinite(size))
        return __large_angle(size);
    __pair<T> quarter = __BC_CONSTANT(HALF_PI);
    T n = rint(size * T(M_2_PI)), rough = __mad(-n, quarter.high, size), high = __mad(-n, quarter.low, rough);
    T low = __builtin_mul_rn(-n, __BC_BY_TYPE(__BC_HALF_PI_REST));
    if (sizeof size == 8 && fabs(high) > T(0x1p-10))
        low += __mad(-n, quarter.low, rough - high);
    return {{high, low}, __builtin_to_int(n)};
}

/* The angle of size pi. */
__BC_GENERIC __angle<T> __angle_of_half_turns(T size)
{
    T within_turn = __mad(floor(size * T(0.5)), T(-2), size), n = rint(2 * within_turn);
    return {__times(__BC_CONSTANT(PI), __mad(n, T(-0.5), within_turn)), __builtin_to_int(n)};
}

/* Of an angle's rest. */
__BC_GENERIC __pair<T> __small_sine(__pair<T> r)
{
    T z = r.high * r.high;
    return __ordered_sum(r.high, __mad(z * r.high, __sin_series(z), r.low));
}
__BC_GENERIC __pair<T> __small_cosine(__pair<T> r)
{
    T z = r.high * r.high;
    return __ordered_sum(T(1), __mad(z, __cos_series(z), -r.high * r.low));
}

/* Changes the sign if the top bit of `sign` is set. */
__BC_DEVICE float __flipped(float x, unsigned sign) { return __from_bits(__bits_of(x) ^ (sign & 0x80000000)); }
__BC_DEVICE double __flipped(double x, unsigned sign)
{
    return __from_bits(__bits_of(x) ^ (unsigned long long)(sign & 0x80000000) << 32);
}
__BC_GENERIC unsigned __sign_word(T x) { return (unsigned)(__bits_of(x) >> (8 * sizeof x - 32)); }

/* The sine of an angle plus some quarter turns. */
__BC_GENERIC T __sine(__angle<T> angle, int more)
{
    T sine = __small_sine(angle.rest).high, cosine = __small_cosine(angle.rest).high;
    unsigned quarters = angle.quarters + more;
    return __flipped(quarters & 1 ? cosine : sine, quarters << 30);
}

__BC_GENERIC T __sin_of(T x) { return __flipped(__sine(__angle_of(fabs(x)), 0), __sign_word(x)); }
__BC_GENERIC T __cos_of(T x) { return __sine(__angle_of(fabs(x)), 1); }
__BC_GENERIC void __sincos_of(T x, T *sine, T *cosine)
{
    __angle<T> angle = __angle_of(fabs(x));
    *sine = __flipped(__sine(angle, 0), __sign_word(x));
    *cosine = __sine(angle, 1);
}

/* Adding zero makes an exact zero positive. */
__BC_GENERIC T __sinpi_of(T x) { return __flipped(__sine(__angle_of_half_turns(fabs(x)), 0) + 0, __sign_word(x)); }
__BC_GENERIC T __cospi_of(T x) { return __sine(__angle_of_half_turns(fabs(x)), 1) + 0; }

__BC_GENERIC T __tan_of(T x)
{
    __angle<T> angle = __angle_of(fabs(x));
    __pair<T> sine = __small_sine(angle.rest), cosine = __small_cosine(angle.rest);
    bool is_odd = angle.quarters & 1;
    __pair<T> above = is_odd ? cosine : sine, below = is_odd ? sine : cosine;
    T ratio = sizeof x == 4 ? __quotient(above.high, below.high) : __rounded(__over(above, below));
    return __flipped(ratio, __sign_word(x) ^ (unsigned)angle.quarters << 31);
}

/* Up to 1/2, asin(size). Beyond, asin of the root of (1 - size) / 2, which is half of acos(size). */
__BC_GENERIC __pair<T> __folded_arcsine(T size)
{
    bool is_large = size > T(0.5);
    T z = is_large ? __mad(size, T(-0.5), T(0.5)) : size * size, root = __root(z), r = is_large ? root : size;
    /* The root's error counts most near 1/2, where it equals this residual. */
    return {r, __mad(r * z, __asin_series(z), is_large ? __mad(-r, r, z) : 0)};
}
/* constant + factor x, for a factor that is a power of two. */
__BC_GENERIC T __offset_by(__pair<T> constant, T factor, __pair<T> x)
{
    return __mad(factor, x.high, constant.high) + __mad(factor, x.low, constant.low);
}
__BC_GENERIC T __asin_of(T x)
{
    __pair<T> folded = __folded_arcsine(fabs(x));
    return copysign(fabs(x) > T(0.5) ? __offset_by(__BC_CONSTANT(HALF_PI), T(-2), folded) : __rounded(folded), x);
}
__BC_GENERIC T __acos_of(T x)
{
    __pair<T> folded = __folded_arcsine(fabs(x));
    T central = __offset_by(__BC_CONSTANT(HALF_PI), copysign(T(1), -x), folded);
    T outer = x > 0 ? 2 * __rounded(folded) : __offset_by(__BC_CONSTANT(PI), T(-2), folded);
    return fabs(x) > T(0.5) ? outer : central;
}

/* The arctangent of a ratio from 0 to 1, or of its reciprocal. */
__BC_GENERIC T __arctangent(T ratio, bool is_inverted)
{
    T z = ratio * ratio;
    __pair<T> angle = {ratio, __builtin_mul_rn(ratio * z, __atan_series(z))};
    return is_inverted ? __offset_by(__BC_CONSTANT(HALF_PI), T(-1), angle) : __rounded(angle);
}
__BC_GENERIC T __atan_of(T x)
{
    T size = fabs(x), inverse = __reciprocal(fmin(size, T(0x1p100)));
    return copysign(__arctangent(size > 1 ? inverse : size, size > 1), x);
}
__BC_GENERIC T __atan2_of(T y, T x)
{
    bool is_steep = fabs(y) > fabs(x);
    T small = fabs(is_steep ? x : y), large = fabs(is_steep ? y : x);
    T scale = large > T(0x1p64) ? T(0x1p-64) : large < 1 ? T(0x1p64) : 1;
    T ratio = isinf(large) ? small * 0 : __quotient(small * scale, large * scale);
    T angle = __arctangent(fabs(y) == fabs(x) ? T(y != 0) : ratio, is_steep);
    return copysign(signbit(x) ? __BC_CONSTANT(PI).high - (angle - __BC_CONSTANT(PI).low) : angle, y);
}
