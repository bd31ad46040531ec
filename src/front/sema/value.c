/* The conversions that need no target type, and constants. */
#include "front/sema/class.h"
#include "front/sema/consteval.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

void require_typed(Sema *s, const Expr *expr)
{
    if (expr->kind == EXPR_BRACED)
        sema_fail(s, expr->loc, "a braced list is not an expression, and nothing here gives it a type");
    if (expr->kind == EXPR_OVERLOADS)
        sema_fail(s, expr->loc, "'%s' names a function that must be called here", expr->as.overloads->id.name->text);
    if (expr->kind == EXPR_MEMBER_AT && expr->type->kind == TYPE_UNKNOWN)
        sema_fail(s, expr->loc, "the member function that this points to must be called here");
    if (expr->is_dependent)
        sema_fail(s, expr->loc, "a parameter pack must be expanded with '...'");
}

bool is_unscoped_enum(const Type *type)
{
    return type->kind == TYPE_ENUM && !type->enumeration->is_scoped;
}

bool is_null_constant(const Expr *expr)
{
    return expr->is_null_literal || expr->type->kind == TYPE_NULLPTR;
}

Expr *variable_constant(Sema *s, Variable *variable)
{
    bool host_may_write =
        variable->storage > STORAGE_HOST && !variable->is_constexpr && variable->decl.parent->kind != DECL_FUNCTION;
    if ((variable->type->qualifiers & QUALIFIERS_CV) != QUALIFIER_CONST || !type_is_scalar(variable->type) ||
        variable->is_parameter || (host_may_write && (!type_is_integer(variable->type) || !variable->source.scope)))
        return NULL;
    if (!variable->has_tried_folding && check_initializer(s, variable, variable->decl.loc) && variable->initializer) {
        NotConstant why = {0};
        variable->has_tried_folding = true;
        Expr *value = consteval_scalar(s->unit, variable->initializer, &why);
        if (value && (value->kind != EXPR_ADDRESS || variable->is_constexpr))
            variable->folded = value;
    }
    return variable->folded;
}

/* Reads inside the operators that yield a place, so that `c ? a : b` chooses between values and not addresses. */
static Expr *load(Sema *s, Expr *place)
{
    Expr *constant = place->kind == EXPR_VARIABLE && place->as.variable->storage != STORAGE_CONSTANT
                         ? variable_constant(s, place->as.variable)
                         : NULL;
    /* Standard C++ reads only these at compile time, and a template can tell. */
    if (constant && (!s->context.is_substituting || variable_is_standard_constant(place->as.variable))) {
        constant = node_copy(s, constant, place->loc);
        constant->is_null_literal = false;
        constant->declared_type = NULL;
        return constant;
    }
    if (place->kind == EXPR_TEMPORARY && !(place->type->qualifiers & QUALIFIER_VOLATILE))
        return place->operands[0];
    if (place->kind == EXPR_COMMA)
        return node_comma(s, place->operands[0], load(s, place->operands[1]));
    if (place->kind != EXPR_CONDITIONAL)
        return node_unary(s, EXPR_LOAD, place->type, place);
    ExprVec operands = expr_list(s, 3, place->operands[0], load(s, place->operands[1]), load(s, place->operands[2]));
    return node_list(s, EXPR_CONDITIONAL, place->type, operands, place->loc);
}

Expr *to_prvalue(Sema *s, Expr *expr)
{
    require_typed(s, expr);
    Type *type = expr->type;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return node_cast(s, CAST_DECAY, type_decayed(s->types, type), to_glvalue(s, expr));
    if (expr->category == PRVALUE)
        return expr;
    if (type->kind == TYPE_CLASS)
        return copy_initialize(s, type->unqualified, expr);
    require_complete(s, type, expr->loc);
    return load(s, expr);
}

Expr *to_glvalue(Sema *s, Expr *expr)
{
    if (expr->category != PRVALUE)
        return expr;
    require_typed(s, expr);
    require_complete(s, expr->type, expr->loc);
    Expr *temporary = node_unary(s, EXPR_TEMPORARY, expr->type, expr);
    temporary->category = XVALUE;
    temporary->as.temporary.destructor = destructor_for(s, expr->type, expr->loc);
    return temporary;
}

Expr *to_bool(Sema *s, Expr *expr)
{
    if (expr->type->kind == TYPE_ENUM && expr->type->enumeration->is_scoped)
        sema_fail(s, expr->loc, "cannot convert '%s' to 'bool' without a cast", TYPE_TEXT(s, expr->type));
    require_typed(s, expr);
    return direct_initialize(s, basic_type(s, TYPE_BOOL), expr_list(s, 1, expr, NULL, NULL), expr->loc);
}

Expr *to_discarded(Sema *s, Expr *expr)
{
    require_typed(s, expr);
    bool is_named = expr->kind == EXPR_VARIABLE || expr->kind == EXPR_FIELD || expr->kind == EXPR_DEREF;
    if (is_named && expr->type->qualifiers & QUALIFIER_VOLATILE && type_is_scalar(expr->type))
        return load(s, expr);
    return expr->type->kind == TYPE_CLASS || expr->type->kind == TYPE_ARRAY ? to_glvalue(s, expr) : expr;
}

Type *promoted_type(Sema *s, Type *type)
{
    if (type->kind == TYPE_ENUM) {
        const Enum *enumeration = type->enumeration;
        return enumeration->promoted ? enumeration->promoted : promoted_type(s, enumeration->underlying);
    }
    if (!type_is_integer(type) || type->kind >= TYPE_INT)
        return type->unqualified;
    return basic_type(s, type_scalar_size(type->kind) == 4 && !type->is_signed ? TYPE_UINT : TYPE_INT);
}

Expr *to_arithmetic(Sema *s, Expr *value, Type *type)
{
    type = type->unqualified;
    if (value->type == type)
        return value;
    const Type *stored = type_underlying(type);
    if (value->kind == EXPR_INTEGER && type_is_integer(stored))
        return node_wide_integer(s, type, value->as.bits, value->loc);
    return node_cast(s, type->kind == TYPE_BOOL ? CAST_TO_BOOL : CAST_ARITHMETIC, type, value);
}

Expr *to_promoted(Sema *s, Expr *expr)
{
    expr = to_prvalue(s, expr);
    const Field *bits = type_is_integer(expr->type) ? expr_bit_field(expr) : NULL;
    if (bits && bits->bit_width <= 32)
        return to_arithmetic(s, expr,
                             basic_type(s, bits->bit_width < 32 || expr->type->is_signed ? TYPE_INT : TYPE_UINT));
    if (type_is_integer(expr->type) || is_unscoped_enum(expr->type))
        return to_arithmetic(s, expr, promoted_type(s, expr->type));
    return expr;
}

/* [expr]/11, for promoted types. Each unsigned kind follows its signed one. */
Type *common_arithmetic_type(Sema *s, Type *a, Type *b)
{
    Type *higher = a->kind > b->kind ? a : b, *lower = a->kind > b->kind ? b : a;
    if (type_is_floating(higher) || !higher->is_signed || lower->is_signed ||
        type_scalar_size(higher->kind) > type_scalar_size(lower->kind))
        return higher;
    return basic_type(s, (TypeKind)(higher->kind + 1));
}

static bool is_integral(const Type *type)
{
    return type_is_integer(type_underlying(type));
}

Expr *to_integral(Sema *s, Expr *expr)
{
    expr = to_offered(s, expr, is_integral);
    expr = to_promoted(s, expr->type->class ? copy_initialize(s, basic_type(s, TYPE_LONG), expr) : expr);
    if (!type_is_integer(expr->type) && expr->type->kind != TYPE_ENUM)
        sema_fail(s, expr->loc, "an integer is needed here, not '%s'", TYPE_TEXT(s, expr->type));
    return expr;
}

Expr *to_base(Sema *s, Expr *expr, Class *base, bool checks_access)
{
    bool is_pointer = expr->type->kind == TYPE_POINTER;
    const Type *object = is_pointer ? expr->type->target : expr->type;
    Class *class = object->class;
    if (class == base)
        return expr;
    IndexVec path = class_path(s, class, base, checks_access, expr->loc);
    for (uint32_t i = 0; i < path.count; i++) {
        class = class->bases.items[path.items[i]].class;
        Type *type = type_qualified(s->types, class->type, object->qualifiers);
        Expr *step = node_cast(s, CAST_TO_BASE, is_pointer ? type_pointer(s->types, type) : type, expr);
        step->as.cast.base_index = path.items[i];
        step->category = expr->category;
        expr = step;
    }
    return expr;
}

Expr *constant_value(Sema *s, Expr *expr)
{
    expr = to_prvalue(s, expr);
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_MEMBER_POINTER)
        return expr;
    NotConstant why = {0};
    Expr *value = NULL;
    if (type_is_scalar(expr->type))
        value = (s->context.is_substituting ? consteval_strictly : consteval_scalar)(s->unit, expr, &why);
    if (!value)
        fail_not_constant(s, expr->loc, "this is not a constant expression", &why);
    return value;
}

void fail_not_constant(Sema *s, SourceLoc loc, const char *text, const NotConstant *why)
{
    if (why->unusable)
        sema_fail_unusable(s, why->unusable, loc);
    Problem *problem = problem_new(s, loc, "%s", why->is_our_limit ? "barracuda cannot evaluate this constant" : text);
    problem->kind = why->is_our_limit ? PROBLEM_UNSUPPORTED : PROBLEM_ILL_FORMED;
    if (why->reason)
        problem_note(s, problem, why->loc ? why->loc : loc, "%s", why->reason);
    if (why->root && why->root->reason)
        problem_note(s, problem, why->root->loc ? why->root->loc : loc, "because of this: %s", why->root->reason);
    problem_raise(s, problem);
}

int64_t constant_integer(Sema *s, Expr *expr)
{
    Int128 value = constant_value(s, to_integral(s, expr))->as.bits;
    if (value.high && !int128_equal(value, int128_of(value.low, true)))
        sema_refuse(s, expr->loc, "a constant of more than 64 bits in this position is");
    return (int64_t)value.low;
}

bool constant_condition(Sema *s, Expr *expr)
{
    return constant_value(s, to_bool(s, expr))->as.integer != 0;
}
