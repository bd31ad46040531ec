#include "host/rewrite.h"
#include "base/map.h"
#include "host/references.h"
#include "host/stub.h"

#define DEVICE_ONLY "__device__ __forceinline__"

typedef struct {
    const char *scope;        /* the namespaces around what it holds */
    const Token *declaration; /* the start of the one that it is part of */
} Brace;

typedef struct {
    Editor editor;
    const Library *library;
    VEC(Brace) braces;
    const Token *declaration; /* the first token of the current declaration or statement */
    const Token *erased_body; /* the `{` of the next body to step over */
    const Token *insertion;   /* where device functions can be declared */
    const Token *checked;     /* names before this have been looked for in the library */
    Map declared;
    Map first_kernels; /* by unqualified name: the index of the first */
    Names *names;
    HostKernelVec kernels;
} Rewriter;

/* The declaration that a qualifier stands in. A lambda needs no parameters, as in `[] __device__ { ... }`. */
static Skimmed find_definition(const Token *start, const Token *qualifier)
{
    Skimmed found = skim_declaration(qualifier);
    if (qualifier[-1].kind != TOKEN_RBRACKET || qualifier[-2].kind == TOKEN_RBRACKET)
        found.start = start;
    if (qualifier[1].kind == TOKEN_LBRACE)
        found.body = qualifier + 1;
    else if (found.kind != SKIMMED_FUNCTION)
        found.body = NULL;
    return found;
}

/* The host compiler must know the device's intrinsics wherever a body that stays names them. */
static void declare_intrinsic(Rewriter *r, const Name *name)
{
    void **seen = map_slot(r->editor.arena, &r->declared, name->id);
    if (*seen || !r->insertion)
        return;
    *seen = r;
    const Library *library = r->library;
    for (const LibraryKey *key = library_first_key(library, name->text); key; key = library_next_key(library, key)) {
        const LibraryPiece *piece = &library->pieces[key->piece];
        const char *text = library->text + piece->text, *qualifier = strstr(text, DEVICE_ONLY);
        bool is_member = qualifier && memchr(text, '{', (size_t)(qualifier - text)); /* of a namespace or a class */
        if (!qualifier || is_member || strstr(text, "__host__") || strstr(text, "typename") ||
            strncmp(library->text + library->headers[piece->header].name, "barracuda/device/", 17) != 0)
            continue;
        const char *rest = qualifier + strlen(DEVICE_ONLY);
        char *declaration = arena_printf(r->editor.arena, "%.*s inline %.*s { __builtin_trap(); } ",
                                         (int)(qualifier - text), text, (int)strcspn(rest, "{"), rest);
        for (char *c = declaration; (c = strchr(c, '\n'));)
            *c = ' ';
        editor_insert_before(&r->editor, r->insertion, declaration);
    }
}

static void rewrite_device_function(Rewriter *r, const Token *qualifier)
{
    Skimmed function = find_definition(r->declaration, qualifier);
    if (!function.body)
        return;
    /* The host may need a constant that the body computes, or a type that it decides. */
    bool stays = skim_has_specifier(&function, TOKEN_KW_HOST) || skim_has_specifier(&function, TOKEN_KW_CONSTEXPR) ||
                 (skim_has_specifier(&function, TOKEN_KW_AUTO) && !function.has_trailing_result);
    const Token *end = token_skip(function.body);
    for (r->checked = MAX(r->checked, qualifier); r->checked < (stays ? end : function.body); r->checked++)
        if (r->checked->kind == TOKEN_IDENTIFIER)
            declare_intrinsic(r, r->checked->name);
    if (stays || r->erased_body == function.body)
        return;
    editor_erase(&r->editor, function.body + 1, end - 1);
    editor_insert_after(&r->editor, function.body, "__builtin_trap();");
    r->erased_body = function.body;
}

static void rewrite_kernel(Rewriter *r, const Token *qualifier)
{
    Skimmed function = find_definition(r->declaration, qualifier);
    if (!function.body || !function.parameters || r->erased_body == function.body)
        return;
    HostKernel kernel = stub_write(&r->editor, &function, VEC_LAST(&r->braces).scope, r->kernels.count);
    void **first = map_slot(r->editor.arena, &r->first_kernels, names_get(r->names, strrchr(kernel.name, ':'))->id);
    kernel.is_known_by_name = !*first && function.start->kind != TOKEN_KW_TEMPLATE;
    if (*first)
        r->kernels.items[*(uint32_t *)*first].is_known_by_name = false;
    else
        *first = arena_copy(r->editor.arena, &r->kernels.count, sizeof r->kernels.count);
    VEC_PUSH(r->editor.arena, &r->kernels, kernel);
    r->erased_body = function.body;
}

static bool ends_operand(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_RBRACKET || token->kind == TOKEN_KW_THIS ||
           (token->kind >= TOKEN_KW_CONST_CAST && strstr(token->name->text, "_cast"));
}

/* Walks back over the postfix expression that ends before `token`. */
static const Token *find_callee(const Token *token)
{
    for (;;) {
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

static void rewrite_launch(Rewriter *r, const Token *opener)
{
    Editor *editor = &r->editor;
    const Token *callee = find_callee(opener), *arguments = skim_launch_arguments(opener);
    if (callee == opener || !arguments) {
        diag_error(editor->diags, opener->loc, "a launch has the form kernel<<<grid, block>>>(arguments)");
        return;
    }
    const Token *closer = arguments;
    uint32_t angles = 0;
    while (skim_closes_angle(closer - 1))
        angles += (--closer)->name->length;
    editor_erase(editor, callee, opener + 2);
    editor_insert_before(editor, callee, "(__barracudaPushLaunch(");
    editor_erase(editor, closer, arguments);
    for (; angles > 3; angles--)
        editor_insert_before(editor, closer, "> ");
    editor_insert_before(editor, closer,
                         arena_printf(editor->arena, ") ? (void)0 : %s", editor_spell(editor, callee, opener)));
    editor_insert_after(editor, token_skip(arguments) - 1, ")");
}

static void open_brace(Rewriter *r, const Token *brace)
{
    const Token *token = r->declaration + (r->declaration->kind == TOKEN_KW_INLINE);
    Brace opened = {VEC_LAST(&r->braces).scope, r->declaration};
    if (token->kind == TOKEN_KW_NAMESPACE)
        for (; token < brace; token = token_skip(token))
            if (token->kind == TOKEN_IDENTIFIER)
                opened.scope = arena_printf(r->editor.arena, "%s%s::", opened.scope, token->name->text);
    VEC_PUSH(r->editor.arena, &r->braces, opened);
    r->declaration = brace + 1;
}

/* A declaration goes on after a brace that is only part of an expression in it, as in enable_if_t<trait<T>{}>. */
static void close_brace(Rewriter *r, const Token *brace)
{
    if (r->braces.count == 1)
        return;
    const Token *outer = VEC_POP(&r->braces).declaration;
    bool goes_on = brace[1].kind == TOKEN_COMMA || brace[1].kind == TOKEN_RPAREN || skim_closes_angle(brace + 1);
    r->declaration = goes_on ? outer : brace + 1;
}

static void replace(Rewriter *r, const Token *token, const char *text)
{
    editor_erase(&r->editor, token, token + 1);
    if (*text)
        editor_insert_before(&r->editor, token, text);
}

static void visit(Rewriter *r, const Token *token)
{
    switch (token->kind) {
    case TOKEN_SEMICOLON: r->declaration = token + 1; break;
    case TOKEN_LBRACE: open_brace(r, token); break;
    case TOKEN_RBRACE: close_brace(r, token); break;
    case TOKEN_KW_HOST:
    case TOKEN_KW_SHARED:
    case TOKEN_KW_CONSTANT:
    case TOKEN_KW_GRID_CONSTANT: replace(r, token, ""); break;
    case TOKEN_KW_MANAGED: replace(r, token, "__attribute__((used))"); break;
    case TOKEN_KW_FORCEINLINE: replace(r, token, "inline"); break;
    case TOKEN_KW_LAUNCH_BOUNDS: editor_erase(&r->editor, token, token_skip(token + 1)); break;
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

HostHalf host_rewrite(Arena *arena, Diags *diags, const Library *library, const SourceFile *file)
{
    Names names = {.arena = arena};
    Rewriter r = {.editor = editor_open(&names, diags, file), .library = library, .names = &names};
    r.declaration = r.checked = r.editor.tokens;
    VEC_PUSH(arena, &r.braces, ((Brace){"::", r.declaration}));
    for (const Token *token = r.editor.tokens; token->kind != TOKEN_END;) {
        if (token == r.erased_body) {
            r.declaration = token = token_skip(token);
        } else {
            visit(&r, token++);
        }
    }
    TokenRefVec hidden = r.insertion ? references_to_hide(arena, r.editor.tokens, r.insertion) : (TokenRefVec){0};
    for (uint32_t i = 0; i < hidden.count; i++)
        replace(&r, hidden.items[i], arena_printf(arena, REFERENCE_PREFIX "%s", hidden.items[i]->name->text));
    return (HostHalf){editor_finish(&r.editor), r.kernels};
}
