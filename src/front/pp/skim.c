#include "front/pp/skim.h"

bool skim_may_take_arguments(TokenKind kind)
{
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_KW_TEMPLATE || kind == TOKEN_KW_STATIC_CAST ||
           kind == TOKEN_KW_REINTERPRET_CAST || kind == TOKEN_KW_CONST_CAST || kind == TOKEN_KW_DYNAMIC_CAST;
}

/* How many lists of template arguments the token could close. */
static int angles_closed(const Token *token)
{
    return (token->kind == TOKEN_GREATER) + 2 * (token->kind == TOKEN_SHR);
}

bool skim_is_requires(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER && token->name->length == strlen("requires") &&
           name_is(token->name, "requires");
}

bool skim_closes_angle(const Token *token)
{
    return angles_closed(token) > 0;
}

/* Whether what is being skimmed cannot go on here. */
static bool is_stop(const Token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_SEMICOLON || token_bracket_change(token) < 0;
}

const Token *skim_angles(const Token *token)
{
    if (token->kind != TOKEN_LESS)
        return token;
    const Token *next = token + 1;
    for (int depth = 1; depth > 0; next = token_skip(next)) {
        if (is_stop(next) || next->kind == TOKEN_KW_GLOBAL)
            return token;
        depth += next->kind == TOKEN_LESS && skim_may_take_arguments(next[-1].kind);
        depth -= angles_closed(next);
    }
    return next;
}

const Token *skim_step(const Token *token)
{
    return skim_may_take_arguments(token->kind) ? skim_angles(token + 1) : token_skip(token);
}

const Token *skim_opener(const Token *closer)
{
    bool is_angle = skim_closes_angle(closer);
    const Token *token = closer;
    for (int brackets = 0, angles = 0; token[-1].kind != TOKEN_END; token--) {
        brackets += token_bracket_change(token);
        if (!brackets)
            angles += (token->kind == TOKEN_LESS && skim_may_take_arguments(token[-1].kind)) - angles_closed(token);
        if (brackets > 0 || (!brackets && (!is_angle || angles >= 0)))
            break;
    }
    return token;
}

const Token *skim_attributes(const Token *token)
{
    for (;;) {
        TokenKind kind = token->kind;
        if (kind == TOKEN_LBRACKET && token[1].kind == TOKEN_LBRACKET)
            token = token_skip(token);
        else if (kind == TOKEN_KW_ATTRIBUTE || kind == TOKEN_KW_ALIGNAS || kind == TOKEN_KW_ALIGN ||
                 kind == TOKEN_KW_LAUNCH_BOUNDS)
            token = token_skip(token + 1);
        else
            return token;
    }
}

const Token *skim_access_labels(const Token *token)
{
    while ((token->kind == TOKEN_KW_PUBLIC || token->kind == TOKEN_KW_PROTECTED || token->kind == TOKEN_KW_PRIVATE) &&
           token[1].kind == TOKEN_COLON)
        token += 2;
    return token;
}

static bool leaves_unevaluated(const Token *token)
{
    TokenKind kind = token->kind;
    if (kind == TOKEN_IDENTIFIER)
        return skim_is_requires(token) || name_is(token->name, "__builtin_offsetof");
    return kind == TOKEN_KW_SIZEOF || kind == TOKEN_KW_DECLTYPE || kind == TOKEN_KW_ALIGNOF ||
           kind == TOKEN_KW_TYPEOF ||
           ((kind == TOKEN_KW_NOEXCEPT || kind == TOKEN_KW_TYPEID) && token[1].kind == TOKEN_LPAREN);
}

/* Without parentheses, as in `sizeof f(x).y`, the operand is names and what follows them. */
const Token *skim_unevaluated(const Token *token)
{
    if (!leaves_unevaluated(token))
        return token;
    if ((++token)->kind == TOKEN_LPAREN && token[-1].kind != TOKEN_IDENTIFIER)
        return token_skip(token);
    while (token->kind == TOKEN_STAR || token->kind == TOKEN_ELLIPSIS)
        token++;
    while (token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_SCOPE || token->kind == TOKEN_DOT ||
           token->kind == TOKEN_ARROW || token_bracket_change(token) > 0)
        token = skim_step(token);
    return token;
}

bool skim_names_type(TokenKind kind)
{
    switch (kind) {
    case TOKEN_KW_AUTO:
    case TOKEN_KW_BOOL:
    case TOKEN_KW_CHAR:
    case TOKEN_KW_CHAR8_T:
    case TOKEN_KW_CHAR16_T:
    case TOKEN_KW_CHAR32_T:
    case TOKEN_KW_DOUBLE:
    case TOKEN_KW_FLOAT:
    case TOKEN_KW_FLOAT16:
    case TOKEN_KW_INT:
    case TOKEN_KW_INT128:
    case TOKEN_KW_LONG:
    case TOKEN_KW_SHORT:
    case TOKEN_KW_SIGNED:
    case TOKEN_KW_UNSIGNED:
    case TOKEN_KW_VOID:
    case TOKEN_KW_WCHAR_T: return true;
    default: return false;
    }
}

/* The `(` after one of these holds an operand, and not a function's parameters. */
static bool takes_operand(TokenKind kind)
{
    return kind == TOKEN_KW_DECLTYPE || kind == TOKEN_KW_TYPEOF || kind == TOKEN_KW_NOEXCEPT ||
           kind == TOKEN_KW_THROW || kind == TOKEN_KW_ASM || kind == TOKEN_KW_EXPLICIT;
}

/* From `operator` to the `(` of its parameters. */
static const Token *skip_operator_name(const Token *token)
{
    token = token[1].kind == TOKEN_LPAREN ? token_skip(token + 1) : token + 1;
    while (token->kind != TOKEN_LPAREN && !is_stop(token))
        token = skim_step(token);
    return token;
}

static const Token *skip_handlers(const Token *token)
{
    while (token->kind == TOKEN_KW_CATCH)
        token = token_skip(token_skip(token + 1));
    return token;
}

static const Token *skip_to_end(const Token *token)
{
    while (!is_stop(token))
        token = token_skip(token);
    return token + (token->kind == TOKEN_SEMICOLON);
}

/* From the `(` of the parameters on. In `S() : a{1} {}`, the brace that follows a name is not the body. */
static void skim_function(Skimmed *function, const Token *token)
{
    function->kind = SKIMMED_FUNCTION;
    function->parameters = token;
    for (; !is_stop(token) && token->kind != TOKEN_ASSIGN; token = skim_step(token)) {
        if (token->kind == TOKEN_COMMA && !function->initializers)
            break;
        if (token->kind == TOKEN_COLON && !function->initializers)
            function->initializers = token;
        function->has_trailing_result |= token->kind == TOKEN_ARROW;
        if (token->kind != TOKEN_LBRACE)
            continue;
        if (!function->initializers || (token[-1].kind != TOKEN_IDENTIFIER && !skim_closes_angle(token - 1))) {
            function->body = token;
            function->end = skip_handlers(token_skip(token));
            return;
        }
    }
    function->end = skip_to_end(token);
}

static bool is_class_key(TokenKind kind)
{
    return kind == TOKEN_KW_STRUCT || kind == TOKEN_KW_CLASS || kind == TOKEN_KW_UNION || kind == TOKEN_KW_ENUM;
}

/* As in `int (max)(int a, int b)`. */
static bool is_name_in_parentheses(const Token *token)
{
    return token->kind == TOKEN_LPAREN && token[1].kind == TOKEN_IDENTIFIER && token[2].kind == TOKEN_RPAREN &&
           token[3].kind == TOKEN_LPAREN;
}

Skimmed skim_declaration(const Token *start)
{
    Skimmed found = {.start = start};
    SkimmedKind with_brace = SKIMMED_OTHER;
    bool is_past_name = false;
    const Token *token = start;
    while (!is_stop(token = skim_attributes(token)) && token->kind != TOKEN_ASSIGN) {
        TokenKind kind = token->kind;
        if (kind == TOKEN_KW_OPERATOR || (kind == TOKEN_IDENTIFIER && !is_past_name && !name_is(token->name, "final")))
            found.name = token;
        if (is_name_in_parentheses(token)) {
            found.name = token + 1;
            token += 3;
        }
        if (kind == TOKEN_KW_OPERATOR || kind == TOKEN_LPAREN) {
            skim_function(&found, kind == TOKEN_LPAREN ? token : skip_operator_name(token));
            return found;
        }
        if (kind == TOKEN_LBRACE)
            break;
        if (kind == TOKEN_KW_NAMESPACE || (kind == TOKEN_STRING && token[1].kind == TOKEN_LBRACE))
            with_brace = SKIMMED_NAMESPACE;
        else if (is_class_key(kind))
            with_brace = SKIMMED_CLASS;
        is_past_name |= kind == TOKEN_COLON || kind == TOKEN_COMMA || kind == TOKEN_LBRACKET;
        token = takes_operand(kind) && token[1].kind == TOKEN_LPAREN ? token_skip(token + 1) : skim_step(token);
    }
    if (token->kind == TOKEN_LBRACE && with_brace != SKIMMED_OTHER) {
        found.kind = with_brace;
        found.body = token;
    }
    found.end = found.kind == SKIMMED_NAMESPACE ? token_skip(token) : skip_to_end(token);
    return found;
}

bool skim_has_specifier(const Skimmed *declaration, TokenKind kind)
{
    const Token *end = declaration->body ? declaration->body : declaration->end;
    if (declaration->parameters)
        end = declaration->parameters;
    for (const Token *token = declaration->start; token < end && token->kind != TOKEN_ASSIGN; token = skim_step(token))
        if (token->kind == kind)
            return true;
    return false;
}

static bool is_function_specifier(TokenKind kind)
{
    return kind == TOKEN_KW_INLINE || kind == TOKEN_KW_EXPLICIT || kind == TOKEN_KW_CONSTEXPR ||
           kind == TOKEN_KW_VIRTUAL || kind == TOKEN_KW_TEMPLATE || kind >= TOKEN_KW_GLOBAL;
}

bool skim_is_special_member(const Skimmed *function)
{
    if (!function->name || function->name->kind != TOKEN_IDENTIFIER)
        return false;
    for (const Token *token = function->start; (token = skim_attributes(token)) < function->name;) {
        const Token *next = skim_step(token);
        bool is_label = next->kind == TOKEN_COLON,
             is_scope = next->kind == TOKEN_SCOPE && token->kind == TOKEN_IDENTIFIER;
        if (!is_label && !is_scope && token->kind != TOKEN_TILDE && !is_function_specifier(token->kind))
            return false;
        token = next + (is_label || is_scope);
    }
    return true;
}

bool skim_is_launch(const Token *token)
{
    return token->kind == TOKEN_SHL && token[1].kind == TOKEN_LESS && token[-1].kind != TOKEN_KW_OPERATOR;
}

/* More than three `>` may stand together, since the last of the configuration may be a template's instance. */
const Token *skim_launch_arguments(const Token *opener)
{
    int angles = 0;
    for (const Token *token = opener + 2; !is_stop(token); token = token_skip(token)) {
        if (token->kind == TOKEN_LPAREN && angles >= 3)
            return token;
        angles = skim_closes_angle(token) ? angles + angles_closed(token) : 0;
    }
    return NULL;
}
