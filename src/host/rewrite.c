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

static bool takes_operand(TokenKind kind)
{
    return kind == TOKEN_KW_ATTRIBUTE || kind == TOKEN_KW_LAUNCH_BOUNDS || kind == TOKEN_KW_ALIGNAS ||
           kind == TOKEN_KW_DECLTYPE || kind == TOKEN_KW_TYPEOF || kind == TOKEN_KW_NOEXCEPT || kind == TOKEN_KW_THROW;
}

static const Token *skip_operator_name(const Token *token)
{
    token = token[1].kind == TOKEN_LPAREN ? token_skip(token + 1) : token + 1;
    while (token->kind != TOKEN_LPAREN && token->kind != TOKEN_END)
        token++;
    return token;
}

/* From a qualifier on. The body is NULL unless the declaration defines a function or a lambda. */
static FunctionDefinition find_definition(const Token *start, const Token *qualifier)
{
    FunctionDefinition found = {.start = start};
    bool is_lambda = qualifier[-1].kind == TOKEN_RBRACKET && qualifier[-2].kind != TOKEN_RBRACKET;
    bool has_initializers = false;
    for (const Token *token = qualifier; token_bracket_change(token) >= 0;) {
        if (token->kind == TOKEN_END || token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_ASSIGN)
            break;
        bool follows_name =
            token[-1].kind == TOKEN_IDENTIFIER || token[-1].kind == TOKEN_GREATER || token[-1].kind == TOKEN_SHR;
        if (token->kind == TOKEN_LBRACE && (found.parameters || is_lambda) && !(has_initializers && follows_name)) {
            found.body = token;
            break;
        }
        if (token->kind == TOKEN_LPAREN && !found.parameters && !takes_operand(token[-1].kind))
            found.parameters = token;
        has_initializers |= token->kind == TOKEN_COLON;
        found.has_trailing_result |= token->kind == TOKEN_ARROW;
        token = token->kind == TOKEN_KW_OPERATOR ? skip_operator_name(token) : token_skip_angles(token_skip(token));
    }
    if (is_lambda)
        found.start = qualifier - (qualifier[-1].kind == TOKEN_KW_HOST);
    return found;
}

static bool has_specifier(const FunctionDefinition *function, TokenKind kind)
{
    const Token *end = function->parameters ? function->parameters : function->body;
    for (const Token *token = function->start; token < end; token = token_skip_angles(token + 1))
        if (token->kind == kind)
            return true;
    return false;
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
        if (!qualifier || strstr(text, "__host__") || strstr(text, "typename") ||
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
    FunctionDefinition function = find_definition(r->declaration, qualifier);
    if (!function.body)
        return;
    /* The host may need a constant that the body computes, or a type that it decides. */
    bool stays = has_specifier(&function, TOKEN_KW_HOST) || has_specifier(&function, TOKEN_KW_CONSTEXPR) ||
                 (has_specifier(&function, TOKEN_KW_AUTO) && !function.has_trailing_result);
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
    FunctionDefinition function = find_definition(r->declaration, qualifier);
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

static bool closes_angle(const Token *token)
{
    return token->kind == TOKEN_GREATER || token->kind == TOKEN_SHR;
}

/* Walks back over the postfix expression that ends before `token`. */
static const Token *find_callee(const Token *token)
{
    for (;;) {
        token--;
        if (token->kind == TOKEN_RPAREN || token->kind == TOKEN_RBRACKET || closes_angle(token)) {
            token = token_opener(token);
            if (token->kind != TOKEN_LPAREN || ends_operand(token - 1) || closes_angle(token - 1))
                continue;
            return token;
        }
        if (!ends_operand(token))
            return token + 1;
        token -= token[-1].kind == TOKEN_KW_TEMPLATE;
        if (token[-1].kind != TOKEN_SCOPE && token[-1].kind != TOKEN_DOT && token[-1].kind != TOKEN_ARROW)
            return token;
        token--;
        if (token->kind == TOKEN_SCOPE && !ends_operand(token - 1) && !closes_angle(token - 1))
            return token;
    }
}

/* The `(` after `>>>`, or NULL. Sets `*angles` to the number of `>` before it, which may also close a template's. */
static const Token *find_launch_arguments(const Token *token, int *angles)
{
    for (*angles = 0; token->kind != TOKEN_END && token->kind != TOKEN_SEMICOLON; token = token_skip(token)) {
        if (token->kind == TOKEN_LPAREN && *angles >= 3)
            return token;
        *angles = closes_angle(token) ? *angles + (int)token->name->length : 0;
    }
    return NULL;
}

static void rewrite_launch(Rewriter *r, const Token *opener)
{
    Editor *editor = &r->editor;
    int angles;
    const Token *callee = find_callee(opener), *arguments = find_launch_arguments(opener + 2, &angles);
    if (callee == opener || !arguments) {
        diag_error(editor->diags, opener->loc, "a launch has the form kernel<<<grid, block>>>(arguments)");
        return;
    }
    const Token *closer = arguments;
    while (closes_angle(closer - 1))
        closer--;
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
    bool goes_on = brace[1].kind == TOKEN_COMMA || brace[1].kind == TOKEN_RPAREN || closes_angle(brace + 1);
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
        if (token[1].kind == TOKEN_LESS && token[-1].kind != TOKEN_KW_OPERATOR)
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
