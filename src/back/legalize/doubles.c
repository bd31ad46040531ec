/* Tests a double against a constant, or for its class, with integer instructions. Comparing doubles takes as long as
 * sixteen of those.
 *
 * Read as an unsigned integer, a double rises from +0 through infinity to the NaNs, and then does so again with the
 * sign set. Any such test therefore holds in a few ranges of that integer:
 *
 *     x > 1.0    =>    0x3ff0000000000001 <= bits <= 0x7ff0000000000000
 *
 * Mostly the high word is enough, with its lowest bit set if the low word is not zero. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"

#define SIGN 0x8000000000000000U
#define INFINITE 0x7ff0000000000000U
#define LEAST_NORMAL 0x0010000000000000U
enum { PIECES = 5, MOST_RANGES = 2 };

/* The magnitudes are cut into pieces, in each of which the test has one outcome for each sign. A piece may be empty. */
typedef struct {
    IrInst *value;
    uint64_t starts[PIECES];
    bool holds[2][PIECES];
} Test;

static bool describe_classes(Test *test, uint64_t classes)
{
    static const uint64_t starts[PIECES] = {0, 1, LEAST_NORMAL, INFINITE, INFINITE + 1};
    enum { MINUS_ZERO = 0x20, PLUS_ZERO = 0x40 };
    for (unsigned piece = 0; piece < PIECES; piece++) {
        bool is_nan = piece == PIECES - 1;
        test->starts[piece] = starts[piece];
        test->holds[0][piece] = classes & (is_nan ? IR_CLASS_NAN : PLUS_ZERO << piece);
        test->holds[1][piece] = classes & (is_nan ? IR_CLASS_NAN : MINUS_ZERO >> piece);
    }
    return !(classes & IR_CLASS_NAN) || (classes & IR_CLASS_NAN) == IR_CLASS_NAN;
}

static bool describe_comparison(Test *test, uint32_t predicate, uint64_t constant)
{
    uint64_t size = constant & ~SIGN, starts[PIECES] = {0, size, size + 1, INFINITE + 1, INFINITE + 1};
    static const uint32_t by_size[] = {IR_LESS, IR_EQUAL, IR_GREATER, IR_UNORDERED, IR_UNORDERED};
    for (unsigned piece = 0; piece < PIECES; piece++) {
        test->starts[piece] = starts[piece];
        for (unsigned is_negative = 0; is_negative < 2; is_negative++) {
            uint32_t outcome = by_size[piece];
            if (size && is_negative != constant >> 63 && outcome != IR_UNORDERED)
                outcome = IR_GREATER;
            test->holds[is_negative][piece] = predicate & (is_negative ? ir_swapped_predicate(outcome) : outcome);
        }
    }
    return size <= INFINITE;
}

static bool describe(const IrInst *inst, Test *test)
{
    const IrInst *other = ir_arg(inst, 1);
    test->value = ir_arg(inst, 0);
    if (inst->op == IR_FCMP && other == test->value) {
        uint32_t nans = inst->as.predicate & IR_UNORDERED ? IR_CLASS_NAN : 0;
        return describe_classes(test, nans | (inst->as.predicate & IR_EQUAL ? ~(uint32_t)IR_CLASS_NAN : 0));
    }
    if (other->op != IR_CONST)
        return false;
    return inst->op == IR_FCLASS ? describe_classes(test, other->as.bits)
                                 : describe_comparison(test, inst->as.predicate, other->as.bits);
}

static void absorb_signs(Test *test)
{
    for (; test->value->op == IR_FABS || test->value->op == IR_FNEG; test->value = ir_arg(test->value, 0)) {
        for (unsigned piece = 0; piece < PIECES; piece++) {
            bool if_positive = test->holds[0][piece];
            if (test->value->op == IR_FNEG)
                test->holds[0][piece] = test->holds[1][piece];
            test->holds[1][piece] = if_positive;
        }
    }
}

typedef struct {
    uint64_t first[PIECES], end[PIECES]; /* the last end may have wrapped to zero */
    unsigned count;
} Ranges;

/* Where the test has this outcome, among the positive numbers alone if `signs` is 1. */
static Ranges find_ranges(const Test *test, unsigned signs, bool outcome)
{
    Ranges ranges = {.count = 0};
    for (unsigned at = 0; at < signs * PIECES; at++) {
        unsigned piece = at % PIECES;
        uint64_t sign = at < PIECES ? 0 : SIGN, first = sign + test->starts[piece];
        uint64_t end = sign + (piece + 1 < PIECES ? test->starts[piece + 1] : SIGN);
        if (first == end || test->holds[at / PIECES][piece] != outcome)
            continue;
        if (!ranges.count || ranges.end[ranges.count - 1] != first)
            ranges.first[ranges.count++] = first;
        ranges.end[ranges.count - 1] = end;
    }
    return ranges;
}

/* A piece's start, as the key has it. */
static uint64_t in_key(const IrInst *key, uint64_t start)
{
    return key->type == IR_I64 ? start : start >> 32 | (start & 1);
}

static IrInst *is_within(IrBuilder *b, IrInst *key, uint64_t first, uint64_t end)
{
    uint64_t low = in_key(key, first), high = in_key(key, end);
    if (!end || (end == SIGN && first))
        return expand_compare_const(b, IR_GREATER | IR_EQUAL | (end ? IR_SIGNED : 0), key, low);
    if (!first || first == SIGN)
        return expand_compare_const(b, IR_LESS | (first ? IR_SIGNED : 0), key, high);
    return expand_compare_const(b, IR_LESS, ir_binary_const(b, IR_SUB, key, low), high - low);
}

static bool fits_one_word(const Test *test)
{
    for (unsigned piece = 0; piece < PIECES; piece++)
        if ((test->starts[piece] & low_mask(33)) > 1)
            return false;
    return true;
}

static IrInst *build_key(IrBuilder *b, const Test *test, bool is_symmetric)
{
    IrInst *key = ir_convert(b, IR_BITCAST, IR_I64, test->value);
    if (fits_one_word(test)) {
        IrInst *sticky = ir_binary_const(b, IR_UMIN, ir_extract(b, IR_I32, test->value, 0), 1);
        key = ir_binary(b, IR_OR, ir_extract(b, IR_I32, test->value, 1), sticky);
    }
    return is_symmetric ? ir_binary_const(b, IR_AND, key, in_key(key, SIGN) - 1) : key;
}

static bool expand(IrInst *inst)
{
    Test test;
    if (!describe(inst, &test))
        return false;
    absorb_signs(&test);
    bool is_symmetric = !memcmp(test.holds[0], test.holds[1], sizeof test.holds[0]);
    Ranges holding = find_ranges(&test, 2 - is_symmetric, true), failing = find_ranges(&test, 2 - is_symmetric, false);
    const Ranges *fewer = failing.count < holding.count ? &failing : &holding;
    if (fewer->count > MOST_RANGES)
        return false;
    IrBuilder b = ir_builder_before(inst);
    IrInst *key = build_key(&b, &test, is_symmetric), *result = ir_const(b.fn, IR_I1, 0);
    for (unsigned i = 0; i < fewer->count; i++)
        result = ir_binary(&b, IR_OR, is_within(&b, key, fewer->first[i], fewer->end[i]), result);
    ir_replace(inst, fewer == &failing ? ir_binary_const(&b, IR_XOR, result, 1) : result);
    return true;
}

static bool tests_double(const IrInst *inst)
{
    return (inst->op == IR_FCMP || inst->op == IR_FCLASS) && ir_arg(inst, 0)->type == IR_F64;
}

bool legalize_double_tests(IrFunc *fn, const PassContext *context)
{
    IrInstVec tests = expand_collect(fn, context->scratch, tests_double);
    bool changed = false;
    for (uint32_t i = 0; i < tests.count; i++)
        changed |= expand(tests.items[i]);
    return changed;
}
