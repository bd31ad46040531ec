/* Loads, stores and atomics. */
#include "back/select/patterns.h"

typedef enum { SPACE_GLOBAL, SPACE_FLAT, SPACE_SHARED, SPACE_PRIVATE, SPACE_COUNT } Space;

#define IN_EACH_SPACE(name)                                                   \
    {                                                                         \
        ISA_global_##name, ISA_flat_##name, ISA_ds_##name, ISA_scratch_##name \
    }

static Space space_of(const IrInst *access)
{
    switch (ir_arg(access, 0)->type) {
    case IR_PTR: return SPACE_FLAT;
    case IR_PTR_SHARED: return SPACE_SHARED;
    case IR_PTR_PRIVATE: return SPACE_PRIVATE;
    default: return SPACE_GLOBAL;
    }
}

bool sel_loads_extended(const IrInst *inst, bool is_signed)
{
    if (inst->op != IR_LOAD || legal_is_scalar_load(inst))
        return false;
    bool has_signed_user = false;
    IR_EACH_USE(use, inst)
        has_signed_user |= use->user->op == IR_SEXT;
    return has_signed_user == is_signed;
}

IsaOp sel_scalar_load_op(const Selector *s, unsigned most_words)
{
    if (most_words == 3 && isa_exists(ISA_s_load_b96, s->fn->processor))
        return ISA_s_load_b96;
    static const IsaOp ops[] = {ISA_s_load_b32, ISA_s_load_b64, ISA_s_load_b128, ISA_s_load_b256, ISA_s_load_b512};
    return ops[MIN(bit_length(most_words), COUNT_OF(ops)) - 1];
}

/* Shared memory is slow at an access that is wider than its alignment, and two halves go in one instruction. */
static IsaOp paired_op(const IrInst *access, unsigned words, IsaOp single, IsaOp pair_of_b32, IsaOp pair_of_b64)
{
    if (space_of(access) != SPACE_SHARED || words % 2 || access->as.memory.align != 2 * words)
        return single;
    return words == 2 ? pair_of_b32 : pair_of_b64;
}

static IsaOp load_op(const Selector *s, const IrInst *load, unsigned words)
{
    static const IsaOp narrow[2][2][SPACE_COUNT] = {{IN_EACH_SPACE(load_u8), IN_EACH_SPACE(load_i8)},
                                                    {IN_EACH_SPACE(load_u16), IN_EACH_SPACE(load_i16)}};
    static const IsaOp wide[][SPACE_COUNT] = {IN_EACH_SPACE(load_b32), IN_EACH_SPACE(load_b64), IN_EACH_SPACE(load_b96),
                                              IN_EACH_SPACE(load_b128)};
    if (legal_is_scalar_load(load))
        return sel_scalar_load_op(s, words);
    if (ir_type_bits(load->type) < 32)
        return narrow[load->type == IR_I16][sel_loads_extended(load, true)][space_of(load)];
    words = MIN(words, WIDEST_VECTOR_ACCESS);
    return paired_op(load, words, wide[words - 1][space_of(load)], ISA_ds_load_2addr_b32, ISA_ds_load_2addr_b64);
}

static IsaOp store_op(const IrInst *store, unsigned words)
{
    static const IsaOp narrow[][SPACE_COUNT] = {IN_EACH_SPACE(store_b8), IN_EACH_SPACE(store_b16)};
    static const IsaOp wide[][SPACE_COUNT] = {IN_EACH_SPACE(store_b32), IN_EACH_SPACE(store_b64),
                                              IN_EACH_SPACE(store_b96), IN_EACH_SPACE(store_b128)};
    IrType type = ir_arg(store, 1)->type;
    if (ir_type_bits(type) < 32)
        return narrow[type == IR_I16][space_of(store)];
    return paired_op(store, words, wide[words - 1][space_of(store)], ISA_ds_store_2addr_b32, ISA_ds_store_2addr_b64);
}

/* An access `word` dwords past the pointer of `origin`. Only shared memory takes a second data operand. */
static Operand emit_access(Selector *s, IsaOp op, const IrInst *origin, unsigned word, bool has_result, Operand data,
                           Operand more_data)
{
    const IsaInfo *info = isa_info(op);
    Address address = sel_address(s, op, ir_arg(origin, 0), 4 * word);
    unsigned result_words = isa_type(info->dst[0])->width[s->fn->processor->generation];
    OperandKind bank = info->unit == UNIT_SMEM ? OPERAND_SGPR : OPERAND_VGPR;
    Operand result = has_result ? mir_new_register(s->fn, bank, result_words) : NO_OPERAND;
    MirInst *inst = info->unit == UNIT_SMEM ? mir_emit(&s->out, op, result, address.scalar, address.vector)
                                            : mir_emit(&s->out, op, result, address.vector, data);
    if (info->unit != UNIT_SMEM)
        inst->isa.src[2] = info->unit == UNIT_LDS ? more_data : address.scalar;
    inst->origin = origin;
    sel_note_access(s, inst, origin, 4 * word, 4u * (has_result ? result_words : data.width + more_data.width));
    IrLocation location = ir_accessed_location(&s->aliases, origin);
    inst->is_read_only = origin->op == IR_LOAD && (origin->flags & IR_AHEAD || ir_is_read_only(&s->aliases, &location));
    inst->isa.imm = address.offset;
    if (isa_has(op, ISA_TWO_OFFSETS)) {
        int32_t first = address.offset / (has_result ? 2 * (int32_t)result_words : 4 * data.width);
        inst->isa.imm = (first + 1) << 8 | first;
    }
    return result;
}

void select_load(Selector *s, const IrInst *inst)
{
    Operand words[MOST_WORDS] = {{0}};
    for (unsigned count = word_count(inst->type), done = 0; done < count;) {
        Operand part = emit_access(s, load_op(s, inst, count - done), inst, done, true, NO_OPERAND, NO_OPERAND);
        for (unsigned i = 0; i < part.width; i++)
            words[done++] = operand_part(part, i, 1);
    }
    sel_define_words(s, inst, words);
}

/* A byte or a short can be stored from the high half of a register. */
static bool try_storing_high_half(Selector *s, const IrInst *store)
{
    static const IsaOp ops[][SPACE_COUNT] = {
        {ISA_global_store_d16_hi_b8, ISA_flat_store_d16_hi_b8, ISA_ds_store_b8_d16_hi, ISA_scratch_store_d16_hi_b8},
        {ISA_global_store_d16_hi_b16, ISA_flat_store_d16_hi_b16, ISA_ds_store_b16_d16_hi,
         ISA_scratch_store_d16_hi_b16}};
    const IrInst *value = ir_arg(store, 1);
    ByteSource source = value->type == IR_I16 ? sel_half_source(s, value, 0) : sel_byte_source(s, value, 0);
    if (source.byte % 4 != 2)
        return false;
    Operand data = sel_in_bank(s, sel_source_word(s, source), OPERAND_VGPR);
    emit_access(s, ops[value->type == IR_I16][space_of(store)], store, 0, false, data, NO_OPERAND);
    return true;
}

void select_store(Selector *s, const IrInst *inst)
{
    const IrInst *value = ir_arg(inst, 1);
    if (ir_type_bits(value->type) < 32 && try_storing_high_half(s, inst))
        return;
    for (unsigned done = 0; done < word_count(value->type); done += WIDEST_VECTOR_ACCESS) {
        unsigned count = MIN(word_count(value->type) - done, WIDEST_VECTOR_ACCESS);
        IsaOp op = store_op(inst, count);
        unsigned first_part = isa_has(op, ISA_TWO_OFFSETS) ? count / 2 : count;
        Operand data = sel_vgpr_words(s, value, done, first_part);
        Operand more = first_part < count ? sel_vgpr_words(s, value, done + first_part, first_part) : NO_OPERAND;
        emit_access(s, op, inst, done, false, data, more);
    }
}

typedef struct {
    IsaOp global, flat, shared, shared_returning;
} AtomicForms;

#define ATOMIC(name, type)                                                                          \
    {                                                                                               \
        ISA_global_atomic_##name##_##type, ISA_flat_atomic_##name##_##type, ISA_ds_##name##_##type, \
            ISA_ds_##name##_rtn_##type                                                              \
    }
#define BOTH_WIDTHS(name, kind)                        \
    {                                                  \
        ATOMIC(name, kind##32), ATOMIC(name, kind##64) \
    }

static const AtomicForms atomic_forms[IR_ATOMIC_COUNT][2] = {
    [IR_ATOMIC_ADD] = BOTH_WIDTHS(add, u),
    [IR_ATOMIC_SUB] = BOTH_WIDTHS(sub, u),
    [IR_ATOMIC_SMIN] = BOTH_WIDTHS(min, i),
    [IR_ATOMIC_SMAX] = BOTH_WIDTHS(max, i),
    [IR_ATOMIC_UMIN] = BOTH_WIDTHS(min, u),
    [IR_ATOMIC_UMAX] = BOTH_WIDTHS(max, u),
    [IR_ATOMIC_AND] = BOTH_WIDTHS(and, b),
    [IR_ATOMIC_OR] = BOTH_WIDTHS(or, b),
    [IR_ATOMIC_XOR] = BOTH_WIDTHS(xor, b),
    [IR_ATOMIC_INC] = BOTH_WIDTHS(inc, u),
    [IR_ATOMIC_DEC] = BOTH_WIDTHS(dec, u),
    [IR_ATOMIC_SWAP] = {{ISA_global_atomic_swap_b32, ISA_flat_atomic_swap_b32, ISA_NONE, ISA_ds_storexchg_rtn_b32},
                        {ISA_global_atomic_swap_b64, ISA_flat_atomic_swap_b64, ISA_NONE, ISA_ds_storexchg_rtn_b64}},
    [IR_ATOMIC_CAS] = {{ISA_global_atomic_cmpswap_b32, ISA_flat_atomic_cmpswap_b32, ISA_ds_cmpstore_b32,
                        ISA_ds_cmpstore_rtn_b32},
                       {ISA_global_atomic_cmpswap_b64, ISA_flat_atomic_cmpswap_b64, ISA_ds_cmpstore_b64,
                        ISA_ds_cmpstore_rtn_b64}},
    [IR_ATOMIC_FADD] = {ATOMIC(add, f32)},
};

void select_atomic(Selector *s, const IrInst *inst)
{
    unsigned count = word_count(inst->type);
    const AtomicForms *forms = &atomic_forms[inst->as.memory.atomic][count - 1];
    bool is_shared = space_of(inst) == SPACE_SHARED, has_result = inst->uses || (is_shared && !forms->shared);
    IsaOp op = space_of(inst) == SPACE_FLAT ? forms->flat : forms->global;
    if (is_shared)
        op = has_result ? forms->shared_returning : forms->shared;
    ASSERT(op && space_of(inst) != SPACE_PRIVATE);

    /* The new value comes first, and the comparand second. */
    Operand words[WIDEST_VECTOR_ACCESS] = {{0}};
    unsigned total = count * (inst->arg_count - 1), first_part = is_shared ? count : total;
    for (unsigned i = 0; i < total; i++)
        words[i] = sel_word(s, ir_arg(inst, 1 + i / count), i % count);
    Operand data = sel_gather(s, words, first_part, OPERAND_VGPR);
    Operand more = first_part < total ? sel_gather(s, words + count, count, OPERAND_VGPR) : NO_OPERAND;
    Operand result = emit_access(s, op, inst, 0, has_result, data, more);
    if (has_result)
        sel_define(s, inst, result);
}
