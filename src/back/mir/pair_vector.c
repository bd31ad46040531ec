/* Prepares dual issues: it puts side by side, and marks, two vector instructions that could issue as one, where
 * the scheduler has not. The allocator then tries to keep their registers in different banks. The pairs themselves are
 * made by emit/pair.c, from what the real registers allow. */
#include "back/mir/passes.h"

enum { SEARCH_DISTANCE = 12, LAST_X_OPCODE = 15 };

static bool has_literal(const MirInst *inst, IsaOp op)
{
    for (unsigned i = 0; i < 3; i++)
        if (inst->isa.src[i].kind == OPERAND_CONSTANT && !isa_is_inline(op, 0, inst->isa.src[i].bits))
            return true;
    return false;
}

/* The short form that it will probably take, or ISA_NONE if that cannot be half of a dual issue. */
static IsaOp dual_form(const MirInst *inst)
{
    const Operand *src = inst->isa.src;
    if (inst->kind == MIR_COPY)
        return inst->isa.dst[0].kind == OPERAND_VGPR && src[0].kind != OPERAND_VGPR ? ISA_v_mov_b32 : ISA_NONE;
    IsaOp op = inst->isa.op == ISA_v_fma_f32 ? ISA_v_fmac_f32 : inst->isa.op;
    if (!isa_info(op)->has_dual || inst->isa.dpp.kind || src[0].modifiers || src[1].modifiers || src[2].modifiers)
        return ISA_NONE;
    if (op == ISA_v_fmac_f32 && src[2].kind != OPERAND_VGPR && !has_literal(inst, op))
        return ISA_NONE;
    bool has_vgpr_second =
        src[1].kind == OPERAND_VGPR || (src[0].kind == OPERAND_VGPR && isa_info(isa_swapped(op))->has_dual);
    return has_vgpr_second ? op : ISA_NONE;
}

bool mir_has_dual_form(const MirInst *inst)
{
    return dual_form(inst) != ISA_NONE;
}

bool mir_can_pair(const MirInst *a, const MirInst *b)
{
    IsaOp second = dual_form(b), first = second ? dual_form(a) : ISA_NONE;
    if (!second || MIN(isa_info(first)->dual_opcode, isa_info(second)->dual_opcode) > LAST_X_OPCODE)
        return false;
    if (first == ISA_v_cndmask_b32 && second == first && !operands_equal(a->isa.src[2], b->isa.src[2]))
        return false;
    return !has_literal(a, first) || !has_literal(b, second) || operands_equal(a->isa.src[0], b->isa.src[0]) ||
           operands_equal(a->isa.src[1], b->isa.src[1]);
}

static bool writes_any(const MirInst *inst, const Operand *operands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (operands_overlap(inst->isa.dst[0], operands[i]) || operands_overlap(inst->isa.dst[1], operands[i]))
            return true;
    return false;
}

static bool are_independent(const MirInst *a, const MirInst *b)
{
    size_t sources = COUNT_OF(a->isa.src);
    return !writes_any(a, b->isa.src, sources) && !writes_any(b, a->isa.src, sources) &&
           !writes_any(a, b->isa.dst, COUNT_OF(b->isa.dst));
}

static bool can_rise(MirInst *const *window, uint32_t distance)
{
    for (uint32_t i = 1; i < distance; i++)
        if (!are_independent(window[i], window[distance]) || mir_uses_memory_unit(window[i]))
            return false;
    return true;
}

static bool can_sink(MirInst *const *window, uint32_t distance)
{
    for (uint32_t i = 1; i < distance; i++)
        if (!are_independent(window[0], window[i]))
            return false;
    return true;
}

/* Returns whether the first instruction found a partner. Then the two stand together somewhere in the window. */
static bool find_partner(MirInst **window, uint32_t length)
{
    MirInst *first = window[0];
    for (uint32_t distance = 1; distance < length; distance++) {
        MirInst *other = window[distance];
        if (mir_is_boundary(other) || isa_has(other->isa.op, ISA_SIDE_EFFECT))
            return false;
        if (other->starts_pair || window[distance - 1]->starts_pair || !mir_can_pair(first, other) ||
            !are_independent(first, other))
            continue;
        bool sinks = can_sink(window, distance);
        if (sinks || can_rise(window, distance)) {
            uint32_t at = sinks ? distance - 1 : 0;
            memmove(window + (sinks ? 0 : 2), window + 1, (distance - 1) * sizeof(MirInst *));
            window[at] = first;
            window[at + 1] = other;
            first->starts_pair = true;
            return true;
        }
    }
    return false;
}

void mir_pair_vector(MirFunc *fn, Arena *scratch)
{
    (void)scratch;
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirInstVec *insts = &fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count;) {
            if (insts->items[i]->starts_pair)
                i += 2;
            else if (!dual_form(insts->items[i]) ||
                     !find_partner(insts->items + i, MIN(SEARCH_DISTANCE, insts->count - i)))
                i++;
        }
    }
}
