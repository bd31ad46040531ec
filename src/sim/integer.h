/* integer.h - the integer operations that scalar and vector formulas are written with. */
#ifndef BARRACUDA_SIM_INTEGER_H
#define BARRACUDA_SIM_INTEGER_H
#include "base/base.h"

/* These three give -1 where there is no bit to find. */
static inline uint32_t find_lowest_one(uint64_t value)
{
    return value ? trailing_zeros(value) : UINT32_MAX;
}

static inline uint32_t count_leading_zeros(uint64_t value, unsigned bits)
{
    return value ? bits - bit_length(value) : UINT32_MAX;
}

static inline uint32_t count_leading_signs(int64_t value, unsigned bits)
{
    return count_leading_zeros((uint64_t)(value < 0 ? ~value : value), bits);
}

/* Each word holds two small signed numbers of 16 bits. */
static inline int32_t dot_of_pairs(uint32_t a, uint32_t b)
{
    return (int16_t)a * (int16_t)b + (int16_t)(a >> 16) * (int16_t)(b >> 16);
}

#define FUNCTION(Type, name, parameters, expression) \
    static inline Type name parameters               \
    {                                                \
        return (Type)(expression);                   \
    }
#include "sim/integer_functions.def"
#endif
