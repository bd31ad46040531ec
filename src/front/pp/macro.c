/* macro.c - reading #define. */
#include "front/pp/state.h"

static bool reject(Preprocessor *pp, const Token *token, const char *problem)
{
    diag_error(pp->diags, token->loc, "%s", problem);
    return false;
}

static int32_t parameter_index(const Preprocessor *pp, const Name *name)
{
    for (uint32_t i = 0; i < pp->parameters.count; i++)
        if (pp->parameters.items[i] == name)
            return (int32_t)i;
    return NOT_A_PARAMETER;
}

static bool read_parameters(Preprocessor *pp, Lexer *lexer, Macro *macro)
{
    Token token = lexer_next(lexer);
    if (token.kind == TOKEN_RPAREN)
        return true;
    for (;; token = lexer_next(lexer)) {
        Name *name = token.kind == TOKEN_ELLIPSIS ? names_get(pp->names, "__VA_ARGS__") : token.name;
        if (token.kind != TOKEN_ELLIPSIS && !token_is_word(&token))
            return reject(pp, &token, "expected the name of a macro parameter");
        if (parameter_index(pp, name) != NOT_A_PARAMETER)
            return reject(pp, &token, "two parameters of this macro have the same name");
        VEC_PUSH(pp->arena, &pp->parameters, name);
        if (token.kind != TOKEN_ELLIPSIS)
            token = lexer_next(lexer);
        macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
        if (macro->is_variadic)
            token = lexer_next(lexer);
        if (token.kind == TOKEN_RPAREN)
            return true;
        if (token.kind != TOKEN_COMMA || macro->is_variadic)
            return reject(pp, &token, "expected ')' after the macro's parameters");
    }
}

static bool check_paste_ends(Preprocessor *pp, const BodyToken *start, const BodyToken *end)
{
    if (start == end || (start->token.kind != TOKEN_HASH_HASH && end[-1].token.kind != TOKEN_HASH_HASH))
        return true;
    return reject(pp, &(start->token.kind == TOKEN_HASH_HASH ? start : end - 1)->token,
                  "'##' needs a token on each side");
}

static bool match_optional(Preprocessor *pp, uint32_t start)
{
    BodyToken *body = pp->body.items;
    for (uint32_t i = start + 1, depth = 0; i < pp->body.count && !name_is(body[i].token.name, "__VA_OPT__"); i++) {
        depth += body[i].token.kind == TOKEN_LPAREN;
        if (!depth)
            break;
        if (body[i].token.kind == TOKEN_RPAREN && !--depth) {
            body[start].optional_end = i;
            return check_paste_ends(pp, &body[start + 2], &body[i]);
        }
    }
    return reject(pp, &body[start].token, "expected '(...)', with no other __VA_OPT__ inside, after __VA_OPT__");
}

static bool check_body(Preprocessor *pp, const Macro *macro)
{
    const BodyToken *body = pp->body.items;
    for (uint32_t i = pp->body.count; macro->kind == MACRO_FUNCTION && i-- > 0;) {
        if (macro->is_variadic && name_is(body[i].token.name, "__VA_OPT__") && !match_optional(pp, i))
            return false;
        bool has_operand =
            i + 1 < pp->body.count && (body[i + 1].parameter != NOT_A_PARAMETER || body[i + 1].optional_end);
        if (body[i].token.kind == TOKEN_HASH && !has_operand)
            return reject(pp, &body[i].token, "expected a macro parameter after '#'");
    }
    return !pp->body.count || check_paste_ends(pp, body, body + pp->body.count);
}

/* Reads what follows the macro's name. */
static bool read_definition(Preprocessor *pp, Lexer *lexer, Macro *macro)
{
    pp->parameters.count = pp->body.count = 0;
    Token token = lexer_next(lexer);
    macro->kind = token.kind == TOKEN_LPAREN && !(token.flags & TOKEN_AFTER_SPACE) ? MACRO_FUNCTION : MACRO_OBJECT;
    if (macro->kind == MACRO_FUNCTION) {
        if (!read_parameters(pp, lexer, macro))
            return false;
        token = lexer_next(lexer);
    }
    for (token.flags = 0; token.kind != TOKEN_END; token = lexer_next(lexer)) {
        BodyToken item = {token, parameter_index(pp, token.name), 0};
        VEC_PUSH(pp->arena, &pp->body, item);
    }
    if (!check_body(pp, macro))
        return false;
    macro->parameter_count = pp->parameters.count;
    macro->body_count = pp->body.count;
    macro->body = arena_copy(pp->arena, pp->body.items, pp->body.count * sizeof(BodyToken));
    return true;
}

Macro *pp_macro(Preprocessor *pp, const Name *name)
{
    Macro *macro = name->macro;
    if (macro->kind == MACRO_UNREAD) {
        Lexer lexer = lexer_start(&pp->vocabulary, sources_file(pp->diags->sources, macro->loc));
        lexer.next += macro->loc - lexer.file->start + name->length;
        lexer.at_line_start = false;
        lexer.in_directive = true;
        read_definition(pp, &lexer, macro);
    }
    return macro;
}

static bool same_definition(const Macro *a, const Macro *b)
{
    if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->body_count != b->body_count)
        return false;
    for (uint32_t i = 0; i < a->body_count; i++) {
        const BodyToken *left = &a->body[i], *right = &b->body[i];
        if (left->parameter != right->parameter ||
            (left->parameter == NOT_A_PARAMETER && left->token.name != right->token.name))
            return false;
    }
    return true;
}

void pp_define(Preprocessor *pp, const Token *name)
{
    Lexer *lexer = pp_lexer(pp);
    Macro *macro = ARENA_NEW(pp->arena, Macro), *older = name->name->macro;
    *macro = (Macro){.kind = MACRO_UNREAD, .loc = name->loc};
    if (lexer->file->is_library) {
        lexer->next += strcspn(lexer->next, "\n"); /* the index keeps each directive on one line */
        name->name->macro = macro;
        return;
    }
    if (!read_definition(pp, lexer, macro))
        return;
    if (older && older->loc && !sources_in_library(pp->diags->sources, older->loc) && !same_definition(older, macro)) {
        diag_warning(pp->diags, name->loc, "macro '%s' is redefined", name->name->text);
        diag_note(pp->diags, older->loc, "its earlier definition is here");
    }
    name->name->macro = macro;
}
