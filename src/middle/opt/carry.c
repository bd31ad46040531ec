/* Carries a place that an innermost loop keeps updating in a register.
 *
 *     for (...)                  t = c[i];
 *         c[i] += a[k];    =>    for (...) t += a[k];
 *                                c[i] = t;
 *
 * The store stays in the loop if something else there may read the place. This pass makes `t` a local variable, and
 * has mem2reg do the rest. */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

enum { MAX_ACCESSES = 96 };

typedef struct {
    LoopNest nest;
    IrAliases aliases;
    const IrLoop *loop;
    const IrBlock *last_certain;
    IrInstVec accesses;
    IrBlockVec exits; /* a block on each edge out of the loop, once needed */
} Carrier;

static bool is_same_place(const IrInst *access, const IrInst *store)
{
    if ((access->op != IR_LOAD && access->op != IR_STORE) || !access->block || ir_arg(access, 0) != ir_arg(store, 0))
        return false;
    return (access->op == IR_LOAD ? access : ir_arg(access, 1))->type == ir_arg(store, 1)->type;
}

static void split_exits(Carrier *c)
{
    for (uint32_t i = 0; i < c->loop->blocks.count; i++) {
        IrBlock *block = c->loop->blocks.items[i];
        for (uint32_t j = 0; j < block->succs.count; j++) {
            IrBlock *exit =
                ir_loop_contains(&c->nest.loops, c->loop, block->succs.items[j]) ? NULL : ir_split_edge(block, j);
            if (exit)
                VEC_PUSH(c->aliases.scratch, &c->exits, exit);
        }
    }
}

static void carry(Carrier *c, const IrInst *model, bool delays_stores)
{
    IrInst *address = ir_arg(model, 0);
    IrType type = ir_arg(model, 1)->type;
    uint32_t size = ir_type_bytes(type), align = model->as.memory.align;
    IrBuilder b = ir_builder_before(ir_immediate_dominator(&c->nest.dominators, c->loop->header)->last);
    IrInstVec same = {0};
    for (uint32_t i = 0; i < c->accesses.count; i++)
        if (is_same_place(c->accesses.items[i], model))
            VEC_PUSH(c->aliases.scratch, &same, c->accesses.items[i]);
    ASSERT(same.count);
    const IrInst *first = same.items[0];
    b.loc = first->loc;
    IrInst *slot = ir_alloca(&b, size, size), *initial = ir_load(&b, type, address, align);
    bool is_certain = first->op == IR_LOAD && ir_dominates(&c->nest.dominators, first->block, c->last_certain);
    initial->purpose = is_certain ? first->purpose : IR_FOR_GUESS;
    ir_store(&b, slot, initial, size);
    for (uint32_t i = 0; i < same.count; i++) {
        b = ir_builder_before(same.items[i]);
        if (same.items[i]->op == IR_STORE && !delays_stores)
            ir_store(&b, slot, ir_arg(same.items[i], 1), size);
        else
            ir_set_arg(same.items[i], 0, slot);
    }
    if (delays_stores && !c->exits.count)
        split_exits(c);
    for (uint32_t i = 0; delays_stores && i < c->exits.count; i++) {
        b = ir_builder_before(c->exits.items[i]->last);
        b.loc = model->loc;
        ir_store(&b, address, ir_load(&b, type, slot, size), align);
    }
}

static bool try_store(Carrier *c, const IrInst *store)
{
    const IrInst *address = ir_arg(store, 0);
    if (address->op == IR_ALLOCA || !loop_is_invariant(&c->nest.loops, c->loop, address) ||
        !ir_dominates(&c->nest.dominators, store->block, c->last_certain))
        return false;
    IrLocation location = ir_accessed_location(&c->aliases, store);
    bool is_loaded = false, has_other_readers = false;
    for (uint32_t i = 0; i < c->accesses.count; i++) {
        const IrInst *access = c->accesses.items[i];
        if (is_same_place(access, store))
            is_loaded |= access->op == IR_LOAD;
        else if (ir_may_write(&c->aliases, access, &location))
            return false;
        else
            has_other_readers |= ir_may_read(&c->aliases, access, &location);
    }
    if (is_loaded || !has_other_readers)
        carry(c, store, !has_other_readers);
    return is_loaded || !has_other_readers;
}

static bool carry_in(Carrier *c, const IrLoop *loop)
{
    bool changed = false;
    c->loop = loop;
    c->accesses.count = c->exits.count = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            if (ir_op_is(inst, OP_READS | OP_WRITES))
                VEC_PUSH(c->aliases.scratch, &c->accesses, inst);
    c->last_certain = loop_last_certain_block(&c->nest, loop);
    for (uint32_t i = 0; i < c->accesses.count && c->accesses.count <= MAX_ACCESSES; i++)
        changed |= c->accesses.items[i]->op == IR_STORE && try_store(c, c->accesses.items[i]);
    return changed;
}

bool opt_carry_in_registers(IrFunc *fn, const PassContext *context)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    Carrier c = {loop_prepare(fn, context->scratch), .aliases = {fn, context->scratch, .facts = &facts}};
    bool changed = false;
    for (uint32_t i = 0; i < c.nest.loops.all.count; i++) {
        const IrLoop *loop = c.nest.loops.all.items[i];
        changed |= !loop->has_inner_loop && !loop_has(loop, opt_synchronises) && carry_in(&c, loop);
    }
    if (changed) {
        pass_run(context, opt_mem2reg, fn);
        pass_run(context, opt_remove_dead_code, fn);
    }
    return changed || c.nest.changed;
}
