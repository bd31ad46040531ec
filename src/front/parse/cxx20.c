/* The tokens that only C++20 has. They are found after preprocessing, so that older programs may use their names. */
#include "front/parse/parse.h"
#include "front/parse/parser.h"

static TokenKind later_keyword(const Name *name)
{
    static const struct {
        const char *spelling;
        TokenKind kind;
    } keywords[] = {{"char8_t", TOKEN_KW_CHAR8_T},     {"co_await", TOKEN_KW_COROUTINE},
                    {"co_return", TOKEN_KW_COROUTINE}, {"co_yield", TOKEN_KW_COROUTINE},
                    {"concept", TOKEN_KW_CONCEPT},     {"consteval", TOKEN_KW_CONSTEXPR},
                    {"constinit", TOKEN_KW_EXTENSION}, {"requires", TOKEN_KW_REQUIRES}};
    for (size_t i = 0; (name->text[0] == 'c' || name->text[0] == 'r') && i < COUNT_OF(keywords); i++)
        if (name_is(name, keywords[i].spelling))
            return keywords[i].kind;
    return TOKEN_IDENTIFIER;
}

TokenVec with_cxx20_tokens(Names *names, TokenVec tokens)
{
    TokenVec out = {0};
    VEC_RESERVE(names->arena, &out, tokens.count);
    for (uint32_t i = 0; i < tokens.count; i++) {
        Token token = tokens.items[i];
        const Token *next = &tokens.items[MIN(i + 1, tokens.count - 1)];
        if (token.kind == TOKEN_IDENTIFIER) {
            token.kind = (uint16_t)later_keyword(token.name);
        } else if (token.kind == TOKEN_LESS_EQUAL && next->kind == TOKEN_GREATER &&
                   !(next->flags & TOKEN_AFTER_SPACE)) {
            token.kind = TOKEN_KW_SPACESHIP;
            token.name = names_get(names, "<=>");
            i++;
        }
        VEC_PUSH(names->arena, &out, token);
    }
    return out;
}

/* [cpp.pre]: a line that starts so is a module's directive, whatever else its first word means. */
static bool starts_module_directive(const Token *token)
{
    token += name_is(token->name, "export");
    TokenKind next = token->kind == TOKEN_IDENTIFIER ? (TokenKind)token[1].kind : TOKEN_END;
    if (next == TOKEN_IDENTIFIER || next == TOKEN_COLON)
        return is_word(token, "module") || is_word(token, "import");
    return next == TOKEN_SEMICOLON ? is_word(token, "module")
                                   : (next == TOKEN_LESS || next == TOKEN_STRING) && is_word(token, "import");
}

void parse_refuse_modules(Diags *diags, const Token *tokens)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token->flags & TOKEN_STARTS_LINE && starts_module_directive(token) &&
            !(token[1].flags & TOKEN_STARTS_LINE)) {
            diag_error(diags, token->loc, "C++20's modules are not supported; use #include");
            return;
        }
    }
}

/* `requires (T a) { ... }` becomes one group. Returns the position after it. */
static uint32_t group_requirements(Sema *s, Token *tokens, uint32_t position)
{
    uint32_t end = step_over(s, position + 1);
    if (kind_at(s, position + 1) == TOKEN_LPAREN)
        end = step_over(s, end);
    tokens[position].kind = TOKEN_KW_REQUIREMENTS;
    s->parser->closers[position] = end - 1;
    return end;
}

static uint32_t after_primary(Sema *s, Token *tokens, uint32_t position)
{
    if (kind_at(s, position) == TOKEN_KW_REQUIRES)
        return group_requirements(s, tokens, position);
    if (kind_at(s, position) == TOKEN_IDENTIFIER && is_type_trait(tokens[position].name))
        position += kind_at(s, position + 1) == TOKEN_LPAREN;
    for (;; position++) {
        position += kind_at(s, position) == TOKEN_SCOPE;
        position += kind_at(s, position) == TOKEN_KW_TEMPLATE;
        position += kind_at(s, position) == TOKEN_KW_DECLTYPE;
        bool is_name = kind_at(s, position) == TOKEN_IDENTIFIER;
        position = step_over(s, position);
        if (is_name && kind_at(s, position) == TOKEN_LESS)
            position = MAX(after_angles(s, position), position);
        if (kind_at(s, position) != TOKEN_SCOPE)
            return position;
    }
}

/* So does `requires A<T> && (B || C)`, which is made of primary expressions, [temp.pre]. */
static void group_clause(Sema *s, Token *tokens, uint32_t position)
{
    uint32_t end = after_primary(s, tokens, position + 1);
    while (kind_at(s, end) == TOKEN_AMP_AMP || kind_at(s, end) == TOKEN_PIPE_PIPE)
        end = after_primary(s, tokens, end + 1);
    s->parser->closers[position] = end - 1;
}

/* Only `requires (...) {` could be either: a clause before a function's body, or an expression with parameters. */
static bool begins_requirements(const Sema *s, uint32_t position, bool is_in_concept)
{
    TokenKind before = kind_at(s, position - 1), next = kind_at(s, position + 1);
    if (next != TOKEN_LPAREN || kind_at(s, step_over(s, position + 1)) != TOKEN_LBRACE)
        return next == TOKEN_LBRACE;
    if (before == TOKEN_AMP_AMP)
        return is_in_concept ||
               (kind_at(s, position - 2) != TOKEN_RPAREN && kind_at(s, position - 2) != TOKEN_KW_CONST);
    return before == TOKEN_ASSIGN || before == TOKEN_LPAREN || before == TOKEN_COMMA || before == TOKEN_BANG ||
           before == TOKEN_PIPE_PIPE || before == TOKEN_LESS || before == TOKEN_KW_RETURN || before == TOKEN_QUESTION ||
           before == TOKEN_COLON || before == TOKEN_KW_REQUIRES;
}

void group_constraints(Sema *s, Token *tokens)
{
    bool is_in_concept = false;
    for (uint32_t i = 0; i < s->token_count; i++) {
        TokenKind kind = kind_at(s, i);
        is_in_concept = kind == TOKEN_KW_CONCEPT || (is_in_concept && kind != TOKEN_SEMICOLON);
        if (kind == TOKEN_KW_REQUIRES && begins_requirements(s, i, is_in_concept))
            group_requirements(s, tokens, i);
        else if (kind == TOKEN_KW_REQUIRES)
            group_clause(s, tokens, i);
    }
}
