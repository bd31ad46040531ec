/* Takes an address apart into the linear form of linear.h.
 *
 *     &a[4 * i + j + 1], with float a[]    =>    a + 16 * i + 4 * j + 4
 */
#include "middle/opt/linear.h"

enum { MAX_DEPTH = 10, MAX_NODES = 64 };

typedef struct {
    const LinearOptions *options;
    Linear *form;
    unsigned bits; /* of the pointer */
    uint32_t nodes;
} Walk;

static bool add_value(Walk *walk, Term term, unsigned depth);

static bool is_invariant(const Walk *walk, const IrInst *value)
{
    return !walk->options->loop || loop_is_invariant(&walk->options->nest->loops, walk->options->loop, value);
}

static bool is_divergent(const Walk *walk, const IrInst *value)
{
    return value && value->block && walk->options->is_divergent && walk->options->is_divergent[value->id];
}

static bool is_available(const Walk *walk, const IrInst *value)
{
    return !value->block || ir_dominates(&walk->options->nest->dominators, value->block, walk->options->place);
}

static bool is_narrow(const Walk *walk, const IrInst *value)
{
    return ir_type_bits(value->type) < walk->bits;
}

static uint64_t widened_constant(const IrInst *constant, IrOp extension)
{
    return extension == IR_ZEXT ? constant->as.bits : (uint64_t)ir_signed_value(constant);
}

static bool add_term(Walk *walk, Term term)
{
    if (term.x.value && term.x.value->op == IR_CONST) {
        term.scale *= widened_constant(term.x.value, term.x.extension);
        term.x = term.factor;
        term.factor = (Widened){0};
    }
    if (!term.x.value && term.kind != TERM_STRIDE) {
        walk->form->offset += term.scale;
        return true;
    }
    if (term.x.value && (!is_narrow(walk, term.x.value) || ir_is_non_negative(walk->options->facts, term.x.value)))
        term.x.extension = IR_ZEXT;
    if (term.kind != TERM_STRIDE)
        term.kind = is_invariant(walk, term.x.value) ? TERM_INVARIANT : TERM_VARYING;
    term.is_divergent = is_divergent(walk, term.x.value) || is_divergent(walk, term.factor.value);
    term.scale = (uint64_t)sign_extend(term.scale, walk->bits);
    if (term.scale && walk->form->count == LINEAR_MAX_TERMS)
        return false;
    if (term.scale)
        walk->form->terms[walk->form->count++] = term;
    return true;
}

/* Whether extending the arguments gives the extended result. A result that is not negative allows either extension. */
static bool distributes(const Walk *walk, const IrInst *inst, IrOp *extension)
{
    uint32_t own = *extension == IR_SEXT ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    uint32_t other = own ^ (IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP);
    if (!is_narrow(walk, inst) || inst->flags & own)
        return true;
    *extension = *extension == IR_SEXT ? IR_ZEXT : IR_SEXT;
    return inst->flags & other && ir_is_non_negative(walk->options->facts, inst);
}

static Term part(Term term, IrInst *value, uint64_t multiplier)
{
    term.x.value = value;
    term.scale *= multiplier;
    return term;
}

static bool add_counter(Walk *walk, Term term, unsigned depth)
{
    const LinearOptions *options = walk->options;
    Counter counter;
    IrOp extension = term.x.extension;
    if (!options->finds_strides || !loop_find_counter(&options->nest->loops, options->loop, term.x.value, &counter))
        return false;
    if (ir_is_non_negative(options->facts, term.x.value) && !(counter.next->flags & IR_NO_UNSIGNED_WRAP))
        extension = IR_SEXT;
    term.x.extension = extension;
    if (!distributes(walk, counter.next, &extension) || extension != term.x.extension)
        return false;
    Term stride = part(term, counter.step, counter.subtracts ? UINT64_MAX : 1);
    stride.kind = TERM_STRIDE;
    return add_term(walk, stride) && add_value(walk, part(term, counter.start, 1), depth);
}

static bool add_product(Walk *walk, Term term, unsigned depth)
{
    const IrInst *product = term.x.value;
    IrInst *x = ir_arg(product, 0), *y = ir_arg(product, 1);
    if (y->op == IR_CONST)
        return add_value(walk, part(term, x, widened_constant(y, term.x.extension)), depth);
    if (walk->options->splits_products && !term.factor.value && !(is_divergent(walk, x) && is_divergent(walk, y))) {
        bool keeps_x = is_divergent(walk, y) || (!is_divergent(walk, x) && y->op == IR_ADD);
        term.factor = (Widened){keeps_x ? x : y, term.x.extension};
        return add_value(walk, part(term, keeps_x ? y : x, 1), depth);
    }
    if (!walk->options->finds_strides || term.factor.value || is_invariant(walk, x) == is_invariant(walk, y))
        return false;
    term.factor = (Widened){is_invariant(walk, x) ? x : y, term.x.extension};
    uint32_t first = walk->form->count;
    if (!add_value(walk, part(term, is_invariant(walk, x) ? y : x, 1), depth))
        return false;
    for (uint32_t i = first; i < walk->form->count; i++)
        if (walk->form->terms[i].kind == TERM_VARYING)
            return false;
    return true;
}

static bool adds_disjoint_bits(const Walk *walk, const IrInst *inst)
{
    IrFacts *facts = walk->options->facts;
    return (ir_known(facts, ir_arg(inst, 0)).zeros | ir_known(facts, ir_arg(inst, 1)).zeros) ==
           low_mask(ir_type_bits(inst->type));
}

static bool add_parts(Walk *walk, Term term, unsigned depth)
{
    const IrInst *inst = term.x.value;
    if (!inst->arg_count)
        return false;
    IrInst *x = ir_arg(inst, 0), *y = ir_arg(inst, inst->arg_count - 1);
    switch (inst->op) {
    case IR_PHI: return add_counter(walk, term, depth);
    case IR_SEXT:
    case IR_ZEXT:
        if (inst->op == IR_SEXT && term.x.extension == IR_ZEXT && is_narrow(walk, inst))
            return false;
        term.x.extension = inst->op;
        return x->type != IR_I1 && add_value(walk, part(term, x, 1), depth);
    case IR_OR:
    case IR_ADD:
    case IR_SUB:
        return (inst->op == IR_OR ? adds_disjoint_bits(walk, inst) : distributes(walk, inst, &term.x.extension)) &&
               add_value(walk, part(term, x, 1), depth) &&
               add_value(walk, part(term, y, inst->op == IR_SUB ? UINT64_MAX : 1), depth);
    case IR_SHL:
        return y->op == IR_CONST && y->as.bits + 1 < ir_type_bits(inst->type) &&
               distributes(walk, inst, &term.x.extension) &&
               add_value(walk, part(term, x, (uint64_t)1 << y->as.bits), depth);
    case IR_MUL: return distributes(walk, inst, &term.x.extension) && add_product(walk, term, depth);
    default: return false;
    }
}

static bool are_alike(const Linear *form, uint32_t first)
{
    for (uint32_t i = first; i < form->count; i++) {
        const Term *term = &form->terms[i], *model = &form->terms[first];
        if (term->kind == TERM_STRIDE || term->kind != model->kind || term->is_divergent != model->is_divergent)
            return false;
    }
    return true;
}

static bool add_value(Walk *walk, Term term, unsigned depth)
{
    Linear *form = walk->form;
    uint32_t count = form->count;
    uint64_t offset = form->offset;
    if (depth && ++walk->nodes <= MAX_NODES && add_parts(walk, term, depth - 1)) {
        bool gains_nothing = form->count > count + 1 && form->offset == offset && are_alike(form, count);
        if (!walk->options->place || !gains_nothing || !is_available(walk, term.x.value))
            return true;
    }
    form->count = count;
    form->offset = offset;
    return add_term(walk, term);
}

static bool add_pointer(Walk *walk, IrInst *pointer, unsigned depth)
{
    walk->form->base = pointer;
    if (pointer->op != IR_PTRADD || !depth)
        return true;
    walk->form->is_in_bounds &= (pointer->flags & IR_IN_BOUNDS) != 0;
    return add_pointer(walk, ir_arg(pointer, 0), depth - (ir_arg(pointer, 1)->op != IR_CONST)) &&
           add_value(walk, (Term){{ir_arg(pointer, 1), IR_SEXT}, .scale = 1}, MAX_DEPTH);
}

bool linear_from_address(const LinearOptions *options, IrInst *address, Linear *form)
{
    Walk walk = {options, form, ir_type_bits(address->type), 0};
    form->count = 0;
    form->offset = 0;
    form->is_in_bounds = true;
    bool fits = add_pointer(&walk, address, LINEAR_MAX_TERMS / 2);
    form->offset = (uint64_t)sign_extend(form->offset, walk.bits);
    return fits;
}

static bool is_same(Widened a, Widened b)
{
    return a.value == b.value && (!a.value || a.extension == b.extension);
}

/* Adds the terms of `form`, times `sign`, joining those that are alike. */
static bool accumulate(Linear *sum, const Linear *form, uint64_t sign)
{
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Term *like = sum->terms, *end = sum->terms + sum->count;
        while (like < end && !(is_same(like->x, term->x) && is_same(like->factor, term->factor)))
            like++;
        if (like == sum->terms + LINEAR_MAX_TERMS)
            return false;
        if (like == end) {
            *like = *term;
            like->scale = 0;
            sum->count++;
        }
        like->scale += sign * term->scale;
        if (!like->scale)
            *like = sum->terms[--sum->count];
    }
    return true;
}

bool linear_subtract(const Linear *a, const Linear *b, Linear *difference)
{
    difference->base = NULL;
    difference->count = 0;
    difference->offset = a->offset - b->offset;
    return a->base == b->base && accumulate(difference, a, 1) && accumulate(difference, b, UINT64_MAX);
}

uint64_t linear_hash(const Linear *form)
{
    uint64_t hash = form->base ? hash_mix(0, form->base->id) : 0;
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        hash += (hash_mix(term->factor.value ? term->factor.value->id : 1, term->x.value->id) | 1) * term->scale;
    return hash;
}

static IrInst *widen(IrBuilder *b, Widened x, IrType type)
{
    return ir_convert(b, ir_type_bits(x.value->type) > ir_type_bits(type) ? IR_TRUNC : x.extension, type, x.value);
}

static IrInst *scaled(IrBuilder *b, IrInst *value, uint64_t scale)
{
    return scale == 1 ? value : ir_binary_const(b, IR_MUL, value, scale);
}

static bool is_chosen(const Term *term, TermKind kind, bool is_divergent)
{
    return term->kind == kind && term->is_divergent == is_divergent;
}

IrInst *linear_add_terms(IrBuilder *b, const Linear *form, IrType type, TermKind kind, bool is_divergent, IrInst *sum)
{
    IrInst *own = NULL;
    unsigned shift = ir_type_bits(type) - 2;
    for (uint32_t i = 0; i < form->count; i++)
        if (is_chosen(&form->terms[i], kind, is_divergent))
            shift = MIN(shift, trailing_zeros(form->terms[i].scale));
    for (uint32_t i = 0; i < form->count; i++) {
        const Term *term = &form->terms[i];
        if (!is_chosen(term, kind, is_divergent))
            continue;
        IrInst *value = term->x.value ? widen(b, term->x, type) : ir_const(b->fn, type, 1);
        if (term->factor.value)
            value = ir_binary(b, IR_MUL, value, widen(b, term->factor, type));
        value = scaled(b, value, (uint64_t)((int64_t)term->scale / ((int64_t)1 << shift)));
        own = own ? ir_binary(b, IR_ADD, own, value) : value;
    }
    if (!own)
        return sum;
    own = scaled(b, own, (uint64_t)1 << shift);
    return sum ? ir_binary(b, IR_ADD, sum, own) : own;
}
