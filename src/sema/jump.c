/* Jumps may leave the scope of a destructor, but never enter it. */
#include "sema/stmt.h"

/* The deferred expressions that are pending at some point, newest first. */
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
    Problem *problem = problem_new(s, loc, "this jump passes the initialisation of an object that has a destructor");
    problem_note(s, problem, to->stmt->loc, "it is declared here");
    problem_raise(s, problem);
}

static void visit(Jumps *jumps, const Stmt *stmt, const Pending *pending, const Pending *at_switch)
{
    Sema *s = jumps->s;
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
    case STMT_LABEL: *map_slot(s->arena, &jumps->labels, POINTER_KEY(stmt)) = (void *)pending; break;
    case STMT_GOTO: PUSH(s, &jumps->gotos, ((Jump){stmt, pending})); break;
    default: break;
    }
}

void check_jumps(Sema *s, const Stmt *body)
{
    Jumps jumps = {.s = s};
    visit(&jumps, body, NULL, NULL);
    for (uint32_t i = 0; i < jumps.gotos.count; i++) {
        const Jump *jump = &jumps.gotos.items[i];
        check_jump(s, jump->stmt->loc, jump->pending, map_get(&jumps.labels, POINTER_KEY(jump->stmt->as.target)));
    }
}
