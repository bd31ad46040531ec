#include "sim/floating.h"
#include <fenv.h>

#define QUIET_BIT ((uint64_t)1 << 51)

static double power_of_two(int exponent)
{
    return double_from_bits((uint64_t)(exponent + 1023) << 52);
}

static int biased_exponent(double value)
{
    return (int)(double_to_bits(value) >> 52 & 0x7ff);
}

uint32_t bfloat_from_float(float value)
{
    uint32_t bits = float_to_bits(value);
    return isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static bool signals(double value)
{
    return isnan(value) && !(double_to_bits(value) & QUIET_BIT);
}

static double quiet(double nan)
{
    return double_from_bits(double_to_bits(nan) | QUIET_BIT);
}

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

static double choose_beside_nan(double a, double b, bool is_ieee)
{
    if (is_ieee && (signals(a) || signals(b)))
        return quiet(signals(a) ? a : b);
    return !isnan(a) ? a : !isnan(b) ? b : quiet(a);
}

double number_min(double a, double b, bool is_ieee)
{
    return isunordered(a, b) ? choose_beside_nan(a, b, is_ieee) : is_below(a, b) ? a : b;
}

double number_max(double a, double b, bool is_ieee)
{
    return isunordered(a, b) ? choose_beside_nan(a, b, is_ieee) : is_below(a, b) ? b : a;
}

double number_median(double a, double b, double c, bool is_ieee)
{
    double low = number_min(a, b, is_ieee);
    if (isunordered(a, b) || isnan(c))
        return number_min(low, c, is_ieee);
    return number_max(low, number_min(number_max(a, b, is_ieee), c, is_ieee), is_ieee);
}

double strict_min(double a, double b)
{
    return isunordered(a, b) ? quiet(isnan(a) ? a : b) : number_min(a, b, false);
}

double strict_max(double a, double b)
{
    return isunordered(a, b) ? quiet(isnan(a) ? a : b) : number_max(a, b, false);
}

double round_to_even(double value)
{
    double away = round(value);
    return fabs(away - value) == 0.5 ? 2 * round(value / 2) : away;
}

double fraction(double value, double below_one)
{
    double rest = value - floor(value);
    return rest > below_one ? below_one : rest;
}

double mantissa_of(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

int exponent_of(double value)
{
    return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0;
}

double sine_of_turns(double turns)
{
    double angle = remainder(turns, 1);
    if (fabs(angle) > 0.25) /* mirrored, so that half a turn gives exactly zero */
        angle = copysign(0.5, angle) - angle;
    return sin(2 * M_PI * angle);
}

double cosine_of_turns(double turns)
{
    return sine_of_turns(0.25 - fabs(remainder(turns, 1)));
}

uint32_t class_bit(uint64_t bits, unsigned exponent_bits, unsigned fraction_bits)
{
    uint64_t exponent = bits >> fraction_bits & low_mask(exponent_bits), rest = bits & low_mask(fraction_bits);
    bool is_special = exponent == low_mask(exponent_bits);
    if (is_special && rest)
        return rest >> (fraction_bits - 1) ? 2 : 1;
    unsigned magnitude = is_special ? 3 : exponent ? 2 : rest != 0;
    return bits >> (exponent_bits + fraction_bits) & 1 ? 0x20U >> magnitude : 0x40U << magnitude;
}

double two_over_pi_segment(double argument, unsigned segment)
{
    enum { KNOWN_BITS = 1201 };
    static const uint64_t digits[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int exponent = biased_exponent(argument), first = (int)(segment & 31) * 53 + MAX(exponent - 1077, 0);
    uint64_t bits = 0;
    for (int place = first; place < first + 53; place++)
        bits = bits << 1 | (place < KNOWN_BITS ? digits[place / 64] >> (63 - place % 64) & 1 : 0);
    return ldexp((double)bits, -53 - first + (exponent >= 1968 ? 128 : 0));
}

static const struct {
    int min_exponent, precision; /* of normal numbers */
    int step, wide_gap;
} formats[] = {[DIVIDE_F16] = {-14, 11, 0, 0}, [DIVIDE_F32] = {-126, 24, 64, 96}, [DIVIDE_F64] = {-1022, 53, 128, 768}};

/* The powers of two that the operands of a division are multiplied by. */
typedef struct {
    int denominator, numerator;
} Scaling;

static Scaling choose_scaling(DivisionFormat format, double denominator, double numerator)
{
    int lowest = formats[format].min_exponent, step = formats[format].step;
    if (!isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0)
        return (Scaling){0, 0};
    int below = ilogb(denominator), above = ilogb(numerator);
    bool is_quotient_tiny = above - below <= lowest;
    if (MAX(above, lowest - 1) - MAX(below, lowest - 1) >= formats[format].wide_gap)
        return (Scaling){step, 0};
    if (below >= -lowest) /* the reciprocal would be denormal */
        return (Scaling){-step, is_quotient_tiny ? 0 : -step};
    if (is_quotient_tiny)
        return (Scaling){0, step};
    if (below < lowest || above < lowest + formats[format].precision)
        return (Scaling){step, step};
    return (Scaling){0, 0};
}

double division_scale(DivisionFormat format, double value, double denominator, double numerator)
{
    if (denominator == 0 || numerator == 0)
        return NAN;
    Scaling scaling = choose_scaling(format, denominator, numerator);
    return value * power_of_two(value == denominator ? scaling.denominator : scaling.numerator);
}

bool division_scales_quotient(DivisionFormat format, double denominator, double numerator)
{
    Scaling scaling = choose_scaling(format, denominator, numerator);
    return scaling.denominator != scaling.numerator;
}

float division_unscale_f32(float a, float b, float c)
{
    return (float)(fma(a, b, c) * (fabsf(c) >= 2 ? 0x1p64 : 0x1p-64));
}

double division_unscale_f64(double a, double b, double c)
{
    double sum = fma(a, b, c);
    if (!(fabs(c) < 2))
        return sum * 0x1p128;
    /* If the sum lies midway between two denormal results, what its own rounding lost decides. */
    double lost = fma(a, b, c - sum);
    if (lost != 0 && fabs(sum * 0x1p-128 * 0x1p128 - sum) == 0x1p-947)
        sum += copysign(0x1p-947, lost);
    return sum * 0x1p-128;
}

double division_fix_up(DivisionFormat format, double quotient, double denominator, double numerator)
{
    if (!isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0)
        return numerator / denominator;
    double magnitude = isnan(quotient) ? INFINITY : quotient;
    if (ilogb(numerator) - ilogb(denominator) < formats[format].min_exponent - formats[format].precision)
        magnitude = 0;
    return copysign(magnitude, !signbit(numerator) == !signbit(denominator) ? 1 : -1);
}

/* From -1 to 1. */
static double noise_of(double exact)
{
    uint64_t bits = double_to_bits(exact);
    return (double)((bits ^ bits >> 29) * 0x9e3779b97f4a7c15 >> 40) / 0x1p23 - 1;
}

/* Either neighbour of a result that no float holds. */
float vary_f32(double exact)
{
    float nearest = (float)exact;
    if (!isfinite(nearest) || nearest == exact || noise_of(exact) < 0)
        return nearest;
    return nextafterf(nearest, nearest < exact ? INFINITY : -INFINITY);
}

double vary_relatively(double exact, double error)
{
    return exact * (1 + error * noise_of(exact));
}
