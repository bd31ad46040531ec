#include "front/lower/lockstep.h"

#include "front/sema/builtins.h"

enum { WARP_SIZE = 32, NODE_BUDGET = 40 };

typedef bool Matcher(const Expr *expr);

static const Expr *find_in_expression(const Expr *expr, Matcher *matches)
{
    if (!expr || matches(expr))
        return expr;
    const Expr *found = NULL;
    for (uint32_t i = 0; !found && i < expr->operand_count; i++)
        found = find_in_expression(expr->operands[i], matches);
    return found;
}

/* Looks at what runs whenever the statement does, so not into branches or loops. */
static const Expr *find_in_statement(const Stmt *stmt, Matcher *matches)
{
    const Expr *found =
        find_in_expression(stmt->kind == STMT_DECLARE ? stmt->as.variable->initializer : stmt->expression, matches);
    for (uint32_t i = 0; !found && stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        found = find_in_statement(stmt->statements.items[i], matches);
    return found;
}

static const char *callee_name(const Expr *expr)
{
    const Name *name = expr->kind == EXPR_CALL ? expr->as.call.function->decl.name : NULL;
    return name ? name->text : "";
}

static const Expr *without_casts(const Expr *expr)
{
    while (expr->kind == EXPR_CAST)
        expr = expr->operands[0];
    return expr;
}

/* A lock is taken by swapping in a constant, where a lock-free update swaps in something computed. */
static bool takes_lock(const Expr *expr)
{
    const char *name = callee_name(expr);
    if ((strncmp(name, "atomicCAS", 9) != 0 && strncmp(name, "atomicExch", 10) != 0) || expr->operand_count < 2)
        return false;
    for (uint32_t i = 1; i < expr->operand_count; i++)
        if (without_casts(expr->operands[i])->kind != EXPR_INTEGER)
            return false;
    return true;
}

static bool changes_something_else(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN && !find_in_expression(expr->operands[1], takes_lock);
}

static bool has_branches(const Stmt *stmt)
{
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        if (has_branches(stmt->statements.items[i]))
            return true;
    return stmt->body;
}

/* A loop that does nothing but try a lock: the lane that gets it cannot leave while its neighbours still try. */
static const Expr *spin_lock_in(const Stmt *loop)
{
    if (!loop->expression || loop->as.loop.step || has_branches(loop->body))
        return NULL;
    const Expr *attempt = find_in_expression(loop->expression, takes_lock);
    attempt = attempt ? attempt : find_in_statement(loop->body, takes_lock);
    bool only_tries = attempt && !find_in_expression(loop->expression, changes_something_else) &&
                      !find_in_statement(loop->body, changes_something_else);
    return only_tries ? attempt : NULL;
}

static bool singles_out_a_thread(const Expr *expr)
{
    return (expr->kind == EXPR_COMPARE && expr->op == OPERATOR_EQUAL) ||
           (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NOT);
}

static bool syncs_whole_warp(const Expr *expr)
{
    const char *name = callee_name(expr);
    size_t length = strlen(name);
    bool has_mask =
        !strcmp(name, "__syncwarp") || (length > 7 && name[0] == '_' && !strcmp(name + length - 5, "_sync"));
    const Expr *mask = has_mask && expr->operand_count ? without_casts(expr->operands[0]) : NULL;
    return mask && mask->kind == EXPR_INTEGER && (uint32_t)mask->as.integer == UINT32_MAX;
}

/* Works out a simple formula for one lane of the first warp, taking each local to have its initial value. */
typedef struct {
    int64_t lane;
    int budget; /* negative once the value is unknown */
} Probe;

static int64_t probe_operator(Probe *probe, Operator op, int64_t x, int64_t y)
{
    switch (op) {
    case OPERATOR_PLUS: return x + y;
    case OPERATOR_MINUS: return x - y;
    case OPERATOR_STAR: return x * y;
    case OPERATOR_AND: return x & y;
    case OPERATOR_DIVIDE: return y ? x / y : 0;
    case OPERATOR_REMAINDER: return y ? x % y : 0;
    case OPERATOR_EQUAL: return x == y;
    case OPERATOR_NOT_EQUAL: return x != y;
    case OPERATOR_LESS: return x < y;
    case OPERATOR_GREATER: return x > y;
    case OPERATOR_LESS_EQUAL: return x <= y;
    case OPERATOR_GREATER_EQUAL: return x >= y;
    default: return probe->budget = -1;
    }
}

static int64_t probe_value(Probe *probe, const Expr *expr)
{
    if (!expr || --probe->budget < 0)
        return probe->budget = -1;
    switch (expr->kind) {
    case EXPR_INTEGER: return (int32_t)expr->as.integer;
    case EXPR_LOAD: return probe_value(probe, expr->operands[0]);
    case EXPR_VARIABLE:
        return probe_value(probe,
                           expr->as.variable->storage == STORAGE_AUTOMATIC ? expr->as.variable->initializer : NULL);
    case EXPR_CAST: {
        int64_t value = probe_value(probe, expr->operands[0]);
        return expr->as.cast.kind == CAST_TO_BOOL ? value != 0 : value;
    }
    case EXPR_BINARY:
    case EXPR_COMPARE: {
        int64_t x = probe_value(probe, expr->operands[0]), y = probe_value(probe, expr->operands[1]);
        return (int32_t)probe_operator(probe, expr->op, x, y);
    }
    case EXPR_BUILTIN:
        if (builtins[expr->as.builtin].form != FORM_AXIS)
            return probe->budget = -1;
        return expr->as.builtin == BUILTIN_thread_id && !probe_value(probe, expr->operands[0]) ? probe->lane : 0;
    default: return probe->budget = -1;
    }
}

static bool splits_a_warp(const Expr *condition)
{
    uint32_t taken = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        Probe probe = {lane, NODE_BUDGET};
        taken += probe_value(&probe, condition) != 0;
        if (probe.budget < 0)
            return false;
    }
    return taken % WARP_SIZE;
}

static void check_branches(Unit *unit, const Stmt *stmt)
{
    const Expr *second = find_in_statement(stmt->as.otherwise, syncs_whole_warp);
    const Expr *first = second ? find_in_statement(stmt->body, syncs_whole_warp) : NULL;
    if (!first || !splits_a_warp(stmt->expression))
        return;
    diag_warning(
        unit->diags, first->loc,
        "'%s' names lanes that take the other branch; a warp runs one branch at a time here, so they cannot meet",
        callee_name(first));
    diag_note(unit->diags, second->loc, "make one call outside the 'if' in place of this and that one");
}

static void check(Unit *unit, const Stmt *stmt, bool is_one_thread)
{
    const Expr *attempt = stmt->kind == STMT_LOOP && !is_one_thread ? spin_lock_in(stmt) : NULL;
    if (attempt) {
        diag_warning(
            unit->diags, attempt->loc,
            "this loop never ends if two lanes of a warp want the same lock, because they run in lockstep here");
        diag_note(unit->diags, stmt->loc, "let one lane take the lock, or do the work and release it inside the loop");
    }
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        check(unit, stmt->statements.items[i], is_one_thread);
    if (stmt->kind == STMT_IF && stmt->as.otherwise) {
        check_branches(unit, stmt);
        check(unit, stmt->as.otherwise, is_one_thread);
    }
    if (stmt->body)
        check(unit, stmt->body,
              is_one_thread || (stmt->kind == STMT_IF && find_in_expression(stmt->expression, singles_out_a_thread)));
}

void warn_of_lane_independence(Unit *unit, const Stmt *body)
{
    check(unit, body, false);
}
