#include "sim/atomic.h"
#include "sim/floating.h"
#include "sim/integer.h"

static uint64_t float_extreme(double (*choose)(double, double, bool), unsigned bytes, uint64_t old, uint64_t data)
{
    if (bytes == 8)
        return double_to_bits(choose(double_from_bits(old), double_from_bits(data), false));
    return float_to_bits((float)choose(float_from_bits((uint32_t)old), float_from_bits((uint32_t)data), false));
}

static uint32_t add_16_bit_floats(Update update, uint32_t a, uint32_t b)
{
    return update == UPDATE_HALVES_ADD ? half_from_double(half_to_double(a) + half_to_double(b))
                                       : bfloat_from_float(bfloat_to_float(a) + bfloat_to_float(b));
}

static uint64_t updated(Update update, unsigned bytes, uint64_t old, uint64_t data, uint64_t comparand)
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
    case UPDATE_FLOAT_ADD: return float_to_bits(float_from_bits(old_word) + float_from_bits(data_word));
    case UPDATE_FLOAT_MIN: return float_extreme(number_min, bytes, old, data);
    case UPDATE_FLOAT_MAX: return float_extreme(number_max, bytes, old, data);
    default:
        return pack_halves(add_16_bit_floats(update, old_word, data_word),
                           add_16_bit_floats(update, old_word >> 16, data_word >> 16));
    }
}

uint64_t atomic_update(void *place, unsigned bytes, Update update, uint64_t data, uint64_t comparand)
{
    if (bytes == 8) {
        uint64_t *pair = place, old = __atomic_load_n(pair, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(pair, &old, updated(update, bytes, old, data, comparand), true,
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
            continue;
        return old;
    }
    uint32_t *word = place, old = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(word, &old, (uint32_t)updated(update, bytes, old, data, comparand), true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
    return old;
}
