#include "pp/token.h"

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
#include "pp/tokens.def"
    };
    return texts[kind];
}
