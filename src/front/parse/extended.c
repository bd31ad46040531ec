/* The closure of an extended lambda, which host code makes and device code calls.
 *
 *     void fill(float *out) {
 *         using Wide = double;                  // read, since the lambda names it
 *         std::vector<int> sizes = load();      // never read
 *         auto n = sizes.size();                // never read: the host compiler reports its type
 *         launch([=] __device__(int i) { out[i] = Wide(i) / n; });
 *     }
 *
 * The closure has the fields that the host half reports, and no more. Each block of the host function gets a scope, and
 * a declaration is read into it only once something names it; lookup goes by position, so the order does not matter. */
#include "front/parse/parser.h"

#include "front/pp/locals.h"
#include "front/sema/layout.h"

#include <inttypes.h>

/* A lambda of host code, as far as its signature. */
typedef struct {
    Class *closure;
    Scope *captures;                   /* around its parameters */
    Problem *problem;                  /* why it cannot be used */
    const ReportedVariable *variables; /* from which its closure was completed, or NULL */
} Site;

/* One host function, or one instance of a template. */
typedef struct {
    Function *function;
    Locals locals;
    Map scopes; /* by LocalBlock */
    Map sites;  /* by SkimmedLambda */
    Map read;   /* the LocalDeclarations that have been tried */
} HostFunction;

static uint32_t position_of(const Sema *s, const Token *token)
{
    return (uint32_t)(token - s->tokens);
}

static Site *require_site(Sema *s, const HostFunction *host, const SkimmedLambda *lambda)
{
    Site *site = map_get(&host->sites, POINTER_KEY(lambda));
    if (!site)
        sema_refuse(s, lambda->start->loc, "an extended lambda here is");
    if (site->problem)
        problem_raise(s, site->problem);
    return site;
}

static Function *function_of(Sema *s, const HostFunction *host, const LocalBlock *block)
{
    return block->lambda ? require_site(s, host, block->lambda)->closure->call_operator : host->function;
}

static Scope *scope_of(Sema *s, HostFunction *host, const LocalBlock *block)
{
    Scope *scope = map_get(&host->scopes, POINTER_KEY(block));
    if (scope)
        return scope;
    Function *function = function_of(s, host, block);
    bool is_outermost = !block->outer || block->outer->lambda != block->lambda;
    VariableVec parameters = function->source->signature.variables;
    for (uint32_t i = 0; is_outermost && i < parameters.count; i++)
        parameters.items[i]->decl.parent = &function->decl;
    sema_keep(s);
    enter_nested(s);
    s->context.scope = is_outermost ? function->source->signature.scope : scope_of(s, host, block->outer);
    scope = scope_new(s, SCOPE_BLOCK, &function->decl);
    sema_leave(s);
    return *map_slot(s->arena, &host->scopes, POINTER_KEY(block)) = scope;
}

/* sema_leave returns. */
static void enter_block(Sema *s, HostFunction *host, const LocalBlock *block, const Token *token)
{
    sema_enter(s, (Deferred){scope_of(s, host, block), position_of(s, token)});
    enter_nested(s);
    s->context.function = function_of(s, host, block);
    s->context.this_type = function_object_type(s, host->function);
    s->context.is_host_code = true;
}

/* Declarations. */

static void read_declaration(Sema *s, HostFunction *host, const LocalDeclaration *declaration);

static void read_local(Sema *s, HostFunction *host, const Local *local)
{
    const LocalDeclaration *declaration = local->declaration;
    if (declaration->is_parameter)
        return;
    read_declaration(s, host, declaration);
    /* Even if nothing of it could be read, it hides any other meaning of its name. */
    enter_block(s, host, declaration->block, local->name);
    if (!scope_find(s->context.scope, local->name->name)) {
        Problem *problem = problem_new(s, local->name->loc, "device code cannot read this declaration");
        scope_bind(s, s->context.scope, local->name->name, unreadable_new(s, local->name->name, problem, false));
    }
    sema_leave(s);
}

/* Reads the locals that these tokens name, but neither declare nor find in `captures`. */
static void read_locals_named(Sema *s, HostFunction *host, const Token *start, const Token *end, const Scope *captures)
{
    for (const Token *token = start; token < end; token++) {
        const Local *local = locals_meaning(&host->locals, token);
        if (local && local->name < start && !(captures && scope_find(captures, token->name)))
            read_local(s, host, local);
    }
}

static void parse_local_declaration(Sema *s, void *data)
{
    const LocalDeclaration *declaration = data;
    StmtVec unused = {0};
    NameTokens names = {0};
    if (declaration->end->kind == TOKEN_SEMICOLON) {
        parse_declaration(s, ACCESS_PUBLIC, &unused);
        return;
    }
    Variable *variable = parse_local_head(s, &names);
    if (at_initializer(s))
        finish_local(s, variable, parse_initializer(s), names, &unused);
}

static void read_declaration(Sema *s, HostFunction *host, const LocalDeclaration *declaration)
{
    void **was_tried = map_slot(s->arena, &host->read, POINTER_KEY(declaration));
    if (*was_tried)
        return;
    *was_tried = host;
    enter_block(s, host, declaration->block, declaration->start);
    read_locals_named(s, host, declaration->start, declaration->end, NULL);
    Problem *problem = sema_try(s, parse_local_declaration, (void *)declaration);
    if (problem)
        set_aside_locals(s, position_of(s, declaration->start), position_of(s, declaration->end), problem);
    sema_leave(s);
}

/* Signatures. */

typedef struct {
    HostFunction *host;
    const SkimmedLambda *lambda;
    Site site;
} SiteRequest;

static void read_site(Sema *s, void *data)
{
    SiteRequest *request = data;
    HostFunction *host = request->host;
    const SkimmedLambda *lambda = request->lambda;
    for (uint32_t i = 0; i < host->locals.imports.count; i++) {
        const LocalDeclaration *import = host->locals.imports.items[i];
        const SkimmedLambda *around = import->block->lambda;
        if (import->start < lambda->start && (!around || around->end > lambda->start))
            read_declaration(s, host, import);
    }
    read_locals_named(s, host, lambda->head, lambda->body, NULL);
    enter_block(s, host, lambda->block, lambda->head);
    request->site.captures = scope_new(s, SCOPE_BLOCK, NULL);
    request->site.closure = closure_new(s, CAPTURE_NONE, lambda->start->loc);
    request->site.closure->closure->extension = lambda->extension;
    parse_lambda_head(s, request->site.closure, request->site.captures);
    sema_leave(s);
}

/* A closure's name counts the lambdas before it that have its parameters, so all their signatures are read. */
static HostFunction *read_host_function(Sema *s, Function *function, SourceLoc loc)
{
    HostFunction *host = map_get(&s->parser->lambda_hosts, POINTER_KEY(function));
    if (host)
        return host;
    find_definition(s, function, loc);
    uint32_t body = function->source->body_position;
    if (!body)
        sema_fail(s, loc, "'%s', which holds this lambda, is defined only when __CUDA_ARCH__ is not",
                  DECL_TEXT(s, function));
    host = NEW(s, HostFunction);
    host->function = function;
    host->locals = locals_read(s->arena, NULL, token_at(s, body + (kind_at(s, body) == TOKEN_KW_TRY)));
    for (uint32_t i = 0; i < host->locals.lambdas.count; i++) {
        SiteRequest *request = NEW(s, SiteRequest);
        *request = (SiteRequest){host, .lambda = host->locals.lambdas.items[i]};
        request->site.problem = sema_try(s, read_site, request);
        *map_slot(s->arena, &host->sites, POINTER_KEY(request->lambda)) = &request->site;
    }
    return *map_slot(s->arena, &s->parser->lambda_hosts, POINTER_KEY(function)) = host;
}

/* Captures. */

typedef struct {
    HostFunction *host;
    const SkimmedLambda *lambda;
    Site *site;
    const LambdaReport *report;
} Completion;

/* The local that the lambda copies under this name, or NULL for a parameter of the function or an init-capture. */
static const Local *captured_local(const Completion *c, const Name *name)
{
    for (const Token *token = c->lambda->head; token < c->lambda->end; token++) {
        const Local *local = token->name == name ? locals_meaning(&c->host->locals, token) : NULL;
        if (local && local->name < c->lambda->start)
            return local;
    }
    return NULL;
}

/* The variable as device code declares it, if C++ lets constant expressions use it; else NULL. */
static Variable *captured_constant(Sema *s, const Completion *c, const Name *name, const Type *type)
{
    const Local *local = captured_local(c, name);
    if (!local || !local->is_const || local->declaration->is_parameter ||
        (type && !local->declaration->is_constexpr && !type_is_integer(type_underlying(type))))
        return NULL;
    read_local(s, c->host, local);
    Decl *decl = scope_find(scope_of(s, c->host, local->declaration->block), name)->decl;
    Variable *variable = decl->kind == DECL_VARIABLE && !decl->problem ? (Variable *)decl : NULL;
    return variable && variable->initializer && (variable->is_constexpr || variable_constant(s, variable)) ? variable
                                                                                                           : NULL;
}

/* What the name is to mean in the lambda. NULL if that is no constant, and its type is not known. */
static Variable *find_variable(Sema *s, const Completion *c, const Name *name, Type *type)
{
    Variable *variable = captured_constant(s, c, name, type);
    if (variable || !type)
        return variable;
    variable = variable_hidden(s, type, c->lambda->start->loc);
    variable->decl.name = name;
    scope_bind(s, c->site->captures, name, &variable->decl);
    return variable;
}

static Field *add_object_field(Sema *s, Class *class, bool is_copy)
{
    Type *type = class->closure->this_type;
    if (!type)
        sema_fail(s, class->decl.loc, "there is no 'this' to capture here");
    return closure_add_field(s, class, NULL, is_copy ? type : type_reference(s->types, type, REFERENCE_LVALUE));
}

static Field *add_variable_field(Sema *s, const Completion *c, const Name *name, const ReportedVariable *reported)
{
    Class *class = c->site->closure;
    Variable *variable = find_variable(s, c, name, reported->type);
    if (!variable)
        problem_raise(s, reported->problem);
    /* The body has the value itself, and so loops over it can be unrolled. */
    if (variable->initializer && variable_constant(s, variable))
        return class_add_field(s, class, name, variable->type, class->decl.loc);
    return closure_add_field(s, class, variable, type_without_reference(variable->type));
}

static void require_same_room(Sema *s, SourceLoc loc, const char *what, Room host, Room device)
{
    if (host.size != device.size || host.alignment != device.alignment)
        sema_fail(s, loc,
                  "%s has %" PRIu64 " bytes in host code, but %" PRIu64 " in device code; it is aligned to %" PRIu64
                  " and to %" PRIu64,
                  what, host.size, device.size, host.alignment, device.alignment);
}

static void complete_closure(Sema *s, void *data)
{
    const Completion *c = data;
    const LambdaReport *report = c->report;
    Class *class = c->site->closure;
    enter_block(s, c->host, c->lambda->block, c->lambda->start);
    for (uint32_t i = 0; i < report->lambda->capture_count; i++) {
        const char *name = report->lambda->names.items[i];
        const ReportedVariable *reported = &report->variables[i];
        Field *field = !strcmp(name, CAPTURED_THIS) || !strcmp(name, CAPTURED_OBJECT)
                           ? add_object_field(s, class, !strcmp(name, CAPTURED_OBJECT))
                           : add_variable_field(s, c, names_get(s->names, name), reported);
        /* A typedef may align it further, and a mangled name does not show that. */
        field->alias_alignment = MAX((uint32_t)reported->room.alignment, layout_alignment(field->type));
        require_same_room(s, class->decl.loc, arena_printf(s->arena, "'%s', which this lambda captures,", name),
                          reported->room, (Room){layout_size(field->type), field->alias_alignment});
    }
    for (uint32_t i = report->lambda->capture_count; i < report->lambda->names.count; i++)
        find_variable(s, c, names_get(s->names, report->lambda->names.items[i]), report->variables[i].type);
    read_locals_named(s, c->host, c->lambda->start, c->lambda->end, c->site->captures);
    closure_finish_extended(s, class);
    require_same_room(s, class->decl.loc, "this lambda", report->room,
                      (Room){layout_size(class->type), layout_alignment(class->type)});
    sema_leave(s);
}

Class *extended_closure(Sema *s, const LambdaReport *report)
{
    const HostLambda *reported = report->lambda;
    HostFunction *host = read_host_function(s, report->function, reported->loc);
    if (host->locals.extended.count != reported->sibling_count)
        sema_fail(s, reported->loc, "'%s' has %u extended lambdas in host code, but %u in device code",
                  DECL_TEXT(s, report->function), reported->sibling_count, host->locals.extended.count);
    const SkimmedLambda *lambda = host->locals.extended.items[reported->ordinal];
    Completion completion = {host, lambda, require_site(s, host, lambda), report};
    Site *site = completion.site;
    if (!site->variables) {
        site->variables = report->variables;
        site->problem = sema_try(s, complete_closure, &completion);
    }
    /* In a pack expansion the host has a closure for each element, and one here stands for them all. */
    for (uint32_t i = 0; i < reported->names.count; i++)
        if (site->variables[i].type != report->variables[i].type)
            sema_fail(s, reported->loc, "in a pack expansion, '%s' must have the same type for each element",
                      reported->names.items[i]);
    return require_site(s, host, lambda)->closure;
}
