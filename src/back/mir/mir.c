/* Builds machine IR, and answers questions about its instructions, its loops and its frame. */
#include "back/mir/mir.h"

/* Colouring leaves gaps: at least so many, and about one in so many registers beside. */
enum { LEAST_GAPS = 2, REGISTERS_PER_GAP = 24 };

MirBlock *mir_new_block(MirFunc *fn)
{
    MirBlock *block = ARENA_NEW(fn->arena, MirBlock);
    block->index = fn->blocks.count;
    VEC_PUSH(fn->arena, &fn->blocks, block);
    return block;
}

void mir_add_edge(MirFunc *fn, MirBlock *from, MirBlock *to)
{
    VEC_PUSH(fn->arena, &from->succs, to);
    VEC_PUSH(fn->arena, &to->preds, from);
}

bool mir_loop_contains(const MirBlock *header, const MirBlock *block)
{
    return !header || (header->index <= block->index && block->index <= header->latch->index);
}

uint32_t mir_pred_index(const MirBlock *block, const MirBlock *pred)
{
    uint32_t low = 0, high = block->preds.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (block->preds.items[middle]->index < pred->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool mir_next_passed(MirPassed *passed)
{
    for (; passed->side < passed->from->succs.count; passed->side++, passed->position = 0) {
        passed->to = passed->from->succs.items[passed->side];
        passed->phi = passed->to->insts.items[passed->position];
        if (passed->phi->kind != MIR_PHI)
            continue;
        if (!passed->position++)
            passed->edge = mir_pred_index(passed->to, passed->from);
        passed->argument = &passed->phi->incoming[passed->edge];
        return true;
    }
    return false;
}

void mir_insert(MirFunc *fn, MirBlock *block, uint32_t at, MirInst *const *insts, uint32_t count)
{
    if (!count)
        return;
    VEC_RESERVE(fn->arena, &block->insts, block->insts.count + count);
    memmove(block->insts.items + at + count, block->insts.items + at, (block->insts.count - at) * sizeof(MirInst *));
    memcpy(block->insts.items + at, insts, count * sizeof(MirInst *));
    block->insts.count += count;
}

static MirBlock *common_dominator(MirBlock *const *dominators, MirBlock *a, MirBlock *b)
{
    while (a != b) {
        ASSERT(a && b);
        if (a->index > b->index)
            a = dominators[a->index];
        else
            b = dominators[b->index];
    }
    return a;
}

/* Wave order makes this one pass: predecessors come first, and a loop is the range from its header to its latch. */
void mir_find_structure(MirFunc *fn)
{
    MirBlock **dominators = ARENA_ARRAY(fn->arena, MirBlock *, fn->blocks.count);
    MirBlockVec open_loops = {0};
    for (uint32_t i = 0; i < fn->blocks.count; i++) {
        MirBlock *block = fn->blocks.items[i];
        /* From the last, so that the common dominator climbs the tree only once. */
        for (uint32_t p = block->preds.count; p-- > 0;) {
            MirBlock *pred = block->preds.items[p];
            if (pred->index >= i)
                block->latch = pred;
            else
                dominators[i] = dominators[i] ? common_dominator(dominators, dominators[i], pred) : pred;
        }
        while (open_loops.count && !mir_loop_contains(VEC_LAST(&open_loops), block))
            open_loops.count--;
        if (block->latch)
            VEC_PUSH(fn->arena, &open_loops, block);
        block->loop = open_loops.count ? VEC_LAST(&open_loops) : NULL;
        block->loop_depth = open_loops.count;
        block->anchor = dominators[i];
        while (block->anchor && !mir_loop_contains(block->anchor->loop, block))
            block->anchor = dominators[block->anchor->loop->index];
    }
}

unsigned mir_alignment(Operand operand)
{
    if (operand.kind == OPERAND_VGPR)
        return 1;
    return operand.width > 2 ? 4 : operand.width;
}

static uint64_t word_key(OperandKind bank, uint32_t reg)
{
    return (uint64_t)reg << 2 | bank;
}

bool mir_continues_run(const MirFunc *fn, Operand word)
{
    return map_get(&fn->later_words, word_key(word.kind, word.reg)) != NULL;
}

void mir_claim_register(MirFunc *fn, Operand run)
{
    uint32_t *next = run.kind == OPERAND_SGPR ? &fn->virtual_sgprs : &fn->virtual_vgprs;
    *next = MAX(*next, run.reg + run.width);
    for (unsigned word = 1; word < run.width; word++)
        *map_slot(fn->arena, &fn->later_words, word_key(run.kind, run.reg + word)) = fn;
}

Operand mir_new_register(MirFunc *fn, OperandKind bank, unsigned width)
{
    Operand operand = {.kind = (uint8_t)bank, .width = (uint8_t)width};
    operand.reg = (uint32_t)align_up(mir_register_count(fn, bank), mir_alignment(operand));
    mir_claim_register(fn, operand);
    return operand;
}

MirInst *mir_pseudo(MirBuilder *b, MirKind kind)
{
    MirInst *inst = ARENA_NEW(b->fn->arena, MirInst);
    inst->kind = kind;
    inst->loc = b->loc;
    VEC_PUSH(b->fn->arena, b->insts, inst);
    return inst;
}

MirInst *mir_emit(MirBuilder *b, IsaOp op, Operand dst, Operand x, Operand y)
{
    MirInst *inst = mir_pseudo(b, MIR_MACHINE);
    inst->isa.op = (uint16_t)op;
    inst->isa.is_vop3 = isa_info(op)->unit == UNIT_VALU && !isa_has(op, ISA_SHORT_ONLY);
    inst->isa.dst[0] = dst;
    inst->isa.src[0] = x;
    inst->isa.src[1] = y;
    return inst;
}

MirInst *mir_copy(MirBuilder *b, Operand to, Operand from)
{
    ASSERT(to.width == 1 && from.width == 1 && !(to.kind == OPERAND_SGPR && from.kind == OPERAND_VGPR));
    MirInst *copy = mir_pseudo(b, MIR_COPY);
    copy->isa.dst[0] = to;
    copy->isa.src[0] = from;
    return copy;
}

HsacoNote *mir_add_note(const MirFunc *fn, HsacoNote **notes, HsacoNote note)
{
    HsacoNote *kept = arena_copy(fn->debug->arena, &note, sizeof note);
    *notes = hsaco_join_notes(*notes, kept);
    return kept;
}

MirInst *mir_note_move(const MirFunc *fn, MirInst *inst, DebugKind kind, unsigned words)
{
    if (fn->debug)
        mir_add_note(fn, &inst->notes, (HsacoNote){.kind = kind, .loc = inst->loc, .size = 4 * words, .alignment = 4});
    return inst;
}

/* A kernel's frame starts at zero, so it needs no stack pointer. */
static MirInst *in_frame(const MirFunc *fn, MirInst *access, uint32_t offset)
{
    if (!fn->source->is_kernel)
        access->isa.src[2] = operand_sgpr(CALL_STACK_POINTER, 1);
    access->isa.imm = (int32_t)offset;
    return access;
}

MirInst *mir_frame_load(MirBuilder *b, Operand to, uint32_t offset)
{
    static const IsaOp ops[] = {ISA_scratch_load_b32, ISA_scratch_load_b64, ISA_scratch_load_b96,
                                ISA_scratch_load_b128};
    ASSERT(to.width >= 1 && to.width <= COUNT_OF(ops));
    return in_frame(b->fn, mir_emit(b, ops[to.width - 1], to, NO_OPERAND, NO_OPERAND), offset);
}

MirInst *mir_frame_store(MirBuilder *b, Operand from, uint32_t offset)
{
    static const IsaOp ops[] = {ISA_scratch_store_b32, ISA_scratch_store_b64, ISA_scratch_store_b96,
                                ISA_scratch_store_b128};
    ASSERT(from.width >= 1 && from.width <= COUNT_OF(ops));
    return in_frame(b->fn, mir_emit(b, ops[from.width - 1], NO_OPERAND, NO_OPERAND, from), offset);
}

uint32_t mir_reserve_frame(MirFunc *fn, uint32_t size, uint32_t alignment)
{
    /* Saturates, so that an absurd frame reaches the size check as a large one. */
    uint64_t offset = align_up(fn->frame_bytes, alignment);
    fn->frame_bytes = (uint32_t)MIN(offset + size, INT32_MAX / 2);
    return (uint32_t)offset;
}

bool mir_reads_scc(const MirInst *inst)
{
    return isa_has(inst->isa.op, ISA_READS_SCC) || (inst->kind == MIR_BRANCH && !inst->isa.src[0].kind);
}

bool mir_writes_scc(const MirInst *inst)
{
    return isa_has(inst->isa.op, ISA_WRITES_SCC) || inst->kind == MIR_ADDRESS || inst->kind == MIR_CALL;
}

bool mir_computes_floats(const MirInst *inst)
{
    const IsaInfo *info = isa_info(inst->isa.op);
    return isa_type(info->src[0])->is_float || isa_type(info->dst[0])->is_float;
}

bool mir_has_side_effect(const MirInst *inst)
{
    if (mir_is_boundary(inst) || (inst->origin && inst->origin->flags & IR_VOLATILE))
        return true;
    for (size_t i = 0; i < COUNT_OF(inst->isa.dst); i++) {
        Operand dst = inst->isa.dst[i];
        if (dst.kind && !mir_is_virtual(dst) && !operands_equal(dst, operand_sgpr(SGPR_NULL, 1)))
            return true;
    }
    return isa_has(inst->isa.op, ISA_STORES | ISA_ATOMIC | ISA_WRITES_EXEC | ISA_BRANCHES | ISA_SIDE_EFFECT);
}

static uint32_t *count_accesses(const MirFunc *fn, Arena *arena, bool counts_writes)
{
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, mir_slot_count(fn));
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirInstVec *insts = &fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++) {
            const IsaInst *inst = &insts->items[i]->isa;
            const Operand *operand = counts_writes ? inst->dst : inst->src;
            for (size_t left = counts_writes ? COUNT_OF(inst->dst) : COUNT_OF(inst->src); left--; operand++)
                for (unsigned word = 0; mir_is_virtual(*operand) && word < operand->width; word++)
                    counts[mir_slot(*operand, word)]++;
        }
        for (MirPassed passed = {.from = fn->blocks.items[b]}; !counts_writes && mir_next_passed(&passed);)
            if (mir_is_virtual(*passed.argument))
                counts[mir_slot(*passed.argument, 0)]++;
    }
    return counts;
}

uint32_t *mir_count_reads(const MirFunc *fn, Arena *arena)
{
    return count_accesses(fn, arena, false);
}

uint32_t *mir_count_writes(const MirFunc *fn, Arena *arena)
{
    return count_accesses(fn, arena, true);
}

uint32_t mir_vgprs_at_no_cost(const MirFunc *fn, uint32_t pressure)
{
    uint32_t waves = processor_waves_for_vgprs(fn->processor, MIN(pressure + LEAST_GAPS, fn->vgpr_limit));
    return MIN(processor_vgprs_for_waves(fn->processor, MIN(waves, fn->most_waves)), fn->vgpr_limit);
}

uint32_t mir_pressure_at_no_cost(const MirFunc *fn, uint32_t pressure)
{
    uint32_t vgprs = mir_vgprs_at_no_cost(fn, pressure);
    return vgprs - LEAST_GAPS - vgprs / REGISTERS_PER_GAP;
}

uint32_t mir_holder_count(const MirFunc *fn)
{
    return (fn->spilled_sgprs + WAVE_LANES - 1) / WAVE_LANES;
}
