/* Unary and binary operators, overloaded and built in. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

static bool is_compound_assignment(Operator op)
{
    return op >= OPERATOR_PLUS_ASSIGN && op <= OPERATOR_SHIFT_RIGHT_ASSIGN;
}

static bool is_comparison(Operator op)
{
    return op >= OPERATOR_EQUAL && op <= OPERATOR_GREATER_EQUAL;
}

static bool is_shift(Operator op)
{
    return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static bool modifies(Operator op)
{
    return is_compound_assignment(op) || op == OPERATOR_ASSIGN || op == OPERATOR_INCREMENT || op == OPERATOR_DECREMENT;
}

static bool is_logical(Operator op)
{
    return op == OPERATOR_NOT || op == OPERATOR_LOGICAL_AND || op == OPERATOR_LOGICAL_OR;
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
        if (!common || (common->kind != TYPE_POINTER && op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL))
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
    if (is_comparison(op))
        return comparison(s, op, a, b, loc);
    if (is_compound_assignment(op))
        return update(s, (Operator)(op - OPERATOR_PLUS_ASSIGN + OPERATOR_PLUS), a, b, loc);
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
            return a;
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

/* An operator with its operands. A postfix one has a second operand, 0, as its function does. */
typedef struct {
    Operator op;
    Expr *a, *b;
    bool is_postfix;
    SourceLoc loc;
} Operation;

static Expr *apply_builtin(Sema *s, const Operation *o, Expr *a, Expr *b)
{
    if (o->is_postfix)
        return builtin_postfix(s, o->op, a, o->loc);
    return b ? builtin_binary(s, o->op, a, b, o->loc) : builtin_unary(s, o->op, a, o->loc);
}

static bool keeps_class_operands(const Operation *o)
{
    return o->op == OPERATOR_COMMA || o->op == OPERATOR_DOT_STAR || o->op == OPERATOR_ASSIGN ||
           (o->op == OPERATOR_AND && !o->b);
}

/* The type that a built-in operator would see in an operand, or NULL if it is a class that offers none. */
static Type *builtin_operand_type(Sema *s, const Operation *o, Expr *operand, const Expr *other)
{
    if (operand->type->kind != TYPE_CLASS)
        return type_decayed(s->types, operand->type);
    if (is_logical(o->op))
        return basic_type(s, TYPE_BOOL);
    Type *type = builtin_conversion_type(s, operand);
    if (!type && other && type_is_scalar(other->type) && classify_conversion(s, operand, other->type, true).via)
        return other->type->unqualified;
    return type;
}

static bool builtin_parameters(Sema *s, const Operation *o, Type *types[2])
{
    types[0] = builtin_operand_type(s, o, o->a, o->is_postfix ? NULL : o->b);
    types[1] = o->b ? builtin_operand_type(s, o, o->b, o->a) : NULL;
    return types[0] && (!o->b || types[1]);
}

/* [over.built], for the one built-in candidate that the operands suggest. */
static bool builtin_is_better(Sema *s, const Operation *o, const Candidate *best)
{
    Type *types[2];
    if (keeps_class_operands(o) || modifies(o->op) || is_logical(o->op) || !builtin_parameters(s, o, types))
        return false;
    bool are_numbers = is_number(types[0]) && (!o->b || is_number(types[1]));
    if (!are_numbers && types[0]->kind != TYPE_POINTER && types[0] != types[1])
        return false;
    if (o->op == OPERATOR_SUBSCRIPT && are_numbers)
        return false;
    bool has_better = false;
    for (uint32_t i = 0; i < (o->b ? 2u : 1u); i++) {
        Type *type = is_number(types[i]) && !(is_comparison(o->op) && types[0] == types[1]) ? promoted_type(s, types[i])
                                                                                            : types[i];
        if (i && types[0]->kind == TYPE_POINTER && type_is_integer(type))
            type = basic_type(s, TYPE_LONG);
        Conversion conversion = classify_conversion(s, i ? o->b : o->a, type, true);
        int order = compare_conversions(&conversion, &best->conversions[i + 1]);
        if (order > 0)
            return false;
        has_better |= order < 0;
    }
    return has_better;
}

static Expr *converted_operand(Sema *s, const Operation *o, Expr *operand, Type *type)
{
    if (!operand || operand->type->kind != TYPE_CLASS || is_logical(o->op))
        return operand;
    bool is_target = operand == o->a && modifies(o->op);
    Type *wanted = is_target ? type_reference(s->types, type, REFERENCE_LVALUE) : type;
    return classify_conversion(s, operand, wanted, true).rank == RANK_NONE ? NULL : copy_initialize(s, wanted, operand);
}

static Expr *apply_converted(Sema *s, const Operation *o)
{
    Type *types[2];
    if (keeps_class_operands(o))
        return o->op == OPERATOR_ASSIGN && o->a->type->kind == TYPE_CLASS ? NULL : apply_builtin(s, o, o->a, o->b);
    if (!builtin_parameters(s, o, types))
        return NULL;
    Expr *a = converted_operand(s, o, o->a, types[0]), *b = converted_operand(s, o, o->b, types[1]);
    return a && (b || !o->b) ? apply_builtin(s, o, a, b) : NULL;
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

static Call operator_call(Sema *s, const Operation *o)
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
    bool has_class = class || (o->b && o->b->type->class);
    for (uint32_t i = 0; i < others.count; i++)
        if (has_class || takes_enumeration(others.items[i], o))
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
    Resolution resolution = call_resolve(s, &call, &best);
    if (resolution != RESOLVED_NONE && !builtin_is_better(s, &o, &best)) {
        if (resolution == RESOLVED_AMBIGUOUS)
            call_require(s, &call, operator_name(s, o.op)->text);
        return build_call(s, &call, &best);
    }
    Expr *result = apply_converted(s, &o);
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
