/* pages.h - what a launch's checks keep for each page of global memory that it touches.
 *
 * The threads of a trial share these, so each has a lock. A cursor holds one page at a time:
 *
 *     PageCursor cursor = {.checks = checks};
 *     EACH_BIT(lane, lanes)
 *         use(pages_seek(&cursor, address_of(lane)));
 *     pages_leave(&cursor); */
#ifndef BARRACUDA_SIM_SANITIZER_PAGES_H
#define BARRACUDA_SIM_SANITIZER_PAGES_H
#include "sim/sanitizer/state.h"

/* The bytes that a trial has written, as they were before it. */
typedef struct {
    Allocation *allocation;
    uint64_t saved[PAGE_BYTES / 64];
    uint8_t bytes[PAGE_BYTES]; /* only the saved ones mean anything */
} Undo;

typedef struct {
    Page shadow;
    Undo *undo;    /* or NULL */
    unsigned uses; /* isolation.c */
    bool is_locked;
} GlobalPage;

typedef struct {
    const WaveChecks *checks;
    GlobalPage *page;
    uint64_t key;
} PageCursor;

static inline uint64_t page_key(uint64_t address)
{
    return address / PAGE_BYTES + 1;
}

GlobalPage *pages_move(PageCursor *cursor, uint64_t key);
void pages_forget(LaunchChecks *launch);

/* NULL without memory. */
static inline GlobalPage *pages_seek(PageCursor *cursor, uint64_t address)
{
    return cursor->page && cursor->key == page_key(address) ? cursor->page : pages_move(cursor, page_key(address));
}

static inline void pages_leave(PageCursor *cursor)
{
    if (cursor->page)
        __atomic_store_n(&cursor->page->is_locked, false, __ATOMIC_RELEASE);
    cursor->page = NULL;
}
#endif
