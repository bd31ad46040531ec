/* Virtual bases. Where the whole object is known, so is the place of each; elsewhere the virtual table is asked. */
#include "front/lower/emitter.h"

/* What a place or a pointer designates, with a NULL class if that depends on the run. */
static Subobject known_subobject(const Emitter *e, const Expr *expr)
{
    Subobject inner = {0};
    switch (expr->kind) {
    case EXPR_THIS: return expr->type->target->class == e->object.class ? e->object : inner;
    case EXPR_VARIABLE: return subobject_whole(expr->as.variable->type->class);
    case EXPR_DEREF:
    case EXPR_ADDRESS: return known_subobject(e, expr->operands[0]);
    case EXPR_CAST:
        if (expr->as.cast.kind == CAST_TO_BASE || expr->as.cast.kind == CAST_NOOP)
            inner = known_subobject(e, expr->operands[0]);
        if (inner.class && expr->as.cast.kind == CAST_TO_BASE)
            inner = subobject_base(inner, expr->as.cast.base_index);
        return inner.class == layout_class_behind(expr->type) ? inner : (Subobject){0};
    default: return inner;
    }
}

Place place_of_virtual_base(Emitter *e, const Expr *cast, Place derived)
{
    Subobject known = known_subobject(e, cast->operands[0]);
    if (known.class)
        return place_offset(e, derived,
                            (int64_t)(subobject_base(known, cast->as.cast.base_index).offset - known.offset));
    const Class *class = layout_class_behind(cast->operands[0]->type), *base = layout_class_behind(cast->type);
    IrInst *offset = load_virtual_offset(e->lowering, &e->b, derived.address, class, base);
    return place_at(place_index(e, derived, offset, true, 1).address, base->type);
}

static bool leads_to(const Class *class, const Class *base)
{
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (leads_to(class->bases.items[i].class, base))
            return true;
    return class == base;
}

static IrInst *through_virtual_base(Lowering *l, IrBuilder *b, IrInst *pointer, const Class *class, const Class *base)
{
    IrBlock *lookup = ir_add_block(b->fn, NULL), *join = ir_add_block(b->fn, NULL);
    ir_move_block(lookup, b->block);
    ir_move_block(join, lookup);
    ir_branch(b, ir_compare(b, IR_EQUAL, pointer, ir_null(b->fn, IR_PTR)), join, lookup);
    b->block = lookup;
    IrInst *moved = ir_binary(b, IR_PTRADD, pointer, load_virtual_offset(l, b, pointer, class, base));
    ir_jump(b, join);
    b->block = join;
    IrInst *phi = ir_phi(join, IR_PTR, b->loc);
    ir_add_arg(b->fn, phi, pointer);
    ir_add_arg(b->fn, phi, moved);
    return phi;
}

IrInst *emit_to_base(Lowering *l, IrBuilder *b, IrInst *pointer, const Class *derived, const Class *base)
{
    for (uint32_t i = 0; i < derived->virtual_bases.count; i++)
        if (derived->virtual_bases.items[i] == base)
            return through_virtual_base(l, b, pointer, derived, base);
    for (uint32_t i = 0; derived != base && i < derived->bases.count; i++) {
        const Base *step = &derived->bases.items[i];
        if (!leads_to(step->class, base))
            continue;
        pointer = step->is_virtual ? through_virtual_base(l, b, pointer, derived, step->class)
                                   : emit_offset_unless_null(b, pointer, (int64_t)layout_base_offset(derived, i));
        return emit_to_base(l, b, pointer, step->class, base);
    }
    return pointer;
}

bool lower_on_part(Emitter *e, const Expr *expr)
{
    const Expr *target = expr->operands[0];
    if (!e->object.class || !e->object.class->virtual_bases.count)
        return false;
    if (layout_is_virtual_cast(target) && e->object.class != e->object.whole)
        return true;
    Subobject part = known_subobject(e, target);
    if (part.class == part.whole || !part.class->virtual_bases.count)
        return false;
    Place place = lower_place(e, target);
    if (expr->kind == EXPR_INITIALIZE) {
        lower_part_construction(e, expr->operands[1], place, part);
        return true;
    }
    IrInst *destructor = ir_func_address(e->b.fn, part_symbol(e->lowering, expr->as.function, part));
    ir_build(&e->b, IR_CALL, IR_VOID, 2, (IrInst *[]){destructor, emit_generic(e, place.address)});
    return true;
}
