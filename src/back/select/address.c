/* Addressing modes, and casts between address spaces. */
#include "back/select/selector.h"

/* A pointer as `base` plus `offset` bytes. */
typedef struct {
    const IrInst *base;
    int64_t offset;
    bool is_in_bounds; /* the base lies in the same object as the pointer */
} Displaced;

static Displaced strip_constants(const Selector *s, const IrInst *pointer, uint32_t extra)
{
    Displaced d = {pointer, extra, true};
    while (d.base->op == IR_PTRADD && ir_arg(d.base, 1)->op == IR_CONST && sel_can_look_through(s, d.base)) {
        d.offset = (int64_t)((uint64_t)d.offset + (uint64_t)ir_signed_value(ir_arg(d.base, 1)));
        d.is_in_bounds &= !!(d.base->flags & IR_IN_BOUNDS);
        d.base = ir_arg(d.base, 0);
    }
    return d;
}

static bool offset_fits(const Selector *s, IsaOp op, int64_t offset)
{
    if (isa_has(op, ISA_TWO_OFFSETS)) {
        int64_t element = op == ISA_ds_load_2addr_b32 || op == ISA_ds_store_2addr_b32 ? 4 : 8;
        return offset >= 0 && offset % element == 0 && offset / element < UINT8_MAX;
    }
    return (offset >= 0 || isa_info(op)->unit != UNIT_SMEM) &&
           isa_offset_fits(op, s->fn->processor->generation, offset);
}

/* The part of an offset that goes in the instruction. The rest is round, so that neighbours share it. */
static int32_t immediate_part(const Selector *s, IsaOp op, int64_t offset)
{
    enum { GFX11_GLOBAL_BITS = 13 };
    static const unsigned field_bits[] = {23, 16, 12, 10, 9};
    if (offset_fits(s, op, offset))
        return (int32_t)offset;
    if (isa_info(op)->format == FORMAT_GLOBAL && s->fn->processor->generation == GFX11)
        return (int32_t)sign_extend((uint64_t)offset, GFX11_GLOBAL_BITS);
    for (size_t i = 0; i < COUNT_OF(field_bits); i++) {
        int64_t part = (int64_t)((uint64_t)offset & low_mask(field_bits[i]));
        if (offset_fits(s, op, part))
            return (int32_t)part;
    }
    return 0;
}

static Operand displace(Selector *s, Operand base, int64_t distance)
{
    if (!distance)
        return base;
    Operand *sum = sel_remembered(s, RECIPE_DISPLACE, base, (uint64_t)distance);
    Operand halves[2] = {operand_word((uint32_t)distance), operand_word((uint32_t)((uint64_t)distance >> 32))};
    if (!sum->kind && base.width == 1) {
        *sum = sel_word_op(s, IR_ADD, base, halves[0]);
    } else if (!sum->kind) {
        Operand words[2];
        base = operand_is_register(base) ? base : sel_in_bank(s, base, OPERAND_SGPR);
        sel_add_wide(s, (Operand[]){operand_part(base, 0, 1), operand_part(base, 1, 1)}, halves, words);
        *sum = sel_gather(s, words, 2, OPERAND_NONE);
    }
    return *sum;
}

/* Whether it is a scalar pointer plus an unsigned 32-bit index, which the hardware can add. */
static bool is_indexed(Selector *s, const IrInst *pointer)
{
    return pointer->op == IR_PTRADD && sel_can_look_through(s, pointer) && sel_is_in_sgprs(s, ir_arg(pointer, 0)) &&
           operand_is(sel_word(s, ir_arg(pointer, 1), 1), 0);
}

/* For a kernel's aggregate parameter, the pointer to all the arguments. */
static Operand wide_base(Selector *s, const IrInst *base, int64_t *offset)
{
    if (base->op == IR_PARAM && s->ir->is_kernel && s->ir->params.items[base->as.index].is_aggregate) {
        *offset += s->inputs.param_offsets[base->as.index];
        return s->inputs.arguments;
    }
    /* With one pair of registers for it, the accesses of a block also share what is added to that. */
    Operand *pair = sel_remembered(s, RECIPE_ADDRESS, NO_OPERAND, base->id);
    if (!pair->kind)
        *pair = sel_whole(s, base);
    return *pair;
}

static Address wide_address(Selector *s, IsaOp op, Displaced d)
{
    bool is_scalar_load = isa_info(op)->unit == UNIT_SMEM;
    Operand index = NO_OPERAND;
    if (is_indexed(s, d.base) && is_scalar_load == sel_is_in_sgprs(s, ir_arg(d.base, 1))) {
        index = sel_word(s, ir_arg(d.base, 1), 0);
        d.base = ir_arg(d.base, 0);
    }
    Operand base = wide_base(s, d.base, &d.offset);
    int32_t offset = immediate_part(s, op, d.offset);
    base = displace(s, base, d.offset - offset);
    if (is_scalar_load)
        return (Address){index.kind ? sel_in_bank(s, index, OPERAND_SGPR) : index, sel_in_bank(s, base, OPERAND_SGPR),
                         offset};
    if (base.kind == OPERAND_VGPR)
        return (Address){base, NO_OPERAND, offset};
    return (Address){sel_in_bank(s, index.kind ? index : operand_word(0), OPERAND_VGPR),
                     sel_in_bank(s, base, OPERAND_SGPR), offset};
}

/* The hardware chooses the address space before it adds the offset. */
static Address flat_address(Selector *s, IsaOp op, Displaced d)
{
    int32_t offset = d.is_in_bounds && offset_fits(s, op, d.offset) ? (int32_t)d.offset : 0;
    return (Address){sel_in_bank(s, displace(s, sel_whole(s, d.base), d.offset - offset), OPERAND_VGPR), NO_OPERAND,
                     offset};
}

/* If the base is a constant address plus an index, moves the constant to the offset and returns the index. */
static const IrInst *strip_constant_base(Selector *s, Displaced *d)
{
    if (d->base->op != IR_PTRADD || !sel_can_look_through(s, d->base))
        return NULL;
    Displaced inner = strip_constants(s, ir_arg(d->base, 0), 0);
    Operand start = sel_word(s, inner.base, 0);
    if (start.kind != OPERAND_CONSTANT)
        return NULL;
    d->offset += inner.offset + (int64_t)start.bits;
    return ir_arg(d->base, 1);
}

static Address shared_address(Selector *s, IsaOp op, Displaced d)
{
    const IrInst *index = strip_constant_base(s, &d);
    Operand base = sel_word(s, index ? index : d.base, 0);
    if (base.kind == OPERAND_CONSTANT) {
        d.offset = sign_extend((uint64_t)d.offset + base.bits, 32);
        base = operand_word(0);
    }
    int32_t offset = immediate_part(s, op, d.offset);
    return (Address){sel_in_bank(s, displace(s, base, d.offset - offset), OPERAND_VGPR), NO_OPERAND, offset};
}

/* GFX11 takes a negative address register for a huge one, whatever the offset adds to it. */
static Address private_address(Selector *s, IsaOp op, Displaced d)
{
    Displaced indexed = d;
    const IrInst *index = strip_constant_base(s, &indexed);
    Operand base = sel_word(s, d.base, 0);
    bool is_non_negative = d.is_in_bounds;
    if (index && ir_is_non_negative(&s->facts, index)) {
        base = sel_word(s, index, 0);
        d.offset = indexed.offset;
        is_non_negative = true;
    } else if (d.base->op == IR_ALLOCA) {
        base = s->ir->is_kernel ? operand_word(0) : operand_sgpr(CALL_STACK_POINTER, 1);
        d.offset += s->frame_offsets[d.base->id];
        is_non_negative = true;
    }
    bool may_be_negative = s->fn->processor->generation == GFX12 && base.kind == OPERAND_VGPR;
    int32_t offset = may_be_negative || (is_non_negative && d.offset >= 0) ? immediate_part(s, op, d.offset) : 0;
    base = displace(s, base, d.offset - offset);
    if (base.kind == OPERAND_VGPR)
        return (Address){base, NO_OPERAND, offset};
    return (Address){NO_OPERAND, operand_is(base, 0) ? NO_OPERAND : sel_in_bank(s, base, OPERAND_SGPR), offset};
}

Address sel_address(Selector *s, IsaOp op, const IrInst *pointer, uint32_t extra)
{
    Displaced d = strip_constants(s, pointer, extra);
    switch (pointer->type) {
    case IR_PTR: return flat_address(s, op, d);
    case IR_PTR_SHARED: return shared_address(s, op, d);
    case IR_PTR_PRIVATE: return private_address(s, op, d);
    default: return wide_address(s, op, d);
    }
}

static Operand aperture(Selector *s, IrType space)
{
    Operand base = operand_sgpr(space == IR_PTR_SHARED ? SGPR_SHARED_BASE : SGPR_PRIVATE_BASE, 2);
    return operand_part(sel_alu1(s, ISA_s_mov_b64, base), 1, 1);
}

/* A generic pointer into shared or private memory is its 32-bit address under that aperture's high dword. */
void select_spacecast(Selector *s, const IrInst *inst)
{
    const IrInst *source = ir_arg(inst, 0);
    bool widens = word_count(source->type) == 1, narrows = word_count(inst->type) == 1;
    Operand words[2] = {sel_word(s, source, 0), widens ? aperture(s, source->type) : sel_word(s, source, 1)};
    if ((widens || narrows) && !(inst->flags & IR_NOT_NULL) && source->op != IR_ALLOCA && source->op != IR_GLOBAL) {
        Operand narrow_null = operand_word(UINT32_MAX), zero = operand_word(0);
        Operand is_valid = sel_alu2(s, ISA_v_cmp_ne_u32, words[narrows], widens ? narrow_null : zero);
        for (unsigned i = 0; i < word_count(inst->type); i++)
            words[i] = sel_alu3(s, ISA_v_cndmask_b32, widens ? zero : narrow_null, words[i], is_valid);
    }
    sel_define_words(s, inst, words);
}
