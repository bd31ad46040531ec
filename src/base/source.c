#include "base/source.h"

SourceFile *sources_add(Sources *sources, const char *path, const char *text, uint32_t size)
{
    const SourceFile *last = sources->files.count ? VEC_LAST(&sources->files) : NULL;
    SourceFile *file = ARENA_NEW(sources->arena, SourceFile);
    *file = (SourceFile){path, text, size, last ? last->start + last->size + 1 : 1};
    VEC_PUSH(sources->arena, &sources->files, file);
    return file;
}

SourcePosition sources_position(Sources *sources, SourceLoc loc)
{
    for (uint32_t i = sources->files.count; i-- > 0;) {
        const SourceFile *file = sources->files.items[i];
        if (loc < file->start)
            continue;
        SourcePosition position = {file, file->path, 1, 1, file->text};
        for (const char *c = file->text; c < file->text + (loc - file->start); c++, position.column++)
            if (*c == '\n')
                position = (SourcePosition){file, file->path, position.line + 1, 0, c + 1};
        return position;
    }
    return (SourcePosition){0};
}
