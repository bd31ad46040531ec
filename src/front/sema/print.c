#include "front/sema/print.h"

#include "front/sema/builtins.h"
#include "front/sema/layout.h"

#include <inttypes.h>

typedef struct {
    Buffer *out;
    Unit *unit;
    bool is_explicit;
    IndexVec *locs;
} Printer;

static void print_statement(Printer *p, const Stmt *stmt, int depth);

static const char *const expression_names[EXPR_DEPENDENT + 1] = {
    [EXPR_INTEGER] = "integer",
    [EXPR_FLOAT] = "float",
    [EXPR_STRING] = "string",
    [EXPR_ZERO] = "zero",
    [EXPR_UNINITIALIZED] = "uninitialized",
    [EXPR_MEMBER_POINTER] = "member-pointer",
    [EXPR_VARIABLE] = "variable",
    [EXPR_FUNCTION] = "function",
    [EXPR_THIS] = "this",
    [EXPR_FIELD] = "field",
    [EXPR_MEMBER_AT] = "member-at",
    [EXPR_DEREF] = "dereference",
    [EXPR_ADDRESS] = "address",
    [EXPR_LOAD] = "load",
    [EXPR_CAST] = "cast",
    [EXPR_TEMPORARY] = "temporary",
    [EXPR_UNARY] = "unary",
    [EXPR_BINARY] = "binary",
    [EXPR_COMPARE] = "compare",
    [EXPR_POINTER_ADD] = "offset",
    [EXPR_POINTER_DIFF] = "distance",
    [EXPR_LOGICAL] = "logical",
    [EXPR_CONDITIONAL] = "conditional",
    [EXPR_COMMA] = "comma",
    [EXPR_ASSIGN] = "assign",
    [EXPR_BIND] = "bind",
    [EXPR_BOUND] = "bound",
    [EXPR_CALL] = "call",
    [EXPR_CALL_INDIRECT] = "call-indirect",
    [EXPR_CALL_MEMBER] = "call-member",
    [EXPR_BUILTIN] = "builtin",
    [EXPR_CONSTRUCT] = "construct",
    [EXPR_AGGREGATE] = "aggregate",
    [EXPR_ARRAY_INDEX] = "array-index",
    [EXPR_DEFAULT_MEMBER] = "default-member",
    [EXPR_INITIALIZE] = "initialize",
    [EXPR_DESTROY] = "destroy",
    [EXPR_STATEMENT] = "statement",
};

static void begin_line(Printer *p, SourceLoc loc, int depth, const char *word)
{
    if (p->locs)
        VEC_PUSH(p->out->arena, p->locs, loc);
    buffer_printf(p->out, "%*s%s", 2 * depth, "", word ? word : "unchecked");
}

static void put_word(Printer *p, const char *word)
{
    buffer_printf(p->out, " %s", word);
}

static void put_string(Printer *p, const char *bytes, uint64_t size)
{
    buffer_puts(p->out, " \"");
    for (uint64_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        buffer_printf(p->out, c >= ' ' && c <= '~' && c != '"' && c != '\\' ? "%c" : "\\%03o", c);
    }
    buffer_putc(p->out, '"');
}

static void put_detail(Printer *p, const Expr *expr)
{
    static const char *const casts[] = {
        [CAST_NOOP] = "no-op",      [CAST_ARITHMETIC] = "arithmetic", [CAST_TO_BOOL] = "to-bool",
        [CAST_TO_VOID] = "to-void", [CAST_DECAY] = "decay",           [CAST_REINTERPRET] = "reinterpret",
        [CAST_BITS] = "bits",       [CAST_TO_BASE] = "to-base",       [CAST_TO_DERIVED] = "to-derived"};
    Arena *arena = p->unit->arena;
    switch (expr->kind) {
    case EXPR_INTEGER:
        buffer_putc(p->out, ' ');
        int128_put(p->out, expr->as.bits, type_underlying(expr->type)->is_signed, "-");
        break;
    case EXPR_FLOAT:
        buffer_printf(p->out, " %.*Lg", layout_size(expr->type) <= 4 ? 9 : 17, real_decode(expr->type, expr->as.bits));
        break;
    case EXPR_STRING: put_string(p, expr->as.bytes, layout_size(expr->type) - layout_size(expr->type->target)); break;
    case EXPR_MEMBER_POINTER: put_word(p, decl_text(arena, expr->as.member)); break;
    case EXPR_VARIABLE: put_word(p, decl_text(arena, &expr->as.variable->decl)); break;
    case EXPR_FIELD: put_word(p, decl_text(arena, &expr->as.field->decl)); break;
    case EXPR_FUNCTION:
    case EXPR_DESTROY: put_word(p, decl_text(arena, &expr->as.function->decl)); break;
    case EXPR_BUILTIN: put_word(p, builtins[expr->as.builtin].name); break;
    case EXPR_CAST: put_word(p, casts[expr->as.cast.kind]); break;
    case EXPR_TEMPORARY: buffer_puts(p->out, expr->as.temporary.is_extended ? " extended" : ""); break;
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
        buffer_puts(p->out, expr->as.call.is_virtual ? " virtual" : "");
        put_word(p, p->is_explicit ? function_text(arena, expr->as.call.function)
                                   : decl_text(arena, &expr->as.call.function->decl));
        break;
    default:
        if (expr->op)
            put_word(p, operator_spelling(expr->op));
    }
}

static bool is_implied(const Expr *expr)
{
    return expr->kind == EXPR_LOAD || expr->kind == EXPR_TEMPORARY || expr->kind == EXPR_DEFAULT_MEMBER ||
           (expr->kind == EXPR_CAST && (expr->as.cast.kind == CAST_NOOP || expr->as.cast.kind == CAST_DECAY));
}

static void print_expression(Printer *p, const Expr *expr, int depth)
{
    if (!expr)
        return;
    while (!p->is_explicit && is_implied(expr))
        expr = expr->operands[0];
    begin_line(p, expr->loc, depth, expression_names[expr->kind]);
    put_detail(p, expr);
    if (p->is_explicit || expr->kind == EXPR_CAST)
        buffer_printf(p->out, " : %s%s", type_text(p->unit->arena, expr->type),
                      expr->category == LVALUE   ? ", lvalue"
                      : expr->category == XVALUE ? ", xvalue"
                                                 : "");
    buffer_putc(p->out, '\n');
    if (expr->kind == EXPR_STATEMENT)
        print_statement(p, expr->as.statement, depth + 1);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        print_expression(p, expr->operands[i], depth + 1);
    if (expr->kind == EXPR_AGGREGATE && expr->operand_count < expr->type->length) {
        begin_line(p, expr->loc, depth + 1, "the rest\n");
        print_expression(p, expr->as.filler, depth + 2);
    }
}

static void print_variable(Printer *p, Variable *variable, int depth)
{
    static const char *const storages[] = {[STORAGE_AUTOMATIC] = "local",       [STORAGE_HOST] = "host",
                                           [STORAGE_DEVICE] = "__device__",     [STORAGE_MANAGED] = "__managed__",
                                           [STORAGE_CONSTANT] = "__constant__", [STORAGE_SHARED] = "__shared__"};
    begin_line(p, variable->decl.loc, depth, variable->is_parameter ? "parameter" : storages[variable->storage]);
    buffer_printf(p->out, " %s : %s\n", decl_text(p->unit->arena, &variable->decl),
                  type_text(p->unit->arena, variable->type));
    const Expr *initializer = unit_initializer(p->unit, variable);
    if (initializer && (p->is_explicit || initializer->kind != EXPR_UNINITIALIZED))
        print_expression(p, initializer, depth + 1);
}

static void put_statement_detail(Printer *p, const Stmt *stmt)
{
    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        put_word(p, (stmt->kind == STMT_GOTO ? stmt->as.target : stmt)->as.name->text);
    if (stmt->kind == STMT_ASM)
        put_string(p, stmt->as.assembly->text, strlen(stmt->as.assembly->text));
    if (stmt->kind != STMT_LOOP)
        return;
    buffer_puts(p->out, stmt->as.loop.tests_last ? " tested last" : "");
    if (stmt->as.loop.unroll == UNROLL_FULLY)
        put_word(p, "unroll");
    else if (stmt->as.loop.unroll)
        buffer_printf(p->out, " unroll %" PRId32, stmt->as.loop.unroll);
}

static void print_statement(Printer *p, const Stmt *stmt, int depth)
{
    static const char *const names[] = {[STMT_BLOCK] = "block",
                                        [STMT_DEFER] = "defer",
                                        [STMT_IF] = "if",
                                        [STMT_LOOP] = "loop",
                                        [STMT_SWITCH] = "switch",
                                        [STMT_CASE] = "case",
                                        [STMT_DEFAULT] = "default",
                                        [STMT_LABEL] = "label",
                                        [STMT_GOTO] = "goto",
                                        [STMT_BREAK] = "break",
                                        [STMT_CONTINUE] = "continue",
                                        [STMT_RETURN] = "return",
                                        [STMT_SET_VTABLE] = "set-vtable",
                                        [STMT_ASM] = "asm"};
    if (stmt->kind == STMT_DECLARE) {
        print_variable(p, stmt->as.variable, depth);
        return;
    }
    if (stmt->kind == STMT_EXPRESSION) {
        print_expression(p, stmt->expression, depth);
        return;
    }
    begin_line(p, stmt->loc, depth, names[stmt->kind]);
    put_statement_detail(p, stmt);
    buffer_putc(p->out, '\n');
    print_expression(p, stmt->expression, depth + 1);
    if (stmt->body)
        print_statement(p, stmt->body, depth + 1);
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        print_statement(p, stmt->statements.items[i], depth + 1);
    for (uint32_t i = 0; stmt->kind == STMT_ASM && i < stmt->as.assembly->operands.count; i++)
        print_expression(p, stmt->as.assembly->operands.items[i].value, depth + 1);
    if (stmt->kind == STMT_IF && stmt->as.otherwise) {
        begin_line(p, stmt->as.otherwise->loc, depth, "else\n");
        print_statement(p, stmt->as.otherwise, depth + 1);
    } else if (stmt->kind == STMT_LOOP && stmt->as.loop.step) {
        begin_line(p, stmt->as.loop.step->loc, depth + 1, "step\n");
        print_expression(p, stmt->as.loop.step, depth + 2);
    }
}

static void print_functions(Printer *p, const FunctionVec *functions, const char *kind)
{
    for (uint32_t i = 0; i < functions->count; i++) {
        Function *function = functions->items[i];
        if (!function->body || sources_in_library(p->unit->diags->sources, function->decl.loc))
            continue;
        if (p->out->size)
            begin_line(p, 0, 0, "\n");
        begin_line(p, function->decl.loc, 0, kind);
        buffer_printf(p->out, " %s\n", function_text(p->unit->arena, function));
        for (uint32_t j = 0; j < function->parameters.count; j++)
            print_variable(p, function->parameters.items[j], 1);
        print_statement(p, function->body, 1);
    }
}

void print_unit(Buffer *out, Unit *unit, bool is_explicit, IndexVec *locs)
{
    Printer p = {out, unit, is_explicit, locs};
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (!sources_in_library(unit->diags->sources, unit->variables.items[i]->decl.loc))
            print_variable(&p, unit->variables.items[i], 0);
    print_functions(&p, &unit->kernels, "kernel");
    print_functions(&p, &unit->functions, "function");
}
