/* A launch in device code, which becomes a call of the library (include/barracuda/device/children.h):
 *
 *     k<<<grid, block>>>(x, y)    __barracuda_configure(grid, block).__launch(k, x, y)
 *
 * First `k(x, y)` is checked as any call is, which picks the kernel and converts the arguments. */
#include "front/parse/parser.h"

#include "front/pp/library.h"

bool at_launch_end(const Sema *s)
{
    return at(s, TOKEN_GREATER) && ahead(s, 1) == TOKEN_GREATER && ahead(s, 2) == TOKEN_GREATER;
}

static ExprVec parse_configuration(Sema *s)
{
    ExprVec configuration = {0};
    advance(s);
    bool saved = open_bracket(s, TOKEN_LESS);
    do {
        Expr *value = parse_initializer_clause(s);
        PUSH(s, &configuration, value);
    } while (consume(s, TOKEN_COMMA));
    if (!at_launch_end(s))
        fail_expected(s, "'>>>'");
    s->context.position += 2;
    close_bracket(s, TOKEN_GREATER, saved);
    return configuration;
}

/* The kernel's address, and then what each parameter holds: for a reference, that is an address too. */
static ExprVec launch_operands(Sema *s, const Expr *call, SourceLoc loc)
{
    bool is_direct = call->kind == EXPR_CALL && call->as.call.function->targets == TARGET_KERNEL;
    if (!is_direct && call->kind != EXPR_CALL_INDIRECT)
        sema_fail(s, loc, "only a __global__ function can be launched");
    Expr *kernel = is_direct ? node_address(s, node_function(s, call->as.call.function, loc)) : call->operands[0];
    Type *any_pointer = type_pointer(s->types, basic_type(s, TYPE_VOID));
    ExprVec operands = expr_list(s, 1, expr_cast(s, CAST_STYLE_C, any_pointer, kernel, loc), NULL, NULL);
    TypeVec parameters = kernel->type->target->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        Expr *argument = call->operands[i + !is_direct];
        PUSH(s, &operands, type_is_reference(parameters.items[i]) ? node_address(s, argument) : argument);
    }
    return operands;
}

Expr *parse_child_launch(Sema *s, Expr *kernel)
{
    SourceLoc loc = current_loc(s);
    if (!s->is_relocatable)
        sema_fail(s, loc, "launching a kernel from device code (dynamic parallelism) needs -rdc=true");
    ExprVec values = parse_configuration(s);
    Expr *call = expr_call(s, kernel, parse_arguments(s), loc);
    Expr *configure = expr_function_named(s, names_get(s->names, LIBRARY_CONFIGURE_LAUNCH), true, loc);
    Expr *configuration = expr_call(s, configure, values, loc);
    if (call->is_dependent || configuration->is_dependent)
        return call;
    Expr *launch = expr_call(s, expr_member_named(s, configuration, "__launch"), launch_operands(s, call, loc), loc);
    return expr_cast(s, CAST_STYLE_STATIC, basic_type(s, TYPE_VOID), launch, loc);
}
