/* arena.h - zeroed memory that is freed all at once. A zeroed Arena is ready to use.
 *
 * Allocation cannot fail: when memory runs out, out_of_memory ends the work. So the runtime library, which must never
 * end its host, uses malloc instead. */
#ifndef BARRACUDA_BASE_ARENA_H
#define BARRACUDA_BASE_ARENA_H
#include "base/base.h"

typedef struct ArenaChunk ArenaChunk;
typedef struct {
    ArenaChunk *chunk;
    char *next;
    size_t left;
} Arena;

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

/* For a short-lived program, before it starts a thread: keeps freed memory for reuse rather than returning it. */
void arena_tune_process(void);

/* For a thread that works inside another program, and may be stopped halfway: the second frees all that any arena took
 * on this thread since the first. Meanwhile no other thread may use those arenas, and the heap is given no advice. */
void arena_begin_tracking(void);
void arena_free_tracked(void);

/* Memory that holds anything, for a caller that fills it. */
void *arena_take(Arena *arena, size_t size);

static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size); /* inline, so that a constant size needs no call */
}

/* Like arena_alloc, for room that may never be filled: if it is large, a page costs nothing until it is touched. */
void *arena_reserve(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
/* A terminated copy of `length` characters. */
char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* What it has taken from the system, in bytes. */
size_t arena_size(const Arena *arena);
/* Forgets every allocation, but keeps some room for the next ones. */
void arena_reset(Arena *arena);
/* What `other` holds then lasts as long as `arena`, and `other` is empty. */
void arena_adopt(Arena *arena, Arena *other);
void arena_free(Arena *arena);
#endif
