/* Unary and binary operators, overloaded and built in. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/rival.h"

static bool is_shift(Operator op)
{
    return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static bool is_number(const Type *type)
{
    return type_is_arithmetic(type) || is_unscoped_enum(type);
}

static Expr *located(Expr *expr, Operator op, SourceLoc loc)
{
    expr->op = op;
    expr->loc = loc;
    return expr;
}

static Problem *bad_operands(Sema *s, Operator op, const Expr *a, const Expr *b, SourceLoc loc)
{
    require_typed(s, a);
    if (!b)
        return problem_new(s, loc, "'%s' cannot be applied to '%s'", operator_spelling(op), TYPE_TEXT(s, a->type));
    return problem_new(s, loc, "'%s' cannot be applied to '%s' and '%s'", operator_spelling(op), TYPE_TEXT(s, a->type),
                       TYPE_TEXT(s, b->type));
}

static void require_modifiable(Sema *s, const Expr *place, SourceLoc loc)
{
    require_typed(s, place);
    if (place->type->kind == TYPE_ARRAY || place->type->kind == TYPE_FUNCTION)
        sema_fail(s, loc, "'%s' cannot be assigned to", TYPE_TEXT(s, place->type));
    if (place->category != LVALUE)
        sema_fail(s, loc, "this is a value, not a variable, so it cannot be changed");
    if (place->type->qualifiers & QUALIFIER_CONST)
        sema_fail(s, loc, "this has type '%s', so it cannot be changed", TYPE_TEXT(s, place->type));
    const Expr *whole = enclosing_object(place);
    if (whole->kind == EXPR_VARIABLE && whole->as.variable->storage == STORAGE_CONSTANT && !s->context.is_unevaluated)
        sema_fail(s, loc, "'%s' is __constant__, so device code cannot change it", DECL_TEXT(s, whole->as.variable));
}

static void require_element_size(Sema *s, const Expr *pointer, SourceLoc loc)
{
    Type *element = pointer->type->target;
    if (element->kind == TYPE_FUNCTION || (element->kind == TYPE_VOID && s->context.is_substituting))
        sema_fail(s, loc, "there is no arithmetic on '%s'", TYPE_TEXT(s, pointer->type));
    if (element->kind != TYPE_VOID)
        require_complete(s, element, loc);
}

/* As in GNU C++, a `void *` moves by bytes. */
static Expr *as_sized_pointer(Sema *s, Expr *pointer, SourceLoc loc)
{
    require_element_size(s, pointer, loc);
    if (pointer->type->target->kind != TYPE_VOID)
        return pointer;
    return node_cast(s, CAST_REINTERPRET, type_pointer(s->types, basic_type(s, TYPE_CHAR)), pointer);
}

static Expr *move_pointer(Sema *s, Operator op, Expr *pointer, Expr *offset, SourceLoc loc)
{
    Expr *sized = as_sized_pointer(s, pointer, loc);
    Expr *moved = located(node_binary(s, EXPR_POINTER_ADD, sized->type, sized, offset), op, loc);
    return sized == pointer ? moved : node_cast(s, CAST_REINTERPRET, pointer->type, moved);
}

static Expr *pointer_arithmetic(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    bool is_a_pointer = a->type->kind == TYPE_POINTER, is_b_pointer = b->type->kind == TYPE_POINTER;
    if (is_a_pointer && type_is_integer(b->type))
        return move_pointer(s, op, a, b, loc);
    if (is_b_pointer && type_is_integer(a->type) && op == OPERATOR_PLUS)
        return node_bind(s, a, move_pointer(s, op, b, node_bound(s, a), loc));
    if (!is_a_pointer || !is_b_pointer || op != OPERATOR_MINUS ||
        a->type->target->unqualified != b->type->target->unqualified)
        return NULL;
    a = as_sized_pointer(s, a, loc);
    b = as_sized_pointer(s, b, loc);
    return located(node_binary(s, EXPR_POINTER_DIFF, basic_type(s, TYPE_LONG), a, b), OPERATOR_NONE, loc);
}

static Expr *arithmetic(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    a = to_promoted(s, a);
    b = to_promoted(s, b);
    if (type_is_complex_or_vector(a->type) || type_is_complex_or_vector(b->type))
        return complex_binary(s, op, a, b, loc);
    if (!type_is_arithmetic(a->type) || !type_is_arithmetic(b->type))
        return op == OPERATOR_PLUS || op == OPERATOR_MINUS ? pointer_arithmetic(s, op, a, b, loc) : NULL;
    if (op >= OPERATOR_REMAINDER && (!type_is_integer(a->type) || !type_is_integer(b->type)))
        return NULL;
    if (!is_shift(op)) {
        Type *common = common_arithmetic_type(s, a->type, b->type);
        a = to_arithmetic(s, a, common);
        b = to_arithmetic(s, b, common);
    }
    return located(node_binary(s, EXPR_BINARY, a->type, a, b), op, loc);
}

static Expr *comparison(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    a = to_prvalue(s, a);
    b = to_prvalue(s, b);
    if (type_is_complex_or_vector(a->type) || type_is_complex_or_vector(b->type))
        return complex_binary(s, op, a, b, loc);
    if (is_number(a->type) && is_number(b->type)) {
        a = to_promoted(s, a);
        b = to_promoted(s, b);
        Type *common = common_arithmetic_type(s, a->type, b->type);
        a = to_arithmetic(s, a, common);
        b = to_arithmetic(s, b, common);
    } else if (a->type != b->type || a->type->kind != TYPE_ENUM) {
        Type *common = composite_pointer_type(s, a, b);
        bool orders = op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL;
        bool has_null = is_null_constant(a) || is_null_constant(b);
        if (!common || (orders && (common->kind != TYPE_POINTER || (has_null && s->context.is_substituting))))
            return NULL;
        a = copy_initialize(s, common, a);
        b = copy_initialize(s, common, b);
    }
    return located(node_binary(s, EXPR_COMPARE, basic_type(s, TYPE_BOOL), a, b), op, loc);
}

static Expr *store(Sema *s, Expr *place, Expr *value, SourceLoc loc)
{
    Expr *assignment = node_binary(s, EXPR_ASSIGN, expr_reference_type(s, place), place, value);
    return located(assignment, OPERATOR_NONE, loc);
}

static Expr *update(Sema *s, Operator op, Expr *place, Expr *operand, SourceLoc loc)
{
    require_modifiable(s, place, loc);
    operand = to_promoted(s, operand);
    operand = type_is_complex_or_vector(operand->type) ? to_glvalue(s, operand) : operand;
    Expr *target = node_bound(s, place);
    Expr *value = place->type->kind == TYPE_ENUM ? NULL : arithmetic(s, op, target, node_bound(s, operand), loc);
    if (!value || classify_conversion(s, value, place->type, false).rank == RANK_NONE)
        return NULL;
    return node_bind(s, operand, node_bind(s, place, store(s, target, copy_initialize(s, place->type, value), loc)));
}

static Expr *subscript(Sema *s, Expr *a, Expr *b, SourceLoc loc)
{
    bool is_expiring = (a->type->kind == TYPE_ARRAY || a->type->kind == TYPE_VECTOR) && a->category != LVALUE;
    a = a->type->kind == TYPE_VECTOR ? first_element_address(s, a) : a;
    Expr *pointer = pointer_arithmetic(s, OPERATOR_PLUS, to_promoted(s, a), to_promoted(s, b), loc);
    if (!pointer || pointer->type->target->kind == TYPE_VOID)
        return NULL;
    Expr *element = node_deref(s, pointer);
    element->category = is_expiring ? XVALUE : LVALUE;
    return element;
}

static Expr *member_at(Sema *s, Expr *object, Expr *pointer, SourceLoc loc)
{
    pointer = to_prvalue(s, pointer);
    if (pointer->type->kind != TYPE_MEMBER_POINTER ||
        class_distance(s, object->type->class, pointer->type->owner->class) < 0)
        return NULL;
    object = to_base(s, to_glvalue(s, object), pointer->type->owner->class, true);
    Type *type = type_qualified(s->types, pointer->type->target, object->type->qualifiers);
    Expr *member = node_binary(s, EXPR_MEMBER_AT, type, object, pointer);
    member->type = type->kind == TYPE_FUNCTION ? basic_type(s, TYPE_UNKNOWN) : type;
    member->category = object->category;
    return located(member, OPERATOR_NONE, loc);
}

/* NULL if the operands do not suit. */
static Expr *builtin_binary(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    if (op == OPERATOR_THREE_WAY) {
        const Expr *less = comparison(s, OPERATOR_LESS, a, b, loc);
        return less && less->kind == EXPR_COMPARE ? three_way_of_scalars(s, less, loc) : NULL;
    }
    if (operator_compares(op))
        return comparison(s, op, a, b, loc);
    if (operator_is_compound_assignment(op))
        return update(s, operator_without_assignment(op), a, b, loc);
    switch (op) {
    case OPERATOR_ASSIGN: require_modifiable(s, a, loc); return store(s, a, copy_initialize(s, a->type, b), loc);
    case OPERATOR_LOGICAL_AND:
    case OPERATOR_LOGICAL_OR:
        a = to_bool(s, a);
        return located(node_binary(s, EXPR_LOGICAL, a->type, a, to_bool(s, b)), op, loc);
    case OPERATOR_COMMA: require_typed(s, b); return node_comma(s, to_discarded(s, a), b);
    case OPERATOR_SUBSCRIPT: return subscript(s, a, b, loc);
    case OPERATOR_DOT_STAR: return member_at(s, a, b, loc);
    case OPERATOR_ARROW_STAR:
        a = to_prvalue(s, a);
        return a->type->kind == TYPE_POINTER ? member_at(s, node_deref(s, a), b, loc) : NULL;
    default: return arithmetic(s, op, a, b, loc);
    }
}

static Expr *address_of(Sema *s, Expr *a, SourceLoc loc)
{
    if (a->kind == EXPR_OVERLOADS) {
        Function *only = select_overload(s, a->as.overloads, NULL);
        if (!only || !only->has_this)
            return located(node_copy(s, a, loc), OPERATOR_AND, a->loc);
        require_callable(s, only, loc);
        return expr_member_pointer(s, &only->decl, loc);
    }
    require_typed(s, a);
    if (a->category != LVALUE)
        sema_fail(s, loc, "this is a temporary value of type '%s', which has no address", TYPE_TEXT(s, a->type));
    if (expr_bit_field(a))
        sema_fail(s, loc, "a bit-field has no address");
    return located(node_unary(s, EXPR_ADDRESS, type_pointer(s->types, a->type), a), OPERATOR_NONE, loc);
}

static Expr *one(Sema *s, SourceLoc loc)
{
    return node_integer(s, basic_type(s, TYPE_INT), 1, loc);
}

static Operator step_operator(Operator op)
{
    return op == OPERATOR_INCREMENT ? OPERATOR_PLUS : OPERATOR_MINUS;
}

static Expr *builtin_unary(Sema *s, Operator op, Expr *a, SourceLoc loc)
{
    switch (op) {
    case OPERATOR_AND: return address_of(s, a, loc);
    case OPERATOR_NOT: return located(node_unary(s, EXPR_UNARY, basic_type(s, TYPE_BOOL), to_bool(s, a)), op, loc);
    case OPERATOR_INCREMENT:
    case OPERATOR_DECREMENT: return update(s, step_operator(op), a, one(s, loc), loc);
    default: break;
    }
    a = to_promoted(s, a);
    if (type_is_complex_or_vector(a->type))
        return complex_unary(s, op, a, loc);
    if (op == OPERATOR_STAR)
        return a->type->kind == TYPE_POINTER && a->type->target->kind != TYPE_VOID
                   ? located(node_deref(s, a), OPERATOR_NONE, loc)
                   : NULL;
    if (op == OPERATOR_PLUS)
        return type_is_arithmetic(a->type) || a->type->kind == TYPE_POINTER ? node_cast(s, CAST_NOOP, a->type, a)
                                                                            : NULL;
    if (!(op == OPERATOR_MINUS ? type_is_arithmetic(a->type) : type_is_integer(a->type)))
        return NULL;
    if (a->kind == EXPR_INTEGER && a->type->kind < TYPE_INT128)
        return node_integer(s, a->type, op == OPERATOR_MINUS ? 0 - a->as.integer : ~a->as.integer, loc);
    return located(node_unary(s, EXPR_UNARY, a->type, a), op, loc);
}

static Expr *builtin_postfix(Sema *s, Operator op, Expr *place, SourceLoc loc)
{
    require_modifiable(s, place, loc);
    Expr *target = node_bound(s, place), *old = to_prvalue(s, target);
    Expr *value =
        place->type->kind == TYPE_ENUM ? NULL : arithmetic(s, step_operator(op), node_bound(s, old), one(s, loc), loc);
    if (!value)
        return NULL;
    Expr *assignment = store(s, target, copy_initialize(s, place->type, value), loc);
    return node_bind(s, place, node_bind(s, old, node_comma(s, assignment, node_bound(s, old))));
}

static Expr *apply_builtin(Sema *s, const Operation *o, Expr *a, Expr *b)
{
    bool steps = o->op == OPERATOR_INCREMENT || o->op == OPERATOR_DECREMENT;
    if (steps && a->type->kind == TYPE_BOOL && s->context.is_substituting)
        return NULL;
    if (o->is_postfix)
        return builtin_postfix(s, o->op, a, o->loc);
    return b ? builtin_binary(s, o->op, a, b, o->loc) : builtin_unary(s, o->op, a, o->loc);
}

static bool keeps_class_operands(const Operation *o)
{
    return o->op == OPERATOR_COMMA || o->op == OPERATOR_DOT_STAR || o->op == OPERATOR_ASSIGN ||
           (o->op == OPERATOR_AND && !o->b);
}

/* The operator gets what the conversion function gives, and converts that further by its own rules. */
static Expr *converted_operand(Sema *s, const Operation *o, Expr *operand, Type *type)
{
    UserConversion found;
    if (!operand || !operand->type->class || operator_is_logical(o->op))
        return operand;
    if (find_user_conversion(s, operand, type, NOT_DIRECT, &found) != RESOLVED)
        return copy_initialize(s, type, operand);
    return build_call(s, &found.call, &found.best);
}

static bool beats_rivals(Sema *s, const Candidate *candidate, Rivals rivals)
{
    for (uint32_t i = 0; i < rivals.count; i++)
        if (compare_rival(s, &rivals.items[i], candidate) != FIT_WORSE)
            return false;
    return true;
}

static bool beats_candidates(Sema *s, const Rival *rival, const Call *call)
{
    for (uint32_t i = 0; i < call->viable.count; i++)
        if (compare_rival(s, rival, &call->viable.items[i]) != FIT_BETTER)
            return false;
    return true;
}

static bool has_class(const Operation *o)
{
    return o->a->type->class || (o->b && o->b->type->class);
}

/* With no operand of class type, only functions that take one of the enumerations count. */
static bool takes_enumeration(const Binding *binding, const Operation *o)
{
    if (binding->decl->kind != DECL_FUNCTION)
        return true;
    const TypeVec *parameters = &((Function *)binding->decl)->type->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Expr *operand = i ? o->b : o->a;
        if (operand && operand->type->enumeration &&
            type_without_reference(parameters->items[i])->enumeration == operand->type->enumeration)
            return true;
    }
    return false;
}

Call operator_call(Sema *s, const Operation *o)
{
    const Name *name = operator_name(s, o->op);
    Call call = {.loc = o->loc, .arguments = expr_list(s, o->b ? 2 : 1, o->a, o->b, NULL), .is_operator = true};
    Class *class = o->a->type->class;
    if (class && class_is_complete(s, class, o->loc))
        call_add(s, &call, lookup_qualified(s, class->scope, name, LOOKUP_ANY));
    if (o->op == OPERATOR_ASSIGN || o->op == OPERATOR_SUBSCRIPT)
        return call;
    Found others = lookup_unqualified(s, name, LOOKUP_OUTSIDE_CLASSES);
    lookup_by_arguments(s, name, call.arguments, &others);
    for (uint32_t i = 0; i < others.count; i++)
        if (has_class(o) || takes_enumeration(others.items[i], o))
            PUSH(s, &call.found, others.items[i]);
    return call;
}

static bool may_be_overloaded(const Expr *operand)
{
    return operand && (operand->type->kind == TYPE_CLASS || operand->type->kind == TYPE_ENUM);
}

static Expr *resolve(Sema *s, Operation o)
{
    if (!may_be_overloaded(o.a) && !may_be_overloaded(o.b)) {
        Expr *result = apply_builtin(s, &o, o.a, o.b);
        if (!result)
            problem_raise(s, bad_operands(s, o.op, o.a, o.is_postfix ? NULL : o.b, o.loc));
        return result;
    }
    if (o.op == OPERATOR_ASSIGN && o.a->type->class)
        require_complete(s, o.a->type, o.loc);
    Call call = operator_call(s, &o);
    Candidate best;
    bool may_rewrite = s->unit->is_cxx20 && operator_compares(o.op);
    Resolution resolution = may_rewrite ? resolve_comparison(s, o.op, &call, &best) : call_resolve(s, &call, &best);
    Rivals rivals = keeps_class_operands(&o) ? (Rivals){0} : find_rivals(s, &o);
    const Rival *rival = best_rival(s, rivals);
    Expr *result = NULL;
    if (rival && beats_candidates(s, rival, &call)) {
        Expr *a = converted_operand(s, &o, o.a, rival->parameters[0]);
        result = apply_builtin(s, &o, a, converted_operand(s, &o, o.b, rival->parameters[1]));
    } else if (resolution == RESOLVED_AMBIGUOUS) {
        call_fail_ambiguous(s, &call, &best, operator_name(s, o.op)->text);
    } else if (resolution == RESOLVED) {
        /* g++ lets some such ties pass, except in substitution. */
        if (s->context.is_substituting && !beats_rivals(s, &best, rivals))
            sema_fail(s, o.loc, "'%s' is ambiguous, as the built-in one fits too", operator_name(s, o.op)->text);
        return best.rewriting ? build_rewritten(s, o.op, &call, &best) : build_call(s, &call, &best);
    } else if (rivals.count) {
        sema_fail(s, o.loc, "'%s' is ambiguous, as its operands can be converted in several ways",
                  operator_spelling(o.op));
    } else if (keeps_class_operands(&o) ? o.op != OPERATOR_ASSIGN || !o.a->type->class : !has_class(&o)) {
        result = apply_builtin(s, &o, o.a, o.b);
    }
    if (!result) {
        Problem *problem = bad_operands(s, o.op, o.a, o.is_postfix ? NULL : o.b, o.loc);
        call_explain(s, &call, problem);
        problem_raise(s, problem);
    }
    return result;
}

static Expr *apply(Sema *s, Operation o)
{
    Expr *checked = o.a->is_dependent || (o.b && o.b->is_dependent) ? NULL : resolve(s, o);
    if (checked && (!keeps_written_forms(s) || (o.op == OPERATOR_AND && !o.b)))
        return checked;
    bool is_binary = o.b && !o.is_postfix;
    Dependent form = {.form = is_binary ? DEPENDENT_BINARY : o.is_postfix ? DEPENDENT_POSTFIX : DEPENDENT_UNARY};
    ExprVec operands = expr_list(s, is_binary ? 2 : 1, o.a, o.b, NULL);
    return checked ? node_as_written(s, checked, form, o.op, operands) : node_dependent(s, form, o.op, operands, o.loc);
}

Expr *expr_unary(Sema *s, Operator op, Expr *a, SourceLoc loc)
{
    return apply(s, (Operation){op, a, NULL, false, loc});
}

Expr *expr_postfix(Sema *s, Operator op, Expr *a, SourceLoc loc)
{
    return apply(s, (Operation){op, a, node_integer(s, basic_type(s, TYPE_INT), 0, loc), true, loc});
}

Expr *expr_binary(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    return apply(s, (Operation){op, a, b, false, loc});
}
