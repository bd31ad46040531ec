/* bank_set.h - a set of the physical registers of one bank. */
#ifndef BARRACUDA_AMDGPU_BANK_SET_H
#define BARRACUDA_AMDGPU_BANK_SET_H
#include "target/isa/processor.h"

typedef struct {
    uint64_t bits[MAX_VGPRS / 64];
} BankSet;

static inline void bank_set_add(BankSet *set, uint32_t reg)
{
    set->bits[reg / 64] |= (uint64_t)1 << reg % 64;
}

static inline void bank_set_remove(BankSet *set, uint32_t reg)
{
    set->bits[reg / 64] &= ~((uint64_t)1 << reg % 64);
}

/* A register that does not exist is in every set, so that it is never found free. */
static inline bool bank_set_has(const BankSet *set, uint32_t reg)
{
    return reg >= MAX_VGPRS || set->bits[reg / 64] >> reg % 64 & 1;
}

static inline void bank_set_unite(BankSet *set, const BankSet *other)
{
    for (size_t word = 0; word < COUNT_OF(set->bits); word++)
        set->bits[word] |= other->bits[word];
}

/* Each register takes on the membership of the one above it. */
static inline void bank_set_shift_down(BankSet *set)
{
    for (size_t word = 0; word < COUNT_OF(set->bits); word++)
        set->bits[word] = set->bits[word] >> 1 | (word + 1 < COUNT_OF(set->bits) ? set->bits[word + 1] : 1) << 63;
}

/* The lowest register from `first` on that is not in the set, or MAX_VGPRS. */
static inline uint32_t bank_set_next_free(const BankSet *set, uint32_t first)
{
    for (; first < MAX_VGPRS; first = (first / 64 + 1) * 64) {
        uint64_t absent = ~set->bits[first / 64] >> first % 64;
        if (absent)
            return first + trailing_zeros(absent);
    }
    return MAX_VGPRS;
}

static inline uint32_t bank_set_count_free(const BankSet *set)
{
    uint32_t count = 0;
    for (size_t word = 0; word < COUNT_OF(set->bits); word++)
        count += count_ones(~set->bits[word]);
    return count;
}
#endif
