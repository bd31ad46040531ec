/* base.h - the few macros and bit tricks that every module uses. */
#ifndef BARRACUDA_BASE_BASE_H
#define BARRACUDA_BASE_BASE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))
#define NO_RETURN __attribute__((noreturn))
#else
#define PRINTF_LIKE(format_index, first_argument)
#define NO_RETURN
#endif

#define THREAD_LOCAL __thread

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(Type, a, b)    \
    do {                    \
        Type swapped = (a); \
        (a) = (b);          \
        (b) = swapped;      \
    } while (0)

/* A broken invariant of the compiler, never bad input: prints "internal error" and exits with status 70,
 * unless fatal.h catches it. */
NO_RETURN void internal_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Names what internal_error reports as running. Either may be NULL. */
void internal_error_context(const char *pass, const char *function);
NO_RETURN void out_of_memory(void);

#define ASSERT(condition) ((condition) ? (void)0 : internal_error("%s:%d: %s", __FILE__, __LINE__, #condition))

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

static inline uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = (uint64_t)1 << ((bits - 1) & 63);
    return (int64_t)(((value & low_mask(bits)) ^ sign) - sign);
}

static inline unsigned count_ones(uint64_t value)
{
    value -= value >> 1 & 0x5555555555555555;
    value = (value & 0x3333333333333333) + (value >> 2 & 0x3333333333333333);
    return (unsigned)(((value + (value >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* 64 for zero. */
static inline unsigned trailing_zeros(uint64_t value)
{
    return count_ones(~value & (value - 1));
}

/* The bits needed to write the value: 0 for zero. */
static inline unsigned bit_length(uint64_t value)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        value |= value >> shift;
    return count_ones(value);
}

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_to_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
#endif
