/* math_reference.h - what the device's math functions should give, worked out in long double. */
#ifndef BARRACUDA_TESTS_MATH_REFERENCE_H
#define BARRACUDA_TESTS_MATH_REFERENCE_H
#include "base/base.h"

typedef struct {
    const char *call; /* of x and y, with `@` for the suffix of the float function */
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    int float_bound, double_bound; /* in ulps from the correctly rounded result */
    double low, high;              /* where most arguments should lie */
    double least_scale;            /* near a zero, errors count in ulps of this instead */
} MathFunction;

/* It ends with a NULL call. */
extern const MathFunction math_functions[];

/* Trial `index` takes edge values first, and then random ones of many kinds. */
void math_arguments(const MathFunction *function, bool is_float, uint32_t index, uint64_t *seed, double *x, double *y);
/* The distance from the exact result in ulps. It is infinite for a wrong NaN, infinity or sign of zero. */
double math_error(const MathFunction *function, bool is_float, double x, double y, double result);
#endif
