#include "front/sema/warnings.h"

#include "front/sema/declare.h"

typedef struct {
    Unit *unit;
    Map warned; /* by place */
} Warner;

static void warn_once(Warner *w, SourceLoc loc, const char *text)
{
    void **slot = map_slot(w->unit->arena, &w->warned, loc);
    if (!*slot)
        diag_warning(w->unit->diags, loc, "%s", text);
    *slot = w;
}

static bool is_printf(const Function *function)
{
    return function->type->is_variadic && function->source->is_in_library && name_is(function->decl.name, "printf");
}

static void visit_statement(Warner *w, const Stmt *stmt);

static void visit_expression(Warner *w, const Expr *expr)
{
    for (; expr; expr = expr->operand_count ? expr->operands[0] : NULL) {
        SourceLoc loc;
        const char *fault = NULL;
        if (expr->kind == EXPR_CALL && is_printf(expr->as.call.function))
            fault = format_fault(w->unit->arena, expr, &loc);
        if (fault)
            warn_once(w, loc, fault);
        if (expr->kind == EXPR_STATEMENT)
            visit_statement(w, expr->as.statement);
        for (uint32_t i = 1; i < expr->operand_count; i++)
            visit_expression(w, expr->operands[i]);
    }
}

static void visit_statement(Warner *w, const Stmt *stmt)
{
    if (!stmt)
        return;
    visit_expression(w, stmt->expression);
    visit_statement(w, stmt->body);
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        visit_statement(w, stmt->statements.items[i]);
    if (stmt->kind == STMT_DECLARE)
        visit_expression(w, stmt->as.variable->initializer);
    else if (stmt->kind == STMT_IF)
        visit_statement(w, stmt->as.otherwise);
    else if (stmt->kind == STMT_LOOP)
        visit_expression(w, stmt->as.loop.step);
}

static void visit_functions(Warner *w, const FunctionVec *functions, bool may_print)
{
    Arena *arena = w->unit->arena;
    for (uint32_t i = 0; i < functions->count; i++) {
        const Function *function = functions->items[i];
        if (function->source->is_in_library || !function->source->body_position)
            continue;
        if (function->type->target->kind != TYPE_VOID && body_may_run_off_end(w->unit, function))
            warn_once(w, function->decl.loc,
                      arena_printf(arena, "'%s' can reach its end without returning a value",
                                   decl_text(arena, &function->decl)));
        if (may_print)
            visit_statement(w, function->body);
    }
}

void warn_of_mistakes(Unit *unit)
{
    if (unit->diags->error_count || unit->diags->warnings == WARNINGS_HIDDEN)
        return;
    bool may_print = false;
    for (uint32_t i = 0; i < unit->functions.count; i++)
        may_print |= is_printf(unit->functions.items[i]);
    Warner warner = {.unit = unit};
    visit_functions(&warner, &unit->functions, may_print);
    visit_functions(&warner, &unit->kernels, may_print);
}
