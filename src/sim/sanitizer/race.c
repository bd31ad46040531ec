/* race.c - the race check: compares each access with the earlier ones in the shadow, and records it there.
 *
 * Between two barriers, most kernels do not write the shared memory that they read. So such reads only go on a list,
 * which the next barrier empties, and reach the shadow if a write does come. */
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"
#include "sim/sanitizer/pages.h"
#include "sim/trial.h"

#include <stdlib.h>

enum { MAX_DEFERRED_READS = 4096, SCATTERED_BYTES = MAX_LDS_BYTES };

struct DeferredRead {
    Cell cell; /* without its lane */
    uint32_t lanes, wave_settled;
    uint8_t size, piece_bits;
    uint16_t address[WAVE_LANES];
};

/* The cells that come before a wave's access, without regard to fences or to meetings of only some lanes. */
typedef struct {
    Cell thread_mask;
    Cell block_start, block_span; /* those of this block that a barrier has passed */
    Cell wave_span;               /* from the same start, if they are this wave's */
} Window;

/* What the lanes of one access have in common. */
typedef struct {
    const Touch *touch;
    PageCursor *cursor;
    Window window;
    bool may_know_more; /* order_is_known is worth asking */
    bool is_tried;      /* other blocks use the same shadow just now */
    Plane own;
    unsigned rivals; /* a bit for each plane whose accesses may conflict with this one */
    unsigned piece_bits;
} Probe;

static inline bool is_plainly_ordered(const Window *window, Cell earlier, Cell now)
{
    Cell age = earlier - window->block_start, difference = (earlier ^ now) & window->thread_mask;
    return !earlier || !difference || age < window->block_span ||
           (age < window->wave_span && !(difference >> CELL_WAVE_SHIFT));
}

/* Which two of many blocks' reads or updates a trial keeps is chance. So there they stand for any, and none is known.
 */
static inline bool is_ordered(const Probe *probe, unsigned plane, Cell earlier, Cell now)
{
    if (is_plainly_ordered(&probe->window, earlier, now))
        return true;
    if (!probe->may_know_more ||
        (probe->is_tried && plane != PLANE_WRITE && !conflict_is_in_block(probe->touch, earlier)))
        return false;
    return order_is_known(probe->touch->checks, (Plane)plane, earlier, now);
}

/* 2 for different blocks, 1 for different waves. */
static inline unsigned distance(const Window *window, Cell a, Cell b)
{
    Cell difference = (a ^ b) & window->thread_mask;
    return (difference >> CELL_TIME_SHIFT != 0) + (difference >> CELL_WAVE_SHIFT != 0);
}

static inline bool record(const Probe *probe, Page *page, size_t index, Cell now)
{
    Cell *first = &page->planes[probe->own][index];
    if (probe->own == PLANE_WRITE || is_ordered(probe, probe->own, *first, now)) {
        *first = now;
        return true;
    }
    if (!page->planes[probe->own + 1] && !page_add_plane(page, (Plane)(probe->own + 1)))
        return false;
    Cell *second = &page->planes[probe->own + 1][index];
    if (distance(&probe->window, *first, now) >= distance(&probe->window, *first, *second) ||
        is_ordered(probe, probe->own, *second, now))
        *second = now;
    return true;
}

/* Returns the cell to record. */
static Cell judge(const Probe *probe, const Page *page, unsigned rivals, uint64_t address, Cell now)
{
    unsigned bits = page_piece_bits(page);
    EACH_BIT(plane, rivals) {
        Conflict conflict = {cell_lane(now), address, 1U << bits, page->planes[plane][address % PAGE_BYTES >> bits],
                             (Plane)plane};
        if (is_ordered(probe, plane, conflict.earlier, now))
            continue;
        if (plane == PLANE_WRITE && !conflict_is_in_block(probe->touch, conflict.earlier) &&
            trial_give_up(probe->touch->wave->launch))
            break;
        if (plane == PLANE_WRITE && probe->own == PLANE_WRITE &&
            conflict_writes_same_value(probe->touch, &conflict, now))
            now |= CELL_AGREED;
        conflict_judge(probe->touch, &conflict, now);
    }
    return now;
}

/* Handles bytes that lie in one page. `rivals` has only planes that the page has. */
static inline bool visit(const Probe *probe, Page *page, unsigned rivals, uint64_t address, uint64_t size, Cell now)
{
    unsigned bits = page_piece_bits(page);
    for (uint64_t end = address + size; address < end; address += 1U << bits) {
        size_t index = address % PAGE_BYTES >> bits;
        bool is_clear = true;
        EACH_BIT(plane, rivals)
            is_clear &= is_ordered(probe, plane, page->planes[plane][index], now);
        if (!record(probe, page, index, is_clear ? now : judge(probe, page, rivals, address, now)))
            return false;
    }
    return true;
}

/* NULL without memory. */
static Page *find_page(const Probe *probe, uint64_t address)
{
    if (probe->touch->space == SPACE_SHARED)
        return &probe->touch->checks->block->race.pages[address / PAGE_BYTES];
    GlobalPage *page = pages_seek(probe->cursor, address);
    return page ? &page->shadow : NULL;
}

/* NULL without memory. */
static Page *open_page(const Probe *probe, uint64_t address, unsigned *rivals)
{
    Page *page = find_page(probe, address);
    if (!page || (probe->piece_bits < page_piece_bits(page) && !page_split(page, probe->piece_bits)))
        return NULL;
    /* Lanes of this very access may conflict, so its own plane counts even if it is new. */
    if (!page->planes[probe->own] && !page_add_plane(page, probe->own))
        return NULL;
    *rivals = 0;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
        *rivals |= page->planes[plane] ? probe->rivals & 1U << plane : 0;
    return page;
}

static bool visit_lanes(const Probe *probe, uint32_t lanes, const uint64_t *bases, uint64_t offset, uint64_t size,
                        Cell cell)
{
    Page *page = NULL;
    uint64_t page_start = 0;
    unsigned rivals = 0;
    EACH_BIT(lane, lanes) {
        Cell now = cell | (Cell)lane << CELL_LANE_SHIFT;
        for (uint64_t address = bases[lane] + offset, left = size, part; left; address += part, left -= part) {
            if (!page || address - page_start >= PAGE_BYTES) {
                page = open_page(probe, address, &rivals);
                page_start = address / PAGE_BYTES * PAGE_BYTES;
            }
            part = MIN(left, page_start + PAGE_BYTES - address);
            if (!page || !visit(probe, page, rivals, address, part, now))
                return false;
        }
    }
    return true;
}

/* The usual access lies in one page, and has no race. Returns the lanes that it has not
 * handled, from the first that needs more thought. */
static uint32_t visit_quickly(const Probe *probe, uint32_t lanes, Cell cell)
{
    const Touch *touch = probe->touch;
    unsigned rivals, rival_count = 0;
    Page *page = (touch->start ^ (touch->end - 1)) < PAGE_BYTES ? open_page(probe, touch->start, &rivals) : NULL;
    if (!page)
        return lanes;
    const Window window = probe->window;
    const Cell *rival_planes[PLANE_COUNT];
    EACH_BIT(plane, rivals)
        rival_planes[rival_count++] = page->planes[plane];
    Cell *firsts = page->planes[probe->own], *seconds = probe->own == PLANE_WRITE ? NULL : page->planes[probe->own + 1];
    const uint64_t *bases = touch->bases;
    const unsigned bits = page_piece_bits(page), pieces = touch->site->size >> bits, offset = touch->site->offset;
    const bool keeps_two = seconds && !probe->may_know_more;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctz(lanes);
        Cell now = cell | (Cell)lane << CELL_LANE_SHIFT;
        for (size_t index = (bases[lane] + offset) % PAGE_BYTES >> bits, end = index + pieces; index < end; index++) {
            for (unsigned i = 0; i < rival_count; i++)
                if (!is_plainly_ordered(&window, rival_planes[i][index], now))
                    return lanes;
            Cell first = firsts[index];
            if (is_plainly_ordered(&window, first, now))
                firsts[index] = now;
            else if (!keeps_two)
                return lanes;
            else if (distance(&window, first, now) >= distance(&window, first, seconds[index]) ||
                     is_plainly_ordered(&window, seconds[index], now))
                seconds[index] = now;
        }
    }
    return 0;
}

/* Of neighbouring lanes with one address, only the two at the ends would be kept. */
static uint32_t lanes_worth_visiting(const Touch *touch)
{
    uint32_t lanes = touch->lanes, same_as_next = 0;
    if (touch_is_uniform(touch))
        return (lanes & (0 - lanes)) | 0x80000000U >> __builtin_clz(lanes);
    if (touch->is_dense || touch->bases[0] != touch->bases[1])
        return lanes;
    for (unsigned i = 0; i < WAVE_LANES - 1; i++)
        same_as_next |= (uint32_t)(touch->bases[i] == touch->bases[i + 1]) << i;
    same_as_next &= lanes & lanes >> 1;
    return lanes & ~(same_as_next & same_as_next << 1);
}

static void forget_deferred_reads(BlockChecks *block)
{
    block->race.read_count = 0;
    memset(block->race.deferred, 0, sizeof block->race.deferred);
}

/* What their waves knew at the time is gone, so only barriers and meetings of whole waves order these. */
static bool record_deferred_reads(Probe probe, BlockChecks *block)
{
    probe.own = PLANE_READ;
    probe.rivals = 0;
    probe.may_know_more = false;
    bool is_recorded = true;
    for (uint32_t i = 0; is_recorded && i < block->race.read_count; i++) {
        const DeferredRead *read = &block->race.reads[i];
        uint64_t addresses[WAVE_LANES];
        EACH_LANE(lane)
            addresses[lane] = read->address[lane];
        probe.piece_bits = read->piece_bits;
        probe.window.wave_span = (Cell)read->wave_settled << CELL_TIME_SHIFT;
        is_recorded = visit_lanes(&probe, read->lanes, addresses, 0, read->size, read->cell);
    }
    forget_deferred_reads(block);
    return is_recorded;
}

static bool defer_read(const Probe *probe, uint32_t lanes, Cell cell)
{
    const Touch *touch = probe->touch;
    BlockChecks *block = touch->checks->block;
    if (block->race.read_count == MAX_DEFERRED_READS && !record_deferred_reads(*probe, block))
        return false;
    if (block->race.read_count == block->race.read_capacity) {
        uint32_t capacity = MAX(2 * block->race.read_capacity, 16);
        DeferredRead *reads = realloc(block->race.reads, capacity * sizeof *reads);
        if (!reads)
            return false;
        block->race.reads = reads;
        block->race.read_capacity = capacity;
    }
    DeferredRead *read = &block->race.reads[block->race.read_count++];
    const uint64_t *bases = touch->bases;
    uint16_t offset = (uint16_t)touch->site->offset;
    read->cell = cell;
    read->lanes = lanes;
    read->wave_settled = touch->checks->order.settled;
    read->size = (uint8_t)touch->site->size;
    read->piece_bits = (uint8_t)probe->piece_bits;
    EACH_LANE(i)
        read->address[i] = (uint16_t)((uint16_t)bases[i] + offset);
    return true;
}

static void choose_planes(Probe *probe)
{
    enum { WRITES = 1 << PLANE_WRITE, READS = 3 << PLANE_READ, UPDATES = 3 << PLANE_UPDATE };
    const Touch *touch = probe->touch;
    LaunchChecks *launch = touch->checks->launch;
    bool is_plain = touch->strength == STRENGTH_PLAIN;
    if (touch->space == SPACE_GLOBAL && touch->strength == STRENGTH_BLOCK_ATOMIC)
        launch->race.has_block_atomics = true; /* never in a trial */
    /* Two accesses that are both atomic or volatile conflict only by scope, or by relying on lockstep. */
    bool minds_updates = is_plain || (touch->space == SPACE_GLOBAL ? launch->race.has_block_atomics
                                                                   : touch->strength == STRENGTH_VOLATILE);
    probe->own = touch->kind == ACCESS_READ ? PLANE_READ : is_plain ? PLANE_WRITE : PLANE_UPDATE;
    probe->rivals = WRITES | (touch->kind == ACCESS_READ ? 0 : READS) | (minds_updates ? UPDATES : 0);
}

/* Without lines nothing shows where a warp's lanes meet, so they count as one thread. */
static Probe probe_for(const Touch *touch, PageCursor *cursor)
{
    const WaveChecks *checks = touch->checks;
    const BlockChecks *block = checks->block;
    unsigned shift = checks->launch->order.block_shift;
    Cell in_block = low_mask(CELL_TIME_SHIFT) & ~low_mask(touch->site->has_lines ? CELL_LANE_SHIFT : CELL_WAVE_SHIFT);
    Probe probe = {.touch = touch,
                   .cursor = cursor,
                   .is_tried = checks->launch->tried && touch->space == SPACE_GLOBAL,
                   .window = {.thread_mask = ~low_mask(shift) | in_block,
                              .block_start = (Cell)block->order.number << shift,
                              .block_span = (Cell)block->order.settled << CELL_TIME_SHIFT,
                              .wave_span = (Cell)checks->order.settled << CELL_TIME_SHIFT},
                   .may_know_more = block->order.has_learned || block->order.has_polled || checks->order.met,
                   .piece_bits =
                       (unsigned)__builtin_ctzll(touch->address_bits | touch->site->size | 1 << MAX_PIECE_BITS)};
    choose_planes(&probe);
    return probe;
}

/* Scattered lanes would otherwise wait for the host's memory one after another. */
static void prefetch_cells(const Probe *probe)
{
    const Touch *touch = probe->touch;
    EACH_BIT(lane, touch->lanes) {
        uint64_t address = touch_address(touch, lane);
        const Page *page = find_page(probe, address);
        for (unsigned plane = 0; page && plane < PLANE_COUNT; plane++)
            if (page->planes[plane])
                __builtin_prefetch(&page->planes[plane][address % PAGE_BYTES >> page_piece_bits(page)]);
    }
}

static void forget_before_barrier(BlockChecks *block)
{
    if (block->race.reads_settled == block->order.settled)
        return;
    block->race.reads_settled = block->order.settled;
    memset(block->race.written, 0, sizeof block->race.written);
    forget_deferred_reads(block);
}

static bool check(const Touch *touch, PageCursor *cursor)
{
    BlockChecks *block = touch->checks->block;
    Probe probe = probe_for(touch, cursor);
    Cell cell = probe.window.block_start | (Cell)block->order.now << CELL_TIME_SHIFT |
                (Cell)touch->wave->index << CELL_WAVE_SHIFT | (Cell)touch->strength << CELL_STRENGTH_SHIFT |
                touch->site->number;
    if (touch->space == SPACE_SHARED) {
        uint64_t first = touch->start / GRANULE_BYTES, end = (touch->end - 1) / GRANULE_BYTES + 1;
        forget_before_barrier(block);
        if (touch->kind == ACCESS_READ && bits_are_all(block->race.written, first, end, false)) {
            bool is_deferred = defer_read(&probe, touch->lanes, cell);
            bits_set(block->race.deferred, first, end);
            return is_deferred;
        }
        if (touch->kind != ACCESS_READ)
            bits_set(block->race.written, first, end);
        if (!bits_are_all(block->race.deferred, first, end, false) && !record_deferred_reads(probe, block))
            return false;
    }
    if (touch->end - touch->start > SCATTERED_BYTES)
        prefetch_cells(&probe);
    uint32_t lanes = visit_quickly(&probe, probe.own == PLANE_WRITE ? touch->lanes : lanes_worth_visiting(touch), cell);
    return visit_lanes(&probe, lanes, touch->bases, touch->site->offset, touch->site->size, cell);
}

void race_check(const Touch *touch)
{
    PageCursor cursor = {.checks = touch->checks};
    bool is_checked = touch->checks->block->order.is_out_of_time || check(touch, &cursor);
    pages_leave(&cursor);
    if (!is_checked)
        wording_out_of_memory(touch->wave->launch->monitor, touch->wave->launch);
}

void race_end_block(BlockChecks *block)
{
    for (size_t i = 0; block->race.reads_settled && i < COUNT_OF(block->race.pages); i++)
        page_clear(&block->race.pages[i]);
    free(block->race.reads);
}
