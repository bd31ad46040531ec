/* Initialising an object or a reference from one value, from several, or from none, [dcl.init]. */
#include "front/sema/init.h"

#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

static NO_RETURN void fail_conversion(Sema *s, const Expr *from, const Type *to, Call *call)
{
    if (from->kind == EXPR_OVERLOADS)
        sema_fail(s, from->loc, "no function '%s' converts to '%s'", from->as.overloads->id.name->text,
                  TYPE_TEXT(s, to));
    require_typed(s, from);
    Problem *problem =
        problem_new(s, from->loc, "cannot convert '%s' to '%s'", TYPE_TEXT(s, from->type), TYPE_TEXT(s, to));
    if (call && to->kind != TYPE_CLASS)
        call_explain(s, call, problem);
    problem_raise(s, problem);
}

static Expr *resolve_overloads(Sema *s, Expr *from, Type *to)
{
    Function *function = select_overload(s, from->as.overloads, to->kind == TYPE_FUNCTION ? to : to->target);
    require_callable(s, function, from->loc);
    return function->has_this ? expr_member_pointer(s, &function->decl, from->loc)
                              : node_function(s, function, from->loc);
}

Expr *member_pointer_to_derived(Sema *s, Expr *value, Class *derived, bool checks_access)
{
    if (value->type->owner->class == derived)
        return value;
    uint32_t index = class_fixed_path(s, derived, value->type->owner->class, checks_access, value->loc).items[0];
    value = member_pointer_to_derived(s, value, derived->bases.items[index].class, checks_access);
    value =
        node_cast(s, CAST_TO_DERIVED, checked_member_pointer(s, derived->type, value->type->target, value->loc), value);
    value->as.cast.base_index = index;
    return value;
}

/* Applies a standard conversion that is known to exist. */
static Expr *convert_scalar(Sema *s, Expr *from, Type *to)
{
    to = to->unqualified;
    Expr *value = to_prvalue(s, from->kind == EXPR_OVERLOADS ? resolve_overloads(s, from, to) : from);
    if (value->type == to)
        return value;
    if (complex_converts(value->type, to))
        return complex_convert(s, value, to);
    if (type_is_arithmetic(to))
        return to_arithmetic(s, value, to);
    if (is_null_constant(value)) {
        Expr *null = node_leaf(s, EXPR_ZERO, to, value->loc);
        return value->kind == EXPR_INTEGER || value->kind == EXPR_ZERO ? null : node_comma(s, value, null);
    }
    if (to->kind == TYPE_MEMBER_POINTER)
        value = member_pointer_to_derived(s, value, to->owner->class, true);
    else if (to->target->class && value->type->target->class)
        value = to_base(s, value, to->target->class, true);
    return value->type == to ? value : node_cast(s, CAST_NOOP, to, value);
}

static Expr *construct(Sema *s, Type *type, ExprVec arguments, bool is_direct, SourceLoc loc)
{
    Call call = {.loc = loc, .arguments = arguments, .skips_explicit = !is_direct, .is_direct = is_direct};
    call_add_constructors(s, &call, type->class);
    Candidate chosen;
    if (s->unit->is_cxx20 && is_direct && arguments.count && type->class->is_aggregate &&
        call_resolve(s, &call, &chosen) == RESOLVED_NONE)
        return aggregate_from_parentheses(s, type, arguments, loc);
    chosen = call_require(s, &call, NULL);
    return build_construction(s, type, &call, &chosen);
}

static Expr *initialize_from(Sema *s, Type *type, Expr *from, bool is_direct);

Expr *convert_by_user(Sema *s, Expr *from, Type *to, Directness directness)
{
    UserConversion found;
    Resolution resolution = find_user_conversion(s, from, to, directness, &found);
    if (resolution == RESOLVED_NONE)
        fail_conversion(s, from, to, &found.call);
    if (resolution == RESOLVED_AMBIGUOUS) {
        Problem *problem = problem_new(s, from->loc, "the conversion from '%s' to '%s' is ambiguous",
                                       TYPE_TEXT(s, from->type), TYPE_TEXT(s, to));
        for (uint32_t i = 0; i < found.call.viable.count; i++)
            problem_note(s, problem, found.call.viable.items[i].function->decl.loc, "candidate '%s'",
                         function_text(s->arena, found.call.viable.items[i].function));
        problem_raise(s, problem);
    }
    Expr *value = found.best.function->kind == FUNCTION_CONSTRUCTOR
                      ? build_construction(s, type_without_reference(to), &found.call, &found.best)
                      : build_call(s, &found.call, &found.best);
    return initialize_from(s, to, value, to->kind == TYPE_CLASS);
}

static Expr *bind_reference(Sema *s, Type *reference, Expr *from, bool is_direct)
{
    Type *target = reference->target;
    bool is_related = reference_distance(s, from->type, target) >= 0;
    if (!is_related && from->type->kind == TYPE_CLASS)
        return convert_by_user(s, from, reference, is_direct ? DIRECT : NOT_DIRECT);

    bool is_checked = is_related || from->kind == EXPR_OVERLOADS || !reference_takes_rvalues(reference);
    if ((is_checked && classify_conversion(s, from, reference, true).rank == RANK_NONE) ||
        (expr_bit_field(from) && !reference_takes_rvalues(reference))) {
        require_typed(s, from);
        const char *what = from->category == LVALUE ? "an lvalue" : "an rvalue";
        sema_fail(s, from->loc, "a reference of type '%s' cannot be bound to %s of type '%s'", TYPE_TEXT(s, reference),
                  expr_bit_field(from) ? "a bit-field" : what, TYPE_TEXT(s, from->type));
    }
    if (from->kind == EXPR_OVERLOADS && target->kind == TYPE_FUNCTION)
        return resolve_overloads(s, from, target);
    if (!is_related || expr_bit_field(from) ||
        (type_is_scalar(target) && from->category != LVALUE && !reference_is_compatible(s, from->type, target)))
        from = copy_initialize(s, target, from);
    Expr *place = to_glvalue(s, from);
    if (type_is_scalar(target) && place->type->unqualified != target->unqualified)
        return node_cast(s, CAST_NOOP, reference, place);
    return target->kind == TYPE_CLASS ? to_base(s, place, target->class, true) : place;
}

static Expr *initialize_from(Sema *s, Type *type, Expr *from, bool is_direct)
{
    if (from->kind == EXPR_BRACED && !(is_direct && type->kind == TYPE_CLASS))
        return list_initialize(s, type, from, false);
    if (from->is_dependent)
        require_typed(s, from);
    if (type_is_reference(type))
        return bind_reference(s, type, from, is_direct);
    if (string_initializes(type, from))
        return string_initialize(s, type, from);
    if (from->category == PRVALUE && from->type->unqualified == type->unqualified)
        return from;
    if (type->kind == TYPE_ARRAY)
        sema_fail(s, from->loc, "an array is initialised with a braced list");
    require_complete(s, type, from->loc);

    if (type->kind == TYPE_CLASS && (is_direct || reference_distance(s, from->type, type) >= 0))
        return construct(s, type, expr_list(s, 1, from, NULL, NULL), is_direct, from->loc);
    if (type->kind == TYPE_CLASS || from->type->kind == TYPE_CLASS)
        return convert_by_user(s, from, type->unqualified, is_direct ? DIRECT : NOT_DIRECT);
    bool is_null_to_bool = is_direct && type->kind == TYPE_BOOL && from->type->kind == TYPE_NULLPTR;
    if (!is_null_to_bool && classify_conversion(s, from, type, false).rank == RANK_NONE)
        fail_conversion(s, from, type, NULL);
    return convert_scalar(s, from, type);
}

Expr *copy_initialize(Sema *s, Type *type, Expr *from)
{
    return initialize_from(s, type, from, false);
}

Expr *direct_initialize(Sema *s, Type *type, ExprVec arguments, SourceLoc loc)
{
    if (!arguments.count)
        return value_initialize(s, type, loc);
    if (s->unit->is_cxx20 && type->kind == TYPE_ARRAY && !string_initializes(type, arguments.items[0]))
        return aggregate_from_parentheses(s, type, arguments, loc);
    if (arguments.count == 1)
        return initialize_from(s, type, arguments.items[0], true);
    if (type->kind != TYPE_CLASS)
        sema_fail(s, arguments.items[1]->loc, "'%s' is initialised with one value", TYPE_TEXT(s, type));
    require_complete(s, type, loc);
    return construct(s, type, arguments, true, loc);
}

static Expr *fill_array(Sema *s, Type *type, Expr *element)
{
    if (element->kind == EXPR_UNINITIALIZED || element->kind == EXPR_ZERO)
        return node_leaf(s, element->kind, type, element->loc);
    Expr *array = node_leaf(s, EXPR_AGGREGATE, type, element->loc);
    array->as.filler = element;
    return array;
}

Expr *default_initialize(Sema *s, Type *type, SourceLoc loc)
{
    if (type_is_reference(type))
        sema_fail(s, loc, "a reference of type '%s' must be initialised", TYPE_TEXT(s, type));
    require_complete(s, type, loc);
    if (type->kind == TYPE_ARRAY)
        return fill_array(s, type, default_initialize(s, type->target, loc));
    if (type->kind == TYPE_CLASS)
        return construct(s, type, (ExprVec){0}, true, loc);
    return node_leaf(s, EXPR_UNINITIALIZED, type, loc);
}

Expr *value_initialize(Sema *s, Type *type, SourceLoc loc)
{
    if (type->kind == TYPE_ARRAY)
        return fill_array(s, type, value_initialize(s, type->target, loc));
    Expr *expr = default_initialize(s, type, loc);
    if (expr->kind == EXPR_UNINITIALIZED)
        return node_leaf(s, EXPR_ZERO, type, loc);
    expr->as.call.zeroes_first = expr->as.call.function->source->is_defaulted_at_first;
    return expr;
}

Expr *initialize(Sema *s, Type *type, Initializer initializer, SourceLoc loc)
{
    switch (initializer.style) {
    case INIT_COPY: return copy_initialize(s, type, initializer.arguments.items[0]);
    case INIT_PARENTHESES: return direct_initialize(s, type, initializer.arguments, loc);
    case INIT_BRACES: return list_initialize(s, type, initializer.arguments.items[0], true);
    default: return default_initialize(s, type, loc);
    }
}

Expr *clone_object(Sema *s, Type *type, Expr *from)
{
    if (type->kind != TYPE_ARRAY)
        return direct_initialize(s, type, expr_list(s, 1, from, NULL, NULL), from->loc);
    if (from->category == PRVALUE)
        return from;
    Expr *index = node_leaf(s, EXPR_ARRAY_INDEX, basic_type(s, TYPE_ULONG), from->loc);
    Expr *source = expr_binary(s, OPERATOR_SUBSCRIPT, node_bound(s, from), index, from->loc);
    Expr *element = clone_object(s, type->target, source);
    if (element->kind == EXPR_LOAD)
        return node_unary(s, EXPR_LOAD, type, from);
    return node_bind(s, from, fill_array(s, type, element));
}

Expr *default_member_value(Sema *s, Field *field)
{
    sema_enter(s, field->default_source);
    if (s->context.nesting > MAX_NESTING)
        sema_fail(s, field->decl.loc, "the initialiser of '%s' needs itself", DECL_TEXT(s, field));
    s->context.this_type = decl_class(&field->decl)->type;
    Expr *value = initialize(s, field->type, s->grammar->initializer(s), field->decl.loc);
    sema_leave(s);
    return value;
}

void extend_temporaries(Expr *initializer)
{
    Expr *expr = enclosing_object(initializer);
    if (expr->kind == EXPR_TEMPORARY) {
        expr->as.temporary.is_extended = true;
        extend_temporaries(expr->operands[0]);
    } else if (expr->kind == EXPR_COMMA || expr->kind == EXPR_CONDITIONAL) {
        for (uint32_t i = 1; i < expr->operand_count; i++)
            extend_temporaries(expr->operands[i]);
    } else if (expr->kind == EXPR_AGGREGATE && initializer_list_element(expr->type)) {
        extend_temporaries(expr->operands[0]->operands[0]);
    } else if (expr->kind == EXPR_AGGREGATE) {
        for (uint32_t i = 0; i < expr->operand_count; i++)
            if (expr->operands[i])
                extend_temporaries(expr->operands[i]);
    }
}
