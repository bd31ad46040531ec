#include "front/parse/parse.h"

#include "front/parse/parser.h"
#include "front/sema/builtins.h"
#include "front/sema/warnings.h"

static void parse_member_definition(Sema *s)
{
    parse_declaration(s, ACCESS_PUBLIC, NULL);
}

static const Grammar grammar = {
    .type_id = parse_type_id,
    .parameter_type = parse_parameter_type,
    .template_argument = parse_template_argument,
    .template_arguments = parse_template_arguments,
    .initializer = parse_deferred_initializer,
    .arguments = parse_arguments,
    .declaration = parse_member_definition,
    .class_definition = parse_class_definition,
    .instance = parse_instance,
    .function_body = parse_function_body,
    .constructor_patterns = parse_constructor_patterns,
    .element_patterns = parse_element_patterns,
    .concept_holds = concept_holds,
    .constraints_hold = constraints_hold,
    .normal_form = normalize_constraints,
    .extended_closure = extended_closure,
};

/* The requests follow the program, each after a TOKEN_END, so that they see all that it declares. */
static TokenVec with_requests(Arena *arena, TokenVec tokens, const ParseOptions *options)
{
    tokens.capacity = tokens.count;
    for (uint32_t i = 0; i < options->request_count; i++) {
        const Token *token = options->requests[i].tokens;
        do
            VEC_PUSH(arena, &tokens, *token);
        while (token++->kind != TOKEN_END);
    }
    return tokens;
}

static Sema *sema_new(Names *names, Diags *diags, TokenVec tokens, const ParseOptions *options)
{
    Arena *arena = names->arena;
    Sema *s = ARENA_NEW(arena, Sema);
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena, .diags = diags, .sema = s};
    types_init(&unit->types, arena, !options->char_is_unsigned);
    *s = (Sema){.arena = arena,
                .names = names,
                .unit = unit,
                .types = &unit->types,
                .tokens = tokens.items,
                .grammar = &grammar};
    s->context.horizon = UINT32_MAX;
    unit->is_cxx20 = options->is_cxx20;
    s->is_relocatable = options->is_relocatable;
    s->defaults_to_device = options->defaults_to_device;
    s->parser = NEW(s, Parser);
    s->token_count = tokens.count;
    s->constructor_name = names_get(names, "(constructor)");
    s->destructor_name = names_get(names, "(destructor)");
    s->conversion_name = names_get(names, "(conversion)");
    s->global = NEW_DECL(s, Namespace, DECL_NAMESPACE, NULL, 0);
    s->global->scope = s->context.scope = scope_new(s, SCOPE_NAMESPACE, &s->global->decl);
    operator_name(s, OPERATOR_ASSIGN);
    builtins_register(names);
    declare_builtin_types(s, options->has_float_n_types);
    return s;
}

static void parse_request(Sema *s, void *data)
{
    InstanceRequest *request = data;
    SourceLoc loc = current_loc(s);
    const Expr *expr = parse_assignment(s);
    if (!at(s, TOKEN_END))
        fail_expected(s, "nothing more");
    while (expr->kind == EXPR_CAST || expr->kind == EXPR_ADDRESS)
        expr = expr->operands[0];
    if (expr->kind == EXPR_VARIABLE && expr->as.variable->storage > STORAGE_HOST &&
        expr->as.variable->storage != STORAGE_SHARED) {
        request->variable = expr->as.variable;
        PUSH(s, &s->roots, &request->variable->decl);
        return;
    }
    if (expr->kind != EXPR_FUNCTION || expr->as.function->targets != TARGET_KERNEL)
        sema_fail(s, loc, "this does not name one instance of a kernel template, a kernel or a device variable");
    request->kernel = expr->as.function;
    add_root_function(s, request->kernel, loc);
}

Unit *parse_declarations(Names *names, Diags *diags, TokenVec tokens, const ParseOptions *options)
{
    tokens = options->is_cxx20 ? with_cxx20_tokens(names, tokens) : tokens;
    Sema *s = sema_new(names, diags, tokens, options);
    match_brackets(s);
    if (s->unit->is_cxx20)
        group_constraints(s, tokens.items);
    parse_namespace_body(s);
    return s->unit;
}

Unit *parse_unit(Names *names, Diags *diags, TokenVec tokens, const ParseOptions *options)
{
    Sema *s = parse_declarations(names, diags, with_requests(names->arena, tokens, options), options)->sema;
    check_no_kernel_is_lost(s);
    if (options->kernel_source)
        options->kernel_source->add_kernels(options->kernel_source->context, s->unit, options);
    else
        resolve_launches(s);
    for (uint32_t i = 0; i < options->request_count; i++) {
        while (!at(s, TOKEN_END))
            advance(s);
        s->context.position++;
        Problem *problem = sema_try(s, parse_request, &options->requests[i]);
        if (problem)
            sema_report(s, problem);
    }
    check_device_code(s);
    s->unit->is_in_doubt |= s->has_abridged_class && s->has_dropped_candidate;
    sema_show_errors(s);
    warn_of_mistakes(s->unit);
    return s->unit;
}
