/* An arena is a chain of chunks. Allocating moves a pointer along the newest, and each new chunk is twice as large
 * as the last, up to a limit. Chunks come from malloc and go back to it, so what one arena drops serves any other.
 *
 * That matters because fresh memory is dear: the system must map and clear each page, which can take longer than the
 * work that is then done in it. */
#define _DEFAULT_SOURCE /* for MADV_HUGEPAGE */
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Under AddressSanitizer a gap follows each allocation, and whatever is not allocated cannot be touched. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GAP_BYTES = 0 };
#endif

enum {
    ALIGNMENT = 8,
    FIRST_CHUNK_BYTES = 16 << 10,
    LARGEST_CHUNK_BYTES = 1 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    HEAP_STEP_BYTES = 16 << 20
};

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    ArenaChunk *next_tracked, **link_to_this; /* the second is NULL unless it is tracked */
};

static THREAD_LOCAL bool is_tracking;
static THREAD_LOCAL ArenaChunk *first_tracked;

static void track(ArenaChunk *chunk)
{
    chunk->link_to_this = &first_tracked;
    chunk->next_tracked = first_tracked;
    if (first_tracked)
        first_tracked->link_to_this = &chunk->next_tracked;
    first_tracked = chunk;
}

static void free_chunk(ArenaChunk *chunk)
{
    if (chunk->link_to_this)
        *chunk->link_to_this = chunk->next_tracked;
    if (chunk->next_tracked)
        chunk->next_tracked->link_to_this = chunk->link_to_this;
    free(chunk);
}

void arena_begin_tracking(void)
{
    is_tracking = true;
}

void arena_free_tracked(void)
{
    for (ArenaChunk *next; first_tracked; first_tracked = next) {
        next = first_tracked->next_tracked;
        free(first_tracked);
    }
    is_tracking = false;
}

/* For this memory, and for the heap beyond it: one fault then serves for 512. */
static void ask_for_huge_pages(const void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    madvise((void *)(uintptr_t)align_up((uintptr_t)memory, HUGE_PAGE_BYTES), size + HEAP_STEP_BYTES, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

void arena_tune_process(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    /* The heap starts in the middle of a huge page. These two blocks skip to the next, and are never freed. */
    static void *volatile skipped[2];
    skipped[0] = malloc(1);
    ask_for_huge_pages(skipped[0], 0);
    skipped[1] = malloc(-(uintptr_t)skipped[0] % HUGE_PAGE_BYTES);
#endif
}

static void use_chunk(Arena *arena, ArenaChunk *chunk)
{
    arena->chunk = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

/* calloc need not touch the pages that are fresh from the system. */
static ArenaChunk *new_chunk(size_t size, bool is_zeroed)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    ArenaChunk *chunk = is_zeroed ? calloc(1, sizeof *chunk + size) : malloc(sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    *chunk = (ArenaChunk){.size = size};
    if (is_tracking)
        track(chunk);
    else if (size >= LARGEST_CHUNK_BYTES)
        ask_for_huge_pages(chunk, size);
    return chunk;
}

static void grow(Arena *arena, size_t needed)
{
    size_t size = arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
    ArenaChunk *chunk = new_chunk(MAX(size, needed), false);
    chunk->previous = arena->chunk;
    use_chunk(arena, chunk);
}

/* Something large gets a chunk of its own, behind the one that is in use. */
static void *take_alone(Arena *arena, size_t size, bool is_zeroed)
{
    if (!arena->chunk)
        grow(arena, 0);
    ArenaChunk *chunk = new_chunk(size, is_zeroed);
    chunk->previous = arena->chunk->previous;
    arena->chunk->previous = chunk;
    return chunk + 1;
}

void *arena_take(Arena *arena, size_t size)
{
    if (size >= LARGEST_CHUNK_BYTES)
        return take_alone(arena, size, false);
    size_t taken = (size + GAP_BYTES + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (taken >= arena->left)
        grow(arena, taken);
    void *memory = arena->next;
    arena->next += taken;
    arena->left -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_reserve(Arena *arena, size_t size)
{
    return size >= LARGEST_CHUNK_BYTES ? take_alone(arena, size, true) : arena_alloc(arena, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_take(arena, size);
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
        free_chunk(chunk);
        chunk = previous;
    }
}

size_t arena_size(const Arena *arena)
{
    size_t size = 0;
    for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
        size += chunk->size;
    return size;
}

void arena_reset(Arena *arena)
{
    if (!arena->chunk)
        return;
    free_chunks(arena->chunk->previous);
    arena->chunk->previous = NULL;
    use_chunk(arena, arena->chunk);
}

void arena_adopt(Arena *arena, Arena *other)
{
    if (!arena->chunk) {
        *arena = *other;
    } else {
        ArenaChunk *oldest = arena->chunk;
        while (oldest->previous)
            oldest = oldest->previous;
        oldest->previous = other->chunk;
    }
    *other = (Arena){0};
}

void arena_free(Arena *arena)
{
    free_chunks(arena->chunk);
    *arena = (Arena){0};
}
