/* integer.h - the integer operations that scalar and vector formulas are written with. */
#ifndef BARRACUDA_SIM_INTEGER_H
#define BARRACUDA_SIM_INTEGER_H
#include "base/base.h"

static inline int64_t saturate(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : MIN(value, high);
}

static inline uint32_t reverse_32(uint32_t x)
{
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
    return x >> 24 | (x >> 8 & 0xff00) | (x & 0xff00) << 8 | x << 24;
}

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

static inline uint64_t extract_unsigned(uint64_t value, unsigned offset, unsigned width)
{
    return value >> offset & low_mask(width);
}

static inline int64_t extract_signed(int64_t value, unsigned offset, unsigned width)
{
    return width ? sign_extend((uint64_t)(value >> offset), MIN(width, 64)) : 0;
}

static inline int64_t signed_24(uint32_t value)
{
    return (int32_t)(value << 8) >> 8;
}

static inline int64_t unsigned_24(uint32_t value)
{
    return value & 0xffffff;
}

static inline int64_t median(int64_t a, int64_t b, int64_t c)
{
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

static inline uint32_t pack_halves(uint64_t low, uint64_t high)
{
    return (uint32_t)((low & 0xffff) | high << 16);
}
#endif
