/* bits.h - ranges in an array of bits, which has one for each byte of some memory. No range is empty. */
#ifndef BARRACUDA_SIM_SANITIZER_BITS_H
#define BARRACUDA_SIM_SANITIZER_BITS_H
#include "base/base.h"

static inline uint64_t bits_from(uint64_t start)
{
    return UINT64_MAX << start % 64;
}

static inline uint64_t bits_before(uint64_t end)
{
    return UINT64_MAX >> (0 - end) % 64;
}

static inline void bits_set(uint64_t *words, uint64_t start, uint64_t end)
{
    uint64_t index = start / 64, mask = bits_from(start);
    for (; index < (end - 1) / 64; index++, mask = UINT64_MAX)
        words[index] |= mask;
    words[index] |= mask & bits_before(end);
}

static inline bool bits_are_all(const uint64_t *words, uint64_t start, uint64_t end, bool value)
{
    uint64_t index = start / 64, mask = bits_from(start), wanted = value ? UINT64_MAX : 0;
    for (; index < (end - 1) / 64; index++, mask = UINT64_MAX)
        if ((words[index] ^ wanted) & mask)
            return false;
    return !((words[index] ^ wanted) & mask & bits_before(end));
}

/* The first bit that has this value, or `end`. This range may be empty. */
static inline uint64_t bits_find(const uint64_t *words, uint64_t start, uint64_t end, bool value)
{
    for (; start < end; start = start / 64 * 64 + 64) {
        uint64_t found = (value ? words[start / 64] : ~words[start / 64]) & bits_from(start);
        if (found)
            return MIN(start / 64 * 64 + trailing_zeros(found), end);
    }
    return end;
}

static inline bool bits_get(const uint64_t *words, uint64_t index)
{
    return words[index / 64] >> index % 64 & 1;
}

static inline void bits_put(uint64_t *words, uint64_t index, bool value)
{
    words[index / 64] = (words[index / 64] & ~((uint64_t)1 << index % 64)) | (uint64_t)value << index % 64;
}
#endif
