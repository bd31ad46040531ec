/* Whether an expression or a function may throw, [except.spec]. Nothing does in device code, but programs ask. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/expr.h"

static bool ends_quietly(Sema *s, Type *type, SourceLoc loc)
{
    Class *class = type_element(type)->class;
    return !class || !class_is_complete(s, class, loc) || !(class->nontrivial & SPECIAL_BIT(SPECIAL_DESTRUCTOR)) ||
           function_is_noexcept(s, class_destructor(s, class, loc));
}

static bool runs_quietly(Sema *s, const Stmt *stmt);

static bool may_throw_itself(Sema *s, const Expr *expr)
{
    if (expr->may_throw || (expr->kind == EXPR_TEMPORARY && !ends_quietly(s, expr->type, expr->loc)))
        return true;
    if (expr->kind == EXPR_CALL_INDIRECT || expr->kind == EXPR_CALL_MEMBER)
        return !expr->operands[0]->type->target->is_noexcept;
    if (expr->kind == EXPR_STATEMENT)
        return !runs_quietly(s, expr->as.statement);
    if (expr->kind == EXPR_DESTROY)
        return !function_is_noexcept(s, expr->as.function);
    return (expr->kind == EXPR_CALL || expr->kind == EXPR_CONSTRUCT) &&
           !function_is_noexcept(s, expr->as.call.function);
}

bool expr_any(Sema *s, const Expr *expr, ExprTest *test)
{
    if (test(s, expr))
        return true;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] && expr_any(s, expr->operands[i], test))
            return true;
    bool has_filler = expr->kind == EXPR_AGGREGATE && expr->type->kind == TYPE_ARRAY && expr->as.filler;
    return has_filler && expr_any(s, expr->as.filler, test);
}

bool expr_may_throw(Sema *s, const Expr *expr)
{
    return expr_any(s, expr, may_throw_itself);
}

static bool runs_code(Sema *s, const Expr *expr)
{
    (void)s;
    return expr->kind == EXPR_CALL || expr->kind == EXPR_CONSTRUCT ||
           (expr->kind == EXPR_TEMPORARY && expr->as.temporary.destructor);
}

bool expr_runs_code(Sema *s, const Expr *expr)
{
    return expr_any(s, expr, runs_code);
}

static bool runs_quietly(Sema *s, const Stmt *stmt)
{
    for (uint32_t i = 0; i < stmt->statements.count; i++)
        if (!runs_quietly(s, stmt->statements.items[i]))
            return false;
    const Expr *evaluated = stmt->kind == STMT_DECLARE ? stmt->as.variable->initializer : stmt->expression;
    return (!stmt->body || runs_quietly(s, stmt->body)) && (!evaluated || !expr_may_throw(s, evaluated));
}

bool is_implicitly_noexcept(Sema *s, Function *function)
{
    SourceLoc loc = function->decl.loc;
    if (function->kind == FUNCTION_DESTRUCTOR) {
        const Class *class = decl_class(&function->decl);
        bool is_quiet = true;
        for (uint32_t i = 0; i < class->bases.count; i++)
            is_quiet &= ends_quietly(s, class->bases.items[i].class->type, loc);
        for (uint32_t i = 0; i < class->fields.count; i++)
            is_quiet &= ends_quietly(s, class->fields.items[i]->type, loc);
        return is_quiet;
    }
    if (function->op == OPERATOR_DELETE || function->op == OPERATOR_DELETE_ARRAY)
        return true;
    if (!function->source->is_defaulted_at_first && !function->source->inherited)
        return false;
    check_body(s, function, loc);
    return !function->body || runs_quietly(s, function->body);
}

Expr *expr_noexcept(Sema *s, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_NOEXCEPT, NULL, a, loc);
    return dependent ? dependent
                     : node_integer(s, basic_type(s, TYPE_BOOL), !expr_may_throw(s, to_discarded(s, a)), loc);
}

Expr *expr_throw(Sema *s, SourceLoc loc)
{
    Expr *trap = expr_builtin(s, names_get(s->names, "__builtin_trap"), (ExprVec){0}, loc);
    trap->may_throw = true;
    return trap;
}
