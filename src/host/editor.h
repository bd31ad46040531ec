/* editor.h - changes preprocessed C++ by its tokens. Every token that stays keeps its line, so the host compiler's
 * messages point at the user's own source. */
#ifndef BARRACUDA_HOST_EDITOR_H
#define BARRACUDA_HOST_EDITOR_H
#include "base/diag.h"
#include "front/pp/skim.h"

typedef struct {
    uint32_t offset, order;
    const char *text;
} Insertion;

typedef struct {
    Arena *arena;
    Diags *diags;
    const SourceFile *file;
    char *text;          /* a copy, in which erased tokens become spaces */
    const Token *tokens; /* without directives; TOKEN_END stands before the first and after the last */
    VEC(Insertion) insertions;
} Editor;

/* Also makes positions in `file` follow its line markers. */
Editor editor_open(Names *names, Diags *diags, const SourceFile *file);
/* Erases the tokens from `start` up to, but not including, `end`. */
void editor_erase(Editor *editor, const Token *start, const Token *end);
/* Insertions at one place keep their order. The text holds no line break. */
void editor_insert_before(Editor *editor, const Token *token, const char *text);
void editor_insert_after(Editor *editor, const Token *token, const char *text);
/* Those tokens as one line. */
const char *editor_spell(const Editor *editor, const Token *start, const Token *end);
Buffer editor_finish(Editor *editor);
#endif
