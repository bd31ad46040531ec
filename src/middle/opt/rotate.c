/* Turns a loop that tests at its top into a guard and a loop that tests at its bottom. That saves a jump in each
 * iteration, and makes the body certain to run, so that its loads may be hoisted.
 *
 *     while (i < n) { ... }    =>    if (i < n) do { ... } while (i < n);
 */
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

enum { LARGEST_HEADER = 24 };

static bool is_worth_copying(const IrBlock *header)
{
    uint32_t cost = 0;
    IR_EACH_INST(inst, header) {
        cost += opt_cost(inst);
        if (cost > LARGEST_HEADER || opt_synchronises(inst))
            return false;
    }
    return true;
}

static bool should_rotate(const IrLoops *loops, const IrLoop *loop)
{
    const IrBlock *header = loop->header;
    return header->last->op == IR_BRANCH && loop_exit_index(loops, loop, header) >= 0 &&
           loop_exit_index(loops, loop, ir_loop_latch(loops, loop)) < 0 && is_worth_copying(header);
}

static void rotate(IrBlock *header, IrBlock *preheader, IrBlock *body, Arena *scratch)
{
    Copy copy = {.scratch = scratch, .fn = header->func};
    IrBlockVec blocks = {&header, 1, 1};
    ir_redirect_edge(preheader, 0, copy_blocks(&copy, blocks, preheader, preheader));
    copy_mend_uses(&copy, 1, blocks);
    body->unroll = header->unroll;
    header->unroll = IR_UNROLL_AUTO;
}

bool opt_rotate_loops(IrFunc *fn, const PassContext *context)
{
    LoopNest nest = loop_prepare(fn, context->scratch);
    VEC(const IrLoop *) chosen = {0};
    for (uint32_t i = 0; i < nest.loops.all.count; i++)
        if (should_rotate(&nest.loops, nest.loops.all.items[i]))
            VEC_PUSH(context->scratch, &chosen, nest.loops.all.items[i]);
    for (uint32_t i = 0; i < chosen.count; i++) {
        const IrLoop *loop = chosen.items[i];
        IrBlock *body = loop->header->succs.items[!loop_exit_index(&nest.loops, loop, loop->header)];
        rotate(loop->header, ir_immediate_dominator(&nest.dominators, loop->header), body, context->scratch);
    }
    if (nest.loops.all.count)
        pass_run(context, opt_simplify_cfg, fn);
    return nest.changed || chosen.count;
}
