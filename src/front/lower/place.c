/* Glvalues. An access that names its object stays in that object's address space. */
#include "front/lower/emitter.h"

Local *new_local(Emitter *e, const void *key)
{
    Local *local = ARENA_NEW(e->arena, Local);
    *map_slot(e->arena, &e->locals, POINTER_KEY(key)) = local;
    return local;
}

static Place through_reference(Emitter *e, Place place, const Type *type)
{
    return type_is_reference(type) ? place_at(load_place(e, place, type), type->target) : place;
}

static Place variable_place(Emitter *e, Variable *variable)
{
    const Local *local = map_get(&e->locals, POINTER_KEY(variable));
    if (local)
        return local->is_pointer ? through_reference(e, local->place, variable->type) : local->place;
    /* A local that is not this function's is a constant that a lambda reads without capturing it. */
    Place place = place_of_global(e, variable_symbol(e->lowering, variable));
    if (variable->storage == STORAGE_MANAGED) {
        IrInst *address = ir_load(&e->b, IR_PTR_GLOBAL, place.address, place.align);
        address->flags = IR_INVARIANT;
        place = place_at(address, variable->type);
    }
    return through_reference(e, place, variable->type);
}

Place lower_member(Emitter *e, const Expr *expr)
{
    return place_of_field(e, lower_place(e, expr->operands[0]), expr->as.field);
}

static Place member_at(Emitter *e, const Expr *expr)
{
    Place whole = lower_place(e, expr->operands[0]);
    return place_at(place_index(e, whole, lower_value(e, expr->operands[1]), true, 1).address, expr->type);
}

/* Whoever casts a pointer and goes through it promises the new type's alignment. */
static Place seen_as(Place place, const Type *type)
{
    place.align = MAX(place.align, layout_least_alignment(type));
    return place;
}

static Place cast_place(Emitter *e, const Expr *cast, Place place, const Type *type)
{
    if (layout_is_virtual_cast(cast))
        return place_of_virtual_base(e, cast, place);
    switch (cast->as.cast.kind) {
    case CAST_TO_BASE: return place_offset(e, place, layout_cast_offset(cast));
    case CAST_TO_DERIVED: return seen_as(place_offset(e, place, layout_cast_offset(cast)), type);
    case CAST_REINTERPRET: return seen_as(place, type);
    default: return place;
    }
}

Place lower_pointee(Emitter *e, const Expr *pointer)
{
    const Type *type = pointer->type->target;
    if (!pointer->operand_count)
        return pointer->kind == EXPR_THIS ? e->self : place_at(lower_value(e, pointer), type);
    const Expr *first = pointer->operands[0];
    if (pointer->kind == EXPR_ADDRESS || (pointer->kind == EXPR_CAST && pointer->as.cast.kind == CAST_DECAY))
        return lower_place(e, first);
    if (pointer->kind == EXPR_CAST && first->type->kind == TYPE_POINTER && first->type->target->kind == TYPE_VOID)
        return type->kind == TYPE_VOID ? lower_pointee(e, first) : seen_as(lower_pointee(e, first), type);
    if (pointer->kind == EXPR_CAST && first->type->kind == TYPE_POINTER)
        return cast_place(e, pointer, lower_pointee(e, first), type);
    if (pointer->kind != EXPR_POINTER_ADD)
        return place_at(lower_value(e, pointer), type);
    Place base = lower_pointee(e, first);
    int64_t stride = (int64_t)layout_size(type);
    const Expr *index = pointer->operands[1];
    return place_index(e, base, lower_value(e, index), is_signed(index->type),
                       pointer->op == OPERATOR_MINUS ? -stride : stride);
}

const Expr *lower_first_operand(Emitter *e, const Expr *expr)
{
    const Expr *first = expr->operands[0];
    if (expr->kind == EXPR_COMMA) {
        lower_discarded(e, first);
    } else {
        Local bound = {0};
        if (first->category != PRVALUE)
            bound.place = lower_place(e, first);
        else if (lives_in_memory(first->type))
            bound.place = lower_to_new_place(e, first);
        else
            bound.value = lower_value(e, first);
        *new_local(e, first) = bound;
    }
    return expr->operands[1];
}

/* Whether finding this place can change nothing, so that an object copied to it needs no temporary. */
static bool is_pure(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_BUILTIN: return builtins[expr->as.builtin].form == FORM_AXIS;
    case EXPR_INTEGER:
    case EXPR_VARIABLE:
    case EXPR_THIS:
    case EXPR_BOUND: return true;
    case EXPR_FIELD:
    case EXPR_DEREF:
    case EXPR_ADDRESS:
    case EXPR_LOAD:
    case EXPR_CAST:
    case EXPR_UNARY: return is_pure(expr->operands[0]);
    case EXPR_BINARY:
    case EXPR_POINTER_ADD: return is_pure(expr->operands[0]) && is_pure(expr->operands[1]);
    default: return false;
    }
}

static Place assign(Emitter *e, const Expr *expr, IrInst **value)
{
    const Expr *target = expr->operands[0], *source = expr->operands[1];
    Place from = {0};
    bool is_scalar = !lives_in_memory(source->type);
    if (is_scalar)
        *value = lower_value(e, source);
    else
        from = is_pure(target) ? lower_readable(e, source) : lower_to_new_place(e, source);
    Place to = lower_place(e, target);
    locate(e, expr->loc);
    if (is_scalar) {
        store_place(e, to, target->type, *value);
        return to;
    }
    IrInst *copy = emit_object_copy(e, to, from, source->type);
    unsigned qualifiers =
        target->type->qualifiers | (source->kind == EXPR_LOAD ? source->operands[0]->type->qualifiers : 0);
    if (copy && qualifiers & QUALIFIER_VOLATILE)
        copy->flags = IR_VOLATILE;
    return to;
}

static IrInst *address_arm(Emitter *e, const Expr *arm, const void *context)
{
    Place place = lower_place(e, arm);
    uint32_t *align = *(uint32_t *const *)context;
    if (place.bit_field)
        lower_error(e, "assigning to a conditional expression that chooses a bit-field is not supported");
    *align = MIN(*align, place.align);
    return emit_generic(e, place.address);
}

static Place merged_place(Emitter *e, const Expr *expr)
{
    uint32_t align = layout_least_alignment(expr->type), *context = &align;
    IrInst *address = expr->kind == EXPR_CONDITIONAL
                          ? lower_conditional(e, expr, address_arm, (const void *)&context)
                          : lower_statement_expression(e, expr, address_arm, (const void *)&context);
    return (Place){address, align, NULL};
}

Place lower_place(Emitter *e, const Expr *expr)
{
    IrInst *value;
    switch (expr->kind) {
    case EXPR_VARIABLE: return variable_place(e, expr->as.variable);
    case EXPR_STRING: return place_of_global(e, string_symbol(e->lowering, expr));
    case EXPR_FUNCTION: return (Place){lower_function_address(e, expr->as.function), 1, NULL};
    case EXPR_FIELD: return through_reference(e, lower_member(e, expr), expr->as.field->type);
    case EXPR_MEMBER_AT: return member_at(e, expr);
    case EXPR_DEREF: return lower_pointee(e, expr->operands[0]);
    case EXPR_CAST: return cast_place(e, expr, lower_place(e, expr->operands[0]), expr->type);
    case EXPR_TEMPORARY: return lower_temporary(e, expr);
    case EXPR_ASSIGN: return assign(e, expr, &value);
    case EXPR_BOUND: return ((const Local *)map_get(&e->locals, POINTER_KEY(expr->as.bound)))->place;
    case EXPR_COMMA:
    case EXPR_BIND: return lower_place(e, lower_first_operand(e, expr));
    case EXPR_CONDITIONAL:
    case EXPR_STATEMENT: return merged_place(e, expr);
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: return place_at(lower_call(e, expr, NULL), expr->type);
    default: internal_error("expression kind %d is not a place", expr->kind);
    }
}

static IrInst *loaded_arm(Emitter *e, const Expr *arm, const void *context)
{
    (void)context;
    return lower_loaded(e, arm);
}

/* The load goes into the arms of a conditional, so that the addresses of locals never meet in a phi. */
IrInst *lower_loaded(Emitter *e, const Expr *expr)
{
    const Local *local = expr->kind == EXPR_VARIABLE ? map_get(&e->locals, POINTER_KEY(expr->as.variable)) : NULL;
    if (local && local->value)
        return local->value;
    if (expr->kind == EXPR_CONDITIONAL)
        return lower_conditional(e, expr, loaded_arm, NULL);
    if (expr->kind == EXPR_COMMA || expr->kind == EXPR_BIND)
        return lower_loaded(e, lower_first_operand(e, expr));
    if (expr->kind == EXPR_CAST && expr->as.cast.kind == CAST_NOOP &&
        !((expr->type->qualifiers ^ expr->operands[0]->type->qualifiers) & QUALIFIER_VOLATILE))
        return lower_loaded(e, expr->operands[0]);

    IrInst *assigned = NULL;
    Place place = expr->kind == EXPR_ASSIGN ? assign(e, expr, &assigned) : lower_place(e, expr);
    if (assigned && !place.bit_field)
        return assigned;
    locate(e, expr->loc);
    return load_place(e, place, expr->type);
}
