/* undo.c - saves each byte of global memory before a trial first writes it, and puts it back if the trial is given up.
 *
 * The host and other streams may be writing the bytes beside it, so nothing more is put back. The saved bytes also
 * stand for the init check's marks, which change only when the trial succeeds. */
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"
#include "sim/sanitizer/pages.h"
#include "sim/trial.h"

#include <stdlib.h>

static bool save_in_page(GlobalPage *page, Allocation *allocation, uint64_t address, uint64_t size)
{
    if (!page->undo) {
        if (!(page->undo = malloc(sizeof *page->undo)))
            return false;
        page->undo->allocation = allocation;
        memset(page->undo->saved, 0, sizeof page->undo->saved);
    }
    Undo *undo = page->undo;
    const uint8_t *bytes = allocation_bytes(allocation, address);
    uint64_t start = address % PAGE_BYTES, end = start + size;
    if (bits_are_all(undo->saved, start, end, true))
        return true;
    if (bits_are_all(undo->saved, start, end, false))
        memcpy(undo->bytes + start, bytes, size);
    else
        for (uint64_t at = start; at < end; at++)
            if (!bits_get(undo->saved, at))
                undo->bytes[at] = bytes[at - start];
    bits_set(undo->saved, start, end);
    return true;
}

static bool save(PageCursor *cursor, Allocation *allocation, uint64_t address, uint64_t size)
{
    for (uint64_t part; size; address += part, size -= part) {
        GlobalPage *page = pages_seek(cursor, address);
        part = MIN(size, PAGE_BYTES - address % PAGE_BYTES);
        if (!page || !save_in_page(page, allocation, address, part))
            return false;
    }
    return true;
}

void undo_save(const Touch *touch)
{
    PageCursor cursor = {.checks = touch->checks};
    bool is_saved = !touch->is_dense || save(&cursor, touch->allocation, touch->start, touch->end - touch->start);
    EACH_BIT(lane, touch->is_dense ? 0 : touch->lanes)
        is_saved &= save(&cursor, touch->allocation, touch_address(touch, lane), touch->site->size);
    pages_leave(&cursor);
    if (!is_saved)
        trial_give_up(touch->wave->launch);
}

/* Only the images of two modules can share a page, and those lie at their own addresses. */
static void put_back(const Undo *undo, uint64_t page_start)
{
    for (uint64_t at = 0; at < PAGE_BYTES; at++)
        if (bits_get(undo->saved, at))
            *allocation_bytes(undo->allocation, page_start + at) = undo->bytes[at];
}

/* An allocation that has marks starts at a page. */
static void keep(const Undo *undo, uint64_t page_start)
{
    Allocation *allocation = undo->allocation;
    allocation->is_untouched = false;
    for (size_t i = 0; allocation->written && i < COUNT_OF(undo->saved); i++)
        if (undo->saved[i])
            allocation->written[(page_start - allocation->start) / 64 + i] |= undo->saved[i];
}

void undo_end_trial(const LaunchChecks *launch, bool has_succeeded)
{
    for (size_t i = 0; i < launch->pages.capacity; i++) {
        const TableEntry *entry = &launch->pages.entries[i];
        const GlobalPage *page = entry->value;
        if (page && page->undo)
            (has_succeeded ? keep : put_back)(page->undo, (entry->key - 1) * PAGE_BYTES);
    }
}
