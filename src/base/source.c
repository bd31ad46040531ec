/* Gives each file a range of locations, and turns a location back into a file, a line and a column. */
#include "base/source.h"

SourceFile *sources_add(Sources *sources, const char *path, const char *text, uint32_t size)
{
    const SourceFile *last = sources->files.count ? VEC_LAST(&sources->files) : NULL;
    SourceFile *file = ARENA_NEW(sources->arena, SourceFile);
    *file = (SourceFile){.path = path, .text = text, .size = size, .start = last ? last->start + last->size + 1 : 1};
    if ((uint64_t)file->start + size >= SOURCE_EXPANSION_BIT)
        out_of_memory();
    VEC_PUSH(sources->arena, &sources->files, file);
    return file;
}

SourceLoc sources_add_expansion(Sources *sources, SourceExpansion expansion)
{
    if (sources->expansions.count > ~SOURCE_INLINING_BITS)
        out_of_memory();
    VEC_PUSH(sources->arena, &sources->expansions, expansion);
    return SOURCE_EXPANSION_BIT | (sources->expansions.count - 1);
}

SourceLoc sources_add_inlining(Sources *sources, SourceInlining inlining)
{
    if (sources->inlinings.count > ~SOURCE_INLINING_BITS)
        out_of_memory();
    VEC_PUSH(sources->arena, &sources->inlinings, inlining);
    return SOURCE_INLINING_BITS | (sources->inlinings.count - 1);
}

const SourceInlining *sources_inlining(const Sources *sources, SourceLoc loc)
{
    return loc >= SOURCE_INLINING_BITS ? &sources->inlinings.items[loc - SOURCE_INLINING_BITS] : NULL;
}

static SourceLoc innermost(const Sources *sources, SourceLoc loc)
{
    while (loc >= SOURCE_INLINING_BITS)
        loc = sources_inlining(sources, loc)->inner;
    return loc;
}

const SourceExpansion *sources_expansion(const Sources *sources, SourceLoc loc)
{
    loc = innermost(sources, loc);
    return loc & SOURCE_EXPANSION_BIT ? &sources->expansions.items[loc & ~SOURCE_EXPANSION_BIT] : NULL;
}

/* The file that holds `loc`, which becomes an offset in it. */
static SourceFile *locate(const Sources *sources, SourceLoc *loc)
{
    *loc = innermost(sources, *loc);
    while (*loc & SOURCE_EXPANSION_BIT)
        *loc = sources_expansion(sources, *loc)->use;
    if (!*loc || !sources->files.count)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = sources->files.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(sources->files.items[middle]->start <= *loc ? &low : &high) = middle;
    }
    *loc -= sources->files.items[low]->start;
    return sources->files.items[low];
}

/* Counts from 1. */
static uint32_t physical_line(Sources *sources, SourceFile *file, uint32_t offset)
{
    if (!file->line_starts.count) {
        const char *end = file->text + file->size;
        VEC_PUSH(sources->arena, &file->line_starts, 0);
        for (const char *c = file->text; (c = memchr(c, '\n', (size_t)(end - c)));)
            VEC_PUSH(sources->arena, &file->line_starts, (uint32_t)(++c - file->text));
    }
    uint32_t low = 0;
    for (uint32_t high = file->line_starts.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(file->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low + 1;
}

static const LineMark *mark_in_force(const SourceFile *file, uint32_t line)
{
    uint32_t low = 0;
    for (uint32_t high = file->marks.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (file->marks.items[middle].first_line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &file->marks.items[low - 1] : NULL;
}

SourcePosition sources_position(Sources *sources, SourceLoc loc)
{
    SourceFile *file = locate(sources, &loc);
    if (!file)
        return (SourcePosition){0};
    uint32_t line = physical_line(sources, file, loc), line_start = file->line_starts.items[line - 1];
    SourcePosition position = {file, file->path, file->lines_before + line, loc - line_start + 1,
                               file->text + line_start};
    const LineMark *mark = mark_in_force(file, line);
    if (mark) {
        position.path = mark->path;
        position.line = mark->line + (line - mark->first_line);
    }
    return position;
}

uint32_t source_line_length(SourcePosition position)
{
    return position.file && !position.file->is_stand_in ? (uint32_t)strcspn(position.line_text, "\n") : 0;
}

const SourceFile *sources_file(const Sources *sources, SourceLoc loc)
{
    return locate(sources, &loc);
}

bool sources_in_library(const Sources *sources, SourceLoc loc)
{
    const SourceFile *file = locate(sources, &loc);
    return file && file->is_library;
}

void sources_mark_line(Sources *sources, SourceLoc loc, uint32_t line, const char *path)
{
    SourceFile *file = locate(sources, &loc);
    LineMark mark = {physical_line(sources, file, loc) + 1, line, path};
    VEC_PUSH(sources->arena, &file->marks, mark);
}
