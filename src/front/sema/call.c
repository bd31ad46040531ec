/* Function calls. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

void require_callable(Sema *s, Function *function, SourceLoc loc)
{
    if (function_is_deleted(s, function)) {
        Problem *problem = problem_new(s, loc, "'%s' is deleted", function_text(s->arena, function));
        const Problem *cause = function->decl.problem;
        problem_note(s, problem, cause ? cause->loc : function->decl.loc, "%s",
                     cause ? cause->text : "it is declared here");
        problem_raise(s, problem);
    }
    require_result_type(s, function, loc);
}

Expr *pass_argument(Sema *s, Type *parameter, Expr *argument)
{
    if (parameter->kind == TYPE_CLASS) {
        require_concrete(s, parameter, argument->loc);
        destructor_for(s, parameter, argument->loc);
    }
    Expr *value = copy_initialize(s, parameter, argument);
    return parameter->kind == TYPE_CLASS && parameter->class->is_passed_by_address ? to_glvalue(s, value) : value;
}

Expr *pass_variadic(Sema *s, Expr *argument)
{
    /* Nothing is copied for an operand that is not evaluated. */
    if (argument->type->kind == TYPE_CLASS && s->context.is_unevaluated)
        return argument;
    Expr *value = to_promoted(s, argument);
    if (value->type->kind == TYPE_VOID)
        sema_fail(s, value->loc, "an argument cannot have type 'void'");
    return type_is_scalar(value->type) ? to_arithmetic(s, value, variadic_passed_type(s, value->type)) : value;
}

/* `function` is NULL for a call through a pointer, which has no default arguments. */
static void pass_arguments(Sema *s, const Type *type, Function *function, ExprVec arguments, SourceLoc loc,
                           ExprVec *out)
{
    uint32_t count = type->parameters.count;
    if (!function && (arguments.count < count || (arguments.count > count && !type->is_variadic)))
        sema_fail(s, loc, "a function of type '%s' cannot take %u arguments", TYPE_TEXT(s, type), arguments.count);
    for (uint32_t i = 0; i < MAX(count, arguments.count); i++) {
        Expr *argument = i < arguments.count ? arguments.items[i] : default_argument(s, function, i, loc);
        argument = i < count ? pass_argument(s, type->parameters.items[i], argument) : pass_variadic(s, argument);
        PUSH(s, out, argument);
    }
}

static Expr *call_node(Sema *s, ExprKind kind, const Type *function, ExprVec operands, SourceLoc loc)
{
    if (function->target->kind == TYPE_CLASS && !s->context.is_unevaluated)
        require_complete(s, function->target, loc);
    return node_list(s, kind, function->target, operands, loc);
}

static bool has_known_class(const Expr *object)
{
    if (object->kind == EXPR_VARIABLE)
        return !type_is_reference(object->as.variable->type);
    if (object->kind == EXPR_FIELD)
        return !type_is_reference(object->as.field->type);
    return object->category == PRVALUE || object->kind == EXPR_TEMPORARY || object->type->class->is_final;
}

static Expr *trivial_call(Sema *s, const Function *function, Expr *object, ExprVec arguments, SourceLoc loc)
{
    if (!arguments.count) /* a destructor */
        return node_cast(s, CAST_TO_VOID, basic_type(s, TYPE_VOID), object);
    Expr *source = copy_initialize(s, function->type->parameters.items[0], arguments.items[0]);
    Expr *assignment =
        node_binary(s, EXPR_ASSIGN, function->type->target, object, node_unary(s, EXPR_LOAD, object->type, source));
    assignment->loc = loc;
    return assignment;
}

/* The standard library's constexpr functions, such as array::at, throw and assert through host functions. */
static bool reports_misuse(const Sema *s, const Function *callee)
{
    const char *name = callee->decl.name->text;
    return callee->source->is_in_standard && s->context.function && s->context.function->source->is_in_standard &&
           !s->context.is_unevaluated &&
           (!strncmp(name, "__throw_", 8) || !strcmp(name, "__glibcxx_assert_fail") || !strcmp(name, "terminate"));
}

Expr *build_direct_call(Sema *s, Function *function, Expr *object, ExprVec arguments, SourceLoc loc)
{
    require_callable(s, function, loc);
    if (reports_misuse(s, function))
        return expr_throw(s, loc);
    ExprVec operands = {0};
    if (function->has_this) {
        object = to_base(s, to_glvalue(s, object), decl_class(&function->decl), false);
        if (function_is_trivial(function))
            return trivial_call(s, function, object, arguments, loc);
        PUSH(s, &operands, node_address(s, object));
    }
    pass_arguments(s, function->type, function, arguments, loc, &operands);
    Expr *call = call_node(s, EXPR_CALL, function->type, operands, loc);
    call->as.call.function = function;
    if (function->is_immediate && type_is_arithmetic(type_underlying(call->type)) && call->category == PRVALUE &&
        !s->context.is_unevaluated && s->context.function && !s->context.function->is_immediate)
        call = constant_value(s, call);
    return object && !function->has_this && !is_only_a_name(object) ? node_comma(s, to_discarded(s, object), call)
                                                                    : call;
}

/* In `a = b` and `a += b`, b runs first even if the operator is a function. */
static Expr *evaluate_right_first(Sema *s, Expr *call)
{
    if (call->kind != EXPR_CALL || call->operand_count != 2)
        return call;
    Expr *right = call->operands[1];
    if (right->category == PRVALUE && !type_is_scalar(right->type))
        return call;
    if (right->kind == EXPR_TEMPORARY && !type_is_reference(VEC_LAST(&call->as.call.function->type->parameters)))
        return call;
    call->operands[1] = node_bound(s, right);
    return node_bind(s, right, call);
}

static const Type *named_class(const Call *call)
{
    if (call->id && call->id->qualifier_type)
        return call->id->qualifier_type;
    return call->object ? call->object->type : NULL;
}

Expr *build_call(Sema *s, const Call *call, const Candidate *chosen)
{
    Function *function = chosen->function;
    Expr *object = call->object;
    ExprVec arguments = call->arguments;
    if (function->has_this && (call->is_operator || call->converts_to)) {
        object = arguments.items[0];
        arguments = (ExprVec){arguments.items + 1, arguments.count - 1, 0};
    }
    if (function->has_this && !object)
        sema_fail(s, call->loc, "'%s' is not static, so it needs an object", DECL_TEXT(s, function));
    if (function->has_this)
        check_access_through(s, chosen->binding, object, call->loc);
    else
        check_access_in(s, chosen->binding, named_class(call), call->loc);
    bool is_virtual = function->is_virtual && !function->is_final && !(call->id && call->id->is_qualified) && object &&
                      !(has_known_class(object) && chosen->binding->scope->owner == function->decl.parent);
    if (function->has_this)
        object = to_base(s, to_glvalue(s, object), (Class *)chosen->binding->scope->owner, true);
    Expr *expr = build_direct_call(s, function, object, arguments, call->loc);
    if (is_virtual)
        expr->as.call.is_virtual = true;
    bool is_assignment = function->op >= OPERATOR_PLUS_ASSIGN && function->op <= OPERATOR_ASSIGN;
    return call->is_operator && is_assignment ? evaluate_right_first(s, expr) : expr;
}

/* What a conversion function returns initialises the object itself, as with g++ and nvcc (CWG 2327). */
static Expr *converted_in_place(const Candidate *chosen, ExprVec operands)
{
    Special special = chosen->function->special;
    if ((special != SPECIAL_COPY_CONSTRUCTOR && special != SPECIAL_MOVE_CONSTRUCTOR) || operands.count != 1 ||
        operands.items[0]->kind != EXPR_TEMPORARY)
        return NULL;
    Expr *value = operands.items[0]->operands[0];
    bool is_converted = value->kind == EXPR_CALL && value->as.call.function->kind == FUNCTION_CONVERSION;
    return is_converted && chosen->conversions[1].rank == RANK_USER ? value : NULL;
}

Expr *build_construction(Sema *s, Type *type, const Call *call, const Candidate *chosen)
{
    Function *function = chosen->function;
    require_callable(s, function, call->loc);
    if (!chosen->is_inherited || s->context.is_substituting)
        check_access(s, chosen->binding, call->loc);
    if (chosen->is_inherited && s->context.is_substituting)
        require_callable(s, inheriting_constructor(s, type->class, function), call->loc);
    ExprVec arguments = call->arguments, operands = {0};
    if (call->is_direct && arguments.count == 1 && arguments.items[0]->type->class &&
        chosen->conversions[1].rank == RANK_USER &&
        type_without_reference(function->type->parameters.items[0])->class == type->class)
        arguments =
            expr_list(s, 1, convert_by_user(s, arguments.items[0], function->type->parameters.items[0], DIRECT_TO_COPY),
                      NULL, NULL);
    pass_arguments(s, function->type, function, arguments, call->loc, &operands);
    Expr *converted = converted_in_place(chosen, operands);
    if (converted)
        return converted;
    if (chosen->is_inherited)
        function = inheriting_constructor(s, type->class, function);
    else if (function_is_trivial(function))
        return operands.count ? node_unary(s, EXPR_LOAD, type, operands.items[0])
                              : node_leaf(s, EXPR_UNINITIALIZED, type, call->loc);
    Expr *expr = node_list(s, EXPR_CONSTRUCT, type, operands, call->loc);
    expr->as.call.function = function;
    return expr;
}

/* Stands for `*this` until a member function that needs it is chosen, so that a lambda captures it only then. */
static Expr *implied_object(Sema *s, const Id *id)
{
    const Scope *scope = id->found.count ? id->found.items[0]->scope : NULL;
    Type *this_type = s->context.this_type;
    if (!scope || scope->kind != SCOPE_CLASS || !this_type ||
        class_distance(s, this_type->class, (Class *)scope->owner) < 0)
        return NULL;
    return node_placeholder(s, type_reference(s->types, this_type, REFERENCE_LVALUE), id->loc);
}

static Expr *call_overloads(Sema *s, const Overloads *overloads, ExprVec arguments)
{
    const Id *id = &overloads->id;
    Call call = {.loc = id->loc, .object = overloads->object, .arguments = arguments, .id = id};
    call_add(s, &call, id->found);
    if (overloads->uses_arguments_for_lookup)
        lookup_by_arguments(s, id->name, arguments, &call.found);
    if (!call.found.count && is_builtin_function(id->name))
        return expr_builtin(s, id->name, arguments, id->loc);
    if (!call.found.count)
        fail_undeclared(s, id, "function");
    if (!overloads->object)
        call.object = implied_object(s, id);

    Candidate chosen = call_require(s, &call, id->name->text);
    if (!overloads->object && call.object) {
        call.object = chosen.function->has_this ? node_deref(s, expr_this(s, id->loc)) : NULL;
        if (call.object && id->qualifier_type &&
            class_distance(s, call.object->type->class, id->qualifier_type->class) > 0)
            call.object = to_base(s, call.object, id->qualifier_type->class, true);
    }
    return build_call(s, &call, &chosen);
}

static Expr *call_pointer(Sema *s, Expr *callee, ExprVec arguments, SourceLoc loc)
{
    Expr *named = callee->kind == EXPR_ADDRESS ? callee->operands[0] : callee;
    if (named->kind == EXPR_FUNCTION) {
        Function *function = named->as.function;
        if (arguments.count >= required_arguments(function) && arguments.count <= function->type->parameters.count)
            return build_direct_call(s, function, NULL, arguments, loc);
    }
    Expr *pointer = to_prvalue(s, callee);
    if (pointer->type->kind != TYPE_POINTER || pointer->type->target->kind != TYPE_FUNCTION)
        sema_fail(s, loc, "'%s' is not a function", TYPE_TEXT(s, callee->type));
    ExprVec operands = expr_list(s, 1, pointer, NULL, NULL);
    pass_arguments(s, pointer->type->target, NULL, arguments, loc, &operands);
    return call_node(s, EXPR_CALL_INDIRECT, pointer->type->target, operands, loc);
}

/* [over.call.object]: a conversion to a pointer to a function competes with operator(), as a member of that type. */
static void add_surrogates(Sema *s, Call *call, Class *class)
{
    Found conversions = conversion_functions(s, class);
    for (uint32_t i = 0; i < conversions.count; i++) {
        Function *conversion = (Function *)conversions.items[i]->decl;
        if (conversion->decl.kind != DECL_FUNCTION || conversion->is_explicit)
            continue;
        const Type *pointer = type_decayed(s->types, type_without_reference(conversion->type->target));
        if (pointer->kind != TYPE_POINTER || pointer->target->kind != TYPE_FUNCTION)
            continue;
        Type shape = *pointer->target;
        shape.this_qualifiers = conversion->type->this_qualifiers;
        shape.this_reference = conversion->type->this_reference;
        Function *surrogate = function_implicit(s, class, operator_name(s, OPERATOR_CALL), FUNCTION_OPERATOR,
                                                type_intern(s->types, shape));
        surrogate->source->converter = conversion;
        Binding *binding = NEW(s, Binding);
        *binding = (Binding){.name = surrogate->decl.name, .decl = &surrogate->decl, .scope = class->scope};
        PUSH(s, &call->found, binding);
    }
}

static Expr *call_object(Sema *s, Expr *object, ExprVec arguments, SourceLoc loc)
{
    Call call = {.loc = loc, .object = object, .arguments = arguments};
    call_add(s, &call,
             lookup_qualified(s, require_scope(s, object->type, loc), operator_name(s, OPERATOR_CALL), LOOKUP_ANY));
    /* A lambda's own operator() is better, unless it is mutable and the object is const. */
    const Class *class = object->type->class;
    if (!class->closure ||
        (class->call_operator && !class->call_operator->type->is_dependent &&
         !keeps_qualifiers(object->type,
                           type_qualified(s->types, class->type, class->call_operator->type->this_qualifiers))))
        add_surrogates(s, &call, object->type->class);
    if (!call.found.count)
        sema_fail(s, loc, "'%s' has no operator()", TYPE_TEXT(s, object->type));
    Candidate chosen = call_require(s, &call, "operator()");
    Function *converter = chosen.function->source->converter;
    if (converter)
        return call_pointer(s, build_direct_call(s, converter, object, (ExprVec){0}, loc), arguments, loc);
    return build_call(s, &call, &chosen);
}

static Expr *call_member_pointer(Sema *s, const Expr *callee, ExprVec arguments, SourceLoc loc)
{
    Expr *object = callee->operands[0], *pointer = callee->operands[1];
    const Type *type = pointer->type->target;
    if (classify_object(s, object, object->type->class, type).rank == RANK_NONE)
        sema_fail(s, loc, "'%s' cannot be called on '%s'", TYPE_TEXT(s, pointer->type), TYPE_TEXT(s, object->type));
    ExprVec operands = expr_list(s, 2, pointer, node_address(s, object), NULL);
    pass_arguments(s, type, NULL, arguments, loc, &operands);
    return call_node(s, EXPR_CALL_MEMBER, type, operands, loc);
}

static Expr *check_call(Sema *s, Expr *callee, ExprVec arguments, SourceLoc loc)
{
    if (callee->kind == EXPR_OVERLOADS)
        return call_overloads(s, callee->as.overloads, arguments);
    if (callee->kind == EXPR_MEMBER_AT && callee->operands[1]->type->target->kind == TYPE_FUNCTION)
        return call_member_pointer(s, callee, arguments, loc);
    if (callee->type->kind == TYPE_CLASS)
        return call_object(s, callee, arguments, loc);
    return call_pointer(s, callee, arguments, loc);
}

Expr *expr_call(Sema *s, Expr *callee, ExprVec arguments, SourceLoc loc)
{
    Expr *checked = callee->is_dependent || any_is_dependent(arguments) ? NULL : check_call(s, callee, arguments, loc);
    if (checked && !keeps_written_forms(s))
        return checked;
    Dependent form = {.form = DEPENDENT_CALL};
    ExprVec operands = expr_list(s, 1, callee, NULL, NULL);
    for (uint32_t i = 0; i < arguments.count; i++)
        PUSH(s, &operands, arguments.items[i]);
    return checked ? node_as_written(s, checked, form, OPERATOR_NONE, operands)
                   : node_dependent(s, form, OPERATOR_NONE, operands, loc);
}
