/* Moves out of loops the invariant instructions that selection made, which the optimiser never saw: a constant or an
 * SGPR moved to a VGPR, the address of a symbol, a base plus a large offset.
 *
 * Each that moves keeps a register busy throughout the loop, so a loop gives up only a few. */
#include "back/mir/passes.h"

enum { MOST_HOISTED_PER_LOOP = 8 };

typedef struct {
    MirFunc *fn;
    const uint32_t *writes;
    MirBlock **written_in; /* by mir_slot */
    MirInstVec *hoisted;   /* by header */
    Arena *scratch;
} Hoister;

static bool is_invariant(const Hoister *h, Operand source, const MirBlock *loop)
{
    if (!mir_is_virtual(source))
        return !operand_is_register(source);
    uint32_t slot = mir_slot(source, 0);
    return h->writes[slot] == 1 && !mir_loop_contains(loop, h->written_in[slot]);
}

static bool is_worth_hoisting(const Hoister *h, const MirInst *inst, const MirBlock *loop)
{
    Operand dst = inst->isa.dst[0];
    /* A copy within a bank is usually coalesced away where it is. */
    bool is_move = inst->kind == MIR_COPY && inst->isa.src[0].kind != dst.kind;
    bool is_displacement = inst->isa.op == ISA_v_add_nc_u32 && inst->isa.src[1].kind == OPERAND_CONSTANT;
    if (!is_move && !is_displacement && inst->kind != MIR_ADDRESS)
        return false;
    return mir_is_virtual(dst) && h->writes[mir_slot(dst, 0)] == 1 && is_invariant(h, inst->isa.src[0], loop);
}

/* An instruction that has left the loop already, and has the same result. */
static const MirInst *find_equal(const MirInstVec *hoisted, const MirInst *inst)
{
    for (uint32_t i = 0; i < hoisted->count; i++) {
        const MirInst *other = hoisted->items[i];
        if (other->kind == inst->kind && other->isa.dst[0].kind == inst->isa.dst[0].kind &&
            operands_equal(other->isa.src[0], inst->isa.src[0]) &&
            operands_equal(other->isa.src[1], inst->isa.src[1]) && other->symbol.kind == inst->symbol.kind &&
            other->symbol.index == inst->symbol.index)
            return other;
    }
    return NULL;
}

/* As late as it can go without coming between a scalar comparison and its branch. */
static void append_to_anchor(const Hoister *h, MirBlock *anchor, MirInst *inst)
{
    MirInstVec *insts = &anchor->insts;
    uint32_t at = insts->count - 1;
    if (mir_writes_scc(inst) && mir_reads_scc(insts->items[at]))
        while (!mir_writes_scc(insts->items[at]))
            at--;
    mir_insert(h->fn, anchor, at, &inst, 1);
}

/* Returns the block that it goes to, or NULL if copies of an earlier result have taken its place in `out`. */
static MirBlock *find_home(const Hoister *h, MirBlock *home, MirInst *inst, MirBuilder *out)
{
    for (; home->loop && is_worth_hoisting(h, inst, home->loop); home = home->loop->anchor) {
        MirInstVec *hoisted = &h->hoisted[home->loop->index];
        const MirInst *equal = find_equal(hoisted, inst);
        for (unsigned word = 0; equal && word < equal->isa.dst[0].width; word++)
            mir_copy(out, operand_part(inst->isa.dst[0], word, 1), operand_part(equal->isa.dst[0], word, 1));
        if (equal)
            return NULL;
        if (hoisted->count == MOST_HOISTED_PER_LOOP)
            break;
    }
    return home;
}

static void hoist_from(const Hoister *h, MirBlock *block)
{
    MirInstVec old = block->insts, kept = {0};
    VEC_RESERVE(h->fn->arena, &kept, block->loop ? old.count : 0);
    for (uint32_t i = 0; i < old.count; i++) {
        MirInst *inst = old.items[i];
        MirBlock *home = find_home(h, block, inst, &(MirBuilder){h->fn, &kept, inst->loc});
        for (const MirBlock *left = block; home && left != home; left = left->loop->anchor)
            VEC_PUSH(h->scratch, &h->hoisted[left->loop->index], inst);
        if (home && home != block)
            append_to_anchor(h, home, inst);
        else if (home && block->loop)
            VEC_PUSH(h->fn->arena, &kept, inst);
        MIR_EACH_DST(dst, inst)
            for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++)
                h->written_in[mir_slot(*dst, word)] = home ? home : block;
    }
    block->insts = block->loop ? kept : old;
}

void mir_hoist(MirFunc *fn, Arena *scratch)
{
    Hoister h = {fn, mir_count_writes(fn, scratch), ARENA_ARRAY(scratch, MirBlock *, mir_slot_count(fn)),
                 ARENA_ARRAY(scratch, MirInstVec, fn->blocks.count), scratch};
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        hoist_from(&h, fn->blocks.items[b]);
}
