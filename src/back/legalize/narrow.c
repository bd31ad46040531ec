/* Arithmetic on i1, i8 and i16 moves to i32, since registers have 32 bits.
 *
 * First each narrow result becomes the trunc of a word whose upper bits are arbitrary, and only operations that read
 * those bits extend it. Then the extensions that known bits show to be needless go.
 *
 *     add i8 x, y     =>    add i32 x, y                    the low 8 bits are right whatever lies above them
 *     lshr i8 x, 1    =>    lshr i32 (x & 0xff), 1          upper bits would move down into the result
 */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/known.h"

typedef enum { ANY_BITS, ZERO_BITS, SIGN_BITS } Extension;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    Map extended; /* by id and extension */
    IrInstVec old_phis, new_phis;
} Widener;

static bool is_narrow(IrType type)
{
    return type == IR_I8 || type == IR_I16;
}

static bool is_below_word(IrType type)
{
    return type == IR_I1 || is_narrow(type);
}

/* The word that a narrow value was cut from, or NULL. */
static IrInst *whole_word(const IrInst *value)
{
    return value->op == IR_TRUNC && ir_arg(value, 0)->type == IR_I32 ? ir_arg(value, 0) : NULL;
}

static IrBuilder builder_after(IrFunc *fn, const IrInst *value)
{
    if (!value->block)
        return ir_builder_before(fn->first->first);
    IrBuilder b = ir_builder_before(value->op == IR_PHI ? ir_first_after_phis(value->block) : value->next);
    b.loc = value->loc;
    return b;
}

/* One extension, right after the value, serves all its uses. */
static IrInst *extend(Widener *w, IrInst *value, Extension extension)
{
    if (value->op == IR_CONST || value->op == IR_UNDEF)
        return ir_const(w->fn, IR_I32, extension == SIGN_BITS ? (uint64_t)ir_signed_value(value) : value->as.bits);
    if (extension == ANY_BITS && whole_word(value))
        return whole_word(value);
    uint64_t zero_key = (uint64_t)value->id * 2, sign_key = zero_key + 1;
    bool is_signed = extension == SIGN_BITS || (extension == ANY_BITS && map_get(&w->extended, sign_key));
    void **slot = map_slot(w->scratch, &w->extended, is_signed ? sign_key : zero_key);
    if (!*slot) {
        IrBuilder b = builder_after(w->fn, value);
        *slot = ir_convert(&b, is_signed ? IR_SEXT : IR_ZEXT, IR_I32, value);
    }
    return *slot;
}

static IrInst *cut(IrBuilder *b, IrInst *word, IrType type)
{
    if (type == IR_I1)
        return expand_compare_const(b, IR_NOT_EQUAL, ir_binary_const(b, IR_AND, word, 1), 0);
    return ir_convert(b, IR_TRUNC, type, word);
}

static Extension extension_for(IrOp op)
{
    switch (op) {
    case IR_SMULHI:
    case IR_SMIN:
    case IR_SMAX:
    case IR_ASHR:
    case IR_SEXT: return SIGN_BITS;
    case IR_UMULHI:
    case IR_UMIN:
    case IR_UMAX:
    case IR_LSHR:
    case IR_ZEXT: return ZERO_BITS;
    default: return ANY_BITS;
    }
}

static IrInst *operand(Widener *w, const IrInst *inst, uint32_t index)
{
    IrInst *value = ir_arg(inst, index);
    if (!is_below_word(value->type))
        return value;
    /* A constant addend is extended with its sign, so that -1 stays an inline constant and does not become 255. */
    bool is_addend = value->op == IR_CONST && (inst->op == IR_ADD || inst->op == IR_SUB);
    return extend(w, value, is_addend ? SIGN_BITS : extension_for(inst->op));
}

static IrInst *widen_phi(Widener *w, IrInst *phi)
{
    IrInst *wide = ir_phi(phi->block, IR_I32, phi->loc);
    VEC_PUSH(w->scratch, &w->old_phis, phi);
    VEC_PUSH(w->scratch, &w->new_phis, wide);
    return wide;
}

/* A word whose low bits are the result of `inst`. */
static IrInst *widen(Widener *w, IrBuilder *b, IrInst *inst)
{
    unsigned bits = ir_type_bits(inst->type);
    if (inst->op == IR_PHI)
        return widen_phi(w, inst);
    IrInst *x = operand(w, inst, inst->op == IR_SELECT);
    IrInst *y = operand(w, inst, inst->arg_count - 1);
    switch (inst->op) {
    case IR_SELECT: return ir_select(b, ir_arg(inst, 0), x, y);
    case IR_TRUNC: return ir_convert(b, IR_TRUNC, IR_I32, x);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_BITCAST: return x;
    case IR_SMULHI:
    case IR_UMULHI: return ir_binary_const(b, IR_LSHR, ir_binary(b, IR_MUL, x, y), bits);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        y = y->op == IR_CONST ? ir_const(w->fn, IR_I32, y->as.bits % bits) : ir_binary_const(b, IR_AND, y, bits - 1);
        return ir_binary(b, inst->op, x, y);
    default: return ir_build(b, inst->op, IR_I32, inst->arg_count, (IrInst *[]){x, y});
    }
}

static IrInst *widen_compare(Widener *w, IrBuilder *b, const IrInst *compare)
{
    uint32_t predicate = compare->as.predicate;
    IrInst *x = ir_arg(compare, 0), *y = ir_arg(compare, 1);
    if (x->type == IR_I1 && (predicate == IR_EQUAL || predicate == IR_NOT_EQUAL)) {
        IrInst *differ = ir_binary(b, IR_XOR, x, y);
        return predicate == IR_EQUAL ? ir_binary_const(b, IR_XOR, differ, 1) : differ;
    }
    Extension extension = predicate & IR_SIGNED ? SIGN_BITS : ZERO_BITS;
    x = extend(w, x, extension);
    return ir_compare(b, predicate, x, extend(w, y, extension));
}

static bool result_needs_widening(const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD:
    case IR_CALL:
    case IR_ICMP:
    case IR_FCMP:
    case IR_FCLASS: return false;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
    case IR_PHI: return is_narrow(inst->type);
    default: return inst->type == IR_I1 || (is_narrow(inst->type) && !whole_word(inst));
    }
}

static IrInst *replacement(Widener *w, IrInst *inst)
{
    IrBuilder b = ir_builder_before(inst);
    if (is_below_word(inst->type) && inst->op != IR_ICMP) {
        IrInst *word = widen(w, &b, inst);
        b.before = inst->op == IR_PHI ? ir_first_after_phis(inst->block) : inst;
        return cut(&b, word, inst->type);
    }
    if (inst->op == IR_ICMP)
        return widen_compare(w, &b, inst);
    return ir_convert(&b, inst->op, inst->type, operand(w, inst, 0));
}

static void fill_phis(Widener *w)
{
    for (uint32_t i = 0; i < w->old_phis.count; i++) {
        IrInst *old = w->old_phis.items[i];
        for (uint32_t k = 0; k < old->arg_count; k++)
            ir_add_arg(w->fn, w->new_phis.items[i], extend(w, ir_arg(old, k), ANY_BITS));
        ir_remove(old);
    }
}

static void simplify_extension(IrInst *inst, IrFacts *facts)
{
    IrInst *word = inst->op == IR_ZEXT || inst->op == IR_SEXT ? whole_word(ir_arg(inst, 0)) : NULL;
    if (!word)
        return;
    unsigned bits = ir_type_bits(ir_arg(inst, 0)->type);
    IrBuilder b = ir_builder_before(inst);
    if (inst->op == IR_ZEXT ? ir_fits_unsigned(facts, word, bits) : ir_fits_signed(facts, word, bits))
        ir_replace(inst, word);
    else if (inst->op == IR_ZEXT)
        ir_replace(inst, ir_binary_const(&b, IR_AND, word, low_mask(bits)));
}

static bool is_candidate(const IrInst *inst)
{
    if (inst->op == IR_ICMP)
        return is_below_word(ir_arg(inst, 0)->type);
    return result_needs_widening(inst) ||
           ((inst->op == IR_ZEXT || inst->op == IR_SEXT) && is_narrow(ir_arg(inst, 0)->type));
}

bool legalize_narrow(IrFunc *fn, const PassContext *context)
{
    Widener w = {.fn = fn, .scratch = context->scratch};
    IrInstVec candidates = expand_collect(fn, w.scratch, is_candidate);
    if (!candidates.count)
        return false;
    /* The list has definitions ahead of their uses, other than in phis. */
    for (uint32_t i = 0; i < candidates.count; i++) {
        IrInst *inst = candidates.items[i];
        ir_replace_uses(inst, replacement(&w, inst));
        if (inst->op != IR_PHI)
            ir_remove(inst);
    }
    fill_phis(&w);

    IrFacts facts = {.fn = fn, .scratch = w.scratch};
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            simplify_extension(inst, &facts);
    expand_sweep(fn);
    return true;
}
