/* Prvalues that live in memory, each made directly in the object that it initialises. */
#include "front/lower/emitter.h"

static void lower_into(Emitter *e, Place place, const Expr *expr);

typedef struct {
    Place array;
    const Expr *filler;
    const Type *element;
} Filling;

static void fill_element(Emitter *e, IrInst *index, const void *context)
{
    const Filling *filling = context;
    const Cleanup *outer_cleanups = e->cleanups;
    IrInst *outer_index = e->array_index;
    e->array_index = index;
    Place element = place_index(e, filling->array, index, false, (int64_t)layout_size(filling->element));
    lower_initializer(e, element, filling->element, filling->filler);
    end_scope(e, outer_cleanups);
    e->array_index = outer_index;
}

static void initialize_array(Emitter *e, Place place, const Expr *expr)
{
    const Type *element = expr->type->target;
    uint64_t size = layout_size(element), length = expr->type->length, given = expr->operand_count;
    for (uint32_t i = 0; i < given; i++)
        lower_initializer(e, place_offset(e, place, (int64_t)(i * size)), element, expr->operands[i]);
    if (given == length || expr->as.filler->kind == EXPR_UNINITIALIZED)
        return;
    if (expr->as.filler->kind == EXPR_ZERO)
        emit_zero(e, place_offset(e, place, (int64_t)(given * size)), element, length - given);
    else
        emit_counted_loop(e, given, length, fill_element, &(Filling){place, expr->as.filler, element});
}

static void initialize_field(Emitter *e, Place whole, const Field *field, const Expr *value)
{
    Place outer_self = e->self;
    if (value->kind == EXPR_DEFAULT_MEMBER) {
        e->self = whole;
        value = value->operands[0];
    }
    lower_initializer(e, place_of_field(e, whole, field), field->type, value);
    e->self = outer_self;
}

static bool has_bit_field(const Class *class)
{
    for (uint32_t i = 0; i < class->fields.count; i++)
        if (class->fields.items[i]->is_bit_field)
            return true;
    return false;
}

static void initialize_class(Emitter *e, Place place, const Expr *expr)
{
    const Class *class = expr->type->class;
    /* Programs read a union through another member, and a bit-field's store reads its neighbours. */
    if (class->is_union ? !expr->operand_count || layout_size(expr->as.field->type) < layout_size(expr->type)
                        : has_bit_field(class))
        emit_zero(e, place, expr->type, 1);
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (i < class->bases.count)
            lower_into(e, place_offset(e, place, (int64_t)layout_base_offset(class, i)), expr->operands[i]);
        else if (expr->operands[i])
            initialize_field(e, place, class->is_union ? expr->as.field : class->fields.items[i - class->bases.count],
                             expr->operands[i]);
    }
}

static IrInst *copy_arm(Emitter *e, const Expr *source, const void *context)
{
    if (source->kind == EXPR_CONDITIONAL)
        return lower_conditional(e, source, copy_arm, context);
    IrInst *copy = emit_object_copy(e, *(const Place *)context, lower_place(e, source), source->type);
    if (copy && source->type->qualifiers & QUALIFIER_VOLATILE)
        copy->flags = IR_VOLATILE;
    return NULL;
}

static IrInst *into_arm(Emitter *e, const Expr *arm, const void *context)
{
    lower_into(e, *(const Place *)context, arm);
    return NULL;
}

/* A pointer to a member function is the function, then what to add to `this`. */
static void make_method_pointer(Emitter *e, Place place, Function *function)
{
    Place adjustment = place_offset(e, place, POINTER_BYTES);
    ir_store(&e->b, place.address, ir_func_address(e->b.fn, method_pointer_symbol(e->lowering, function)), place.align);
    ir_store(&e->b, adjustment.address, emit_const(e, IR_I64, 0), adjustment.align);
}

static void cast_into(Emitter *e, Place place, const Expr *cast)
{
    lower_into(e, place, cast->operands[0]);
    if (cast->as.cast.kind != CAST_TO_BASE && cast->as.cast.kind != CAST_TO_DERIVED)
        return;
    ASSERT(type_is_method_pointer(cast->type));
    Place adjustment = place_offset(e, place, POINTER_BYTES);
    IrInst *old = ir_load(&e->b, IR_I64, adjustment.address, adjustment.align);
    ir_store(&e->b, adjustment.address, emit_binary_const(e, IR_ADD, old, (uint64_t)layout_cast_offset(cast)),
             adjustment.align);
}

static bool is_arithmetic(const Expr *expr)
{
    return expr->kind == EXPR_FLOAT || expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY ||
           (expr->kind == EXPR_CAST && expr->as.cast.kind == CAST_ARITHMETIC);
}

static void lower_into(Emitter *e, Place place, const Expr *expr)
{
    locate(e, expr->loc);
    if (type_is_int128(expr->type) && lower_int128_into(e, place, expr))
        return;
    if (expr->kind == EXPR_FLOAT && layout_size(expr->type) == 2) {
        ir_store(&e->b, place.address, emit_const(e, IR_I16, expr->as.bits.low), place.align);
        return;
    }
    if (type_is_only_stored(expr->type) && is_arithmetic(expr)) {
        refuse_arithmetic(e, expr->type);
        return;
    }
    switch (expr->kind) {
    case EXPR_UNINITIALIZED: break;
    case EXPR_ZERO: emit_zero(e, place, expr->type, 1); break;
    case EXPR_STRING:
    case EXPR_BOUND: copy_arm(e, expr, &place); break;
    case EXPR_LOAD: copy_arm(e, expr->operands[0], &place); break;
    case EXPR_MEMBER_POINTER: make_method_pointer(e, place, (Function *)expr->as.member); break;
    case EXPR_CAST: cast_into(e, place, expr); break;
    case EXPR_AGGREGATE: (expr->type->class ? initialize_class : initialize_array)(e, place, expr); break;
    case EXPR_CONDITIONAL: lower_conditional(e, expr, into_arm, &place); break;
    case EXPR_STATEMENT: lower_statement_expression(e, expr, into_arm, &place); break;
    case EXPR_COMMA:
    case EXPR_BIND: lower_into(e, place, lower_first_operand(e, expr)); break;
    case EXPR_BUILTIN: lower_builtin(e, expr, &place); break;
    case EXPR_CONSTRUCT:
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: lower_call(e, expr, &place); break;
    default: internal_error("expression kind %d does not make an object", expr->kind);
    }
}

void lower_initializer(Emitter *e, Place place, const Type *type, const Expr *expr)
{
    if (lives_in_memory(type) && place.bit_field)
        emit_object_copy(e, place, lower_readable(e, expr), type);
    else if (lives_in_memory(type))
        lower_into(e, place, expr);
    else if (expr->kind != EXPR_UNINITIALIZED)
        store_place(e, place, type, lower_operand(e, expr));
}

Place lower_to_new_place(Emitter *e, const Expr *expr)
{
    Place place = new_place(e, expr->type);
    lower_initializer(e, place, expr->type, expr);
    return place;
}

Place lower_readable(Emitter *e, const Expr *expr)
{
    bool is_copy = expr->kind == EXPR_LOAD && expr->operands[0]->kind != EXPR_CONDITIONAL;
    return is_copy ? lower_place(e, expr->operands[0]) : lower_to_new_place(e, expr);
}
