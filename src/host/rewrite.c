#include "host/rewrite.h"
#include "base/map.h"
#include "front/pp/lexer.h"
#include "front/pp/references.h"
#include "host/lambdas.h"
#include "host/stub.h"

#define TRAP_BODY REWRITE_TRAP "(); __builtin_trap();"
#define INTRINSICS_FOLDER "barracuda/device/"

typedef struct {
    const char *scope;        /* the namespaces around what it holds */
    const Token *declaration; /* the start of the one that it is part of */
    bool is_namespace;
} Brace;

typedef struct {
    Editor *editor;
    const char *(*mark_intrinsic)(Arena *, const Name *);
    Vocabulary vocabulary;
    VEC(Brace) braces;
    const Token *declaration; /* the first token of the current declaration or statement */
    const Token *erased_body; /* the `{` of the next body to step over */
    const Token *insertion;   /* where device functions can be declared */
    const Token *checked;     /* names before this have been looked for in the library */
    Map declared, declared_math;
    bool *is_in_headers; /* by Name.id: a system header spells it. NULL until that is asked */
    Map template_scopes; /* by name: the namespace of the one template of types that has it, or "" */
    Map type_scopes;     /* the same for all types */
    IndexVec kernels;
    bool has_kernel_templates;
    Lambdas lambdas;
} Rewriter;

static bool is_in_lambda(const Token *qualifier)
{
    qualifier -= qualifier[-1].kind == TOKEN_KW_HOST;
    return qualifier[-1].kind == TOKEN_RBRACKET && qualifier[-2].kind != TOKEN_RBRACKET;
}

/* A lambda needs no parameters, as in `[] __device__ { ... }`. */
Skimmed qualified_function(const Token *start, const Token *qualifier)
{
    Skimmed found = skim_declaration(qualifier);
    found.start = is_in_lambda(qualifier) ? qualifier - (qualifier[-1].kind == TOKEN_KW_HOST) : start;
    const Token *next = qualifier + 1 + (qualifier[1].kind == TOKEN_KW_HOST);
    if (next->kind == TOKEN_LBRACE)
        found.body = next;
    else if (found.kind != SKIMMED_FUNCTION)
        found.body = NULL;
    return found;
}

/* The tokens of a piece of the library, with TOKEN_END at each end. */
static const Token *read_piece(Rewriter *r, const LibraryPiece *piece)
{
    const char *text = device_library.text + piece->text;
    Lexer lexer = lexer_start(&r->vocabulary, sources_add(r->editor->diags->sources, "", text, (uint32_t)strlen(text)));
    TokenVec tokens = {0};
    VEC_PUSH(r->editor->arena, &tokens, r->editor->source->tokens[-1]);
    do
        VEC_PUSH(r->editor->arena, &tokens, lexer_next(&lexer));
    while (VEC_LAST(&tokens).kind != TOKEN_END);
    return tokens.items + 1;
}

/* A function that only the device has, and whose type needs none of the device library's own templates. */
static bool is_intrinsic(const Skimmed *function)
{
    if (function->kind != SKIMMED_FUNCTION || !function->body)
        return false;
    for (const Token *token = function->start; token < function->body; token++)
        if (token->kind == TOKEN_KW_TYPENAME || token->kind == TOKEN_KW_HOST)
            return false;
    return skim_has_specifier(function, TOKEN_KW_DEVICE) && skim_has_specifier(function, TOKEN_KW_FORCEINLINE);
}

/* One such as norm3df, which the host's <math.h> may lack. */
static bool is_plain_math(const Skimmed *function)
{
    return function->kind == SKIMMED_FUNCTION && function->start->kind != TOKEN_KW_TEMPLATE &&
           skim_has_specifier(function, TOKEN_KW_HOST) && skim_has_specifier(function, TOKEN_KW_FORCEINLINE);
}

/* Defines for the host compiler those of the library's functions of this name that are wanted, each after `head`. */
static void declare_from_library(Rewriter *r, const Name *name, bool (*is_wanted)(const Skimmed *), const char *head)
{
    Editor *editor = r->editor;
    const Library *library = &device_library;
    for (const LibraryKey *key = library_first_key(library, name->text); key; key = library_next_key(library, key)) {
        const LibraryPiece *piece = &library->pieces[key->piece];
        if (strncmp(library->text + library->headers[piece->header].name, INTRINSICS_FOLDER,
                    strlen(INTRINSICS_FOLDER)) != 0)
            continue;
        Skimmed function = skim_declaration(read_piece(r, piece));
        if (!is_wanted(&function))
            continue;
        Buffer text = {.arena = editor->arena};
        buffer_puts(&text, head);
        for (const Token *token = function.start; token < function.body; token++) {
            if (token->kind == TOKEN_KW_DEVICE)
                buffer_printf(&text, " %s inline", r->mark_intrinsic ? r->mark_intrinsic(editor->arena, name) : "");
            else if (token->kind != TOKEN_KW_FORCEINLINE && token->kind != TOKEN_KW_HOST)
                pp_print_spaced(&text, token > function.start ? token - 1 : NULL, token);
        }
        buffer_puts(&text, " { " TRAP_BODY " } ");
        editor_insert_before(editor, r->insertion, buffer_text(&text));
    }
}

static bool is_first_request(Rewriter *r, Map *declared, const Token *token)
{
    if (token->kind != TOKEN_IDENTIFIER || !r->insertion || map_get(declared, token->name->id))
        return false;
    *map_slot(r->editor->arena, declared, token->name->id) = r;
    return true;
}

/* The host compiler must know the device's intrinsics wherever a body that stays names them. */
static void declare_intrinsic(Rewriter *r, const Token *token)
{
    if (is_first_request(r, &r->declared, token))
        declare_from_library(r, token->name, is_intrinsic, "");
}

/* As a template, so that the program may have a function of its own with the same name and parameters. */
static void declare_missing_math(Rewriter *r, const Token *token)
{
    const HostText *source = r->editor->source;
    if (!r->is_in_headers) {
        r->is_in_headers = ARENA_ARRAY(r->editor->arena, bool, source->names->count);
        for (const Token *other = source->tokens; other->kind != TOKEN_END; other++)
            r->is_in_headers[other->name->id] |= (other->flags & TOKEN_IN_LIBRARY) != 0;
    }
    if (token[1].kind == TOKEN_LPAREN && is_first_request(r, &r->declared_math, token) &&
        !r->is_in_headers[token->name->id])
        declare_from_library(r, token->name, is_plain_math, "template <class = void> ");
}

/* g++ refuses to be told to inline a function that calls the trap. */
static void erase_always_inline(Editor *editor, const Skimmed *function)
{
    for (const Token *token = function->start; token < (function->body ? function->body : function->end); token++)
        if (token->kind == TOKEN_IDENTIFIER &&
            (name_is(token->name, "always_inline") || name_is(token->name, "__always_inline__")))
            editor_erase(editor, token[-1].kind == TOKEN_SCOPE ? token - 2 : token, token + 1);
}

/* The host's stand-in for a device variable is constructed and destroyed, by functions that CUDA says are empty. */
static bool is_empty_special(const Skimmed *function)
{
    const Token *parameter = function->parameters ? function->parameters + 1 : function->body;
    parameter += parameter->kind == TOKEN_KW_VOID;
    return parameter->kind == TOKEN_RPAREN && function->body[1].kind == TOKEN_RBRACE &&
           skim_is_special_member(function);
}

/* The body of a function that only the device runs starts with a trap. If it `stays`, the host compiler reads it. */
static void rewrite_body(Rewriter *r, const Token *qualifier, const Token *body, bool traps, bool stays)
{
    const Token *end = token_skip(body);
    for (r->checked = MAX(r->checked, qualifier); r->checked < (stays ? end : body); r->checked++)
        declare_intrinsic(r, r->checked);
    if (traps)
        editor_insert_after(r->editor, body, TRAP_BODY);
    if (stays)
        return;
    editor_erase_statements(r->editor, body + 1, end - 1);
    r->erased_body = body;
}

/* Host code knows the true result of a __device__ lambda, so the body stays if it decides that. */
static void rewrite_extended_lambda(Rewriter *r, const SkimmedLambda *lambda)
{
    bool runs_on_host = lambda->extension & EXTENDED_HOST_DEVICE;
    bool decides_result = lambda->returns_value && !(lambda->extension & EXTENDED_STATED_RESULT);
    for (const Token *token = lambda->body; decides_result && !runs_on_host && token < lambda->end; token++)
        declare_missing_math(r, token);
    rewrite_body(r, lambda->qualifier, lambda->body, !runs_on_host, runs_on_host || decides_result);
}

static void rewrite_device_function(Rewriter *r, const Token *qualifier)
{
    const SkimmedLambda *lambda = map_get(&r->lambdas.by_qualifier, qualifier->loc);
    if (lambda) {
        rewrite_extended_lambda(r, lambda);
        return;
    }
    Skimmed function = qualified_function(r->declaration, qualifier);
    bool runs_on_host =
        skim_has_specifier(&function, TOKEN_KW_HOST) || skim_has_specifier(&function, TOKEN_KW_CONSTEXPR);
    if (function.kind == SKIMMED_FUNCTION && !runs_on_host)
        erase_always_inline(r->editor, &function);
    if (!function.body || r->erased_body == function.body)
        return;
    /* The host may need a constant that the body computes, or a type that it decides. */
    bool stays = runs_on_host || (skim_has_specifier(&function, TOKEN_KW_AUTO) && !function.has_trailing_result);
    bool is_in_body_that_stays = qualifier < r->checked;
    stays |= is_in_body_that_stays && is_in_lambda(qualifier);
    rewrite_body(r, qualifier, function.body, !runs_on_host && !is_empty_special(&function), stays);
}

static void rewrite_kernel(Rewriter *r, const Token *qualifier)
{
    Skimmed function = qualified_function(r->declaration, qualifier);
    if (!function.body || r->erased_body == function.body)
        return;
    if (!function.name || !function.parameters) {
        diag_error(r->editor->diags, qualifier->loc, "a kernel has the form __global__ void name(parameters)");
        return;
    }
    erase_always_inline(r->editor, &function);
    if (qualifier < function.name)
        editor_insert_before(r->editor, qualifier, stub_attribute(r->editor));
    stub_write(r->editor, &function, VEC_LAST(&r->braces).scope, r->kernels.count);
    VEC_PUSH(r->editor->arena, &r->kernels, function.name->loc);
    r->has_kernel_templates |= function.start->kind == TOKEN_KW_TEMPLATE;
    r->erased_body = function.body;
}

static bool ends_operand(const Token *token)
{
    return token->kind == TOKEN_RBRACKET || token->kind == TOKEN_KW_THIS ||
           (token->kind != TOKEN_KW_TEMPLATE && skim_may_take_arguments(token->kind));
}

const Token *launch_callee(const Token *opener)
{
    for (const Token *token = opener;;) {
        token--;
        if (token->kind == TOKEN_RPAREN || token->kind == TOKEN_RBRACKET || skim_closes_angle(token)) {
            token = skim_opener(token);
            if (token->kind != TOKEN_LPAREN || ends_operand(token - 1) || skim_closes_angle(token - 1))
                continue;
            return token;
        }
        if (!ends_operand(token))
            return token + 1;
        token -= token[-1].kind == TOKEN_KW_TEMPLATE;
        if (token[-1].kind != TOKEN_SCOPE && token[-1].kind != TOKEN_DOT && token[-1].kind != TOKEN_ARROW)
            return token;
        token--;
        if (token->kind == TOKEN_SCOPE && !ends_operand(token - 1) && !skim_closes_angle(token - 1))
            return token;
    }
}

const Token *launch_closer(const Token *arguments)
{
    while (skim_closes_angle(arguments - 1))
        arguments--;
    return arguments;
}

static void rewrite_launch(Rewriter *r, const Token *opener)
{
    Editor *editor = r->editor;
    const Token *callee = launch_callee(opener), *arguments = skim_launch_arguments(opener);
    if (callee == opener || !arguments) {
        diag_error(editor->diags, opener->loc, "a launch has the form kernel<<<grid, block>>>(arguments)");
        return;
    }
    const Token *closer = launch_closer(arguments);
    editor_erase(editor, callee, opener + 2);
    editor_insert_before(editor, callee, "(__launch_configuration(");
    editor_erase(editor, closer, arguments);
    uint32_t angles = 0;
    for (const Token *token = closer; token < arguments; token++)
        angles += token->name->length;
    for (; angles > 3; angles--)
        editor_insert_before(editor, closer, "> ");
    editor_insert_before(editor, closer,
                         arena_printf(editor->arena, ") ? (void)0 : (void)%s", editor_spell(editor, callee, opener)));
    editor_insert_after(editor, token_skip(arguments) - 1, ")");
}

static void open_brace(Rewriter *r, const Token *brace)
{
    const Token *token = r->declaration + (r->declaration->kind == TOKEN_KW_INLINE);
    Brace opened = {VEC_LAST(&r->braces).scope, r->declaration, token->kind == TOKEN_KW_NAMESPACE};
    if (opened.is_namespace)
        for (; token < brace; token = token_skip(token))
            if (token->kind == TOKEN_IDENTIFIER)
                opened.scope = arena_printf(r->editor->arena, "%s%s::", opened.scope, token->name->text);
    VEC_PUSH(r->editor->arena, &r->braces, opened);
    r->declaration = brace + 1;
}

/* Whether the brace ends the expression in `template <class T> requires requires (T t) { -t; } void f();`. */
static bool ends_requirements(const Token *declaration, const Token *brace)
{
    if (declaration->kind != TOKEN_KW_TEMPLATE || !skim_is_requires(skim_step(declaration)))
        return false;
    const Token *word = skim_opener(brace) - 1;
    word = word->kind == TOKEN_RPAREN ? skim_opener(word) - 1 : word;
    return skim_is_requires(word) &&
           (skim_is_requires(word - 1) || word[-1].kind == TOKEN_AMP_AMP || word[-1].kind == TOKEN_PIPE_PIPE);
}

/* A declaration goes on after a brace that is only part of an expression in it, as in enable_if_t<trait<T>{}>. */
static void close_brace(Rewriter *r, const Token *brace)
{
    if (r->braces.count == 1)
        return;
    const Token *outer = VEC_POP(&r->braces).declaration;
    bool goes_on = brace[1].kind == TOKEN_COMMA || brace[1].kind == TOKEN_RPAREN || skim_closes_angle(brace + 1);
    r->declaration = goes_on || ends_requirements(outer, brace) ? outer : brace + 1;
}

static void note_scope(Rewriter *r, Map *scopes, const Token *name, bool is_parameter)
{
    const char *scope = VEC_LAST(&r->braces).is_namespace && !is_parameter ? VEC_LAST(&r->braces).scope : "";
    void **known = map_slot(r->editor->arena, scopes, name->name->id);
    *known = !*known || !strcmp(*known, scope) ? (void *)scope : "";
}

/* From the `struct`, `class`, `union` or `using` that follows a template's parameters. */
static void note_template(Rewriter *r, const Token *key)
{
    const Token *name = skim_attributes(key + 1);
    if (name->kind != TOKEN_IDENTIFIER || name[1].kind == TOKEN_SCOPE)
        return;
    bool is_parameter = r->declaration->kind != TOKEN_KW_TEMPLATE || skim_step(r->declaration) != key;
    note_scope(r, &r->template_scopes, name, is_parameter);
}

/* From the keyword that may begin the declaration of a type. */
static void note_type(Rewriter *r, const Token *key)
{
    const Token *name = key->kind == TOKEN_KW_TYPEDEF ? skim_declaration(key).name : skim_attributes(key + 1);
    if (name && name->kind == TOKEN_IDENTIFIER && name[1].kind != TOKEN_SCOPE)
        note_scope(r, &r->type_scopes, name, false);
}

/* The same for a member that is named after its type, as in `Shape Shape;` and `Kind Kind();`. */
static void qualify_renamed_type(Rewriter *r, const Token *type)
{
    TokenKind before = type[-1].kind;
    const char *scope = map_get(&r->type_scopes, type->name->id);
    if (scope && *scope && !VEC_LAST(&r->braces).is_namespace && before != TOKEN_SCOPE && before != TOKEN_KW_STRUCT &&
        before != TOKEN_KW_CLASS && before != TOKEN_KW_UNION && before != TOKEN_KW_ENUM)
        editor_insert_before(r->editor, type, arena_printf(r->editor->arena, " %s", scope));
}

/* In a class, g++ refuses `typedef Box<T> Box;` and `using Box = Box<T>;`, which nvcc accepts and CUB is full of. It
 * has nothing against `::cub::Box<T>`. */
static void qualify_renamed_template(Rewriter *r, const Token *name)
{
    if (name->kind != TOKEN_IDENTIFIER || name[1].kind != TOKEN_LESS)
        return;
    const Token *alias = name[-1].kind == TOKEN_ASSIGN ? name - 2 : skim_step(name);
    const char *scope = alias->name == name->name ? map_get(&r->template_scopes, name->name->id) : NULL;
    if (scope && *scope)
        editor_insert_before(r->editor, name, arena_printf(r->editor->arena, " %s", scope));
}

/* g++ refuses `struct ::a::B<int> { ... }`, which nvcc accepts. Only a namespace around `a` may hold it, so the name
 * means the same without its first `::`. */
static void unroot_class_head(Rewriter *r, const Token *key)
{
    if (key[1].kind != TOKEN_SCOPE)
        return;
    const Token *end = key + 1;
    while (end->kind == TOKEN_SCOPE && end[1].kind == TOKEN_IDENTIFIER)
        end = skim_step(end + 1);
    if (end->kind == TOKEN_LBRACE || end->kind == TOKEN_COLON)
        editor_erase(r->editor, key + 1, key + 2);
}

static void replace(Rewriter *r, const Token *token, const char *text)
{
    editor_erase(r->editor, token, token + 1);
    if (*text)
        editor_insert_before(r->editor, token, text);
}

static void visit(Rewriter *r, const Token *token)
{
    TokenKind kind = token->kind;
    bool is_key = kind == TOKEN_KW_STRUCT || kind == TOKEN_KW_CLASS || kind == TOKEN_KW_UNION || kind == TOKEN_KW_USING;
    if (skim_closes_angle(token - 1) && (is_key || (kind == TOKEN_KW_TYPENAME && skim_step(r->declaration) > token)))
        note_template(r, token);
    if (is_key || kind == TOKEN_KW_ENUM || kind == TOKEN_KW_TYPEDEF)
        note_type(r, token);
    if (kind == TOKEN_IDENTIFIER && token[1].name == token->name)
        qualify_renamed_type(r, token);
    if (is_key)
        unroot_class_head(r, token);
    switch (kind) {
    case TOKEN_KW_TYPEDEF: qualify_renamed_template(r, token + 1); break;
    case TOKEN_KW_USING:
        if (token[1].kind == TOKEN_IDENTIFIER && token[2].kind == TOKEN_ASSIGN)
            qualify_renamed_template(r, token + 3);
        break;
    case TOKEN_SEMICOLON: r->declaration = token + 1; break;
    case TOKEN_LBRACE: open_brace(r, token); break;
    case TOKEN_RBRACE: close_brace(r, token); break;
    case TOKEN_KW_HOST:
    case TOKEN_KW_SHARED:
    case TOKEN_KW_CONSTANT:
    case TOKEN_KW_GRID_CONSTANT: replace(r, token, ""); break;
    case TOKEN_KW_MANAGED: replace(r, token, "__attribute__((used))"); break;
    case TOKEN_KW_FORCEINLINE: replace(r, token, "inline"); break;
    case TOKEN_KW_LAUNCH_BOUNDS: editor_erase(r->editor, token, token_skip(token + 1)); break;
    case TOKEN_KW_NOINLINE:
        if (token[-1].kind != TOKEN_LPAREN && token[-1].kind != TOKEN_COMMA)
            replace(r, token, "");
        break;
    case TOKEN_KW_DEVICE:
        replace(r, token, "");
        rewrite_device_function(r, token);
        break;
    case TOKEN_KW_GLOBAL:
        replace(r, token, "");
        rewrite_kernel(r, token);
        break;
    case TOKEN_SHL:
        if (skim_is_launch(token))
            rewrite_launch(r, token);
        break;
    case TOKEN_KW_STRUCT:
        if (!r->insertion && name_is(token[1].name, "__barracuda_device_functions"))
            r->insertion = token;
        break;
    default: break;
    }
}

Rewritten host_rewrite(Editor *editor, const char *(*mark_intrinsic)(Arena *, const Name *))
{
    Arena *arena = editor->arena;
    const HostText *source = editor->source;
    Rewriter r = {.editor = editor, .mark_intrinsic = mark_intrinsic, .lambdas = lambdas_rewrite(editor)};
    vocabulary_init(&r.vocabulary, source->names, editor->diags);
    r.declaration = r.checked = source->tokens;
    VEC_PUSH(arena, &r.braces, ((Brace){"::", r.declaration, true}));
    for (const Token *token = source->tokens; token->kind != TOKEN_END;) {
        if (token == r.erased_body) {
            r.declaration = token = token_skip(token);
        } else {
            visit(&r, token++);
        }
    }
    /* clang++ would take these as its own, and is stricter about them than nvcc. */
    for (uint32_t i = 0; i < source->pragmas.count; i++)
        if (!strcmp(source->pragmas.items[i].word, "unroll") || !strcmp(source->pragmas.items[i].word, "nounroll"))
            editor_erase_pragma(editor, &source->pragmas.items[i]);
    TokenRefVec hidden = r.insertion ? references_to_hide(arena, source->tokens, r.insertion) : (TokenRefVec){0};
    for (uint32_t i = 0; i < hidden.count; i++)
        replace(&r, hidden.items[i], references_hidden_name(arena, hidden.items[i]));
    return (Rewritten){r.kernels, r.lambdas.by_number, r.has_kernel_templates};
}
