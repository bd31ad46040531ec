/* The evaluator's entry points: an expression becomes a literal, and a variable an object that lasts. */
#include "front/sema/eval.h"

#include <stdarg.h>

static void explain(Evaluator *e, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static void explain(Evaluator *e, const char *format, va_list arguments)
{
    Buffer text = {.arena = e->unit->arena};
    buffer_vprintf(&text, format, arguments);
    e->why.loc = e->loc;
    e->why.reason = buffer_text(&text);
}

void eval_fail(Evaluator *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(e, format, arguments);
    va_end(arguments);
    longjmp(e->on_failure, 1);
}

void eval_give_up(Evaluator *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(e, format, arguments);
    va_end(arguments);
    e->why.is_our_limit = true;
    longjmp(e->on_failure, 1);
}

void eval_frown(Evaluator *e, const char *reason)
{
    if (e->is_strict && !e->frame.is_builtin)
        eval_fail(e, "%s", reason);
}

void eval_step(Evaluator *e, SourceLoc loc)
{
    e->loc = loc ? loc : e->loc;
    if (++e->steps > CONSTEVAL_STEP_LIMIT)
        eval_give_up(e, "its evaluation takes more than the limit of %d steps", CONSTEVAL_STEP_LIMIT);
}

typedef void Job(Evaluator *e, const Expr *expr, void *result);

static bool attempt(Evaluator *e, Job *job, const Expr *expr, void *result)
{
    if (setjmp(e->on_failure))
        return false;
    job(e, expr, result);
    eval_finish(e);
    return true;
}

static void make_literal(Evaluator *e, const Expr *expr, void *result)
{
    if (!type_is_scalar(expr->type))
        eval_fail(e, "it has no scalar value");
    ConstValue value = eval_value(e, expr);
    e->loc = expr->loc;
    *(Expr **)result = eval_scalar_literal(e, expr->type->unqualified, value);
}

static void make_structure(Evaluator *e, const Expr *expr, void *result)
{
    ConstPlace place = eval_place_at((ConstValue){.object = eval_new_local(e, expr->type, NULL)});
    eval_initialize(e, place, expr->type, expr);
    e->loc = expr->loc;
    *(Expr **)result = eval_literal_at(e, place, expr->type);
}

static Expr *evaluate_literal(Unit *unit, Job *job, const Expr *expr, NotConstant *why, bool is_strict)
{
    Evaluator e = {.unit = unit, .loc = expr->loc, .is_strict = is_strict};
    Expr *literal = NULL;
    bool is_constant = attempt(&e, job, expr, (void *)&literal);
    if (!is_constant && why)
        *why = e.why;
    arena_free(&e.scratch);
    return is_constant ? literal : NULL;
}

Expr *consteval_scalar(Unit *unit, const Expr *expr, NotConstant *why)
{
    return evaluate_literal(unit, make_literal, expr, why, false);
}

Expr *consteval_strictly(Unit *unit, const Expr *expr, NotConstant *why)
{
    return evaluate_literal(unit, make_literal, expr, why, true);
}

Expr *consteval_structure(Unit *unit, const Expr *expr, NotConstant *why)
{
    return evaluate_literal(unit, make_structure, expr, why, false);
}

static void make_bytes(Evaluator *e, const Expr *expr, void *result)
{
    ConstObject *object = eval_lasting_temporary(e, expr->type);
    eval_initialize(e, eval_place_at((ConstValue){.object = object}), expr->type, expr);
    for (uint64_t i = 0; object->targets && i < object->size; i++)
        if (object->targets[i])
            eval_fail(e, "it holds an address");
    *(ConstObject **)result = object;
}

const ConstObject *consteval_in_advance(Unit *unit, const Expr *expr, NotConstant *why)
{
    Evaluator e = {.unit = unit, .loc = expr->loc, .is_strict = true, .is_optional = true};
    ConstObject *object = NULL;
    bool is_constant = attempt(&e, make_bytes, expr, (void *)&object);
    if (!is_constant)
        *why = e.why;
    arena_free(&e.scratch);
    return is_constant ? object : NULL;
}

/* Ends the evaluation's hold on an object and on the temporaries that it extends. */
static void freeze(Evaluator *e, ConstObject *object)
{
    object->owner = NULL;
    for (uint64_t i = 0; object->targets && i < object->size; i++) {
        ConstObject *target = object->targets[i];
        if (!target)
            continue;
        eval_require_lasting(e, target);
        if (target->kind == OBJECT_TEMPORARY && e->root->storage == STORAGE_AUTOMATIC && !e->root->is_constexpr)
            eval_fail(e, "it holds the address of a temporary");
        if (target->owner == e)
            freeze(e, target);
    }
}

static void make_object(Evaluator *e, const Expr *initializer, void *result)
{
    ConstObject *object = result;
    object->owner = e;
    eval_initialize(e, eval_place_at((ConstValue){.object = object}), e->root->type, initializer);
    freeze(e, object);
}

static void evaluate_variable(Unit *unit, Variable *variable, ConstObject *object)
{
    const Expr *initializer = unit_initializer(unit, variable);
    if (object->progress != PROGRESS_NONE)
        return;
    object->why = (NotConstant){variable->decl.loc, "its initialiser is not known here", NULL,
                                variable->decl.problem ? &variable->decl : NULL, false};
    if (!initializer)
        return;
    Evaluator e = {.unit = unit, .loc = initializer->loc, .root = variable};
    object->type = variable->type;
    object->size = layout_size(variable->type);
    object->progress = PROGRESS_STARTED;
    object->why.reason = "its initialiser needs its own value";
    object->progress = attempt(&e, make_object, initializer, object) ? PROGRESS_DONE : PROGRESS_FAILED;
    object->owner = NULL;
    object->why = e.why;
    arena_free(&e.scratch);
}

bool consteval_variable(Unit *unit, Variable *variable, NotConstant *why)
{
    ConstObject *object = eval_static_object(unit, variable);
    if (object->progress == PROGRESS_NONE)
        evaluate_variable(unit, variable, object);
    if (object->progress != PROGRESS_DONE && why)
        *why = object->why;
    return object->progress == PROGRESS_DONE;
}
