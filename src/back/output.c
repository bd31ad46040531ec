/* From blocks of machine IR to the flat list that emission takes. A block's label is its index. */
#include "back/output.h"

/* Where control really goes, past blocks that only branch on. */
static const MirBlock *final_target(const MirBlock *block)
{
    while (block->insts.count == 1 && block->insts.items[0]->isa.op == ISA_s_branch &&
           block->insts.items[0]->target->index > block->index)
        block = block->insts.items[0]->target;
    return block;
}

static EmitScope scope_of(const IrInst *origin)
{
    static const EmitScope scopes[] = {[IR_SCOPE_BLOCK] = EMIT_SCOPE_BLOCK,
                                       [IR_SCOPE_DEVICE] = EMIT_SCOPE_DEVICE,
                                       [IR_SCOPE_SYSTEM] = EMIT_SCOPE_SYSTEM};
    return scopes[origin->as.memory.scope];
}

static EmitAccess access_of(const MirInst *inst)
{
    if (inst->origin && inst->origin->op == IR_ATOMIC)
        return EMIT_ATOMIC;
    if (inst->origin && inst->origin->flags & IR_VOLATILE)
        return EMIT_VOLATILE;
    return inst->is_read_only ? EMIT_INVARIANT : EMIT_PLAIN;
}

static IsaInst plain_inst(IsaOp op, Operand dst, Operand src)
{
    return (IsaInst){.op = (uint16_t)op, .dst = {dst}, .src = {src}};
}

static void locate_value(DebugValue *value, Operand operand)
{
    if (value->holder != DEBUG_IN_VGPR_BY_4) {
        switch (operand.kind) {
        case OPERAND_VGPR: value->holder = DEBUG_IN_VGPR; break;
        case OPERAND_SGPR: value->holder = DEBUG_IN_SGPR; break;
        default: value->holder = DEBUG_IN_NUMBER; break;
        }
    }
    value->number = operand_is_register(operand) ? operand.reg : (uint32_t)operand.bits;
}

/* Tells a warp operation's note which registers its values got. */
static void locate_values(const MirInst *inst)
{
    if (inst->kind == MIR_ORDER && inst->isa.src[0].kind)
        locate_value(&inst->notes->mask, inst->isa.src[0]);
    if (inst->kind == MIR_ORDER && inst->isa.src[1].kind)
        locate_value(&inst->notes->source, inst->isa.src[1]);
    if (inst->kind == MIR_MACHINE && inst->notes->kind == DEBUG_SHUFFLE)
        locate_value(&inst->notes->source, inst->isa.src[inst->isa.op == ISA_v_readlane_b32]);
}

static EmitInst translate(const MirInst *inst, uint32_t serial)
{
    Operand dst = inst->isa.dst[0], src = inst->isa.src[0];
    EmitInst out = {.isa = inst->isa, .loc = inst->loc, .serial = serial, .notes = inst->notes};
    if (inst->notes)
        locate_values(inst);
    switch (inst->kind) {
    case MIR_MACHINE:
        out.label = inst->target ? final_target(inst->target)->index : 0;
        out.access = (uint8_t)access_of(inst);
        out.scope = out.access == EMIT_ATOMIC ? (uint8_t)scope_of(inst->origin) : 0;
        break;
    case MIR_COPY: out.isa = plain_inst(dst.kind == OPERAND_VGPR ? ISA_v_mov_b32 : ISA_s_mov_b32, dst, src); break;
    case MIR_CALL: out.isa = plain_inst(ISA_s_swappc_b64, dst, src); break;
    case MIR_RETURN: out.isa = plain_inst(src.kind ? ISA_s_setpc_b64 : ISA_s_endpgm, NO_OPERAND, src); break;
    case MIR_ADDRESS:
        out.kind = EMIT_ADDRESS;
        out.symbol = inst->symbol;
        break;
    case MIR_FENCE:
        out.kind = EMIT_FENCE;
        out.scope = (uint8_t)scope_of(inst->origin);
        /* A release keeps its invalidation, by which the race check knows a fence in code that has no lines. */
        out.order = inst->origin->as.memory.order == IR_ORDER_ACQUIRE ? EMIT_ACQUIRE : EMIT_ACQUIRE_RELEASE;
        break;
    case MIR_ORDER:
        /* A note that reads registers needs an instruction that stays between their writers. */
        out.isa = (IsaInst){.op = src.kind ? ISA_s_nop : ISA_NONE};
        out.kind = src.kind ? EMIT_INST : EMIT_FENCE;
        out.scope = EMIT_SCOPE_WAVE;
        break;
    case MIR_BARRIER: out.kind = EMIT_BARRIER; break;
    case MIR_TRAP: out.kind = EMIT_TRAP; break;
    default: internal_error("a pseudo-instruction of kind %d is left", inst->kind);
    }
    return out;
}

static IsaOp opposite_branch(IsaOp op)
{
    switch (op) {
    case ISA_s_cbranch_scc0: return ISA_s_cbranch_scc1;
    case ISA_s_cbranch_scc1: return ISA_s_cbranch_scc0;
    case ISA_s_cbranch_execz: return ISA_s_cbranch_execnz;
    default: return ISA_s_cbranch_execz;
    }
}

static bool is_branch_to(const EmitInst *inst, uint32_t label)
{
    return inst->kind == EMIT_INST && isa_has(inst->isa.op, ISA_BRANCHES) && inst->label == label;
}

/* Drops the branches at the end of `code` that falling through to `label` makes needless. */
static void fall_through(EmitCode *code, uint32_t label)
{
    while (code->count && is_branch_to(&VEC_LAST(code), label))
        code->count--;
    if (code->count < 2)
        return;
    EmitInst *last = &VEC_LAST(code), *before = last - 1;
    if (last->kind == EMIT_INST && last->isa.op == ISA_s_branch && is_branch_to(before, label) &&
        before->isa.op != ISA_s_branch) {
        before->isa.op = (uint16_t)opposite_branch(before->isa.op);
        before->label = last->label;
        code->count--;
    }
}

EmitFunction mir_output(const MirFunc *fn, Arena *arena)
{
    EmitFunction out = {fn->source->name, fn->source->is_kernel, .label_count = fn->blocks.count};
    uint32_t size = 0;
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        size += 1 + fn->blocks.items[b]->insts.count;
    VEC_RESERVE(arena, &out.code, size);
    for (uint32_t b = 0, serial = 1; b < fn->blocks.count; serial += fn->blocks.items[b++]->insts.count) {
        const MirBlock *block = fn->blocks.items[b];
        if (b && final_target(block) != block)
            continue;
        fall_through(&out.code, b);
        if (b)
            VEC_PUSH(arena, &out.code, ((EmitInst){.kind = EMIT_LABEL, .label = b}));
        if (block->notes) {
            EmitInst events = {.kind = EMIT_FENCE, .loc = block->notes->loc, .notes = block->notes};
            VEC_PUSH(arena, &out.code, events);
        }
        for (uint32_t i = 0; i < block->insts.count; i++)
            VEC_PUSH(arena, &out.code, translate(block->insts.items[i], serial + i));
    }
    return out;
}
