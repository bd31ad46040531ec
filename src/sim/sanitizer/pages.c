/* pages.c - finds and locks a page. Each thread of a trial keeps its own index of the launch's pages. */
#include "sim/sanitizer/pages.h"

#include "sim/trial.h"

#include <sched.h>
#include <stdlib.h>

enum { TRIES_BEFORE_YIELDING = 4096 };

static GlobalPage *find_for_thread(const WaveChecks *checks, uint64_t key)
{
    GlobalPage *page = table_find(&checks->thread->pages, key);
    void **slot = page ? NULL : table_slot(&checks->thread->pages, key);
    if (slot) {
        trial_lock(checks->launch->tried);
        *slot = page = table_obtain(&checks->launch->pages, key, sizeof *page);
        trial_unlock(checks->launch->tried);
    }
    return page;
}

/* A page is held for one instruction, which is less than it takes to fall asleep. */
static void lock(GlobalPage *page)
{
    for (unsigned tries = 1; __atomic_exchange_n(&page->is_locked, true, __ATOMIC_ACQUIRE);)
        while (__atomic_load_n(&page->is_locked, __ATOMIC_RELAXED))
            if (tries++ % TRIES_BEFORE_YIELDING == 0)
                sched_yield();
}

GlobalPage *pages_move(PageCursor *cursor, uint64_t key)
{
    LaunchChecks *launch = cursor->checks->launch;
    pages_leave(cursor);
    cursor->key = key;
    if (!launch->tried)
        cursor->page = table_obtain(&launch->pages, key, sizeof(GlobalPage));
    else if ((cursor->page = find_for_thread(cursor->checks, key)))
        lock(cursor->page);
    return cursor->page;
}

static void release(void *value)
{
    GlobalPage *page = value;
    page_clear(&page->shadow);
    free(page->undo);
    free(page);
}

void pages_forget(LaunchChecks *launch)
{
    table_clear(&launch->pages, release);
}
