/* Conversions between half precision and the wider floats. */
#include "base/half.h"

#include <fenv.h>
#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

double half_to_double(uint32_t bits)
{
    uint64_t sign = (uint64_t)(bits & HALF_SIGN) << 48, exponent = bits >> 10 & 31, fraction_bits = bits & 0x3ff;
    if (!exponent)
        return double_from_bits(sign | double_to_bits((double)fraction_bits * 0x1p-24));
    return double_from_bits(sign | (exponent == 31 ? 0x7ff : exponent - 15 + 1023) << 52 | fraction_bits << 42);
}

static uint32_t round_to_half(double value, bool truncates)
{
    uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    if (!isfinite(value))
        return sign | HALF_INFINITY | (isnan(value) ? 0x200 | (uint32_t)(double_to_bits(value) >> 42 & 0x3ff) : 0);
    int exponent = MAX((int)(double_to_bits(value) >> 52 & 0x7ff) - 1023, -14);
    if (exponent > 15) {
        int mode = truncates ? FE_TOWARDZERO : fegetround();
        return sign | (HALF_INFINITY - (mode != FE_TONEAREST && mode != (sign ? FE_DOWNWARD : FE_UPWARD)));
    }
    double units = value * double_from_bits((uint64_t)(1023 + 10 - exponent) << 52);
    /* Not rint, which gcc expands into code that is right only when rounding to nearest. */
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)fabs(truncates ? units : nearbyint(units)));
}

uint32_t half_from_double(double value)
{
    return round_to_half(value, false);
}

uint32_t half_toward_zero(double value)
{
    return round_to_half(value, true);
}
