/* Jumps may leave the scope of a destructor, or a statement expression, but never enter it. */
#include "front/sema/stmt.h"

/* The deferred expressions that are pending at some point, and the statement expressions around it, newest first. */
typedef struct Pending {
    const struct Pending *outer;
    const Stmt *stmt;
} Pending;

typedef struct {
    const Stmt *stmt;
    const Pending *pending;
} Jump;

typedef struct {
    Sema *s;
    Map labels;
    VEC(Jump) gotos;
} Jumps;

static void check_jump(Sema *s, SourceLoc loc, const Pending *from, const Pending *to)
{
    while (from && from != to)
        from = from->outer;
    if (from == to)
        return;
    if (to->stmt->kind == STMT_BLOCK)
        sema_fail(s, loc, "this jump enters a statement expression");
    Problem *problem = problem_new(s, loc, "this jump passes the initialisation of an object that has a destructor");
    problem_note(s, problem, to->stmt->loc, "it is declared here");
    problem_raise(s, problem);
}

static void visit(Jumps *jumps, const Stmt *stmt, const Pending *pending, const Pending *at_switch);

static void visit_expression(Jumps *jumps, const Expr *expr, const Pending *pending)
{
    for (uint32_t i = 0; expr && i < expr->operand_count; i++)
        visit_expression(jumps, expr->operands[i], pending);
    if (expr && expr->kind == EXPR_STATEMENT) {
        Pending inside = {pending, expr->as.statement};
        visit(jumps, inside.stmt, arena_copy(jumps->s->arena, &inside, sizeof inside), NULL);
    }
}

static void visit_expressions(Jumps *jumps, const Stmt *stmt, const Pending *pending)
{
    visit_expression(jumps, stmt->expression, pending);
    if (stmt->kind == STMT_DECLARE)
        visit_expression(jumps, stmt->as.variable->initializer, pending);
    else if (stmt->kind == STMT_LOOP)
        visit_expression(jumps, stmt->as.loop.step, pending);
    for (uint32_t i = 0; stmt->kind == STMT_ASM && i < stmt->as.assembly->operands.count; i++)
        visit_expression(jumps, stmt->as.assembly->operands.items[i].value, pending);
}

static void visit(Jumps *jumps, const Stmt *stmt, const Pending *pending, const Pending *at_switch)
{
    Sema *s = jumps->s;
    if (s->has_statement_expressions)
        visit_expressions(jumps, stmt, pending);
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (uint32_t i = 0; i < stmt->statements.count; i++) {
            Pending next = {pending, stmt->statements.items[i]};
            if (next.stmt->kind == STMT_DEFER)
                pending = arena_copy(s->arena, &next, sizeof next);
            visit(jumps, next.stmt, pending, at_switch);
        }
        break;
    case STMT_IF:
        visit(jumps, stmt->body, pending, at_switch);
        if (stmt->as.otherwise)
            visit(jumps, stmt->as.otherwise, pending, at_switch);
        break;
    case STMT_LOOP: visit(jumps, stmt->body, pending, at_switch); break;
    case STMT_SWITCH: visit(jumps, stmt->body, pending, pending); break;
    case STMT_CASE:
    case STMT_DEFAULT: check_jump(s, stmt->loc, at_switch, pending); break;
    case STMT_LABEL:
        *map_slot(s->arena, &jumps->labels, POINTER_KEY(stmt)) =
            arena_copy(s->arena, &(Jump){stmt, pending}, sizeof(Jump));
        break;
    case STMT_GOTO: PUSH(s, &jumps->gotos, ((Jump){stmt, pending})); break;
    default: break;
    }
}

void check_jumps(Sema *s, const Stmt *body)
{
    Jumps jumps = {.s = s};
    visit(&jumps, body, NULL, NULL);
    for (uint32_t i = 0; i < jumps.gotos.count; i++) {
        const Jump *jump = &jumps.gotos.items[i], *label = map_get(&jumps.labels, POINTER_KEY(jump->stmt->as.target));
        if (label)
            check_jump(s, jump->stmt->loc, jump->pending, label->pending);
        else if (!s->context.function->decl.problem)
            sema_fail(s, jump->stmt->loc, "this jump enters a statement expression");
    }
}
