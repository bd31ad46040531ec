/* isolation.c - which accesses to global memory the blocks of a trial may make side by side. See sim/trial.h.
 *
 *     plain                                        at once: if two blocks' conflict, the race check gives the trial up
 *     atomicAdd(&bins[i], 1), with no result       at once: their order changes nothing
 *     any other atomic, and volatile               in the block's turn
 *     what the host may watch, or nothing can undo never: the trial is given up */
#include "sim/sanitizer/checks.h"
#include "sim/sanitizer/pages.h"
#include "sim/trial.h"

enum { USED_IN_ANY_ORDER = 1, USED_IN_TURN = 2 };

static bool may_be_watched(const Touch *touch)
{
    bool is_strong = touch->strength != STRENGTH_PLAIN;
    if (!touch->allocation || touch->allocation->kind == ALLOCATION_RUNTIME)
        return is_strong || touch->kind != ACCESS_READ;
    /* Managed memory is the usual home of a counter, which only a system-scope atomic shares with the host. */
    if (touch->allocation->kind == ALLOCATION_MANAGED)
        return is_strong && (touch->kind != ACCESS_ATOMIC || touch->site->may_be_for_system);
    return allocation_is_host_visible(touch->allocation) && (is_strong || touch->kind != ACCESS_READ);
}

/* A block in its turn must not see the updates that later ones have made out of turn. */
static bool note_use(const Touch *touch, unsigned use)
{
    PageCursor cursor = {.checks = touch->checks};
    bool is_pure = true;
    EACH_BIT(lane, touch->lanes) {
        GlobalPage *page = pages_seek(&cursor, touch_address(touch, lane));
        is_pure &= page && (page->uses |= use) == use;
    }
    pages_leave(&cursor);
    return is_pure;
}

/* For an atomic or volatile access. After a fence, any may tell another block what this one has done. */
static bool communicates(const Touch *touch)
{
    const BlockChecks *block = touch->checks->block;
    return !touch->site->commutes || touch_has_result(touch) || block->order.fenced_for_device ||
           block->order.is_public;
}

static bool may_go_on(const Touch *touch)
{
    if (may_be_watched(touch) || touch->strength == STRENGTH_BLOCK_ATOMIC)
        return false;
    if (touch->strength == STRENGTH_PLAIN)
        return true;
    if (!communicates(touch)) {
        touch->wave->group->shared_updates += count_ones(touch->lanes);
        return note_use(touch, USED_IN_ANY_ORDER);
    }
    return order_go_public(touch->wave) && note_use(touch, USED_IN_TURN);
}

bool isolation_admit(const Touch *touch)
{
    bool is_strong = touch->strength != STRENGTH_PLAIN;
    if (is_strong && touch_has_result(touch))
        touch->wave->group->is_self_contained = false;
    if (touch->checks->launch->tried)
        return may_go_on(touch) || !trial_give_up(touch->wave->launch);
    if (is_strong && communicates(touch))
        order_go_public(touch->wave);
    return true;
}
