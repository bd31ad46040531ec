/* number.h - the bits of constants: integers of 128 bits, which C99 lacks, and each floating format. */
#ifndef BARRACUDA_SEMA_NUMBER_H
#define BARRACUDA_SEMA_NUMBER_H
#include "front/sema/type.h"

/* In two's complement. Arithmetic wraps. */
typedef struct {
    uint64_t low, high;
} Int128;

static inline Int128 int128_of(uint64_t word, bool is_signed)
{
    return (Int128){word, is_signed && word >> 63 ? UINT64_MAX : 0};
}

static inline bool int128_equal(Int128 x, Int128 y)
{
    return x.low == y.low && x.high == y.high;
}

static inline bool int128_is_negative(Int128 x, bool is_signed)
{
    return is_signed && x.high >> 63;
}

bool int128_less(Int128 x, Int128 y, bool is_signed);
unsigned int128_bit_length(Int128 x);
Int128 int128_add(Int128 x, Int128 y);
Int128 int128_negate(Int128 x);
Int128 int128_magnitude(Int128 x, bool is_signed);
Int128 int128_multiply(Int128 x, Int128 y);
/* Unsigned, by a `y` that is not zero. */
Int128 int128_divide(Int128 x, Int128 y, Int128 *remainder);
/* By fewer than 128 bits. */
Int128 int128_shift_left(Int128 x, unsigned count);
Int128 int128_shift_right(Int128 x, unsigned count, bool is_signed);
/* The low bits of `x`, extended again. */
Int128 int128_wrap(Int128 x, unsigned bits, bool is_signed);
/* In decimal, with `minus` before a negative number. */
void int128_put(Buffer *out, Int128 x, bool is_signed, const char *minus);

/* A value, rounded to a floating type, as that type's bits. A long double has the host's, and so does a __float128,
 * which is therefore never computed with. */
Int128 real_encode(const Type *type, long double value);
long double real_decode(const Type *type, Int128 bits);
/* Rounded once. */
Int128 real_from_integer(const Type *type, Int128 x, bool is_signed);
#endif
