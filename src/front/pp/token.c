#include "front/pp/token.h"

const char *token_kind_text(TokenKind kind)
{
    static const char *const texts[TOKEN_KIND_COUNT] = {
        [TOKEN_END] = "end of file",
        [TOKEN_IDENTIFIER] = "identifier",
        [TOKEN_NUMBER] = "number",
        [TOKEN_CHARACTER] = "character literal",
        [TOKEN_STRING] = "string literal",
        [TOKEN_STRAY] = "stray character",
        [TOKEN_PRAGMA_UNROLL] = "#pragma unroll",
        [TOKEN_PRAGMA_PACK] = "#pragma pack",
        [TOKEN_PRAGMA_OTHER] = "#pragma",
        [TOKEN_PRAGMA_END] = "end of pragma",
#define PUNCTUATOR(kind, spelling) [TOKEN_##kind] = (spelling),
#define KEYWORD(kind, spelling) [TOKEN_KW_##kind] = (spelling),
#define ALIAS(kind, spelling)
#include "front/pp/tokens.def"
    };
    return texts[kind];
}

const char *token_class_text(const Token *token)
{
    if (token->kind <= TOKEN_PRAGMA_END)
        return token->kind <= TOKEN_STRAY ? token_kind_text(token->kind) : "pragma";
    return token_is_keyword(token) ? "keyword" : "punctuator";
}

int token_bracket_change(const Token *token)
{
    if (token->kind == TOKEN_LPAREN || token->kind == TOKEN_LBRACKET || token->kind == TOKEN_LBRACE)
        return 1;
    return -(token->kind == TOKEN_RPAREN || token->kind == TOKEN_RBRACKET || token->kind == TOKEN_RBRACE);
}

const Token *token_skip(const Token *token)
{
    for (int depth = 0; token->kind != TOKEN_END;)
        if ((depth += token_bracket_change(token++)) <= 0)
            break;
    return token;
}
