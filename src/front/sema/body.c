/* Function bodies, which are checked when something first needs them. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

typedef struct {
    Function *function;
    SourceLoc loc;
} BodyRequest;

void find_definition(Sema *s, Function *function, SourceLoc loc)
{
    const FunctionSource *source = function->source;
    if (source->is_specialization || function->is_defaulted)
        return;
    if (function->decl.template || (source->signature.scope && source->signature.scope->is_templated))
        check_specializations_are_read(s, &function->decl, loc);
    if (function->decl.template)
        attach_template_body(s, function, loc);
    else if (!source->body_position)
        replay_outer_definitions(s, &function->decl);
}

static uint32_t launch_bound(Sema *s, Expr *expr)
{
    int64_t value = constant_integer(s, expr);
    if (value < 0 || value > INT32_MAX)
        sema_fail(s, expr->loc, "a launch bound cannot be negative or as large as this");
    return (uint32_t)value;
}

static void evaluate_launch_bounds(Sema *s, Function *function)
{
    if (!function->source->launch_bounds.scope)
        return;
    sema_enter(s, function->source->launch_bounds);
    ExprVec bounds = s->grammar->arguments(s);
    if (!bounds.count || bounds.count > 3)
        sema_fail(s, current_loc(s), "__launch_bounds__ takes one to three arguments");
    function->max_threads = launch_bound(s, bounds.items[0]);
    function->min_blocks = bounds.count > 1 ? launch_bound(s, bounds.items[1]) : 0;
    sema_leave(s);
}

static void adopt_parameters(Sema *s, Function *function)
{
    function->parameters = function->source->signature.variables;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *parameter = function->parameters.items[i];
        parameter->decl.parent = &function->decl;
        if (!type_is_reference(parameter->type))
            require_complete(s, parameter->type, parameter->decl.loc);
    }
    Type *result = function->type->target;
    if (result->kind == TYPE_CLASS)
        require_complete(s, result, function->decl.loc);
    /* A covariant result is converted to its base. */
    for (uint32_t i = 0; i < function->overrides.count; i++)
        if (result->target && result->target->class &&
            result->target->class != function->overrides.items[i]->type->target->target->class)
            require_complete(s, result->target, function->decl.loc);
}

Type *function_object_type(Sema *s, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    if (class && class->closure && !function->is_defaulted)
        return class->closure->this_type;
    return class && function->has_this
               ? type_qualified(s->types, class->type, function->type->this_qualifiers & QUALIFIERS_CV)
               : NULL;
}

static void read_body(Sema *s, void *data)
{
    const BodyRequest *request = data;
    Function *function = request->function;
    FunctionSource *source = function->source;
    find_definition(s, function, request->loc);
    if (!source->body_position && !function->is_defaulted)
        return;

    function->progress = PROGRESS_STARTED;
    Scope *scope = source->signature.scope ? source->signature.scope : decl_class(&function->decl)->scope;
    const Class *class = decl_class(&function->decl);
    sema_enter(s, (Deferred){scope, source->body_position ? source->body_position : s->context.position});
    if (function->decl.template || (scope->is_templated && !(class && class->closure) && !function->is_implicit))
        sema_push_frame(s, &function->decl, request->loc);
    /* The end of the file is a point of instantiation of every function, [temp.point]. */
    if (scope->is_templated || function->is_defaulted)
        s->context.horizon = UINT32_MAX;
    source->frame = s->context.frame;
    s->context.scope = scope_new(s, SCOPE_BLOCK, &function->decl);
    s->context.function = function;
    s->context.this_type = function_object_type(s, function);
    adopt_parameters(s, function);
    evaluate_launch_bounds(s, function);
    if (function->is_defaulted)
        synthesize_body(s, function);
    else
        s->grammar->function_body(s, function);
    if (type_has_placeholder(function->type->target) && !function->decl.problem)
        check_return(s, NULL, function->decl.loc);
    sema_leave(s);
}

void check_body(Sema *s, Function *function, SourceLoc loc)
{
    if (function->progress != PROGRESS_NONE)
        return;
    BodyRequest request = {function, loc};
    Problem *problem = sema_try(s, read_body, &request);
    if (problem)
        problem_append(s, &function->decl.problem, problem);
    if (function->decl.problem)
        function->body = NULL;
    function->progress = function->decl.problem ? PROGRESS_FAILED : function->body ? PROGRESS_DONE : PROGRESS_NONE;
}

void require_result_type(Sema *s, Function *function, SourceLoc loc)
{
    if (!type_has_placeholder(function->type->target))
        return;
    check_body(s, function, loc);
    if (function->decl.problem)
        sema_fail_unusable(s, &function->decl, loc);
    if (type_has_placeholder(function->type->target))
        sema_fail(s, loc, "'%s' is used before its result type is deduced", DECL_TEXT(s, function));
}

bool function_is_noexcept(Sema *s, Function *function)
{
    Deferred condition = function->source->signature.noexcept_condition;
    if (!condition.scope)
        return function->is_noexcept || is_implicitly_noexcept(s, function);
    sema_enter(s, condition);
    s->context.this_type = function_object_type(s, function);
    sema_push_frame(s, &function->decl, function->decl.loc);
    ExprVec operands = s->grammar->arguments(s);
    bool is_noexcept = operands.count == 1 && constant_condition(s, operands.items[0]);
    sema_leave(s);
    return is_noexcept;
}

Type *function_type_in_full(Sema *s, Function *function)
{
    return function->is_noexcept ? type_with_noexcept(s, function->type, function_is_noexcept(s, function))
                                 : function->type;
}

const Stmt *unit_body(Unit *unit, Function *function)
{
    Sema *s = unit->sema;
    check_body(s, function, current_loc(s));
    return function->progress == PROGRESS_DONE ? function->body : NULL;
}
