/* The conditional operator, [expr.cond]. */
#include "front/sema/class.h"
#include "front/sema/rival.h"

static bool is_pointer_like(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_MEMBER_POINTER || type->kind == TYPE_NULLPTR;
}

static bool are_alike(const Type *a, const Type *b)
{
    return a->kind == b->kind && (a->kind == TYPE_POINTER || (a->kind == TYPE_MEMBER_POINTER && a->owner == b->owner));
}

/* `type` with the qualifiers that `other` has below the top too, and const above any that are added, [expr.type]/4. */
static Type *with_qualifiers_of(Sema *s, const Type *type, const Type *other)
{
    Type shape = *type, *target = type->target;
    if (are_alike(target, other->target))
        shape.target = type_qualified(s->types, with_qualifiers_of(s, target, other->target), target->qualifiers);
    bool changes_below = shape.target->unqualified != target->unqualified ||
                         (are_alike(target, other->target) && shape.target->unqualified != other->target->unqualified);
    shape.target =
        type_qualified(s->types, shape.target, other->target->qualifiers | (changes_below ? QUALIFIER_CONST : 0));
    return type_intern(s->types, shape);
}

Type *composite_pointer_type(Sema *s, const Expr *a, const Expr *b)
{
    Type *first = type_decayed(s->types, a->type), *second = type_decayed(s->types, b->type);
    if (is_null_constant(a) && is_pointer_like(second))
        return second;
    if (is_null_constant(b) && is_pointer_like(first))
        return first;
    if (!is_pointer_like(first) || first->kind != second->kind)
        return NULL;
    for (int i = 0; i < 2; i++) {
        const Type *from = i ? first : second;
        Type *common = with_qualifiers_of(s, i ? second : first, from);
        if (classify_conversion(s, node_placeholder(s, from->unqualified, a->loc), common, false).rank != RANK_NONE)
            return common;
    }
    return NULL;
}

/* The type, perhaps a reference, that `from` could take so as to match `to`; or NULL. */
static Type *matching_type(Sema *s, Expr *from, const Expr *to)
{
    bool is_related = reference_distance(s, from->type, to->type) >= 0;
    Type *place = to->category == PRVALUE ? NULL : expr_reference_type(s, to);
    /* As in g++ and nvcc, an `int *` and a `const int *` meet as values. */
    bool is_other_pointer = is_pointer_like(from->type) && from->type->unqualified != to->type->unqualified;
    if (place && from->category == to->category && !expr_bit_field(from) && !is_other_pointer &&
        reference_is_compatible(s, from->type, to->type))
        return place;
    if (place && !is_related && from->type->class && converts_to_place(s, from, place))
        return place;
    if (!from->type->class && !to->type->class)
        return NULL;
    if (is_related || reference_distance(s, to->type, from->type) >= 0)
        return is_related && keeps_qualifiers(from->type, to->type) ? to->type : NULL;
    Type *type = to->type->class ? to->type : type_decayed(s->types, to->type);
    return classify_conversion(s, from, type, true).rank == RANK_NONE ? NULL : type;
}

static Expr *matched(Sema *s, Expr *from, Type *type)
{
    Expr *converted = copy_initialize(s, type, from);
    if (type_is_reference(type))
        return converted->type == type->target ? converted : node_cast(s, CAST_NOOP, type, converted);
    return converted;
}

static NO_RETURN void fail_mismatch(Sema *s, const Expr *a, const Expr *b, SourceLoc loc)
{
    sema_fail(s, loc, "the two results of '?:' have no common type: '%s' and '%s'", TYPE_TEXT(s, a->type),
              TYPE_TEXT(s, b->type));
}

/* There is a built-in `?:` for every type of number, so a class must reach them all by one conversion function. */
static bool reaches_numbers_alike(Sema *s, Expr *operand, const Conversion *chosen, const Type *parameter)
{
    return !operand->type->class || !type_is_arithmetic(parameter) ||
           classify_conversion(s, operand, basic_type(s, TYPE_LONG_DOUBLE), true).via == chosen->via;
}

static void convert_classes(Sema *s, Expr **a, Expr **b, SourceLoc loc)
{
    Operation results = {OPERATOR_NONE, *a, *b, false, loc};
    const Rival *rival = best_rival(s, find_rivals(s, &results));
    if (!rival ||
        (s->context.is_substituting && !(reaches_numbers_alike(s, *a, &rival->conversions[0], rival->parameters[0]) &&
                                         reaches_numbers_alike(s, *b, &rival->conversions[1], rival->parameters[1]))))
        fail_mismatch(s, *a, *b, loc);
    *a = copy_initialize(s, rival->parameters[0], *a);
    *b = copy_initialize(s, rival->parameters[1], *b);
}

static void unify_values(Sema *s, Expr **a, Expr **b, SourceLoc loc)
{
    if ((*a)->type->unqualified != (*b)->type->unqualified && ((*a)->type->class || (*b)->type->class))
        convert_classes(s, a, b, loc);
    *a = to_prvalue(s, *a);
    *b = to_prvalue(s, *b);
    if ((*a)->type->unqualified == (*b)->type->unqualified)
        return;
    Type *common = composite_pointer_type(s, *a, *b);
    common = common ? common : complex_common_type(s, (*a)->type, (*b)->type);
    if (!common) {
        *a = to_promoted(s, *a);
        *b = to_promoted(s, *b);
        if (!type_is_arithmetic((*a)->type) || !type_is_arithmetic((*b)->type))
            fail_mismatch(s, *a, *b, loc);
        common = common_arithmetic_type(s, (*a)->type, (*b)->type);
    }
    *a = copy_initialize(s, common, *a);
    *b = copy_initialize(s, common, *b);
}

/* `c ? x : throw e` is `(c ? void() : throw e), x`. */
static Expr *unless_it_throws(Sema *s, Expr *condition, Expr *a, Expr *b, SourceLoc loc)
{
    Type *nothing = basic_type(s, TYPE_VOID);
    Expr *pass = node_cast(s, CAST_TO_VOID, nothing, node_integer(s, basic_type(s, TYPE_INT), 0, loc));
    ExprVec operands = expr_list(s, 3, condition, a->may_throw ? a : pass, a->may_throw ? pass : b);
    return node_comma(s, node_list(s, EXPR_CONDITIONAL, nothing, operands, loc), a->may_throw ? b : a);
}

static Expr *check_conditional(Sema *s, Expr *condition, Expr *a, Expr *b, SourceLoc loc)
{
    condition = to_bool(s, condition);
    require_typed(s, a);
    require_typed(s, b);
    if (a->may_throw != b->may_throw && (a->may_throw ? a : b)->kind == EXPR_BUILTIN)
        return unless_it_throws(s, condition, a, b, loc);
    unsigned qualifiers = a->type->qualifiers; /* which a result of class type keeps */
    if (a->type != b->type) {
        Type *for_a = matching_type(s, a, b), *for_b = matching_type(s, b, a);
        if (for_a && for_b)
            fail_mismatch(s, a, b, loc);
        a = for_a ? matched(s, a, for_a) : a;
        b = for_b ? matched(s, b, for_b) : b;
        if (for_a || for_b)
            qualifiers = (for_a ? b : a)->type->qualifiers;
        else if (a->type->class && a->type->class == b->type->class)
            fail_mismatch(s, a, b, loc);
    }
    /* A choice between bit-fields cannot be written to here, so it is a place only where its type alone matters. */
    bool is_place = a->category != PRVALUE && a->category == b->category && a->type == b->type &&
                    (s->context.is_unevaluated || (!expr_bit_field(a) && !expr_bit_field(b)));
    if (!is_place)
        unify_values(s, &a, &b, loc);
    Type *type = !is_place && a->type->class ? type_qualified(s->types, a->type->unqualified, qualifiers)
                                             : expr_reference_type(s, a);
    return node_list(s, EXPR_CONDITIONAL, type, expr_list(s, 3, condition, a, b), loc);
}

Expr *expr_conditional(Sema *s, Expr *condition, Expr *a, Expr *b, SourceLoc loc)
{
    Dependent form = {.form = DEPENDENT_CONDITIONAL};
    if (condition->is_dependent || a->is_dependent || b->is_dependent)
        return node_dependent(s, form, OPERATOR_NONE, expr_list(s, 3, condition, a, b), loc);
    Expr *checked = check_conditional(s, condition, a, b, loc);
    return keeps_written_forms(s) ? node_as_written(s, checked, form, OPERATOR_NONE, expr_list(s, 3, condition, a, b))
                                  : checked;
}
