/* Whether control can reach the end of a function. Statements are followed in order, with one fact in hand: whether
 * this place can be reached. A `return`, a trap or an endless loop clears it, and a label sets it again. */
#include "front/sema/builtins.h"
#include "front/sema/consteval.h"
#include "front/sema/warnings.h"

enum { DEEPEST_CALL = 4 };

typedef struct {
    Unit *unit;
    Map broken, continued; /* the loops and switches that a `break` or `continue` that can be reached names */
    uint32_t depth;        /* of the calls that are being followed */
    bool has_returned;
} Flow;

static bool follow(Flow *flow, const Stmt *stmt, bool is_reached);

/* Whether a condition, which is NULL in `for (;;)`, may have this value. */
static bool may_be(const Flow *flow, const Expr *condition, bool value)
{
    if (!condition)
        return value;
    NotConstant why;
    const Expr *constant = consteval_scalar(flow->unit, condition, &why);
    return !constant || constant->kind != EXPR_INTEGER || (constant->as.integer != 0) == value;
}

/* Only a function with no result is suspected of stopping the thread. */
static bool call_may_return(const Flow *flow, const Function *function)
{
    if (function->type->target->kind != TYPE_VOID || flow->depth == DEEPEST_CALL)
        return true;
    Flow inner = {.unit = flow->unit, .depth = flow->depth + 1};
    return function->body && (follow(&inner, function->body, true) || inner.has_returned);
}

static bool may_finish(const Flow *flow, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_BUILTIN: return builtins[expr->as.builtin].form != FORM_STOP;
    case EXPR_CALL: return expr->as.call.is_virtual || call_may_return(flow, expr->as.call.function);
    case EXPR_CAST: return may_finish(flow, expr->operands[0]);
    case EXPR_COMMA: return may_finish(flow, expr->operands[1]);
    case EXPR_CONDITIONAL:
        return (may_be(flow, expr->operands[0], true) && may_finish(flow, expr->operands[1])) ||
               (may_be(flow, expr->operands[0], false) && may_finish(flow, expr->operands[2]));
    default: return expr->kind != EXPR_STATEMENT;
    }
}

static bool follow_loop(Flow *flow, const Stmt *loop, bool is_reached)
{
    bool tests_last = loop->as.loop.tests_last;
    bool is_tested = follow(flow, loop->body, is_reached && (tests_last || may_be(flow, loop->expression, true)));
    is_tested |= (is_reached && !tests_last) || map_get(&flow->continued, POINTER_KEY(loop));
    return (is_tested && may_be(flow, loop->expression, false)) || map_get(&flow->broken, POINTER_KEY(loop));
}

/* A switch over an enumeration or a constant is taken to have a case for its value. */
static bool follow_switch(Flow *flow, const Stmt *stmt, bool is_reached)
{
    const Expr *value = stmt->expression;
    while (value->kind == EXPR_CAST)
        value = value->operands[0];
    NotConstant why;
    bool is_covered = value->type->kind == TYPE_ENUM || consteval_scalar(flow->unit, stmt->expression, &why);
    for (uint32_t i = 0; i < stmt->statements.count; i++)
        is_covered |= stmt->statements.items[i]->kind == STMT_DEFAULT;
    bool leaves = follow(flow, stmt->body, false) || map_get(&flow->broken, POINTER_KEY(stmt));
    return is_reached && (leaves || !is_covered);
}

/* Returns whether the place after the statement can be reached. */
static bool follow(Flow *flow, const Stmt *stmt, bool is_reached)
{
    if (!stmt)
        return is_reached;
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (uint32_t i = 0; i < stmt->statements.count; i++)
            is_reached = follow(flow, stmt->statements.items[i], is_reached);
        return is_reached;
    case STMT_EXPRESSION: return is_reached && may_finish(flow, stmt->expression);
    case STMT_IF: {
        bool after_body = follow(flow, stmt->body, is_reached && may_be(flow, stmt->expression, true));
        return follow(flow, stmt->as.otherwise, is_reached && may_be(flow, stmt->expression, false)) || after_body;
    }
    case STMT_LOOP: return follow_loop(flow, stmt, is_reached);
    case STMT_SWITCH: return follow_switch(flow, stmt, is_reached);
    case STMT_CASE:
    case STMT_DEFAULT:
    case STMT_LABEL: return true;
    case STMT_BREAK:
    case STMT_CONTINUE:
        if (is_reached)
            *map_slot(flow->unit->arena, stmt->kind == STMT_BREAK ? &flow->broken : &flow->continued,
                      POINTER_KEY(stmt->as.target)) = flow;
        return false;
    case STMT_RETURN: flow->has_returned |= is_reached; return false;
    case STMT_GOTO: return false;
    case STMT_ASM:
        return is_reached && !strstr(stmt->as.assembly->text, "trap") && !strstr(stmt->as.assembly->text, "exit");
    default: return is_reached;
    }
}

bool body_may_run_off_end(Unit *unit, const Function *function)
{
    const Stmt *last = function->body;
    while (last->kind == STMT_BLOCK && last->statements.count)
        last = VEC_LAST(&last->statements);
    return last->kind != STMT_RETURN && follow(&(Flow){.unit = unit}, function->body, true);
}
