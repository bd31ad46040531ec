/* Tree nodes, built without any checking. */
#include "front/sema/declare.h"
#include "front/sema/expr.h"

Expr *node_list(Sema *s, ExprKind kind, Type *type, ExprVec operands, SourceLoc loc)
{
    Expr *expr = NEW(s, Expr);
    expr->kind = kind;
    expr->loc = loc;
    expr->operands = operands.items;
    expr->operand_count = operands.count;
    for (uint32_t i = 0; i < operands.count; i++)
        if (operands.items[i])
            expr->height = MAX(expr->height, operands.items[i]->height + 1);
    sema_check_limit(s, loc, expr->height, MAX_EXPRESSION_HEIGHT, "the expression is too deep");
    expr->is_dependent = type->is_dependent || any_is_dependent(operands);
    if (type_is_reference(type)) {
        bool is_lvalue = type->kind == TYPE_LVALUE_REFERENCE || type->target->kind == TYPE_FUNCTION;
        expr->category = is_lvalue ? LVALUE : XVALUE;
        expr->type = type->target;
    } else {
        expr->type = type->kind == TYPE_CLASS || type->kind == TYPE_ARRAY ? type : type->unqualified;
    }
    return expr;
}

ExprVec expr_list(Sema *s, uint32_t count, Expr *a, Expr *b, Expr *c)
{
    Expr *items[] = {a, b, c};
    return (ExprVec){arena_copy(s->arena, items, count * sizeof(Expr *)), count, count};
}

ExprVec expr_operands(const Expr *expr)
{
    return (ExprVec){expr->operands, expr->operand_count, expr->operand_count};
}

bool any_is_dependent(ExprVec list)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i] && list.items[i]->is_dependent)
            return true;
    return false;
}

Expr *node_leaf(Sema *s, ExprKind kind, Type *type, SourceLoc loc)
{
    return node_list(s, kind, type, (ExprVec){0}, loc);
}

Expr *node_unary(Sema *s, ExprKind kind, Type *type, Expr *a)
{
    return node_list(s, kind, type, expr_list(s, 1, a, NULL, NULL), a->loc);
}

Expr *node_binary(Sema *s, ExprKind kind, Type *type, Expr *a, Expr *b)
{
    return node_list(s, kind, type, expr_list(s, 2, a, b, NULL), a->loc);
}

static Expr *as_place(Expr *expr, Type *type, ValueCategory category)
{
    expr->type = type;
    expr->category = category;
    return expr;
}

Expr *node_copy(Sema *s, const Expr *expr, SourceLoc loc)
{
    Expr *copy = arena_copy(s->arena, expr, sizeof *expr);
    copy->loc = loc;
    copy->as_written = NULL;
    return copy;
}

Expr *node_wide_integer(Sema *s, Type *type, Int128 value, SourceLoc loc)
{
    const Type *stored = type_underlying(type);
    Expr *expr = node_leaf(s, EXPR_INTEGER, type, loc);
    expr->as.bits = stored->kind == TYPE_BOOL
                        ? (Int128){value.low || value.high, 0}
                        : int128_wrap(value, 8 * type_scalar_size(stored->kind), stored->is_signed);
    return expr;
}

Expr *node_integer(Sema *s, Type *type, uint64_t value, SourceLoc loc)
{
    return node_wide_integer(s, type, int128_of(value, type_underlying(type)->is_signed), loc);
}

Expr *node_cast(Sema *s, CastKind kind, Type *type, Expr *a)
{
    Expr *expr = node_unary(s, EXPR_CAST, type, a);
    expr->as.cast.kind = kind;
    return expr;
}

Expr *node_deref(Sema *s, Expr *pointer)
{
    return as_place(node_unary(s, EXPR_DEREF, pointer->type->target, pointer), pointer->type->target, LVALUE);
}

Expr *node_address(Sema *s, Expr *place)
{
    if (place->kind == EXPR_DEREF && place->operands[0]->kind == EXPR_THIS)
        return place->operands[0];
    return node_unary(s, EXPR_ADDRESS, type_pointer(s->types, place->type), place);
}

Expr *node_variable(Sema *s, Variable *variable, SourceLoc loc)
{
    Type *type = type_without_qualifiers(s, type_without_reference(variable->type), QUALIFIER_RESTRICT);
    Expr *expr = as_place(node_leaf(s, EXPR_VARIABLE, type, loc), type, LVALUE);
    expr->as.variable = variable;
    return expr;
}

Expr *node_function(Sema *s, Function *function, SourceLoc loc)
{
    Type *type = function_type_in_full(s, function);
    Expr *expr = as_place(node_leaf(s, EXPR_FUNCTION, type, loc), type, LVALUE);
    expr->as.function = function;
    return expr;
}

Expr *node_field(Sema *s, Expr *object, Field *field)
{
    Expr *expr = node_unary(s, EXPR_FIELD, field->type, object);
    expr->as.field = field;
    if (type_is_reference(field->type))
        return as_place(expr, field->type->target, LVALUE);
    unsigned qualifiers = object->type->qualifiers & (field->is_mutable ? QUALIFIER_VOLATILE : QUALIFIERS_CV);
    Type *type = type_qualified(s->types, type_without_qualifiers(s, field->type, QUALIFIER_RESTRICT), qualifiers);
    return as_place(expr, type, object->category);
}

Expr *node_xvalue(Sema *s, Expr *place)
{
    return as_place(node_cast(s, CAST_NOOP, place->type, place), place->type, XVALUE);
}

/* Reading it twice is the same as reading it once. */
static bool needs_no_binding(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOAT || expr->kind == EXPR_VARIABLE ||
           expr->kind == EXPR_THIS || expr->kind == EXPR_BOUND;
}

Expr *node_bound(Sema *s, Expr *expr)
{
    if (needs_no_binding(expr))
        return expr;
    Expr *bound = as_place(node_leaf(s, EXPR_BOUND, expr->type, expr->loc), expr->type, expr->category);
    bound->as.bound = expr;
    return bound;
}

Expr *node_bind(Sema *s, Expr *expr, Expr *body)
{
    if (needs_no_binding(expr))
        return body;
    Expr *bind = as_place(node_binary(s, EXPR_BIND, body->type, expr, body), body->type, body->category);
    bind->loc = body->loc;
    return bind;
}

Expr *node_comma(Sema *s, Expr *a, Expr *b)
{
    return as_place(node_binary(s, EXPR_COMMA, b->type, a, b), b->type, b->category);
}

Expr *node_placeholder(Sema *s, Type *type, SourceLoc loc)
{
    return node_leaf(s, EXPR_UNINITIALIZED, type, loc);
}

Expr *node_dependent(Sema *s, Dependent dependent, Operator op, ExprVec operands, SourceLoc loc)
{
    for (uint32_t i = 0; i < operands.count; i++)
        if (operands.items[i]->kind == EXPR_OVERLOADS)
            operands.items[i] = node_dependent_name(s, &operands.items[i]->as.overloads->id);
    Expr *expr = node_list(s, EXPR_DEPENDENT, basic_type(s, TYPE_UNKNOWN), operands, loc);
    expr->is_dependent = true;
    expr->op = op;
    expr->as.dependent = arena_copy(s->arena, &dependent, sizeof dependent);
    return expr;
}

Expr *node_dependent_name(Sema *s, const Id *id)
{
    Dependent name = {DEPENDENT_NAME,
                      id->qualifier_type,
                      id->name,
                      id->has_arguments,
                      id->arguments,
                      id->decl,
                      id->qualifier ? id->qualifier->owner : NULL};
    return node_dependent(s, name, OPERATOR_NONE, (ExprVec){0}, id->loc);
}

bool keeps_written_forms(const Sema *s)
{
    const Context *context = &s->context;
    return !context->function && context->scope->is_templated && (context->is_unevaluated || context->argument_depth);
}

Expr *node_as_written(Sema *s, const Expr *checked, Dependent form, Operator op, ExprVec operands)
{
    Expr *copy = node_copy(s, checked, checked->loc);
    operands.items = arena_copy(s->arena, (const void *)operands.items, operands.count * sizeof(Expr *));
    copy->as_written = node_dependent(s, form, op, operands, checked->loc);
    return copy;
}

Type *expr_reference_type(Sema *s, const Expr *expr)
{
    if (expr->category == PRVALUE)
        return expr->type;
    return type_reference(s->types, expr->type, expr->category == LVALUE ? REFERENCE_LVALUE : REFERENCE_RVALUE);
}

Type *expr_decltype(Sema *s, Expr *expr)
{
    if (expr->is_dependent)
        return type_intern(s->types, (Type){.kind = TYPE_DECLTYPE, .expression = expr});
    require_typed(s, expr);
    return expr->declared_type ? type_without_qualifiers(s, expr->declared_type, QUALIFIER_RESTRICT)
                               : expr_reference_type(s, expr);
}

Field *expr_bit_field(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_FIELD: return expr->as.field->is_bit_field ? expr->as.field : NULL;
    case EXPR_LOAD:
    case EXPR_ASSIGN: return expr_bit_field(expr->operands[0]);
    case EXPR_BIND:
    case EXPR_COMMA: return expr_bit_field(expr->operands[1]);
    case EXPR_BOUND: return expr_bit_field(expr->as.bound);
    default: return NULL;
    }
}

Expr *enclosing_object(const Expr *place)
{
    while (place->category != PRVALUE && place->operand_count) {
        const Expr *inner = place->operands[0];
        const Expr *array = place->kind == EXPR_DEREF && inner->kind == EXPR_POINTER_ADD ? inner->operands[0] : NULL;
        if (array && array->kind == EXPR_CAST && array->as.cast.kind == CAST_DECAY)
            place = array->operands[0];
        else if (place->kind == EXPR_FIELD ? !type_is_reference(place->as.field->type)
                                           : place->kind == EXPR_CAST || place->kind == EXPR_MEMBER_AT)
            place = inner;
        else
            break;
    }
    return (Expr *)place;
}

Stmt *stmt_new(Sema *s, StmtKind kind, SourceLoc loc)
{
    Stmt *stmt = NEW(s, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    return stmt;
}

Stmt *stmt_with(Sema *s, StmtKind kind, Expr *expression)
{
    Stmt *stmt = stmt_new(s, kind, expression->loc);
    stmt->expression = expression;
    return stmt;
}
