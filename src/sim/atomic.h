/* atomic.h - the read-modify-write operations, atomic against other threads and against the host program. */
#ifndef BARRACUDA_SIM_ATOMIC_H
#define BARRACUDA_SIM_ATOMIC_H
#include "sim/floating.h"

typedef enum {
    UPDATE_SWAP,
    UPDATE_IF_EQUAL,
    UPDATE_ADD,
    UPDATE_SUBTRACT,
    UPDATE_INCREMENT,
    UPDATE_DECREMENT,
    UPDATE_MIN,
    UPDATE_MAX,
    UPDATE_SIGNED_MIN,
    UPDATE_SIGNED_MAX,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_FLOAT_ADD,
    UPDATE_FLOAT_MIN,
    UPDATE_FLOAT_MAX,
    UPDATE_HALVES_ADD,
    UPDATE_BFLOATS_ADD
} Update;

static inline uint32_t add_16_bit_floats(Update update, uint32_t a, uint32_t b)
{
    return update == UPDATE_HALVES_ADD ? half_from_double(sum_f32(half_to_float(a), half_to_float(b)))
                                       : bfloat_from_float(sum_f32(bfloat_to_float(a), bfloat_to_float(b)));
}

/* What memory holds after the update, in its low `bytes`, which are 4 or 8. */
static inline uint64_t atomic_updated(Update update, unsigned bytes, uint64_t old, uint64_t data, uint64_t comparand)
{
    uint32_t old_word = (uint32_t)old, data_word = (uint32_t)data;
    switch (update) {
    case UPDATE_SWAP: return data;
    case UPDATE_IF_EQUAL: return old == comparand ? data : old;
    case UPDATE_ADD: return old + data;
    case UPDATE_SUBTRACT: return old - data;
    case UPDATE_INCREMENT: return old >= data ? 0 : old + 1;
    case UPDATE_DECREMENT: return old == 0 || old > data ? data : old - 1;
    case UPDATE_MIN: return MIN(old, data);
    case UPDATE_MAX: return MAX(old, data);
    case UPDATE_SIGNED_MIN: return sign_extend(data, 8 * bytes) < sign_extend(old, 8 * bytes) ? data : old;
    case UPDATE_SIGNED_MAX: return sign_extend(data, 8 * bytes) > sign_extend(old, 8 * bytes) ? data : old;
    case UPDATE_AND: return old & data;
    case UPDATE_OR: return old | data;
    case UPDATE_XOR: return old ^ data;
    case UPDATE_FLOAT_ADD: return float_to_bits(sum_f32(float_from_bits(old_word), float_from_bits(data_word)));
    case UPDATE_FLOAT_MIN:
        return bytes == 8 ? number_min_f64(old, data, false) : number_min_f32(old_word, data_word, false);
    case UPDATE_FLOAT_MAX:
        return bytes == 8 ? number_max_f64(old, data, false) : number_max_f32(old_word, data_word, false);
    default:
        return pack_halves(add_16_bit_floats(update, old_word, data_word),
                           add_16_bit_floats(update, old_word >> 16, data_word >> 16));
    }
}

/* Here and below, `place` is aligned to `bytes`. */
static inline uint64_t atomic_read(void *place, unsigned bytes)
{
    return bytes == 8 ? __atomic_load_n((uint64_t *)place, __ATOMIC_SEQ_CST)
                      : __atomic_load_n((uint32_t *)place, __ATOMIC_SEQ_CST);
}

/* Fails if the place no longer holds `old`, which then gets what it does hold. */
static inline bool atomic_replace(void *place, unsigned bytes, uint64_t *old, uint64_t value)
{
    if (bytes == 8)
        return __atomic_compare_exchange_n((uint64_t *)place, old, value, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    uint32_t word = (uint32_t)*old;
    bool is_replaced = __atomic_compare_exchange_n((uint32_t *)place, &word, (uint32_t)value, true, __ATOMIC_SEQ_CST,
                                                   __ATOMIC_SEQ_CST);
    *old = word;
    return is_replaced;
}

/* Returns the old value. */
static inline uint64_t atomic_update(void *place, unsigned bytes, Update update, uint64_t data, uint64_t comparand)
{
    if (update == UPDATE_ADD && bytes == 4)
        return __atomic_fetch_add((uint32_t *)place, (uint32_t)data, __ATOMIC_SEQ_CST);
    uint64_t old = atomic_read(place, bytes);
    while (!atomic_replace(place, bytes, &old, atomic_updated(update, bytes, old, data, comparand)))
        continue;
    return old;
}
#endif
