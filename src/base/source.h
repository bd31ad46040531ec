/* source.h - source files, and positions in them that fit in 32 bits. */
#ifndef BARRACUDA_BASE_SOURCE_H
#define BARRACUDA_BASE_SOURCE_H
#include "base/vec.h"

/* An offset into all the files laid end to end. 0 is nowhere. */
typedef uint32_t SourceLoc;

typedef struct {
    const char *path;
    const char *text; /* terminated */
    uint32_t size;
    SourceLoc start;
} SourceFile;

/* Start one as `Sources sources = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    VEC(SourceFile *) files;
} Sources;

typedef struct {
    const SourceFile *file; /* NULL for nowhere */
    const char *path;
    uint32_t line, column;
    const char *line_text;
} SourcePosition;

/* Keeps `path` and `text`, without copying them. */
SourceFile *sources_add(Sources *sources, const char *path, const char *text, uint32_t size);
SourcePosition sources_position(Sources *sources, SourceLoc loc);
#endif
