#include "front/sema/number.h"

#include "base/half.h"

#include <float.h>
#include <math.h>

bool int128_less(Int128 x, Int128 y, bool is_signed)
{
    if (x.high == y.high)
        return x.low < y.low;
    return is_signed ? (int64_t)x.high < (int64_t)y.high : x.high < y.high;
}

Int128 int128_add(Int128 x, Int128 y)
{
    return (Int128){x.low + y.low, x.high + y.high + (x.low + y.low < x.low)};
}

Int128 int128_negate(Int128 x)
{
    return (Int128){0 - x.low, ~x.high + !x.low};
}

Int128 int128_magnitude(Int128 x, bool is_signed)
{
    return int128_is_negative(x, is_signed) ? int128_negate(x) : x;
}

Int128 int128_multiply(Int128 x, Int128 y)
{
    uint64_t x0 = (uint32_t)x.low, x1 = x.low >> 32, y0 = (uint32_t)y.low, y1 = y.low >> 32;
    uint64_t middle = x1 * y0 + (x0 * y0 >> 32), carried = x0 * y1 + (uint32_t)middle;
    return (Int128){x.low * y.low, x1 * y1 + (middle >> 32) + (carried >> 32) + x.low * y.high + x.high * y.low};
}

unsigned int128_bit_length(Int128 x)
{
    return x.high ? 64 + bit_length(x.high) : bit_length(x.low);
}

Int128 int128_divide(Int128 x, Int128 y, Int128 *remainder)
{
    if (!x.high && !y.high) {
        *remainder = (Int128){x.low % y.low, 0};
        return (Int128){x.low / y.low, 0};
    }
    Int128 quotient = {0, 0};
    for (int shift = (int)int128_bit_length(x) - (int)int128_bit_length(y); shift >= 0; shift--) {
        Int128 step = int128_shift_left(y, (unsigned)shift);
        quotient = int128_shift_left(quotient, 1);
        if (!int128_less(x, step, false)) {
            x = int128_add(x, int128_negate(step));
            quotient.low |= 1;
        }
    }
    *remainder = x;
    return quotient;
}

Int128 int128_shift_left(Int128 x, unsigned count)
{
    if (count >= 64)
        return (Int128){0, x.low << (count & 63)};
    return (Int128){x.low << count, x.high << count | x.low >> 1 >> (63 - count)};
}

Int128 int128_shift_right(Int128 x, unsigned count, bool is_signed)
{
    uint64_t fill = int128_is_negative(x, is_signed) ? UINT64_MAX : 0;
    if (count >= 64)
        x = (Int128){x.high, fill};
    count &= 63;
    return (Int128){x.low >> count | x.high << 1 << (63 - count), x.high >> count | fill << 1 << (63 - count)};
}

Int128 int128_wrap(Int128 x, unsigned bits, bool is_signed)
{
    if (bits > 64)
        return int128_shift_right(int128_shift_left(x, 128 - bits), 128 - bits, is_signed);
    return int128_of(is_signed ? (uint64_t)sign_extend(x.low, bits) : x.low & low_mask(bits), is_signed);
}

void int128_put(Buffer *out, Int128 x, bool is_signed, const char *minus)
{
    buffer_puts(out, int128_is_negative(x, is_signed) ? minus : "");
    Int128 digit, rest = int128_divide(int128_magnitude(x, is_signed), (Int128){10, 0}, &digit);
    if (rest.low || rest.high)
        int128_put(out, rest, false, "");
    buffer_putc(out, (char)('0' + digit.low));
}

/* To nearest, ties to even, in a format whose least normal number is 2 to the power of `least_exponent` - 1. */
static float round_to_digits(long double value, int digits, int least_exponent)
{
    int exponent = 0;
    if (isfinite(value))
        frexpl(value, &exponent);
    int unit = MAX(exponent, least_exponent) - digits;
    return (float)ldexpl(rintl(ldexpl(value, -unit)), unit);
}

Int128 real_encode(const Type *type, long double value)
{
    enum { HALF_DIGITS = 11, HALF_LEAST_EXPONENT = -13, BFLOAT16_DIGITS = 8, X87_BYTES = 10 };
    Int128 bits = {0, 0};
    switch (type_format(type)) {
    case TYPE_HALF: bits.low = half_from_double(round_to_digits(value, HALF_DIGITS, HALF_LEAST_EXPONENT)); break;
    case TYPE_BFLOAT16: bits.low = float_to_bits(round_to_digits(value, BFLOAT16_DIGITS, FLT_MIN_EXP)) >> 16; break;
    case TYPE_FLOAT: bits.low = float_to_bits((float)value); break;
    case TYPE_DOUBLE: bits.low = double_to_bits((double)value); break;
    default: memcpy(&bits, &value, LDBL_MANT_DIG == 64 ? X87_BYTES : sizeof value);
    }
    return bits;
}

long double real_decode(const Type *type, Int128 bits)
{
    long double value;
    switch (type_format(type)) {
    case TYPE_HALF: return half_to_double((uint32_t)bits.low);
    case TYPE_BFLOAT16: return float_from_bits((uint32_t)bits.low << 16);
    case TYPE_FLOAT: return float_from_bits((uint32_t)bits.low);
    case TYPE_DOUBLE: return double_from_bits(bits.low);
    default: memcpy(&value, &bits, sizeof value); return value;
    }
}

Int128 real_from_integer(const Type *type, Int128 x, bool is_signed)
{
    Int128 size = int128_magnitude(x, is_signed);
    /* For a narrower format, the bits below the top 64 matter only in whether any is set. */
    unsigned excess = bit_length(size.high);
    if (excess && type_format(type) != TYPE_LONG_DOUBLE) {
        Int128 top = int128_shift_right(size, excess, false);
        top.low |= (size.low & low_mask(excess)) != 0;
        size = int128_shift_left(top, excess);
    }
    long double value = ldexpl((long double)size.high, 64) + (long double)size.low;
    return real_encode(type, int128_is_negative(x, is_signed) ? -value : value);
}
