#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Under AddressSanitizer a gap follows each allocation, and whatever is not allocated cannot be touched. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GAP_BYTES = 0 };
#endif

enum { ALIGNMENT = 8, FIRST_CHUNK_BYTES = 16 << 10, LARGEST_CHUNK_BYTES = 4 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
};

static void use_chunk(Arena *arena, ArenaChunk *chunk)
{
    arena->chunk = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

static void grow(Arena *arena, size_t needed)
{
    size_t size = arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
    size = MAX(size, needed);
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    *chunk = (ArenaChunk){arena->chunk, size};
    use_chunk(arena, chunk);
}

void *arena_alloc(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    size_t taken = (size + GAP_BYTES + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (taken >= arena->left)
        grow(arena, taken);
    void *memory = arena->next;
    arena->next += taken;
    arena->left -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memset(memory, 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void arena_reset(Arena *arena)
{
    if (!arena->chunk)
        return;
    free_chunks(arena->chunk->previous);
    arena->chunk->previous = NULL;
    use_chunk(arena, arena->chunk);
}

void arena_free(Arena *arena)
{
    free_chunks(arena->chunk);
    *arena = (Arena){0};
}
