/* The built-in operators that compete with the program's own, [over.built].
 *
 * The standard lists one for every pair of types. Like g++, we make only those that the operands suggest: if X converts
 * to short and to char *, then `x + 1` has the rivals (int, int) and (char *, long). */
#include "front/sema/rival.h"

static bool is_number(const Type *type)
{
    return type_is_arithmetic(type) || is_unscoped_enum(type) || type_is_complex_or_vector(type);
}

static bool is_whole_number(const Type *type)
{
    return type_is_integer(type) || is_unscoped_enum(type);
}

static bool is_data_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->target->kind != TYPE_FUNCTION && type->target->kind != TYPE_VOID;
}

static void add_once(Sema *s, TypeVec *types, Type *type)
{
    for (uint32_t i = 0; i < types->count; i++)
        if (types->items[i] == type)
            return;
    PUSH(s, types, type);
}

/* The types in which a built-in operator could take an operand. One that it changes keeps its own. */
static TypeVec operand_types(Sema *s, const Operation *o, Expr *operand, bool is_changed)
{
    TypeVec given = {0}, types = {0};
    if (operand->type->class)
        given = offered_types(s, operand, true);
    else
        PUSH(s, &given, expr_reference_type(s, operand));
    for (uint32_t i = 0; i < given.count; i++) {
        Type *type = type_without_reference(given.items[i]);
        if (is_changed) {
            if (given.items[i]->kind == TYPE_LVALUE_REFERENCE && !(type->qualifiers & QUALIFIER_CONST) &&
                type->kind != TYPE_ENUM)
                add_once(s, &types, type);
            continue;
        }
        type = type_decayed(s->types, type);
        if (type->kind == TYPE_ENUM && (operator_compares(o->op) || !o->op))
            add_once(s, &types, type);
        add_once(s, &types, is_whole_number(type) ? promoted_type(s, type) : type);
    }
    return types;
}

static void add_rival(Sema *s, const Operation *o, Type *first, Type *second, Rivals *rivals)
{
    if (operator_changes(o->op))
        first = type_reference(s->types, first, REFERENCE_LVALUE);
    for (uint32_t i = 0; i < rivals->count; i++)
        if (rivals->items[i].parameters[0] == first && rivals->items[i].parameters[1] == second)
            return;
    Rival rival = {.parameters = {first, second}};
    for (int i = 0; i < (second ? 2 : 1); i++) {
        rival.conversions[i] = classify_conversion(s, i ? o->b : o->a, rival.parameters[i], true);
        if (rival.conversions[i].rank == RANK_NONE)
            return;
    }
    PUSH(s, rivals, rival);
}

static bool takes_one(Operator op, const Type *type)
{
    switch (op) {
    case OPERATOR_PLUS: return is_number(type) || type->kind == TYPE_POINTER;
    case OPERATOR_MINUS: return is_number(type);
    case OPERATOR_COMPLEMENT: return is_whole_number(type);
    case OPERATOR_STAR: return type->kind == TYPE_POINTER && type->target->kind != TYPE_VOID;
    default: return (type_is_arithmetic(type) && type->kind != TYPE_BOOL) || is_data_pointer(type);
    }
}

/* Comparisons, and the two results of `?:`. */
static void add_alike(Sema *s, const Operation *o, Type *a, Type *b, Rivals *rivals)
{
    if (a->kind == TYPE_ENUM && b->kind == TYPE_ENUM) {
        add_rival(s, o, a, a, rivals);
        add_rival(s, o, b, b, rivals);
    } else if (is_number(a) && is_number(b) && a->kind != TYPE_ENUM && b->kind != TYPE_ENUM) {
        add_rival(s, o, a, b, rivals);
    } else {
        Type *common = composite_pointer_type(s, o->a->type->class ? node_placeholder(s, a, o->loc) : o->a,
                                              o->b->type->class ? node_placeholder(s, b, o->loc) : o->b);
        bool orders = o->op > OPERATOR_NOT_EQUAL;
        if (common && (common->kind == TYPE_POINTER || !orders))
            add_rival(s, o, common, common, rivals);
    }
}

static void add_binary(Sema *s, const Operation *o, Type *a, Type *b, Rivals *rivals)
{
    Operator op = operator_changes(o->op) ? operator_without_assignment(o->op) : o->op;
    Type *offset = basic_type(s, TYPE_LONG);
    bool adds = op == OPERATOR_PLUS || op == OPERATOR_SUBSCRIPT;
    if (operator_compares(op) || !op)
        add_alike(s, o, a, b, rivals);
    else if ((adds || op == OPERATOR_MINUS) && is_data_pointer(a) && is_whole_number(b))
        add_rival(s, o, a, offset, rivals);
    else if (adds && op == o->op && is_whole_number(a) && is_data_pointer(b))
        add_rival(s, o, offset, b, rivals);
    else if (o->op == OPERATOR_MINUS && is_data_pointer(a) && is_data_pointer(b))
        add_alike(s, o, a, b, rivals);
    else if ((op == OPERATOR_ARROW_STAR && a->kind == TYPE_POINTER && b->kind == TYPE_MEMBER_POINTER) ||
             (op <= OPERATOR_DIVIDE && is_number(a) && is_number(b)) ||
             (op <= OPERATOR_SHIFT_RIGHT && is_whole_number(a) && is_whole_number(b)))
        add_rival(s, o, a, b, rivals);
}

/* These take their operands as a condition does, so an explicit conversion will do. */
static Rivals logical_rivals(Sema *s, const Operation *o)
{
    Type *boolean = basic_type(s, TYPE_BOOL);
    Rivals rivals = {0};
    Rival rival = {.parameters = {boolean, o->b ? boolean : NULL}};
    for (int i = 0; i < (o->b ? 2 : 1); i++) {
        rival.conversions[i] = classify_direct(s, i ? o->b : o->a, boolean, DIRECT);
        if (rival.conversions[i].rank == RANK_NONE)
            return rivals;
    }
    PUSH(s, &rivals, rival);
    return rivals;
}

Rivals find_rivals(Sema *s, const Operation *o)
{
    if (operator_is_logical(o->op))
        return logical_rivals(s, o);
    Rivals rivals = {0};
    TypeVec firsts = operand_types(s, o, o->a, operator_changes(o->op));
    bool is_binary = o->b && !o->is_postfix;
    TypeVec seconds = is_binary && firsts.count ? operand_types(s, o, o->b, false) : (TypeVec){0};
    for (uint32_t i = 0; i < firsts.count; i++) {
        if (!is_binary && takes_one(o->op, firsts.items[i]))
            add_rival(s, o, firsts.items[i], o->b ? o->b->type : NULL, &rivals);
        for (uint32_t j = 0; j < seconds.count; j++)
            add_binary(s, o, firsts.items[i], seconds.items[j], &rivals);
    }
    return rivals;
}

static uint32_t operand_count(const Rival *rival)
{
    return rival->parameters[1] ? 2 : 1;
}

const Rival *best_rival(Sema *s, Rivals rivals)
{
    const Rival *best = rivals.count ? rivals.items : NULL;
    for (uint32_t i = 1; i < rivals.count; i++)
        if (compare_fits(s, rivals.items[i].conversions, best->conversions, operand_count(best)) == FIT_BETTER)
            best = &rivals.items[i];
    for (uint32_t i = 0; i < rivals.count; i++)
        if (&rivals.items[i] != best &&
            compare_fits(s, best->conversions, rivals.items[i].conversions, operand_count(best)) != FIT_BETTER)
            return NULL;
    return best;
}

Fit compare_rival(Sema *s, const Rival *rival, const Candidate *candidate)
{
    Fit fit = compare_fits(s, rival->conversions, candidate->conversions + 1, operand_count(rival));
    if (fit != FIT_SAME)
        return fit;
    if (candidate->function->decl.template || candidate->rewriting)
        return FIT_BETTER;
    const TypeVec *own = &candidate->function->type->parameters;
    bool is_replaced = !candidate->function->has_this && own->items[0] == rival->parameters[0] &&
                       (own->count == 1 || own->items[1] == rival->parameters[1]);
    return is_replaced ? FIT_WORSE : FIT_SAME;
}
