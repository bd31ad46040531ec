/* floating.h - the floating-point operations that C lacks, or defines otherwise than the GPU.
 *
 * An f16 is carried as a double, which holds every f16 sum and product exactly, and is rounded once at the end.
 * Rounding follows the host's current mode. */
#ifndef BARRACUDA_SIM_FLOATING_H
#define BARRACUDA_SIM_FLOATING_H
#include "base/half.h"
#include <float.h>
#include <math.h>

uint32_t bfloat_from_float(float value);

static inline float bfloat_to_float(uint32_t bits)
{
    return float_from_bits(bits << 16);
}

/* Widens without making a signalling NaN quiet, and without arithmetic on it. */
static inline double widen(float value)
{
    uint64_t bits = float_to_bits(value);
    return isnan(value) ? double_from_bits(bits >> 31 << 63 | (uint64_t)0x7ff << 52 | (bits & 0x7fffff) << 29) : value;
}

static inline float flush_denormal(float value)
{
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

/* Truncates and saturates; NaN gives 0. */
static inline int64_t to_integer(double value, double low, double high)
{
    return isnan(value) ? 0 : (int64_t)(value < low ? low : MIN(value, high));
}

/* -0 is below +0. A NaN loses to a number, unless it signals and `is_ieee` holds. */
double number_min(double a, double b, bool is_ieee);
double number_max(double a, double b, bool is_ieee);
double number_median(double a, double b, double c, bool is_ieee);
/* Any NaN wins. */
double strict_min(double a, double b);
double strict_max(double a, double b);

/* To the nearest even integer, in every rounding mode. */
double round_to_even(double value);
/* What is left after floor, but at most `below_one`. */
double fraction(double value, double below_one);
/* As frexp, but infinities and NaNs have exponent 0. */
double mantissa_of(double value);
int exponent_of(double value);
double sine_of_turns(double turns);
double cosine_of_turns(double turns);
/* The bit of a v_cmp_class mask that a value with these fields falls under. */
uint32_t class_bit(uint64_t bits, unsigned exponent_bits, unsigned fraction_bits);
/* The 53 bits of 2 / pi that the `segment`th step of reducing this argument needs. */
double two_over_pi_segment(double argument, unsigned segment);

/* What a GPU may give for an approximate instruction: as far from the exact result as AMD allows. One exact result
 * always gives the same, as it would there. */
float vary_f32(double exact);
double vary_relatively(double exact, double error);

static inline float approximate_f32(double exact, bool varies)
{
    return varies ? vary_f32(exact) : (float)exact;
}

/* Rounding adds half an ulp to this hundredth of one. */
static inline double approximate_f16(double exact, bool varies)
{
    return varies ? vary_relatively(exact, 0x1p-18) : exact;
}

static inline double approximate_f64(double exact, bool varies)
{
    return varies ? vary_relatively(exact, 0x1p-24) : exact;
}

/* Whether the significand is, in a format of this precision. Refinement cannot mend an error in the reciprocal of such
 * a number, so AMD's sequence for division needs the hardware to round that one correctly. */
static inline bool is_all_ones(double value, double half_ulp_of_one)
{
    return fabs(mantissa_of(value)) == 1 - half_ulp_of_one;
}

/* The three helpers of division. They scale the operands so that no step of the refinement leaves the normal range,
 * undo that with a single rounding, and supply the results of the special cases. */
typedef enum { DIVIDE_F16, DIVIDE_F32, DIVIDE_F64 } DivisionFormat;
double division_scale(DivisionFormat format, double value, double denominator, double numerator);
bool division_scales_quotient(DivisionFormat format, double denominator, double numerator);
float division_unscale_f32(float a, float b, float c);
double division_unscale_f64(double a, double b, double c);
double division_fix_up(DivisionFormat format, double quotient, double denominator, double numerator);
#endif
