/* lexer.h - preprocessing tokens from source text. Comments and spliced lines vanish. */
#ifndef BARRACUDA_PP_LEXER_H
#define BARRACUDA_PP_LEXER_H
#include "base/diag.h"
#include "front/pp/token.h"

/* What all the lexers of a translation unit share. */
typedef struct {
    Names *names;
    Diags *diags;
    Name *punctuators[TOKEN_FIRST_KEYWORD];
} Vocabulary;

/* A copy of a Lexer can look ahead without disturbing the original. */
typedef struct {
    const Vocabulary *vocabulary;
    const SourceFile *file;
    const char *next;
    bool at_line_start;
    bool in_directive; /* the end of the line then reads as TOKEN_END */
} Lexer;

/* Also marks the keywords in `names`. */
void vocabulary_init(Vocabulary *vocabulary, Names *names, Diags *diags);

Lexer lexer_start(const Vocabulary *vocabulary, const SourceFile *file);
Token lexer_next(Lexer *lexer);
/* The first character of the next token; '\n' at the end of a directive and 0 at the end of the file. */
char lexer_peek(const Lexer *lexer);
/* The rest of a directive's line, as written. */
const char *lexer_rest_of_line(Lexer *lexer);
/* Reads `<name>` or `"name"`, with its delimiters. NULL if neither comes next. */
const char *lexer_header_name(Lexer *lexer);
/* Moves past the next `#` that starts a line. Returns false at the end of the file. */
bool lexer_skip_to_directive(Lexer *lexer);

/* The length of the token that starts `text`; 0 for a comment. */
size_t lexer_measure(const char *text);
/* A token with no position. Its kind is TOKEN_END unless `text` is exactly one token. */
Token lexer_token_from(const Vocabulary *vocabulary, const char *text);

/* An identifier, a keyword, or an operator spelled with letters. */
bool token_is_word(const Token *token);
#endif
