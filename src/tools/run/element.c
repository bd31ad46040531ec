#include "tools/run/element.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_FRACTION_BITS = 10,
    HALF_MIN_EXPONENT = -14
};

bool element_read_type(const char **text, ElementType *type)
{
    const char *start = *text;
    char *end;
    if (!start[0] || !strchr("iuf", start[0]) || !isdigit((unsigned char)start[1]))
        return false;
    unsigned long bits = strtoul(start + 1, &end, 10);
    if (!is_power_of_two(bits) || bits > 64 || bits < (start[0] == 'f' ? 16U : 8U))
        return false;
    *type = (ElementType){start[0], (unsigned)bits / 8};
    *text = end;
    return true;
}

bool element_read(const char **text, ElementType type, uint64_t *bits)
{
    const char *start = *text, *digits = start + (*start == '-' || *start == '+');
    int base = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X') ? 16 : 10;
    char *end;
    bool fits = true;
    errno = 0;
    if (type.kind == 'f') {
        *bits = element_from_double(type, strtod(start, &end));
    } else if (type.kind == 'i') {
        int64_t value = strtoll(start, &end, base);
        *bits = (uint64_t)value & low_mask(8 * type.size);
        fits = !errno && sign_extend(*bits, 8 * type.size) == value;
    } else {
        *bits = strtoull(start, &end, base);
        fits = !errno && *start != '-' && *bits <= low_mask(8 * type.size);
    }
    *text = end;
    return end != start && fits;
}

void element_print(Buffer *out, ElementType type, uint64_t bits)
{
    if (type.kind == 'f')
        buffer_printf(out, "%.*g", type.size == 2 ? 5 : type.size == 4 ? 9 : 17, element_to_double(type, bits));
    else if (type.kind == 'i')
        buffer_printf(out, "%" PRId64, sign_extend(bits, 8 * type.size));
    else
        buffer_printf(out, "%" PRIu64, bits);
}

uint64_t element_at(const void *array, ElementType type, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + index * type.size, type.size);
    return bits;
}

static double half_value(unsigned bits)
{
    unsigned magnitude = bits & ~(unsigned)HALF_SIGN, scale = MAX(magnitude >> HALF_FRACTION_BITS, 1) - 1;
    double value =
        ldexp(magnitude - (scale << HALF_FRACTION_BITS), (int)scale + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
    if (magnitude >= HALF_INFINITY)
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return bits & HALF_SIGN ? -value : value;
}

static unsigned half_bits(double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (!isfinite(value))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    int exponent = value == 0 ? HALF_MIN_EXPONENT : MAX(ilogb(value), HALF_MIN_EXPONENT);
    unsigned significand = (unsigned)nearbyint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    return sign | MIN(((unsigned)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand, HALF_INFINITY);
}

double element_to_double(ElementType type, uint64_t bits)
{
    if (type.size == 2)
        return half_value((unsigned)bits);
    return type.size == 4 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

uint64_t element_from_double(ElementType type, double value)
{
    if (type.size == 2)
        return half_bits(value);
    return type.size == 4 ? float_to_bits((float)value) : double_to_bits(value);
}

bool read_dimensions(const char *text, uint32_t dimensions[3])
{
    for (int axis = 0; axis < 3; axis++) {
        uint64_t value = 1;
        if (axis && *text && *text++ != ',')
            return false;
        bool is_given = !axis || text[-1] == ',';
        if (is_given && !element_read(&text, (ElementType){'u', 4}, &value))
            return false;
        dimensions[axis] = (uint32_t)value;
    }
    return !*text;
}
