/* Leaves SSA form. Each phi gets a variable, which every predecessor assigns before it branches, and which the phi's
 * block then copies from. Coalescing later removes nearly all of these copies.
 *
 *     b1: jump -> b3                     b1: v = a;  jump -> b3
 *     b2: jump -> b3               =>    b2: v = b;  jump -> b3
 *     b3: x = phi [b1: a], [b2: b]       b3: x = v
 *
 * Only the phi reads its variable, so assigning it is harmless on the way to another successor. No edge needs a block
 * of its own, which under a divergent branch would cost changes of EXEC. */
#include "back/mir/passes.h"

/* In blocks: how far ahead of a loop its guard is looked for. */
enum { LONGEST_GUARD = 3 };

/* One part of the parallel copy that an edge stands for. */
typedef struct {
    const MirInst *phi;
    Operand argument;
    uint32_t readers; /* the other moves that have yet to read the phi's old value */
    bool is_done;
} Move;

/* Phis and their arguments form webs, whose members will mostly share a register. This is by mir_slot. */
typedef struct {
    uint32_t parent; /* for union-find; 0 in a root */
    /* In a root: the last assignment to one of the web's variables, if that was of a constant. */
    const MirInst *constant;
    const MirBlock *assigned_in;
} Web;

typedef struct {
    MirFunc *fn;
    Web *webs;
    const MirBlock *block;
    Arena *scratch;
    MirBlockVec *anchored; /* by block: those with phis that it is the anchor of */
    VEC(Move) moves;
    uint32_t *move_to;      /* by mir_slot of a phi: one more than its index in `moves` */
    uint32_t *merged_in;    /* by mir_slot of a lane mask: one more than the last block that merged it */
    MirInstVec early, late; /* for one block's end: what may clobber SCC, and plain copies */
} Lowering;

static Operand variable_of(const MirInst *phi)
{
    return phi->isa.src[0];
}

/* Whether lanes that came by another edge, or in an earlier iteration, may be waiting at `target` with their bits. */
static bool must_keep_other_lanes(const MirBlock *block, const MirBlock *target)
{
    if (block == target->latch)
        return false;
    return target->preds.items[0]->index < block->index || !mir_loop_contains(block->loop, target);
}

static void merge_mask(MirBuilder *out, Operand variable, Operand mask)
{
    if (mask.kind == OPERAND_CONSTANT) {
        mir_emit(out, mask.bits ? ISA_s_or_b32 : ISA_s_and_not1_b32, variable, variable, operand_exec());
        return;
    }
    Operand active = mir_new_register(out->fn, OPERAND_SGPR, 1), others = mir_new_register(out->fn, OPERAND_SGPR, 1);
    mir_emit(out, ISA_s_and_b32, active, mask, operand_exec());
    mir_emit(out, ISA_s_and_not1_b32, others, variable, operand_exec());
    mir_emit(out, ISA_s_or_b32, variable, others, active);
}

/* The move that replaces the value which `move` reads, if there is one. */
static Move *overwriter(const Lowering *l, const Move *move)
{
    uint32_t number = mir_is_virtual(move->argument) ? l->move_to[mir_slot(move->argument, 0)] : 0;
    return number && &l->moves.items[number - 1] != move ? &l->moves.items[number - 1] : NULL;
}

static uint32_t web_of(const Lowering *l, Operand word)
{
    uint32_t slot = mir_slot(word, 0);
    for (uint32_t parent; (parent = l->webs[slot].parent); slot = parent)
        if (l->webs[parent].parent)
            l->webs[slot].parent = l->webs[parent].parent;
    return slot;
}

static void join_webs(const Lowering *l, const MirInst *phi, uint32_t edges)
{
    for (const Operand *argument = phi->incoming; argument < phi->incoming + edges; argument++)
        if (mir_is_virtual(*argument) && argument->kind == phi->isa.dst[0].kind &&
            web_of(l, *argument) != web_of(l, phi->isa.dst[0]))
            l->webs[web_of(l, *argument)].parent = web_of(l, phi->isa.dst[0]);
}

static bool comes_straight_from(const MirBlock *block, const MirBlock *earlier)
{
    for (unsigned steps = 0; block != earlier && block->preds.count == 1 && steps < LONGEST_GUARD; steps++)
        block = block->preds.items[0];
    return block == earlier;
}

/* A sum that is zero if its loop is skipped also starts as zero in the loop. One move can serve both. */
static void make_move(const Lowering *l, MirBuilder *out, const Move *move)
{
    Web *web = &l->webs[web_of(l, move->phi->isa.dst[0])];
    Operand variable = variable_of(move->phi);
    if (web->constant && operands_equal(web->constant->isa.src[0], move->argument) &&
        comes_straight_from(l->block, web->assigned_in)) {
        mir_copy(out, variable, web->constant->isa.dst[0]);
        return;
    }
    MirInst *inst = move->argument.kind ? mir_copy(out, variable, move->argument) : mir_pseudo(out, MIR_UNDEF);
    inst->isa.dst[0] = variable;
    web->constant = move->argument.kind == OPERAND_CONSTANT && !move->phi->is_lane_mask ? inst : NULL;
    web->assigned_in = l->block;
}

/* Makes the move, and then those that were waiting only for it. */
static void make_moves_from(const Lowering *l, MirBuilder *out, Move *move)
{
    while (move && !move->is_done) {
        move->is_done = true;
        make_move(l, out, move);
        Move *next = overwriter(l, move);
        move = next && !--next->readers ? next : NULL;
    }
}

/* Any order gives the right values. But a phi can share a register with its variable only if it has been read by the
 * time that the variable is assigned. A cycle, as in a swap, must lose that once. */
static void sequence_moves(Lowering *l, MirBuilder *out)
{
    for (uint32_t i = 0; i < l->moves.count; i++) {
        Move *next = overwriter(l, &l->moves.items[i]);
        if (next)
            next->readers++;
    }
    for (uint32_t i = 0; i < l->moves.count; i++)
        if (!l->moves.items[i].readers)
            make_moves_from(l, out, &l->moves.items[i]);
    for (uint32_t i = 0; i < l->moves.count; i++)
        make_moves_from(l, out, &l->moves.items[i]);
    while (l->moves.count)
        l->move_to[mir_slot(VEC_POP(&l->moves).phi->isa.dst[0], 0)] = 0;
}

static void assign_variables(Lowering *l, const MirBlock *block, SourceLoc loc)
{
    for (MirPassed passed = {.from = block}; mir_next_passed(&passed);) {
        Operand argument = *passed.argument;
        if (!passed.phi->is_lane_mask || !must_keep_other_lanes(block, passed.to)) {
            VEC_PUSH(l->scratch, &l->moves, ((Move){.phi = passed.phi, .argument = argument}));
            l->move_to[mir_slot(passed.phi->isa.dst[0], 0)] = l->moves.count;
        } else if (argument.kind) {
            merge_mask(&(MirBuilder){l->fn, &l->early, loc}, variable_of(passed.phi), argument);
            if (mir_is_virtual(argument))
                l->merged_in[mir_slot(argument, 0)] = block->index + 1;
        }
    }
    sequence_moves(l, &(MirBuilder){l->fn, &l->late, loc});
}

/* The wave may skip all of a phi's predecessors, so a scalar variable needs a start that no path misses. */
static void start_scalar_variables(const MirBlockVec *anchored, MirBuilder *out)
{
    for (uint32_t b = 0; b < anchored->count; b++)
        for (MirInst *const *phi = anchored->items[b]->insts.items; (*phi)->kind == MIR_PHI; phi++)
            if (variable_of(*phi).kind == OPERAND_SGPR)
                mir_pseudo(out, MIR_UNDEF)->isa.dst[0] = variable_of(*phi);
}

/* Finds the place for the merges of masks: before the comparison that the branch reads, if there is one. Returns
 * false if a mask is not ready there. */
static bool find_place_for_merges(const Lowering *l, const MirBlock *block, uint32_t *place)
{
    MirInst *const *insts = block->insts.items;
    uint32_t at = block->insts.count - 1;
    for (bool is_scc_live = mir_reads_scc(insts[at]); is_scc_live;) {
        MirInst *inst = insts[--at];
        MIR_EACH_DST(dst, inst)
            for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++)
                if (l->merged_in[mir_slot(*dst, word)] == block->index + 1)
                    return false;
        is_scc_live = mir_reads_scc(inst) || !mir_writes_scc(inst);
    }
    *place = at;
    return true;
}

static void finish_block(Lowering *l, MirBlock *block)
{
    SourceLoc loc = VEC_LAST(&block->insts)->loc;
    MirBuilder early = {l->fn, &l->early, loc};
    l->block = block;
    l->early.count = l->late.count = 0;
    start_scalar_variables(&l->anchored[block->index], &early);
    uint32_t starts = l->early.count, place = block->insts.count - 1;
    assign_variables(l, block, loc);
    if (l->early.count > starts && !find_place_for_merges(l, block, &place)) {
        Operand saved = mir_new_register(l->fn, OPERAND_SGPR, 1);
        mir_emit(&early, ISA_s_cselect_b32, saved, operand_word(1), operand_word(0));
        mir_insert(l->fn, block, place++, &VEC_POP(&l->early), 1);
        mir_emit(&early, ISA_s_cmp_lg_u32, NO_OPERAND, saved, operand_word(0));
    }
    mir_insert(l->fn, block, place, l->early.items, l->early.count);
    mir_insert(l->fn, block, block->insts.count - 1, l->late.items, l->late.count);
}

void mir_lower_phis(MirFunc *fn, Arena *scratch)
{
    Lowering l = {.fn = fn,
                  .webs = ARENA_ARRAY(scratch, Web, mir_slot_count(fn)),
                  .scratch = scratch,
                  .anchored = ARENA_ARRAY(scratch, MirBlockVec, fn->blocks.count),
                  .move_to = ARENA_ARRAY(scratch, uint32_t, mir_slot_count(fn)),
                  .merged_in = ARENA_ARRAY(scratch, uint32_t, mir_slot_count(fn))};
    MirInstVec phis = {0};
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        MirBlock *block = fn->blocks.items[b];
        if (block->insts.items[0]->kind == MIR_PHI)
            VEC_PUSH(scratch, &l.anchored[block->anchor->index], block);
        for (MirInst **phi = block->insts.items; (*phi)->kind == MIR_PHI; phi++) {
            (*phi)->isa.src[0] = mir_new_register(fn, (*phi)->isa.dst[0].kind, 1);
            join_webs(&l, *phi, block->preds.count);
            VEC_PUSH(scratch, &phis, *phi);
        }
    }
    for (uint32_t b = 0; phis.count && b < fn->blocks.count; b++)
        finish_block(&l, fn->blocks.items[b]);
    for (uint32_t i = 0; i < phis.count; i++)
        phis.items[i]->kind = MIR_COPY;
}
