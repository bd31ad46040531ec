/* Moves what is the same in every iteration to before the loop, inner loops first. A load moves if nothing in the
 * loop can write its place, and it either was certain to run or cannot fault.
 *
 *     for (...)                      t = a * b;
 *         p[i] = a * b + i;    =>    for (...) p[i] = t + i;
 */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

enum { MAX_WRITES = 128 };

typedef struct {
    LoopNest nest;
    IrAliases aliases;
    const IrLoop *loop;
    const IrBlock *last_certain;
    IrInstVec writes;
} Hoister;

static bool can_hoist_load(Hoister *h, const IrInst *load)
{
    IrLocation location = ir_accessed_location(&h->aliases, load);
    bool is_certain = ir_dominates(&h->nest.dominators, load->block, h->last_certain);
    if (load->flags & IR_INVARIANT || ir_is_read_only(&h->aliases, &location))
        return is_certain || ir_is_dereferenceable(&h->aliases, &location);
    if (!is_certain || h->writes.count > MAX_WRITES)
        return false;
    for (uint32_t i = 0; i < h->writes.count; i++)
        if (ir_may_write(&h->aliases, h->writes.items[i], &location))
            return false;
    return true;
}

static bool can_hoist(Hoister *h, const IrInst *inst)
{
    if (!ir_op_is(inst, OP_PURE) && (inst->op != IR_LOAD || inst->flags & IR_VOLATILE))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!loop_is_invariant(&h->nest.loops, h->loop, ir_arg(inst, i)))
            return false;
    return inst->op != IR_LOAD || can_hoist_load(h, inst);
}

static bool hoist_from(Hoister *h, const IrLoop *loop)
{
    IrBlock *preheader = ir_loop_preheader(&h->nest.loops, loop);
    bool changed = false;
    h->loop = loop;
    h->last_certain = loop_last_certain_block(&h->nest, loop);
    h->writes.count = 0;
    for (uint32_t i = 0; i < loop->blocks.count && h->writes.count <= MAX_WRITES; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            if (ir_op_is(inst, OP_WRITES))
                VEC_PUSH(h->aliases.scratch, &h->writes, inst);
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        if (ir_loop_of(&h->nest.loops, loop->blocks.items[i]) != loop)
            continue;
        IR_EACH_INST(inst, loop->blocks.items[i]) {
            if (can_hoist(h, inst)) {
                ir_place(inst, preheader, preheader->last);
                changed = true;
            }
        }
    }
    return changed;
}

bool opt_hoist(IrFunc *fn, const PassContext *context)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    Hoister h = {loop_prepare(fn, context->scratch), .aliases = {fn, context->scratch, .facts = &facts}};
    bool changed = h.nest.changed;
    for (uint32_t i = 0; i < h.nest.loops.all.count; i++)
        changed |= hoist_from(&h, h.nest.loops.all.items[i]);
    return changed;
}
