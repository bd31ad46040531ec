/* vector_float.c - the loops of vector_float.def. */
#include "sim/formula.h"

static int64_t to_u16(double value)
{
    return to_integer(value, 0, UINT16_MAX);
}

static int64_t to_i16(double value)
{
    return to_integer(value, INT16_MIN, INT16_MAX);
}

static double dot_of_halves(uint32_t a, uint32_t b)
{
    return half_to_double(a) * half_to_double(b) + half_to_double(a >> 16) * half_to_double(b >> 16);
}

static double dot_of_bfloats(uint32_t a, uint32_t b)
{
    return (double)bfloat_to_float(a) * bfloat_to_float(b) +
           (double)bfloat_to_float(a >> 16) * bfloat_to_float(b >> 16);
}

#define FORMULA_ROWS "sim/vector_float.def"
#define FORMULA_TABLE float_formulas
#include "sim/formula_table.h"
