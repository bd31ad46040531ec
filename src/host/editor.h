/* editor.h - changes preprocessed C++ by its tokens. Every token that stays keeps its line, so the host compiler's
 * messages point at the user's own source. */
#ifndef BARRACUDA_HOST_EDITOR_H
#define BARRACUDA_HOST_EDITOR_H
#include "base/diag.h"
#include "front/pp/pp.h"
#include "front/pp/skim.h"

/* A line that starts with `#pragma`. */
typedef struct {
    SourceLoc start, end;
    const char *word, *second_word; /* "GCC" and "unroll"; "" where there is none */
    bool is_own;                    /* it is not in a system header */
} Pragma;

/* The host compiler's preprocessed text. The tokens of system headers are marked TOKEN_IN_LIBRARY, and those of the
 * C++ library HOST_TOKEN_IS_STANDARD as well. */
typedef struct {
    Names *names;
    const SourceFile *file;
    const Token *tokens; /* without directives; TOKEN_END stands before the first and after the last */
    uint32_t token_count;
    VEC(Pragma) pragmas;
    TextVec system_headers;
} HostText;

enum { HOST_TOKEN_IS_STANDARD = 1 << 15 };

/* Also makes positions in `file` follow its line markers. */
HostText host_text_read(Arena *arena, Diags *diags, const SourceFile *file);

typedef struct {
    uint32_t offset, order;
    const char *text;
} Insertion;

typedef VEC(Insertion) InsertionVec;

typedef struct {
    Arena *arena;
    Diags *diags;
    const HostText *source;
    char *text; /* a copy, in which erased tokens become spaces */
    InsertionVec insertions;
} Editor;

Editor editor_open(Diags *diags, const HostText *source);
/* Erases the tokens from `start` up to, but not including, `end`. */
void editor_erase(Editor *editor, const Token *start, const Token *end);
/* The same, with the pragmas among them that speak of a statement. */
void editor_erase_statements(Editor *editor, const Token *start, const Token *end);
void editor_erase_pragma(Editor *editor, const Pragma *pragma);
/* Insertions at one place keep their order. The text holds no line break. */
void editor_insert_before(Editor *editor, const Token *token, const char *text);
void editor_insert_after(Editor *editor, const Token *token, const char *text);
bool editor_has_erased(const Editor *editor, const Token *token);
void editor_sort_insertions(Editor *editor);
/* Once they are sorted: those from `first` to `last`, both included. */
InsertionVec editor_insertions_within(const Editor *editor, SourceLoc first, SourceLoc last);
/* Those tokens as one line. */
const char *editor_spell(const Editor *editor, const Token *start, const Token *end);
Buffer editor_finish(Editor *editor);
/* The same program, laid out so that line N + 1 of the file `path` holds token N, with what was inserted before it. */
Buffer editor_finish_by_token(Editor *editor, const char *path);
#endif
