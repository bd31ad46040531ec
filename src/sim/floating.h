/* floating.h - the floating-point operations that C lacks, or defines otherwise than the GPU.
 *
 * An f16 is carried as a float or a double. Either has so many more bits that one operation, rounded first to that
 * and then to f16, is rounded correctly.
 * Rounding follows the host's current mode. */
#ifndef BARRACUDA_SIM_FLOATING_H
#define BARRACUDA_SIM_FLOATING_H
#include "base/half.h"
#include "sim/integer.h"
#include <math.h>

/* Of several NaNs among the operands, the first gives the result. C leaves that open, so these pass only that one. */
#define ARITHMETIC(T, Type, f)                                \
    static inline Type sum_##T(Type a, Type b)                \
    {                                                         \
        return a + (isnan(a) ? a : b);                        \
    }                                                         \
    static inline Type product_##T(Type a, Type b)            \
    {                                                         \
        return a * (isnan(a) ? a : b);                        \
    }                                                         \
    static inline Type fused_##T(Type a, Type b, Type c)      \
    {                                                         \
        Type second = isnan(a) ? a : b;                       \
        return fma##f(a, second, isnan(second) ? second : c); \
    }
ARITHMETIC(f32, float, f)
ARITHMETIC(f64, double, )
#undef ARITHMETIC

/* Near enough to a * b + c that it rounds to the same f16. */
static inline double fused_f16(float a, float b, float c)
{
    return sum_f64(product_f32(a, b), c);
}

static inline float half_to_float(uint32_t bits)
{
    return (float)half_to_double(bits);
}

/* To the nearest even integer, in every rounding mode. */
double round_to_even(double value);

static inline float round_to_evenf(float value)
{
    return (float)round_to_even(value);
}

uint32_t bfloat_from_float(float value);
double sine_of_turns(double turns);
double cosine_of_turns(double turns);
/* The 53 bits of 2 / pi that the `segment`th step of reducing this argument needs. */
double two_over_pi_segment(double argument, unsigned segment);

/* What a GPU may give for an approximate instruction: as far from the exact result as AMD allows. One exact result
 * always gives the same, as it would there. */
float vary_f32(double exact);
double vary_relatively(double exact, double error);

#include "sim/float_functions.def"

/* Whether the significand is, in a format of this precision. Refinement cannot mend an error in the reciprocal of such
 * a number, so AMD's sequence for division needs the hardware to round that one correctly. */
static inline bool is_all_ones(double value, double half_ulp_of_one)
{
    return fabs(mantissa_f64(value)) == 1 - half_ulp_of_one;
}
#endif
