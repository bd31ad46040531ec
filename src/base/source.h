/* source.h - source files, and positions in them that fit in 32 bits. */
#ifndef BARRACUDA_BASE_SOURCE_H
#define BARRACUDA_BASE_SOURCE_H
#include "base/vec.h"

/* An offset into all the files laid end to end or, with the top bit set, the index of a SourceExpansion or, with the
 * next one too, of a SourceInlining. 0 is nowhere. The order of two locations says nothing about the order of their
 * tokens. */
typedef uint32_t SourceLoc;
#define SOURCE_EXPANSION_BIT 0x80000000u
#define SOURCE_INLINING_BITS 0xc0000000u

/* What `#line` says: from `first_line` on, lines count from `line` in `path`. */
typedef struct {
    uint32_t first_line, line;
    const char *path;
} LineMark;

typedef struct {
    const char *path;
    const char *text; /* terminated */
    uint32_t size;
    SourceLoc start;
    bool is_library;       /* one of the compiler's own headers */
    bool is_stand_in;      /* its marks name other files, whose text and columns it does not have */
    uint32_t lines_before; /* where `text` is an excerpt of `path` */
    IndexVec line_starts;  /* filled on first use */
    VEC(LineMark) marks;
} SourceFile;

/* A token of a macro's body, at one use of that macro. */
typedef struct {
    SourceLoc spelling, use;
    const char *macro;
} SourceExpansion;

/* The place `inner` in `function`, in the copy that was inlined at `call`. Either may be such a place itself.
 * Whatever does not ask for it sees only the innermost place. */
typedef struct {
    SourceLoc inner, call;
    const char *function;
} SourceInlining;

/* Start one as `Sources sources = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    VEC(SourceFile *) files;
    VEC(SourceExpansion) expansions;
    VEC(SourceInlining) inlinings;
} Sources;

typedef struct {
    const SourceFile *file; /* NULL for nowhere */
    const char *path;
    uint32_t line, column;
    const char *line_text;
} SourcePosition;

/* Keeps `path` and `text`, without copying them. */
SourceFile *sources_add(Sources *sources, const char *path, const char *text, uint32_t size);
/* A token from a macro's body is placed at the outermost use of a macro. */
SourcePosition sources_position(Sources *sources, SourceLoc loc);
/* How much of `line_text` is the line; 0 where its text is unknown. */
uint32_t source_line_length(SourcePosition position);
/* NULL for nowhere. */
const SourceFile *sources_file(const Sources *sources, SourceLoc loc);
/* Whether the position of `loc` lies in one of the compiler's own headers. */
bool sources_in_library(const Sources *sources, SourceLoc loc);
/* Renumbers the lines after the one that holds `loc`. Calls for one file come in order. */
void sources_mark_line(Sources *sources, SourceLoc loc, uint32_t line, const char *path);

SourceLoc sources_add_expansion(Sources *sources, SourceExpansion expansion);
/* NULL if `loc` lies in a file. */
const SourceExpansion *sources_expansion(const Sources *sources, SourceLoc loc);

SourceLoc sources_add_inlining(Sources *sources, SourceInlining inlining);
/* NULL if `loc` was not inlined. */
const SourceInlining *sources_inlining(const Sources *sources, SourceLoc loc);
#endif
