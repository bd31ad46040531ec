/* Builds matches and reductions from shuffles and ballots. By now the partners of every meeting run together, so the
 * masks have done their work, and stay only where debug information wants them. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"

/* A loop of one block, just ahead of the instruction that it replaces. */
typedef struct {
    IrBuilder b;
    IrBlock *after;
    IrInst *left, *result; /* phis: the lanes that are still to be dealt with, and the result so far */
} LaneLoop;

static IrInst *word(const IrBuilder *b, uint32_t bits)
{
    return ir_const(b->fn, IR_I32, bits);
}

/* `from` has no terminator yet. */
static LaneLoop start_loop(IrBuilder *from, IrBlock *after, IrInst *lanes, IrInst *start)
{
    IrBlock *body = ir_add_block(from->fn, from->block);
    ir_jump(from, body);
    return (LaneLoop){ir_builder_at_end(body, from->loc), after, expand_phi(body, lanes, lanes, from->loc),
                      expand_phi(body, start, start, from->loc)};
}

static void end_loop(LaneLoop *loop, IrInst *left, IrInst *result)
{
    ir_set_arg(loop->left, 1, left);
    ir_set_arg(loop->result, 1, result);
    ir_branch(&loop->b, expand_compare_const(&loop->b, IR_NOT_EQUAL, left, 0), loop->b.block, loop->after);
}

static IrInst *from_lane(IrBuilder *b, IrInst *value, IrInst *lane)
{
    if (value->type == IR_I32)
        return ir_binary(b, IR_SHUFFLE, value, lane);
    IrInst *low = from_lane(b, expand_low(b, value), lane);
    return expand_pair(b, low, from_lane(b, expand_high(b, value), lane));
}

static IrInst *within_mask(IrBuilder *b, IrInst *lanes, const IrInst *meeting)
{
    IrInst *mask = ir_named_lanes(meeting);
    return mask && !ir_is_const(mask, UINT32_MAX) ? ir_binary(b, IR_AND, lanes, mask) : lanes;
}

/* Each round settles the lanes that hold one value. */
static void expand_match(IrInst *match)
{
    IrBuilder b = ir_builder_at_end(match->block, match->loc);
    IrBlock *after = ir_split_block(match);
    IrInst *value = ir_arg(match, 0);
    LaneLoop loop = start_loop(&b, after, ir_among(ir_active_lanes(&b), ir_named_lanes(match)), word(&b, 0));
    IrInst *first = from_lane(&loop.b, value, ir_unary(&loop.b, IR_CTZ, loop.left));
    IrInst *is_same = ir_compare(&loop.b, IR_EQUAL, value, first);
    IrInst *group = ir_convert(&loop.b, IR_BALLOT, IR_I32, is_same);
    IrInst *peers = ir_select(&loop.b, is_same, group, loop.result);
    end_loop(&loop, ir_binary(&loop.b, IR_XOR, loop.left, group), peers);
    b = ir_builder_before(match);
    ir_replace(match, within_mask(&b, peers, match));
}

/* A whole warp takes five steps; any other group takes its lanes one by one. */
static void expand_reduce(IrInst *reduce)
{
    static const struct {
        IrOp op;
        uint32_t identity;
    } ways[] = {[IR_ATOMIC_ADD] = {IR_ADD, 0},
                [IR_ATOMIC_SMIN] = {IR_SMIN, INT32_MAX},
                [IR_ATOMIC_SMAX] = {IR_SMAX, 0x80000000},
                [IR_ATOMIC_UMIN] = {IR_UMIN, UINT32_MAX},
                [IR_ATOMIC_UMAX] = {IR_UMAX, 0},
                [IR_ATOMIC_AND] = {IR_AND, UINT32_MAX},
                [IR_ATOMIC_OR] = {IR_OR, 0},
                [IR_ATOMIC_XOR] = {IR_XOR, 0}};
    IrOp op = ways[reduce->as.index].op;
    IrBuilder b = ir_builder_at_end(reduce->block, reduce->loc);
    IrBlock *after = ir_split_block(reduce), *part = ir_add_block(b.fn, b.block), *whole = ir_add_block(b.fn, b.block);
    IrInst *members = within_mask(&b, ir_among(ir_active_lanes(&b), ir_named_lanes(reduce)), reduce);
    ir_branch(&b, expand_compare_const(&b, IR_EQUAL, members, UINT32_MAX), whole, part);

    b.block = whole;
    IrInst *value = ir_arg(reduce, 0), *of_warp = value, *lane = ir_build(&b, IR_LANE_ID, IR_I32, 0, NULL);
    for (uint32_t distance = 16; distance; distance /= 2)
        of_warp = ir_binary(&b, op, of_warp, from_lane(&b, of_warp, ir_binary_const(&b, IR_XOR, lane, distance)));
    ir_jump(&b, after);

    b.block = part;
    LaneLoop loop = start_loop(&b, after, members, word(&b, ways[reduce->as.index].identity));
    IrInst *of_part =
        ir_binary(&loop.b, op, loop.result, from_lane(&loop.b, value, ir_unary(&loop.b, IR_CTZ, loop.left)));
    end_loop(&loop, ir_binary(&loop.b, IR_AND, loop.left, ir_binary_const(&loop.b, IR_ADD, loop.left, UINT32_MAX)),
             of_part);
    ir_replace(reduce, expand_phi(after, of_warp, of_part, reduce->loc));
}

static bool is_collective(const IrInst *inst)
{
    return inst->op == IR_MATCH || inst->op == IR_REDUCE || inst->op == IR_CONVERGE || ir_named_lanes(inst);
}

static void drop_masks(IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (ir_named_lanes(inst) && (!fn->module->has_line_info || inst->op == IR_BARRIER))
                ir_remove_arg(inst, inst->arg_count - 1);
}

bool legalize_collectives(IrFunc *fn, const PassContext *context)
{
    IrInstVec found = expand_collect(fn, context->scratch, is_collective);
    uint32_t block_ids = fn->block_ids;
    if (!found.count)
        return false;
    while (found.count) {
        IrInst *inst = VEC_POP(&found);
        if (inst->op == IR_MATCH)
            expand_match(inst);
        else if (inst->op == IR_REDUCE)
            expand_reduce(inst);
        else if (inst->op == IR_CONVERGE)
            ir_remove(inst);
    }
    fn->is_scheduled = true;
    drop_masks(fn);
    expand_sweep(fn);
    if (fn->block_ids != block_ids)
        pass_run(context, legalize_graph, fn);
    return true;
}
