/* Lets lanes meet that have yielded in different places. They bring their operands to the head of the region's loop,
 * where one copy of the operation serves them all. A lane that has left the region counts as one that has exited. */
#include "back/legalize/expand.h"
#include "back/legalize/turns.h"

/* Added to the kind of a request that the whole block may be waiting for. */
enum { HOLDS_BLOCK = 32 };

static IrInst *word(const IrBuilder *b, uint32_t bits)
{
    return ir_const(b->fn, IR_I32, bits);
}

static IrInst *lanes_where(IrBuilder *b, IrInst *condition)
{
    return ir_convert(b, IR_BALLOT, IR_I32, condition);
}

static IrInst *is_zero(IrBuilder *b, IrInst *value)
{
    return expand_compare_const(b, IR_EQUAL, value, 0);
}

static IrInst *holds_nowhere(IrBuilder *b, IrInst *condition)
{
    return is_zero(b, lanes_where(b, condition));
}

static IrInst *without(IrBuilder *b, IrInst *lanes, IrInst *removed)
{
    return ir_binary(b, IR_AND, lanes, ir_binary_const(b, IR_XOR, removed, UINT32_MAX));
}

IrInst *exchange_first_of(IrBuilder *b, IrInst *lanes, IrInst *preferred)
{
    IrInst *both = ir_binary(b, IR_AND, lanes, preferred);
    return ir_unary(b, IR_CTZ, ir_select(b, is_zero(b, both), lanes, both));
}

/* The members form a ring, in the order of their lanes. If each agrees with the next, then all agree. */
static IrInst *next_member(IrBuilder *b, IrInst *members)
{
    IrInst *lane = ir_build(b, IR_LANE_ID, IR_I32, 0, NULL);
    return exchange_first_of(b, members, ir_binary(b, IR_SHL, word(b, UINT32_MAX - 1), lane));
}

static IrInst *compare_with_lane(IrBuilder *b, uint32_t predicate, IrInst *value, IrInst *lane)
{
    return ir_compare(b, predicate, value, ir_binary(b, IR_SHUFFLE, value, lane));
}

IrInst *exchange_is_possible(const Turns *turns, IrBuilder *b, IrInst *mask, bool is_mask_agreed)
{
    if (ir_is_const(mask, UINT32_MAX))
        return ir_compare(b, IR_EQUAL, ir_active_lanes(b), turns->present);
    IrInst *members = ir_binary(b, IR_AND, mask, turns->present);
    IrInst *must_wait = expand_compare_const(b, IR_NOT_EQUAL, without(b, members, ir_active_lanes(b)), 0);
    if (!is_mask_agreed)
        must_wait = ir_binary(b, IR_OR, must_wait, compare_with_lane(b, IR_NOT_EQUAL, mask, next_member(b, members)));
    return holds_nowhere(b, must_wait);
}

static uint32_t kind_at(const Turns *turns, uint32_t index)
{
    IrOp op = turns->exchanges.items[index].op;
    return index + 1 + (op == IR_BARRIER || op == IR_CONVERGE ? HOLDS_BLOCK : 0);
}

static uint32_t kind_of(Turns *turns, const IrInst *meeting)
{
    Exchange wanted = {IR_CONVERGE, IR_VOID, 0, meeting->loc};
    if (ir_named_lanes(meeting)) {
        wanted.op = meeting->op;
        wanted.operand_type = meeting->op == IR_MATCH ? ir_arg(meeting, 0)->type : IR_I32;
        wanted.index = meeting->as.index;
    }
    /* Other warps may be at any of the barriers that this one stands for. */
    if (wanted.op == IR_BARRIER)
        wanted.loc = turns->fn->loc;
    for (uint32_t i = 0; i < turns->exchanges.count; i++) {
        const Exchange *known = &turns->exchanges.items[i];
        if (known->op == wanted.op && known->operand_type == wanted.operand_type && known->index == wanted.index)
            return kind_at(turns, i);
    }
    VEC_PUSH(turns->scratch, &turns->exchanges, wanted);
    return kind_at(turns, turns->exchanges.count - 1);
}

IrInst *exchange_request(Turns *turns, IrBuilder *b, const IrInst *meeting)
{
    IrInst *mask = ir_named_lanes(meeting), *value = ir_undef(b->fn, IR_I32), *extra = value;
    if (mask && meeting->type != IR_VOID) {
        IrInst *operand = ir_arg(meeting, 0);
        if (operand->type == IR_I64) {
            value = expand_low(b, operand);
            extra = expand_high(b, operand);
        } else {
            value = ir_convert(b, operand->type == IR_I1 ? IR_ZEXT : IR_BITCAST, IR_I32, operand);
        }
    }
    if (meeting->op == IR_SHUFFLE)
        extra = ir_arg(meeting, 1);
    IrInst *words[] = {word(b, kind_of(turns, meeting)), mask ? mask : word(b, UINT32_MAX), value, extra};
    return ir_build(b, IR_PACK, IR_WORDS4, REQUEST_WORDS, words);
}

/* If no lane can go on, the program is wrong: it names lanes that never come. Such programs often work by luck on
 * NVIDIA's GPUs, so the meetings go ahead without them, those for the whole block last. The `sync` check reports it. */
static IrInst *break_deadlock(IrBuilder *b, IrInst *kind, IrInst *is_ready)
{
    IrInst *is_stuck = holds_nowhere(b, ir_binary(b, IR_OR, is_ready, is_zero(b, kind)));
    IrInst *is_minor = expand_compare_const(b, IR_LESS, kind, HOLDS_BLOCK);
    IrInst *goes_first = ir_binary(b, IR_OR, is_minor, holds_nowhere(b, is_minor));
    return ir_binary(b, IR_OR, is_ready, ir_binary(b, IR_AND, is_stuck, goes_first));
}

/* The kind of request that is served now in this lane, or 0. */
static IrInst *find_ready(IrBuilder *b, const Request *request, IrInst *members)
{
    IrInst *kind = request->words[REQUEST_KIND], *next = next_member(b, members);
    IrInst *same_kind = compare_with_lane(b, IR_EQUAL, kind, next);
    IrInst *same_mask = compare_with_lane(b, IR_EQUAL, request->words[REQUEST_MASK], next);
    IrInst *agreeing = lanes_where(b, ir_binary(b, IR_AND, same_kind, same_mask));
    IrInst *is_ready = is_zero(b, without(b, members, agreeing));
    return ir_select(b, break_deadlock(b, kind, is_ready), kind, word(b, 0));
}

static IrInst *make_operation(IrBuilder *b, const Exchange *exchange, const Request *request, IrInst *members)
{
    IrInst *operands[] = {request->words[REQUEST_VALUE], request->words[REQUEST_EXTRA]};
    uint32_t count = (uint32_t)ir_ops[exchange->op].arg_count;
    if (exchange->op == IR_BALLOT)
        operands[0] = expand_compare_const(b, IR_NOT_EQUAL, operands[0], 0);
    else if (exchange->operand_type == IR_I64)
        operands[0] = expand_pair(b, operands[0], operands[1]);
    IrInst *operation = ir_among(ir_build(b, exchange->op, count ? IR_I32 : IR_VOID, count, operands), members);
    operation->as.index = exchange->index;
    operation->loc = exchange->loc;
    return operation;
}

/* What is built next runs only where the condition holds. Returns the block where the others go on. */
static IrBlock *start_if(IrBuilder *b, IrInst *condition)
{
    IrBlock *taken = ir_add_block(b->fn, b->block), *rest = ir_add_block(b->fn, taken);
    ir_branch(b, condition, taken, rest);
    b->block = taken;
    return rest;
}

static void end_if(IrBuilder *b, IrBlock *rest)
{
    ir_jump(b, rest);
    b->block = rest;
}

void exchange_serve(const Turns *turns, IrBuilder *b, Request *request)
{
    IrInst *kind = request->words[REQUEST_KIND], *value = request->words[REQUEST_VALUE];
    IrInst *waiting = lanes_where(b, expand_compare_const(b, IR_NOT_EQUAL, kind, 0));
    IrBlock *served = start_if(b, expand_compare_const(b, IR_NOT_EQUAL, waiting, 0));
    IrInst *members = ir_binary(b, IR_AND, request->words[REQUEST_MASK], turns->present);
    IrInst *ready = find_ready(b, request, members);
    for (uint32_t i = 0; i < turns->exchanges.count; i++) {
        if (turns->exchanges.items[i].op == IR_CONVERGE)
            continue;
        IrBlock *rest = start_if(b, expand_compare_const(b, IR_EQUAL, ready, kind_at(turns, i)));
        IrInst *operation = make_operation(b, &turns->exchanges.items[i], request, members);
        end_if(b, rest);
        if (operation->type != IR_VOID)
            value = expand_phi(rest, value, operation, b->loc);
    }
    IrInst *left = ir_binary(b, IR_XOR, kind, ready);
    end_if(b, served);
    request->words[REQUEST_KIND] = expand_phi(served, kind, left, b->loc);
    request->words[REQUEST_VALUE] = expand_phi(served, request->words[REQUEST_VALUE], value, b->loc);
}
