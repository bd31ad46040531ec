/* Pulls instructions up a block, and keeps loads between the same writes. */
#include "back/matrix/sweep.h"
#include "middle/ir/build.h"

enum { MAX_PULLED = 256, MAX_DEPTH = 64 };

static bool ends_epoch(const IrInst *inst)
{
    return ir_op_is(inst, OP_WRITES | OP_TERMINATES) || inst->flags & IR_VOLATILE;
}

/* Whether it orders the accesses of all the lanes. */
static bool is_full_sync(const IrInst *inst)
{
    if (!inst || (inst->op != IR_BARRIER && inst->op != IR_WARP_SYNC))
        return false;
    return !ir_named_lanes(inst) || ir_is_const(ir_named_lanes(inst), UINT32_MAX);
}

static void sync_before(IrInst *inst)
{
    IrBuilder b = ir_builder_before(inst);
    ir_build(&b, IR_WARP_SYNC, IR_VOID, 0, NULL);
}

void sweep_prune_syncs(IrBlock *block)
{
    bool is_synced = false, owes_sync = false;
    IR_EACH_INST(inst, block) {
        if (is_synced && inst->op == IR_WARP_SYNC && !ir_named_lanes(inst)) {
            ir_remove(inst);
            owes_sync = true;
        } else if (ends_epoch(inst)) {
            is_synced = is_full_sync(inst);
            if (owes_sync && !is_synced)
                sync_before(inst);
            owes_sync = false;
        }
    }
}

static void find_epochs(Sweep *s, IrBlock *block)
{
    Epoch *epoch = NULL;
    IR_EACH_INST(inst, block) {
        if (!epoch) {
            epoch = ARENA_NEW(s->scratch, Epoch);
            epoch->opener = inst->prev;
            VEC_PUSH(s->scratch, &s->all_epochs, epoch);
        }
        s->epochs[inst->id] = epoch;
        if (ends_epoch(inst)) {
            epoch->closer = inst;
            epoch = NULL;
        }
    }
}

Sweep sweep_new(IrFunc *fn, Arena *scratch)
{
    Sweep s = {scratch, fn->value_ids, ARENA_ARRAY(scratch, Epoch *, fn->value_ids),
               .is_pinned = ARENA_ARRAY(scratch, bool, fn->value_ids),
               .stamps = ARENA_ARRAY(scratch, uint32_t, fn->value_ids)};
    IR_EACH_BLOCK(block, fn)
        find_epochs(&s, block);
    return s;
}

static void move_cursor(Sweep *s, IrInst *to)
{
    while (to && to->id >= s->value_count)
        to = to->next;
    s->cursor = to;
    s->epoch = to ? s->epochs[to->id] : NULL;
}

void sweep_start(Sweep *s, IrBlock *block)
{
    s->stamp++;
    move_cursor(s, ir_first_after_phis(block));
}

void sweep_advance(Sweep *s)
{
    s->stamps[s->cursor->id] = s->stamp;
    move_cursor(s, s->cursor->next);
}

bool sweep_has_passed(const Sweep *s, const IrInst *inst)
{
    return inst->block != s->cursor->block || inst->op == IR_PHI || inst->id >= s->value_count ||
           s->stamps[inst->id] == s->stamp;
}

static bool can_move(const Sweep *s, const IrInst *inst)
{
    if (inst->op == IR_LOAD)
        return !ends_epoch(inst) && s->epochs[inst->id] == s->epoch;
    return ir_op_is(inst, OP_PURE) || inst->op == IR_TILE_LANE || (inst->op == IR_SHUFFLE && !ir_named_lanes(inst));
}

/* Lists what the instruction needs, and stamps it as passed. */
static bool collect_needs(Sweep *s, const IrInst *inst, unsigned depth)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrInst *arg = ir_arg(inst, i);
        if (sweep_has_passed(s, arg))
            continue;
        if (!depth || s->pulled.count > MAX_PULLED || s->is_pinned[arg->id] || !can_move(s, arg) ||
            !collect_needs(s, arg, depth - 1))
            return false;
        s->stamps[arg->id] = s->stamp;
        VEC_PUSH(s->scratch, &s->pulled, arg);
    }
    return true;
}

static void move_up(Sweep *s, IrInst *inst)
{
    s->stamps[inst->id] = s->stamp;
    s->epochs[inst->id] = s->epoch;
    if (inst == s->cursor)
        sweep_advance(s);
    else
        ir_place(inst, inst->block, s->cursor);
}

bool sweep_pull(Sweep *s, IrInst *const *insts, uint32_t count)
{
    s->pulled.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (collect_needs(s, insts[i], MAX_DEPTH))
            continue;
        while (s->pulled.count)
            s->stamps[VEC_POP(&s->pulled)->id] = 0;
        return false;
    }
    for (uint32_t i = 0; i < s->pulled.count; i++)
        move_up(s, s->pulled.items[i]);
    for (uint32_t i = 0; i < count; i++)
        if (!sweep_has_passed(s, insts[i]))
            move_up(s, insts[i]);
    return true;
}

void sweep_guard_epochs(Sweep *s)
{
    for (uint32_t i = 0; i < s->all_epochs.count; i++) {
        const Epoch *epoch = s->all_epochs.items[i];
        if (epoch->is_read_across && !is_full_sync(epoch->opener))
            sync_before(epoch->opener ? epoch->opener->next : ir_first_after_phis(epoch->closer->block));
        if (epoch->is_read_across && !is_full_sync(epoch->closer))
            sync_before(epoch->closer);
    }
}
