/* vector_integer.c - the loops of vector_integer.def, and the longer formulas among them. */
#include "sim/formula.h"
#include <stdlib.h>

/* Of the sum taken in 65 bits. */
static bool is_sum_negative(int64_t a, int64_t b)
{
    return (a < 0) == (b < 0) ? a < 0 : a + b < 0;
}

static int64_t element(uint32_t packed, unsigned offset, unsigned width, const Operand *source)
{
    return source->modifiers & MODIFIER_NEG ? extract_signed(packed, offset, width)
                                            : (int64_t)extract_unsigned(packed, offset, width);
}

static int64_t dot_product(uint32_t a, uint32_t b, unsigned width, const IsaInst *inst)
{
    int64_t sum = 0;
    for (unsigned offset = 0; offset < 32; offset += width)
        sum += element(a, offset, width, &inst->src[0]) * element(b, offset, width, &inst->src[1]);
    return sum;
}

static int64_t sum_of_distances(uint32_t a, uint32_t b, unsigned width, bool skips_zeros)
{
    int64_t sum = 0;
    for (unsigned offset = 0; offset < 32; offset += width) {
        int64_t reference = (int64_t)extract_unsigned(b, offset, width);
        if (reference || !skips_zeros)
            sum += llabs((int64_t)extract_unsigned(a, offset, width) - reference);
    }
    return sum;
}

/* Selectors 0 to 7 take a byte, 8 to 11 spread the sign of a 16-bit quarter, 12 gives zeros and the rest ones. */
static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned offset = 0; offset < 32; offset += 8) {
        unsigned selector = selectors >> offset & 0xff;
        bool is_ones = selector >= 8 && selector < 12 ? bytes >> (16 * (selector - 8) + 15) & 1 : selector > 12;
        result |= (uint32_t)(selector < 8 ? bytes >> 8 * selector & 0xff : is_ones ? 0xff : 0) << offset;
    }
    return result;
}

#define FORMULA_ROWS "sim/vector_integer.def"
#define FORMULA_TABLE integer_formulas
#include "sim/formula_table.h"
