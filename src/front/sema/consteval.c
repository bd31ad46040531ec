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

void eval_fail_until_cxx20(Evaluator *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(e, format, arguments);
    va_end(arguments);
    e->why.is_our_limit = e->unit->is_cxx20;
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
    return true;
}

static Expr *new_literal(Evaluator *e, ExprKind kind, Type *type)
{
    Expr *literal = ARENA_NEW(e->unit->arena, Expr);
    *literal = (Expr){.kind = kind, .type = type, .loc = e->loc};
    return literal;
}

static void require_lasting(Evaluator *e, const ConstObject *target)
{
    const Variable *variable = target->kind == OBJECT_VARIABLE ? target->entity : NULL;
    if (variable && variable->storage == STORAGE_AUTOMATIC)
        eval_fail(e, "it holds the address of the local variable '%s'", decl_text(e->unit->arena, &variable->decl));
    if (!target->is_lasting)
        eval_fail(e, "it holds the address of a temporary");
}

static Expr *address_literal(Evaluator *e, Type *type, ConstValue value)
{
    if (!value.object)
        eval_fail(e, "it is an integer cast to a pointer");
    require_lasting(e, value.object);
    bool is_function = value.object->kind == OBJECT_FUNCTION;
    if (value.bits || (!is_function && value.object->kind != OBJECT_VARIABLE))
        eval_fail(e, "it is not the address of a whole variable or function");

    Expr *address = new_literal(e, EXPR_ADDRESS, type), *named;
    if (is_function) {
        named = new_literal(e, EXPR_FUNCTION, type->target);
        named->as.function = (Function *)value.object->entity;
    } else {
        Variable *variable = (Variable *)value.object->entity;
        named = new_literal(e, EXPR_VARIABLE, variable->type);
        named->as.variable = variable;
    }
    named->category = LVALUE;
    address->operands = arena_copy(e->unit->arena, &named, sizeof(Expr *));
    address->operand_count = 1;
    return address;
}

static Expr *member_literal(Evaluator *e, Type *type, ConstValue value)
{
    Decl *member = (Decl *)value.object->entity;
    if (decl_class(member) != type->owner->class)
        eval_give_up(e, "it points to a member of another class");
    Expr *literal = new_literal(e, EXPR_MEMBER_POINTER, type);
    literal->as.member = member;
    return literal;
}

static void make_literal(Evaluator *e, const Expr *expr, void *result)
{
    Type *type = expr->type->unqualified;
    if (!type_is_scalar(type))
        eval_fail(e, "it has no scalar value");
    ConstValue value = eval_value(e, expr);
    Expr *literal;
    e->loc = expr->loc;
    if (type_is_arithmetic(type_underlying(type))) {
        literal = new_literal(e, type_is_floating(type) ? EXPR_FLOAT : EXPR_INTEGER, type);
        literal->as.bits = eval_bits(type, value);
    } else if (!eval_truth(type, value)) {
        literal = new_literal(e, EXPR_ZERO, type);
    } else {
        literal = type->kind == TYPE_POINTER ? address_literal(e, type, value) : member_literal(e, type, value);
    }
    *(Expr **)result = literal;
}

static Expr *evaluate_scalar(Unit *unit, const Expr *expr, NotConstant *why, bool is_strict)
{
    Evaluator e = {.unit = unit, .loc = expr->loc, .is_strict = is_strict};
    Expr *literal = NULL;
    if (!attempt(&e, make_literal, expr, (void *)&literal) && why)
        *why = e.why;
    arena_free(&e.scratch);
    return literal;
}

Expr *consteval_scalar(Unit *unit, const Expr *expr, NotConstant *why)
{
    return evaluate_scalar(unit, expr, why, false);
}

Expr *consteval_strictly(Unit *unit, const Expr *expr, NotConstant *why)
{
    return evaluate_scalar(unit, expr, why, true);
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
    if (!attempt(&e, make_bytes, expr, (void *)&object))
        *why = e.why;
    arena_free(&e.scratch);
    return object;
}

/* Ends the evaluation's hold on an object and on the temporaries that it extends. */
static void freeze(Evaluator *e, ConstObject *object)
{
    object->owner = NULL;
    for (uint64_t i = 0; object->targets && i < object->size; i++) {
        ConstObject *target = object->targets[i];
        if (!target)
            continue;
        require_lasting(e, target);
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
