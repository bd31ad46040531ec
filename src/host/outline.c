#include "host/outline.h"
#include "host/rewrite.h"

enum { DEEPEST_SCOPE = 256 };

typedef struct {
    Arena *arena;
    Diags *diags;
    Outline outline;
} Outliner;

bool outline_has_role(const Outline *outline, const Name *name, Role role)
{
    return name->id < outline->name_count && outline->roles[name->id] >> role & 1;
}

bool outline_may_take_address(const Outline *outline, const char *name)
{
    const Name *found = names_find(outline->text->names, name, strlen(name));
    return found && outline_has_role(outline, found, ROLE_USED_WHOLE);
}

static void add_role(Outliner *o, const Name *name, Role role)
{
    o->outline.roles[name->id] |= (uint8_t)(1 << role);
}

static bool is_memory_space(TokenKind kind)
{
    return kind == TOKEN_KW_DEVICE || kind == TOKEN_KW_SHARED || kind == TOKEN_KW_CONSTANT || kind == TOKEN_KW_MANAGED;
}

static const Token *find_qualifier(const Skimmed *declaration)
{
    const Token *end = declaration->body ? declaration->body : declaration->end;
    for (const Token *token = declaration->start; token < end && token->kind != TOKEN_ASSIGN; token = skim_step(token))
        if (is_memory_space(token->kind) || token->kind == TOKEN_KW_GLOBAL || token->kind == TOKEN_KW_HOST)
            return token;
    return NULL;
}

static void note_use(Outliner *o, const Token *token)
{
    if (token->kind == TOKEN_IDENTIFIER && (token[1].kind != TOKEN_LBRACKET || token[-1].kind == TOKEN_AMP))
        add_role(o, token->name, ROLE_USED_WHOLE);
}

static void note_uses(Outliner *o, const Skimmed *declaration)
{
    for (const Token *token = declaration->start; token < declaration->end; token++)
        note_use(o, token);
}

/* A lambda or a local class's member that is marked for the device is not part of the function around it. */
static void mark_host_code(Outliner *o, const Skimmed *function)
{
    const Token *token = function->initializers ? function->initializers : function->body;
    while (token < function->end) {
        if (is_memory_space(token->kind)) {
            Skimmed inner = qualified_function(token, token);
            if (token->kind == TOKEN_KW_DEVICE && (inner.body || inner.kind == SKIMMED_FUNCTION)) {
                token = inner.body ? token_skip(inner.body) : inner.end;
                continue;
            }
            if (!is_memory_space(token[-1].kind))
                diag_error(o->diags, token->loc, "a host function cannot declare a %s variable", token->name->text);
        }
        note_use(o, token);
        o->outline.runs_on_host[token - o->outline.text->tokens] = true;
        token = MAX(skim_unevaluated(token), token + 1);
    }
}

static void check_kernel(Outliner *o, const Skimmed *kernel, bool is_in_class)
{
    if (is_in_class && !skim_has_specifier(kernel, TOKEN_KW_FRIEND))
        diag_error(o->diags, kernel->name->loc, "a member function cannot be __global__");
    else if (is_in_class && kernel->body)
        diag_error(o->diags, kernel->name->loc, "a __global__ function cannot be defined inside a class");
    else if (skim_has_specifier(kernel, TOKEN_KW_AUTO) && !kernel->has_trailing_result)
        diag_error(o->diags, kernel->name->loc, "a __global__ function must say that it returns void");
}

static void add_function(Outliner *o, const Skimmed *function, bool is_in_class)
{
    Outlined entry = {*function, ROLE_HOST_FUNCTION, find_qualifier(function), false};
    const Name *name = function->name->name;
    bool is_constexpr = skim_has_specifier(function, TOKEN_KW_CONSTEXPR);
    bool is_for_device =
        skim_has_specifier(function, TOKEN_KW_DEVICE) || (entry.qualifier && entry.qualifier->kind == TOKEN_KW_DEVICE);
    bool is_template = function->start->kind == TOKEN_KW_TEMPLATE;
    if (skim_has_specifier(function, TOKEN_KW_GLOBAL)) {
        entry.role = ROLE_KERNEL;
        check_kernel(o, function, is_in_class);
        if (!function->body)
            add_role(o, name, ROLE_KERNEL_ELSEWHERE);
    } else if (is_for_device && !is_constexpr && !skim_has_specifier(function, TOKEN_KW_HOST)) {
        entry.role = function->body || function->end[-3].kind != TOKEN_ASSIGN ? ROLE_DEVICE_FUNCTION : entry.role;
    }
    if (entry.role == ROLE_KERNEL ? !function->body : is_for_device && (!function->body || is_template))
        add_role(o, name, ROLE_DEVICE_ELSEWHERE);
    bool may_be_redeclared = function->name[-1].kind == TOKEN_SCOPE || !is_in_class;
    entry.is_only_for_host = function->body && entry.role == ROLE_HOST_FUNCTION && !is_for_device && !is_constexpr &&
                             !(may_be_redeclared && outline_has_role(&o->outline, name, ROLE_DEVICE_ELSEWHERE));
    if (entry.is_only_for_host)
        mark_host_code(o, function);
    else if (!entry.qualifier)
        note_uses(o, function);
    add_role(o, name, entry.role);
    VEC_PUSH(o->arena, &o->outline.declarations, entry);
}

/* Each name that ends a declarator, as `a` and `b` do in `__device__ int a[2] = {x}, b;`. */
static void add_variables(Outliner *o, const Skimmed *declaration)
{
    const Token *qualifier = find_qualifier(declaration);
    if (!qualifier)
        note_uses(o, declaration);
    if (!qualifier || skim_has_specifier(declaration, TOKEN_KW_MANAGED))
        return;
    bool is_in_initializer = false;
    for (const Token *token = qualifier; token < declaration->end; token = skim_step(token)) {
        TokenKind next = token[1].kind;
        if (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_COMMA)
            is_in_initializer = token->kind == TOKEN_ASSIGN;
        if (token->kind == TOKEN_IDENTIFIER && !is_in_initializer && next != TOKEN_IDENTIFIER && next != TOKEN_SCOPE &&
            next != TOKEN_STAR && next != TOKEN_LESS)
            add_role(o, token->name, ROLE_DEVICE_VARIABLE);
    }
    VEC_PUSH(o->arena, &o->outline.declarations, ((Outlined){*declaration, ROLE_DEVICE_VARIABLE, qualifier, false}));
}

/* Up to a closing bracket. */
static void read_scope(Outliner *o, const Token *token, bool is_in_class, uint32_t depth)
{
    while ((token = skim_access_labels(token))->kind != TOKEN_END && token_bracket_change(token) >= 0) {
        if (token->flags & TOKEN_IN_LIBRARY) {
            token = token_skip(token);
            continue;
        }
        Skimmed declaration = skim_declaration(token);
        bool has_members = declaration.kind == SKIMMED_NAMESPACE || declaration.kind == SKIMMED_CLASS;
        if (has_members && depth < DEEPEST_SCOPE)
            read_scope(o, declaration.body + 1, declaration.kind == SKIMMED_CLASS, depth + 1);
        if (declaration.kind == SKIMMED_FUNCTION && declaration.name)
            add_function(o, &declaration, is_in_class);
        else if (declaration.kind == SKIMMED_OTHER)
            add_variables(o, &declaration);
        token = declaration.end;
    }
}

Outline outline_read(Diags *diags, const HostText *text)
{
    Arena *arena = text->names->arena;
    Outliner o = {arena, diags, {.text = text, .name_count = text->names->count}};
    o.outline.roles = ARENA_ARRAY(arena, uint8_t, o.outline.name_count);
    o.outline.runs_on_host = ARENA_ARRAY(arena, bool, text->token_count + 1);
    read_scope(&o, text->tokens, false, 0);
    return o.outline;
}
