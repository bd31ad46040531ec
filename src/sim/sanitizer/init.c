/* init.c - the init check. Device and shared memory have a bit for each byte that has been written. The host writes
 * pinned and managed memory unseen, so that starts as a pattern instead, and eight bytes that still hold it are
 * unwritten. */
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"
#include "sim/sanitizer/pages.h"
#include "sim/trial.h"

#include <inttypes.h>
#include <stdlib.h>

/* Not a number as a float or a double, and no address. */
#define POISON 0xfffbadc5fffbadc5U

enum { POISON_BYTES = 8, MAX_SPAN_TESTED = 2048 };

bool init_start_allocation(Allocation *allocation)
{
    if (allocation_is_on_device(allocation)) {
        allocation->is_untouched = true;
        allocation->written = calloc(allocation->size / 64 + 1, sizeof *allocation->written);
        return allocation->written != NULL;
    }
    allocation->is_poisoned = allocation->kind == ALLOCATION_PINNED || allocation->kind == ALLOCATION_MANAGED;
    for (uint64_t at = 0; allocation->is_poisoned && at < allocation->size; at += POISON_BYTES)
        memcpy(bytes_at(allocation->start + at), &(uint64_t){POISON}, POISON_BYTES);
    return true;
}

static bool is_poison(uint64_t address)
{
    return !memcmp(bytes_at(address / POISON_BYTES * POISON_BYTES), &(uint64_t){POISON}, POISON_BYTES);
}

static bool holds_poison(uint64_t start, uint64_t end)
{
    for (uint64_t at = start / POISON_BYTES * POISON_BYTES; at < end; at += POISON_BYTES)
        if (is_poison(at))
            return true;
    return false;
}

static bool is_written(const Allocation *allocation, uint64_t start, uint64_t end)
{
    if (allocation->is_poisoned)
        return !holds_poison(start, end);
    return !allocation->written ||
           bits_are_all(allocation->written, start - allocation->start, end - allocation->start, true);
}

void init_transfer(Allocation *target, uint64_t to, const Allocation *source, uint64_t from, uint64_t size)
{
    bool is_all_written = !source || is_written(source, from, from + size);
    if (!is_all_written && !target->written && allocation_is_on_device(target)) {
        target->written = calloc(target->size / 64 + 1, sizeof *target->written);
        if (target->written)
            bits_set(target->written, 0, target->size);
    }
    if (!target->written)
        return;
    target->has_hosts_blanks |= !is_all_written && (source->kind == ALLOCATION_PINNED || source->has_hosts_blanks);
    target->is_untouched &= source && source->is_untouched;
    if (is_all_written && size == target->size) {
        free(target->written);
        target->written = NULL;
    } else if (is_all_written) {
        bits_set(target->written, to - target->start, to - target->start + size);
    } else {
        for (uint64_t step = 0; step < size; step++) {
            uint64_t i = to > from ? size - 1 - step : step; /* the two may overlap */
            bits_put(target->written, to - target->start + i, is_written(source, from + i, from + i + 1));
        }
    }
}

/* The bits of the touched memory, and the address of the first. */
typedef struct {
    uint64_t *bits, origin;
} Marks;

static bool are_marks(Marks marks, uint64_t start, uint64_t end, bool value)
{
    return bits_are_all(marks.bits, start - marks.origin, end - marks.origin, value);
}

/* A read that may take more than the program uses is judged only if there is nothing there to use. */
static bool is_read_unwritten(const Touch *touch, Marks marks, uint64_t start)
{
    const Site *site = touch->site;
    uint64_t end = start + site->size;
    if (!marks.bits)
        return !site->is_copy && holds_poison(start, end);
    if (site->is_word_round)
        return are_marks(marks, start, end, false);
    return !are_marks(marks, start, end, true);
}

static void report(const Touch *touch, uint32_t lanes)
{
    Monitor *monitor = touch->wave->launch->monitor;
    Finding finding = wording_finding(touch, "init", "uninitialised read", lanes);
    if (findings_fold(monitor, &finding))
        return;
    uint64_t address = touch_address(touch, finding.lane);
    Extent extent = wording_extent(touch, touch->allocation, address);
    findings_report(monitor, &finding,
                    "This %s of %" PRIu32 " byte%s finds memory that nothing has written, at offset %" PRIu64
                    " of\n  %s.",
                    wording_touch(touch), touch->site->size, wording_plural(touch->site->size), address - extent.start,
                    extent.name);
}

/* For the eight aligned bytes at `word`, of which `bytes` has a bit for each that is read. The page is held. */
static bool may_be_unwritten(const Allocation *allocation, const Undo *undo, uint64_t word, unsigned bytes)
{
    unsigned saved = undo ? undo->saved[word % PAGE_BYTES / 64] >> word % 64 & 0xff : 0;
    if (!(bytes &= ~saved))
        return false;
    if (!allocation->is_poisoned)
        return bytes & ~(allocation->written[(word - allocation->start) / 64] >> word % 64);
    if (!saved)
        return is_poison(word);
    uint8_t before[POISON_BYTES];
    for (unsigned i = 0; i < POISON_BYTES; i++)
        before[i] = saved >> i & 1 ? undo->bytes[word % PAGE_BYTES + i] : *bytes_at(word + i);
    return !memcmp(before, &(uint64_t){POISON}, POISON_BYTES);
}

static bool is_surely_written(PageCursor *cursor, const Allocation *allocation, uint64_t start, uint64_t end)
{
    for (uint64_t word = start / POISON_BYTES * POISON_BYTES; word < end; word += POISON_BYTES) {
        const GlobalPage *page = pages_seek(cursor, word);
        uint64_t bytes = low_mask((unsigned)MIN(end - word, POISON_BYTES)) & bits_from(MAX(start, word) - word);
        if (!page || may_be_unwritten(allocation, page->undo, word, (unsigned)bytes))
            return false;
    }
    return true;
}

/* A trial goes by what was written before it, and by its own writes of these very bytes. Other blocks may be writing
 * the rest just now. */
static void check_reads_in_trial(const Touch *touch)
{
    PageCursor cursor = {.checks = touch->checks};
    bool is_sure = !touch->is_dense || is_surely_written(&cursor, touch->allocation, touch->start, touch->end);
    EACH_BIT(lane, touch->is_dense ? 0 : touch->lanes) {
        uint64_t start = touch_address(touch, lane);
        is_sure &= is_surely_written(&cursor, touch->allocation, start, start + touch->site->size);
    }
    pages_leave(&cursor);
    if (!is_sure)
        trial_give_up(touch->wave->launch);
}

static void check_reads(const Touch *touch, Marks marks)
{
    if (touch->site->is_copy && !(touch->allocation && touch->allocation->is_untouched))
        return;
    if (marks.bits && touch->end - touch->start <= MAX_SPAN_TESTED && are_marks(marks, touch->start, touch->end, true))
        return;
    if (touch->allocation && touch->checks->launch->tried) {
        check_reads_in_trial(touch);
        return;
    }
    uint32_t unwritten = 0;
    EACH_BIT(i, touch->lanes)
        unwritten |= (uint32_t)is_read_unwritten(touch, marks, touch_address(touch, i)) << i;
    if (unwritten)
        report(touch, unwritten);
}

static void mark_writes(const Touch *touch, Marks marks)
{
    if (touch->allocation)
        touch->allocation->is_untouched = false;
    if (touch->is_dense) {
        bits_set(marks.bits, touch->start - marks.origin, touch->end - marks.origin);
        return;
    }
    EACH_BIT(i, touch->lanes) {
        uint64_t start = touch_address(touch, i) - marks.origin;
        bits_set(marks.bits, start, start + touch->site->size);
    }
}

void init_check(const Touch *touch)
{
    const Allocation *allocation = touch->allocation;
    Marks marks = {touch->checks->block->written, 0};
    if (allocation)
        marks = (Marks){allocation->written, allocation->start};
    if (allocation && !marks.bits && !allocation->is_poisoned)
        return;
    if (touch->kind != ACCESS_WRITE && !touch->site->is_exchange)
        check_reads(touch, marks);
    if (touch->kind != ACCESS_READ && marks.bits && !(allocation && touch->checks->launch->tried))
        mark_writes(touch, marks);
}
