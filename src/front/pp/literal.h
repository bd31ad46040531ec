/* literal.h - the values of number, character and string tokens.
 * Each function returns false after it reports a malformed literal. Choosing the type is left to the caller. */
#ifndef BARRACUDA_PP_LITERAL_H
#define BARRACUDA_PP_LITERAL_H
#include "base/diag.h"
#include "front/pp/token.h"

typedef enum {
    LITERAL_DOUBLE,
    LITERAL_FLOAT,
    LITERAL_LONG_DOUBLE,
    LITERAL_FLOAT16,
    LITERAL_BFLOAT16,
    LITERAL_FLOAT32,
    LITERAL_FLOAT32X,
    LITERAL_FLOAT64,
    LITERAL_FLOAT64X,
    LITERAL_FLOAT128,
    LITERAL_QUAD
} FloatSuffix;

typedef struct {
    bool is_floating;
    uint64_t integer;
    bool is_decimal, is_unsigned;
    uint8_t long_count;   /* 1 for `l`, 2 for `ll` */
    long double floating; /* rounded once to a float or a double, if its suffix says so */
    FloatSuffix float_suffix;
    const char *user_suffix; /* the end of the token's text, if that names a literal operator; or NULL */
} NumberLiteral;

typedef enum { ENCODING_PLAIN, ENCODING_UTF8, ENCODING_UTF16, ENCODING_UTF32, ENCODING_WIDE } Encoding;

typedef struct {
    Encoding encoding;
    uint32_t value;    /* not sign-extended */
    bool is_multichar; /* as in 'ab', which is an int */
    const char *user_suffix;
} CharacterLiteral;

typedef struct {
    Encoding encoding;
    const char *bytes;          /* little-endian units, then a zero unit */
    uint32_t length, unit_size; /* `length` counts units, without the zero one */
    const char *user_suffix;
} StringLiteral;

bool literal_number(Diags *diags, const Token *token, NumberLiteral *number);
bool literal_character(Diags *diags, const Token *token, CharacterLiteral *character);
/* Joins `count` adjacent string tokens. */
bool literal_string(Diags *diags, Arena *arena, const Token *tokens, uint32_t count, StringLiteral *string);
#endif
