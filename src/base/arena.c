/* An arena is a chain of chunks. Allocating moves a pointer along the newest, and each new chunk is twice as large
 * as the last, up to a limit. */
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
    LARGEST_CHUNK_BYTES = 4 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    LARGEST_PLAIN_CHUNK_BYTES = 256 << 10
};

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
};

void arena_tune_process(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HUGE_PAGE_BYTES);
    mallopt(M_MMAP_THRESHOLD, 2 * LARGEST_CHUNK_BYTES);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
#endif
}

static void use_chunk(Arena *arena, ArenaChunk *chunk)
{
    arena->chunk = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

/* Faults and TLB misses on small pages would take a good part of a compilation. */
static void ask_for_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

static void add_chunk(Arena *arena, size_t size)
{
    void *memory = NULL;
    size += sizeof(ArenaChunk);
    if (size <= LARGEST_PLAIN_CHUNK_BYTES) {
        memory = malloc(size);
    } else if (!posix_memalign(&memory, HUGE_PAGE_BYTES, size = align_up(size, HUGE_PAGE_BYTES))) {
        ask_for_huge_pages(memory, size);
    }
    ArenaChunk *chunk = memory;
    if (!chunk)
        out_of_memory();
    *chunk = (ArenaChunk){arena->chunk, size - sizeof *chunk};
    use_chunk(arena, chunk);
}

static void grow(Arena *arena, size_t needed)
{
    size_t size =
        arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_CHUNK_BYTES - sizeof(ArenaChunk)) : FIRST_CHUNK_BYTES;
    add_chunk(arena, MAX(size, needed));
}

void *arena_take(Arena *arena, size_t size)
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
    return memory;
}

/* calloc has fresh pages from the system, which it need not clear. The chunk goes behind the one that is in use. */
void *arena_reserve(Arena *arena, size_t size)
{
    if (size < HUGE_PAGE_BYTES || size < arena->left || size > SIZE_MAX / 2)
        return arena_alloc(arena, size);
    ArenaChunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    ask_for_huge_pages(chunk, size);
    ArenaChunk **link = arena->chunk ? &arena->chunk->previous : &arena->chunk;
    *chunk = (ArenaChunk){*link, size};
    *link = chunk;
    return chunk + 1;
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
        free(chunk);
        chunk = previous;
    }
}

void arena_reset(Arena *arena)
{
    if (arena->chunk && arena->chunk->previous) {
        size_t total = 0;
        for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
            total += chunk->size;
        arena_free(arena);
        add_chunk(arena, total);
    } else if (arena->chunk) {
        use_chunk(arena, arena->chunk);
    }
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
