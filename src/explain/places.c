/* Numbers the source places that the page mentions, and collects their files. */
#include "explain/places.h"
#include "explain/json.h"

static bool is_shown(const SourceFile *file)
{
    return !file->is_library && !file->is_stand_in;
}

/* Numbers the keys from 0 as they come. */
static uint32_t number_key(Arena *arena, Map *numbers, uint64_t key, bool *is_new)
{
    uint32_t next = numbers->count;
    void **slot = map_slot(arena, numbers, key);
    *is_new = !*slot;
    if (*is_new)
        *slot = arena_copy(arena, &next, sizeof next);
    return *(uint32_t *)*slot;
}

static uint32_t file_number(Places *places, const SourceFile *file, const char *path)
{
    bool is_new;
    uint64_t key = is_shown(file) ? POINTER_KEY(file) : POINTER_KEY(path);
    uint32_t number = number_key(places->sources->arena, &places->file_numbers, key, &is_new);
    if (!is_new)
        return number;
    json_add_text(&places->files, "{\"path\":");
    json_string(&places->files, is_shown(file) ? file->path : path);
    if (is_shown(file)) {
        json_add_text(&places->files, "\"text\":");
        json_string(&places->files, file->text);
    }
    buffer_putc(&places->files, '}');
    return number;
}

Places places_begin(Sources *sources, const SourceFile *first)
{
    Places places = {.sources = sources, .files.arena = sources->arena, .places.arena = sources->arena};
    file_number(&places, first, first->path);
    return places;
}

/* The page shows a file as it is, so `#line` does not count. */
static uint32_t line_as_written(SourcePosition at)
{
    const IndexVec *starts = &at.file->line_starts;
    uint32_t low = 0, offset = (uint32_t)(at.line_text - at.file->text);
    for (uint32_t high = starts->count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(starts->items[middle] <= offset ? &low : &high) = middle;
    }
    return low + 1;
}

static uint32_t number_within(Places *places, SourceLoc loc, uint32_t call, const char *function)
{
    const SourceInlining *inlining = sources_inlining(places->sources, loc);
    if (inlining)
        return number_within(places, inlining->inner, number_within(places, inlining->call, call, function),
                             inlining->function);
    SourcePosition at = sources_position(places->sources, loc);
    if (!at.file)
        return call;
    bool is_new;
    uint32_t number = number_key(places->sources->arena, &places->place_numbers, (uint64_t)call << 32 | loc, &is_new);
    if (!is_new)
        return number + 1;
    json_add_text(&places->places, "[");
    json_add_number(&places->places, file_number(places, at.file, at.path));
    json_add_number(&places->places, is_shown(at.file) ? line_as_written(at) : at.line);
    json_add_number(&places->places, at.column);
    if (call) {
        json_add_number(&places->places, call);
        json_add_string(&places->places, function);
    }
    buffer_putc(&places->places, ']');
    return number + 1;
}

uint32_t places_number(Places *places, SourceLoc loc)
{
    return number_within(places, loc, 0, "");
}

bool places_show(const Places *places, SourceLoc loc)
{
    const SourceFile *file = sources_file(places->sources, loc);
    return file && map_get(&places->file_numbers, POINTER_KEY(file));
}
