/* token.h - what the preprocessor hands to the parser: one array for the whole translation unit.
 *
 * The array holds the program and the parts of the device library that it mentions, and ends with TOKEN_END. In it:
 *   - `>>` is two TOKEN_GREATERs, the first marked TOKEN_GLUED, so TOKEN_SHR never appears;
 *   - a launch's `<<<` is TOKEN_SHL and TOKEN_LESS, and its `>>>` is three TOKEN_GREATERs;
 *   - `#pragma unroll` and `#pragma pack` are their token, the macro-expanded operand, and TOKEN_PRAGMA_END;
 *     `#pragma nounroll` reads as `#pragma unroll 1`; no other pragma appears;
 *   - adjacent string literals are still separate tokens. */
#ifndef BARRACUDA_PP_TOKEN_H
#define BARRACUDA_PP_TOKEN_H
#include "base/names.h"
#include "base/source.h"

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER, /* literal.h decodes this and the next two */
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_STRAY, /* a character that starts no token, or an unclosed quote */
    TOKEN_PRAGMA_UNROLL,
    TOKEN_PRAGMA_PACK,
    TOKEN_PRAGMA_OTHER, /* only on request */
    TOKEN_PRAGMA_END,
#define PUNCTUATOR(kind, spelling) TOKEN_##kind,
#define KEYWORD(kind, spelling) TOKEN_KW_##kind,
#define ALIAS(kind, spelling)
#include "front/pp/tokens.def"
    TOKEN_KIND_COUNT,
    TOKEN_FIRST_KEYWORD = TOKEN_KW_ALIGNAS
} TokenKind;

enum {
    TOKEN_STARTS_LINE = 1 << 0,
    TOKEN_AFTER_SPACE = 1 << 1,
    TOKEN_GLUED = 1 << 2,        /* the first half of `>>` */
    TOKEN_IN_MAIN_FILE = 1 << 3, /* written, or expanded, in the file named on the command line */
    TOKEN_IN_LIBRARY = 1 << 4,   /* written, or expanded, in one of the compiler's own headers */
    TOKEN_IN_STANDARD = 1 << 5,  /* written, or expanded, in the host's C or C++ library */
    TOKEN_NO_EXPAND = 1 << 6     /* the preprocessor's own */
};

typedef struct {
    Name *name; /* the spelling, for every kind */
    SourceLoc loc;
    uint16_t kind; /* a TokenKind */
    uint16_t flags;
} Token;

typedef VEC(Token) TokenVec;

/* The spelling of a punctuator or keyword; a description, such as "identifier", of any other kind. */
const char *token_kind_text(TokenKind kind);
/* A description of every kind, such as "keyword". */
const char *token_class_text(const Token *token);

/* 1 for `(`, `[` and `{`, -1 for their closers, and 0 for the rest. */
int token_bracket_change(const Token *token);
/* Past one token, or one whole bracket; never past TOKEN_END. */
const Token *token_skip(const Token *token);

static inline bool token_is_keyword(const Token *token)
{
    return token->kind >= TOKEN_FIRST_KEYWORD;
}
#endif
