/* Marks the loads that see memory as the launch found it, which lets the back end use the scalar cache.
 *
 * Writes fall into classes by their object, and the classes that may have run flow forwards through the graph. After a
 * barrier, those that may have run before any barrier count as well, since other threads may have taken other paths.
 *
 *     x = in[0];  out[i] = x;      the load is marked: no write can come before it
 *     out[i] = 1;  x = in[0];      it is not, unless __restrict__ shows that the two are apart
 */
#include "middle/ir/alias.h"
#include "middle/ir/dominators.h"
#include "middle/opt/opt.h"

enum { MAX_CLASSES = 63 };
static const uint64_t anything = (uint64_t)1 << MAX_CLASSES;

typedef struct {
    IrAliases aliases;
    IrLocation classes[MAX_CLASSES];
    uint32_t class_count;
    uint64_t before_barriers;
    uint64_t *at_start; /* by block id */
} Writes;

static uint64_t class_of(Writes *writes, const IrInst *write)
{
    IrLocation location = ir_anywhere_near(ir_accessed_location(&writes->aliases, write));
    if (ir_type_bits(location.space) == 32)
        return 0;
    for (uint32_t i = 0; i < writes->class_count; i++) {
        const IrLocation *known = &writes->classes[i];
        if (location.object ? known->object == location.object : known->base == location.base)
            return (uint64_t)1 << i;
    }
    if (writes->class_count == MAX_CLASSES)
        return anything;
    writes->classes[writes->class_count] = location;
    return (uint64_t)1 << writes->class_count++;
}

/* A thread may learn from this that another has written, as when it takes a lock, and then read what was written. */
static bool may_observe_others(const IrInst *inst)
{
    bool gives_value = inst->op == IR_ATOMIC ? inst->uses != NULL : inst->op == IR_LOAD && inst->flags & IR_VOLATILE;
    return gives_value && ir_arg(inst, 0)->type != IR_PTR_PRIVATE;
}

static uint64_t step(Writes *writes, const IrInst *inst, uint64_t written)
{
    if (inst->op == IR_BARRIER || inst->op == IR_WARP_SYNC)
        return writes->before_barriers |= written;
    if (inst->op == IR_FENCE || inst->op == IR_CALL || inst->op == IR_NAMED_BARRIER || may_observe_others(inst))
        return written | anything;
    if (inst->op == IR_CLOCK || inst->op == IR_SLEEP)
        return written;
    return ir_op_is(inst, OP_WRITES) ? written | class_of(writes, inst) : written;
}

static bool flow_once(Writes *writes, IrBlockVec order)
{
    uint64_t before_barriers = writes->before_barriers;
    bool changed = false;
    for (uint32_t at = 0; at < order.count; at++) {
        const IrBlock *block = order.items[at];
        uint64_t written = writes->at_start[block->id];
        IR_EACH_INST(inst, block)
            written = step(writes, inst, written);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            uint64_t *start = &writes->at_start[block->succs.items[i]->id];
            changed |= (written & ~*start) != 0;
            *start |= written;
        }
    }
    return changed || before_barriers != writes->before_barriers;
}

static bool is_invariant(Writes *writes, const IrInst *load, uint64_t written)
{
    IrLocation location = ir_accessed_location(&writes->aliases, load);
    if (load->flags & IR_VOLATILE || (location.space != IR_PTR_GLOBAL && location.space != IR_PTR_CONSTANT))
        return false;
    if (ir_is_read_only(&writes->aliases, &location))
        return true;
    for (uint32_t i = 0; i < writes->class_count; i++)
        if (written >> i & 1 && ir_may_alias(&writes->aliases, &writes->classes[i], &location))
            return false;
    return !(written & anything);
}

bool opt_mark_invariant_loads(IrFunc *fn, const PassContext *context)
{
    Writes writes = {{.fn = fn, .scratch = context->scratch},
                     .at_start = ARENA_ARRAY(context->scratch, uint64_t, fn->block_ids)};
    IrBlockVec order = ir_block_order(fn, context->scratch);
    bool changed = false;
    writes.at_start[fn->first->id] = fn->is_kernel ? 0 : anything;
    while (flow_once(&writes, order))
        continue;
    for (uint32_t i = 0; i < order.count; i++) {
        uint64_t written = writes.at_start[order.items[i]->id];
        IR_EACH_INST(inst, order.items[i]) {
            if (inst->op == IR_LOAD && !(inst->flags & IR_INVARIANT) && is_invariant(&writes, inst, written)) {
                inst->flags |= IR_INVARIANT;
                changed = true;
            }
            written = step(&writes, inst, written);
        }
    }
    return changed;
}
