#include "middle/ir/known.h"

#include "middle/ir/fold.h"
#include "target/isa/processor.h"

enum { MAX_DEPTH = 24, MAX_STEPS = 16 };

static int64_t largest_signed(unsigned bits)
{
    return (int64_t)low_mask(bits - 1);
}

static IrKnown unknown(unsigned bits)
{
    return (IrKnown){0, 0, 0, low_mask(bits), -largest_signed(bits) - 1, largest_signed(bits)};
}

static IrKnown exactly(uint64_t value, unsigned bits)
{
    return (IrKnown){~value & low_mask(bits), value, value, value, sign_extend(value, bits), sign_extend(value, bits)};
}

static void limit_unsigned(IrKnown *known, uint64_t min, uint64_t max)
{
    known->min = MAX(known->min, min);
    known->max = MIN(known->max, max);
}

static void limit_signed(IrKnown *known, int64_t min, int64_t max)
{
    known->signed_min = MAX(known->signed_min, min);
    known->signed_max = MIN(known->signed_max, max);
}

static IrKnown either(IrKnown a, IrKnown b)
{
    return (IrKnown){a.zeros & b.zeros,
                     a.ones & b.ones,
                     MIN(a.min, b.min),
                     MAX(a.max, b.max),
                     MIN(a.signed_min, b.signed_min),
                     MAX(a.signed_max, b.signed_max)};
}

/* Lets the bits and the two ranges sharpen each other. They contradict each other only in code that cannot run. */
static IrKnown reconcile(IrKnown known, unsigned bits)
{
    uint64_t mask = low_mask(bits), sign = mask ^ mask >> 1;
    known.zeros &= mask;
    known.ones &= mask;
    limit_unsigned(&known, known.ones, ~known.zeros & mask);
    if ((known.signed_min < 0) == (known.signed_max < 0))
        limit_unsigned(&known, (uint64_t)known.signed_min & mask, (uint64_t)known.signed_max & mask);
    if (!((known.min ^ known.max) & sign))
        limit_signed(&known, sign_extend(known.min, bits), sign_extend(known.max, bits));
    uint64_t common = mask & ~low_mask(bit_length(known.min ^ known.max));
    known.zeros |= common & ~known.min;
    known.ones |= common & known.min;
    bool is_empty = known.zeros & known.ones || known.min > known.max || known.signed_min > known.signed_max;
    return is_empty ? unknown(bits) : known;
}

static unsigned low_zeros(IrKnown known)
{
    return trailing_zeros(~known.zeros);
}

/* The bits that the value needs beside its sign. */
static unsigned magnitude_bits(IrKnown known)
{
    return bit_length((uint64_t)MAX(MAX(known.signed_max, ~known.signed_min), 0));
}

/* These two clamp the result to the signed range of `bits`, and note whether they had to. */
static int64_t clamped_sum(int64_t x, int64_t y, unsigned bits, bool *overflows)
{
    int64_t top = largest_signed(bits);
    bool is_outside = y > 0 ? x > top - y : x < -top - 1 - y;
    *overflows |= is_outside;
    return !is_outside ? x + y : y > 0 ? top : -top - 1;
}

static int64_t clamped_product(int64_t x, int64_t y, unsigned bits, bool *overflows)
{
    uint64_t a = x < 0 ? -(uint64_t)x : (uint64_t)x, b = y < 0 ? -(uint64_t)y : (uint64_t)y;
    bool is_outside = ir_multiply_high(a, b) || a * b > low_mask(bits - 1);
    *overflows |= is_outside;
    return !is_outside ? x * y : (x < 0) == (y < 0) ? largest_signed(bits) : -largest_signed(bits) - 1;
}

/* Each of the next three adds to `flags` the kinds of wrapping that cannot happen. */
static IrKnown known_sum(IrKnown x, IrKnown y, unsigned bits, uint32_t *flags)
{
    IrKnown known = unknown(bits);
    /* A carry is certain where the least and the greatest sum agree on it. */
    uint64_t least = x.ones + y.ones, greatest = ~x.zeros + ~y.zeros, mask = low_mask(bits);
    uint64_t carries = ~(greatest ^ x.zeros ^ y.zeros) | (least ^ x.ones ^ y.ones);
    uint64_t certain = (x.zeros | x.ones) & (y.zeros | y.ones) & carries;
    known.zeros = certain & ~least;
    known.ones = certain & least;
    bool wraps = x.max > mask - y.max, overflows = false;
    int64_t min = clamped_sum(x.signed_min, y.signed_min, bits, &overflows);
    int64_t max = clamped_sum(x.signed_max, y.signed_max, bits, &overflows);
    *flags |= (wraps ? 0 : IR_NO_UNSIGNED_WRAP) | (overflows ? 0 : IR_NO_SIGNED_WRAP);
    if (*flags & IR_NO_UNSIGNED_WRAP)
        limit_unsigned(&known, x.min + y.min, wraps ? mask : x.max + y.max);
    if (*flags & IR_NO_SIGNED_WRAP)
        limit_signed(&known, min, max);
    return known;
}

static IrKnown complement(IrKnown x, unsigned bits)
{
    return (IrKnown){x.ones, x.zeros, ~x.max & low_mask(bits), ~x.min & low_mask(bits), ~x.signed_max, ~x.signed_min};
}

/* x - y is ~(~x + y), and one wraps just when the other does. */
static IrKnown known_difference(IrKnown x, IrKnown y, unsigned bits, uint32_t *flags)
{
    return complement(known_sum(complement(x, bits), y, bits, flags), bits);
}

static IrKnown known_product(IrKnown x, IrKnown y, unsigned bits, uint32_t *flags)
{
    IrKnown known = unknown(bits);
    known.zeros = low_mask(low_zeros(x) + low_zeros(y));
    bool wraps = ir_multiply_high(x.max, y.max) || x.max * y.max > low_mask(bits), overflows = false;
    int64_t min = INT64_MAX, max = INT64_MIN;
    for (unsigned corner = 0; corner < 4; corner++) {
        int64_t product = clamped_product(corner & 1 ? x.signed_min : x.signed_max,
                                          corner & 2 ? y.signed_min : y.signed_max, bits, &overflows);
        min = MIN(min, product);
        max = MAX(max, product);
    }
    *flags |= (wraps ? 0 : IR_NO_UNSIGNED_WRAP) | (overflows ? 0 : IR_NO_SIGNED_WRAP);
    if (*flags & IR_NO_UNSIGNED_WRAP)
        limit_unsigned(&known, x.min * y.min, wraps ? low_mask(bits) : x.max * y.max);
    if (*flags & IR_NO_SIGNED_WRAP)
        limit_signed(&known, min, max);
    return known;
}

/* A shift's count, which is taken modulo the width. */
static IrKnown known_count(IrKnown count, unsigned bits)
{
    if (count.max >= bits) {
        count.min = count.ones & (bits - 1);
        count.max = ~count.zeros & (bits - 1);
    }
    return count;
}

static IrKnown known_shift_left(IrKnown x, IrKnown count, unsigned bits, uint32_t *flags)
{
    IrKnown known = unknown(bits);
    if (count.max + 1 < bits) {
        uint64_t min = (uint64_t)1 << count.min, max = (uint64_t)1 << count.max;
        known = known_product(x, (IrKnown){0, 0, min, max, (int64_t)min, (int64_t)max}, bits, flags);
    }
    known.zeros = low_mask(low_zeros(x) + (unsigned)count.min);
    if (count.min == count.max) {
        known.zeros |= x.zeros << count.min;
        known.ones = x.ones << count.min;
    }
    return known;
}

static int64_t shift_right(int64_t value, uint64_t count)
{
    return value < 0 ? ~(~value >> count) : value >> count;
}

static IrKnown known_shift_right(IrKnown x, IrKnown count, unsigned bits, bool is_signed)
{
    IrKnown known = unknown(bits);
    if (is_signed)
        limit_signed(&known, shift_right(x.signed_min, x.signed_min < 0 ? count.min : count.max),
                     shift_right(x.signed_max, x.signed_max < 0 ? count.max : count.min));
    else
        limit_unsigned(&known, x.min >> count.max, x.max >> count.min);
    if (count.min == count.max) {
        known.zeros = x.zeros >> count.min;
        known.ones = x.ones >> count.min;
    }
    return known;
}

static IrKnown known_bitwise(IrOp op, IrKnown x, IrKnown y, unsigned bits)
{
    IrKnown known = unknown(bits);
    if (op == IR_AND) {
        known.zeros = x.zeros | y.zeros;
        known.ones = x.ones & y.ones;
        known.max = MIN(x.max, y.max);
    } else if (op == IR_OR) {
        known.zeros = x.zeros & y.zeros;
        known.ones = x.ones | y.ones;
        known.min = MAX(x.min, y.min);
    } else {
        known.zeros = (x.zeros & y.zeros) | (x.ones & y.ones);
        known.ones = (x.zeros & y.ones) | (x.ones & y.zeros);
    }
    int64_t top = (int64_t)low_mask(magnitude_bits(either(x, y)));
    limit_signed(&known, -top - 1, top);
    return known;
}

/* A division by zero gives some value, which may as well be one in these ranges. */
static IrKnown known_division(IrOp op, IrKnown x, IrKnown y, unsigned bits)
{
    IrKnown known = unknown(bits);
    int64_t least_divisor = MAX(y.signed_min, 1);
    if (op == IR_UDIV)
        known.max = x.max / MAX(y.min, 1);
    else if (op == IR_UREM)
        known.max = MIN(x.max, y.max - 1);
    else if (op == IR_SDIV && y.signed_min >= 0)
        limit_signed(&known, MIN(x.signed_min / least_divisor, 0), MAX(x.signed_max / least_divisor, 0));
    else if (op == IR_SREM)
        limit_signed(&known, MIN(x.signed_min, 0), MAX(x.signed_max, 0));
    if (op == IR_SREM && y.signed_min > 0)
        limit_signed(&known, 1 - y.signed_max, y.signed_max - 1);
    return known;
}

static IrKnown known_extreme(IrOp op, IrKnown x, IrKnown y)
{
    IrKnown known = either(x, y);
    switch (op) {
    case IR_SMIN: known.signed_max = MIN(x.signed_max, y.signed_max); break;
    case IR_SMAX: known.signed_min = MAX(x.signed_min, y.signed_min); break;
    case IR_UMIN: known.max = MIN(x.max, y.max); break;
    default: known.min = MAX(x.min, y.min);
    }
    return known;
}

uint32_t ir_possible_orders(IrKnown x, IrKnown y, bool is_signed)
{
    bool differ = (x.zeros & y.ones) || (x.ones & y.zeros) || x.max < y.min || y.max < x.min ||
                  x.signed_max < y.signed_min || y.signed_max < x.signed_min;
    bool may_be_less = is_signed ? x.signed_min < y.signed_max : x.min < y.max;
    bool may_be_greater = is_signed ? x.signed_max > y.signed_min : x.max > y.min;
    return (may_be_less ? IR_LESS : 0) | (differ ? 0 : IR_EQUAL) | (may_be_greater ? IR_GREATER : 0);
}

static IrKnown known_comparison(uint32_t predicate, IrKnown x, IrKnown y)
{
    uint32_t orders = ir_possible_orders(x, y, predicate & IR_SIGNED);
    return !(orders & predicate) ? exactly(0, 1) : !(orders & ~predicate) ? exactly(1, 1) : unknown(1);
}

static IrKnown known_binary(IrFacts *facts, const IrInst *inst, uint32_t *flags)
{
    IrKnown x = ir_known(facts, ir_arg(inst, 0)), y = ir_known(facts, ir_arg(inst, 1));
    unsigned bits = ir_type_bits(inst->type);
    IrKnown known = unknown(bits);
    switch (inst->op) {
    case IR_ADD:
    case IR_PTRADD: return known_sum(x, y, bits, flags);
    case IR_SUB: return known_difference(x, y, bits, flags);
    case IR_MUL: return known_product(x, y, bits, flags);
    case IR_UMULHI: known.max = bits == 64 ? ir_multiply_high(x.max, y.max) : x.max * y.max >> bits; return known;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM: return known_division(inst->op, x, y, bits);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return known_bitwise(inst->op, x, y, bits);
    case IR_SHL: return known_shift_left(x, known_count(y, bits), bits, flags);
    case IR_LSHR:
    case IR_ASHR: return known_shift_right(x, known_count(y, bits), bits, inst->op == IR_ASHR);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return known_extreme(inst->op, x, y);
    case IR_ICMP: return known_comparison(inst->as.predicate, x, y);
    case IR_PACK:
        known.zeros = x.zeros | y.zeros << 32;
        known.ones = x.ones | y.ones << 32;
        return known;
    default: return known;
    }
}

static IrKnown known_conversion(IrOp op, IrKnown x, unsigned bits)
{
    IrKnown known = unknown(bits);
    known.zeros = x.zeros;
    known.ones = x.ones;
    if (op != IR_SEXT && x.max <= known.max)
        limit_unsigned(&known, x.min, x.max);
    if (op != IR_ZEXT && magnitude_bits(x) < bits)
        limit_signed(&known, x.signed_min, x.signed_max);
    return known;
}

static IrKnown narrow_by_comparison(IrKnown known, uint32_t predicate, IrKnown other)
{
    int is_strict = !(predicate & IR_EQUAL);
    bool is_signed = predicate & IR_SIGNED || predicate == IR_EQUAL, is_unsigned = !(predicate & IR_SIGNED);
    if (!(predicate & IR_GREATER) && is_signed && other.signed_max > INT64_MIN)
        limit_signed(&known, INT64_MIN, other.signed_max - is_strict);
    if (!(predicate & IR_LESS) && is_signed && other.signed_min < INT64_MAX)
        limit_signed(&known, other.signed_min + is_strict, INT64_MAX);
    if (!(predicate & IR_GREATER) && is_unsigned)
        limit_unsigned(&known, 0, other.max - is_strict);
    if (!(predicate & IR_LESS) && is_unsigned)
        limit_unsigned(&known, other.min + is_strict, UINT64_MAX);
    if (predicate == IR_NOT_EQUAL && other.max == 0)
        limit_unsigned(&known, 1, UINT64_MAX);
    return known;
}

IrKnown ir_known_given(IrFacts *facts, const IrInst *value, IrKnown known, const IrInst *condition, bool outcome)
{
    bool is_conjunction = condition->op == (outcome ? IR_AND : IR_OR);
    for (uint32_t side = 0; side < 2 && (is_conjunction || condition->op == IR_ICMP); side++) {
        const IrInst *arg = ir_arg(condition, side);
        if (is_conjunction && arg->op == IR_ICMP) {
            known = ir_known_given(facts, value, known, arg, outcome);
        } else if (!is_conjunction && arg == value) {
            uint32_t predicate = outcome ? condition->as.predicate : ir_inverse_predicate(condition);
            known = narrow_by_comparison(known, side ? ir_swapped_predicate(predicate) : predicate,
                                         ir_known(facts, ir_arg(condition, !side)));
            known = reconcile(known, ir_type_bits(value->type));
        }
    }
    return known;
}

/* Narrows what is known of a phi's argument by the branch that leads to the phi. */
static IrKnown known_on_edge(IrFacts *facts, const IrInst *phi, uint32_t index, IrKnown known)
{
    const IrBlock *to = phi->block, *from = to->preds.items[index];
    if (from->succs.count == 1 && from->preds.count == 1) {
        to = from;
        from = from->preds.items[0];
    }
    if (!from->last || from->last->op != IR_BRANCH || from->succs.items[0] == from->succs.items[1])
        return known;
    return ir_known_given(facts, ir_arg(phi, index), known, ir_arg(from->last, 0), from->succs.items[0] == to);
}

/* Whether `next` is `phi` plus some steps; if so, their sum and the flags that all the additions have. */
static bool find_steps(IrFacts *facts, const IrInst *phi, const IrInst *next, IrKnown *sum, uint32_t *flags)
{
    const IrInst *at = next;
    unsigned bits = ir_type_bits(phi->type);
    for (unsigned steps = 0; steps < MAX_STEPS && (at->op == IR_ADD || at->op == IR_PTRADD); steps++)
        at = ir_arg(at, ir_arg(at, 1) == phi);
    if (at != phi)
        return false;
    *sum = exactly(0, bits);
    for (at = next; at != phi; at = ir_arg(at, ir_arg(at, 1) == phi)) {
        uint32_t sum_flags = 0;
        *sum = reconcile(known_sum(*sum, ir_known(facts, ir_arg(at, ir_arg(at, 1) != phi)), bits, &sum_flags), bits);
        *flags &= at->flags & sum_flags;
    }
    return true;
}

/* A phi that starts at `start` and moves by `step`: its bounds hold if no value within them can wrap. */
static IrKnown known_counter(IrKnown start, IrKnown step, IrKnown next, unsigned bits, uint32_t flags)
{
    IrKnown known = either(start, next), rising = known, falling = known;
    rising.min = start.min;
    rising.signed_min = start.signed_min;
    falling.signed_max = start.signed_max;
    bool rises = step.signed_min >= 0, falls = step.signed_max <= 0;
    known_sum(rises ? rising : falling, step, bits, &flags);
    if (rises && flags & IR_NO_UNSIGNED_WRAP)
        known.min = start.min;
    if (rises && flags & IR_NO_SIGNED_WRAP)
        known.signed_min = start.signed_min;
    if (falls && flags & IR_NO_SIGNED_WRAP)
        known.signed_max = start.signed_max;
    known.zeros |= low_mask(MIN(low_zeros(start), low_zeros(step)));
    return known;
}

/* Recognises counters and halving without looking at the next value, which would then be remembered as unknown. */
static bool known_recurrence(IrFacts *facts, const IrInst *phi, uint32_t back, IrKnown *known)
{
    const IrInst *next = ir_arg(phi, back);
    unsigned bits = ir_type_bits(phi->type);
    uint32_t flags = IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP;
    bool is_division = next->op == IR_LSHR || next->op == IR_ASHR || next->op == IR_UDIV ||
                       (next->op == IR_SDIV && ir_arg(next, 1)->op == IR_CONST && ir_signed_value(ir_arg(next, 1)) > 0);
    bool shrinks = is_division && ir_arg(next, 0) == phi, doubles = next->op == IR_SHL && ir_arg(next, 0) == phi;
    IrKnown step = unknown(bits);
    if (!shrinks && !doubles && !find_steps(facts, phi, next, &step, &flags))
        return false;
    IrKnown start = known_on_edge(facts, phi, !back, ir_known(facts, ir_arg(phi, !back))), later = unknown(bits);
    if (shrinks && start.signed_min >= 0)
        later.max = start.max;
    if (doubles && start.signed_min >= 0 && next->flags & IR_NO_SIGNED_WRAP)
        later.signed_min = start.signed_min;
    later = known_on_edge(facts, phi, back, reconcile(later, bits));
    *known = shrinks || doubles ? either(start, later) : known_counter(start, step, later, bits, flags);
    return true;
}

static IrKnown known_phi(IrFacts *facts, const IrInst *phi)
{
    IrKnown known = unknown(ir_type_bits(phi->type));
    if (!phi->block || phi->arg_count != phi->block->preds.count)
        return known;
    if (phi->arg_count == 2 && (known_recurrence(facts, phi, 1, &known) || known_recurrence(facts, phi, 0, &known)))
        return known;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        IrKnown incoming = known_on_edge(facts, phi, i, ir_known(facts, ir_arg(phi, i)));
        known = i ? either(known, incoming) : incoming;
    }
    return known;
}

static IrKnown known_arm(IrFacts *facts, const IrInst *select, bool outcome)
{
    const IrInst *arm = ir_arg(select, outcome ? 1 : 2);
    return ir_known_given(facts, arm, ir_known(facts, arm), ir_arg(select, 0), outcome);
}

/* The largest magnitude among sums of bytes that started from zero in the last few products; else INT32_MAX. */
static int64_t largest_sum(const IrInst *sums, unsigned depth)
{
    enum { LARGEST_PRODUCT = 16 * UINT8_MAX * UINT8_MAX };
    if (sums->op == IR_MATRIX && depth && ir_matrix_factor_type(sums->as.index) == IR_WORDS4)
        return largest_sum(ir_arg(sums, 2), depth - 1) + LARGEST_PRODUCT;
    for (uint32_t i = 0; sums->op == IR_PACK && i < sums->arg_count; i++)
        if (!ir_is_const(ir_arg(sums, i), 0))
            return INT32_MAX;
    return sums->op == IR_PACK ? 0 : INT32_MAX;
}

static IrKnown known_part(const IrInst *extract)
{
    enum { MOST_PRODUCTS = 8 };
    IrKnown known = unknown(ir_type_bits(extract->type));
    int64_t largest = extract->type == IR_I32 ? largest_sum(ir_arg(extract, 0), MOST_PRODUCTS) : INT32_MAX;
    if (largest < INT32_MAX) {
        known.signed_min = -largest;
        known.signed_max = largest;
    }
    return known;
}

static IrKnown work_out(IrFacts *facts, const IrInst *value)
{
    unsigned bits = ir_type_bits(value->type);
    uint32_t threads = facts->fn->is_kernel && facts->fn->max_threads ? facts->fn->max_threads : MAX_BLOCK_THREADS;
    uint32_t flags = value->flags;
    IrKnown known = unknown(bits);
    switch (value->op) {
    case IR_PHI: return known_phi(facts, value);
    case IR_EXTRACT: return known_part(value);
    case IR_SELECT: return either(known_arm(facts, value, true), known_arm(facts, value, false));
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return known_conversion(value->op, ir_known(facts, ir_arg(value, 0)), bits);
    case IR_BITCAST:
    case IR_FIRST_LANE: return ir_known(facts, ir_arg(value, 0));
    case IR_GLOBAL: known.zeros = value->as.global->align - 1; break;
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_CTZ: known.max = 32; break;
    case IR_THREAD_ID: known.max = threads - 1; break;
    case IR_BLOCK_DIM: limit_unsigned(&known, 1, threads); break;
    case IR_BLOCK_ID: known.max = (value->as.index ? MAX_GRID_YZ : INT32_MAX) - 1; break;
    case IR_GRID_DIM: limit_unsigned(&known, 1, value->as.index ? MAX_GRID_YZ : INT32_MAX); break;
    case IR_TO_HALF: known.max = UINT16_MAX; break;
    case IR_TILE_LANE:
    case IR_LANE_ID: known.max = WAVE_LANES - 1; break;
    default:
        if (value->arg_count == 2 && ir_op_is(value, OP_PURE))
            return known_binary(facts, value, &flags);
    }
    return known;
}

IrKnown ir_known(IrFacts *facts, const IrInst *value)
{
    unsigned bits = ir_type_bits(value->type);
    if (value->op == IR_CONST)
        return exactly(value->as.bits, bits);
    if (value->id < facts->by_id.count && facts->by_id.items[value->id])
        return *facts->by_id.items[value->id];
    if (facts->depth == MAX_DEPTH || ir_is_float(value->type))
        return unknown(bits);
    VEC_RESERVE(facts->scratch, &facts->by_id, facts->fn->value_ids);
    facts->by_id.count = facts->fn->value_ids;
    /* A cycle that leads back here finds this. */
    IrKnown *known = facts->by_id.items[value->id] = ARENA_NEW(facts->scratch, IrKnown);
    *known = unknown(bits);
    VEC_PUSH(facts->scratch, &facts->remembered, value->id);
    facts->depth++;
    *known = reconcile(work_out(facts, value), bits);
    facts->depth--;
    return *known;
}

void ir_forget_facts(IrFacts *facts)
{
    while (facts->remembered.count)
        facts->by_id.items[VEC_POP(&facts->remembered)] = NULL;
}

unsigned ir_sign_bits(IrFacts *facts, const IrInst *value)
{
    return ir_type_bits(value->type) - magnitude_bits(ir_known(facts, value));
}

uint32_t ir_wrap_flags(IrFacts *facts, const IrInst *inst)
{
    uint32_t flags = inst->flags;
    known_binary(facts, inst, &flags);
    return flags & (IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP);
}
