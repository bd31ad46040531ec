/* streams.c - races between streams, and between the branches of a graph.
 *
 * When a launch or a copy ends, its footprint is compared with those of the tasks that the program did not order it
 * with, whenever they really ran. */
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"

#include <inttypes.h>

#define NO_ADDRESS UINT64_MAX

/* One task's use of memory. */
typedef struct {
    const Task *task;
    Use use;
} Side;

static const Table *prints_of(Side side)
{
    return &side.task->footprint.prints[side.use];
}

static bool has_bit_for(uint64_t bits, const Task *later, const Task *earlier)
{
    uint64_t distance = later->order.serial - earlier->order.serial;
    return distance < TASK_WINDOW && bits >> distance & 1;
}

static bool follows(const Task *later, const Task *earlier)
{
    return has_bit_for(later->order.follows & ~later->order.unlinked, later, earlier);
}

/* What a task is sure to find in a page, or to leave there. */
typedef struct {
    uint64_t is_known[PAGE_BYTES / 64];
    uint8_t values[PAGE_BYTES];
} Contents;

static void overlay(Contents *contents, const Print *print)
{
    for (size_t i = 0; print && i < PAGE_BYTES; i++) {
        if (!bits_get(print->bits, i))
            continue;
        bits_put(contents->is_known, i, print->values != NULL);
        contents->values[i] = print->values ? print->values[i] : 0;
    }
}

/* A reader finds what the tasks before it wrote. */
static void find_contents(const Sanitizer *sanitizer, Side side, uint64_t key, Contents *contents)
{
    memset(contents->is_known, 0, sizeof contents->is_known);
    if (side.use == USE_WRITE)
        overlay(contents, table_find(prints_of(side), key));
    for (unsigned i = 1; side.use == USE_READ && i < TASK_WINDOW; i++) {
        const Task *earlier = sanitizer->tasks[(side.task->order.serial + i) % TASK_WINDOW];
        for (Use use = USE_WRITE; earlier && follows(side.task, earlier) && use <= USE_UPDATE; use++)
            overlay(contents, table_find(&earlier->footprint.prints[use], key));
    }
}

/* Takes out the bytes in which the two sides have the same value, whichever comes first. */
static void excuse_same_values(const Sanitizer *sanitizer, Side a, Side b, uint64_t key, uint64_t *common)
{
    Contents first, second;
    find_contents(sanitizer, a, key, &first);
    find_contents(sanitizer, b, key, &second);
    for (size_t i = 0; i < PAGE_BYTES; i++)
        if (bits_get(first.is_known, i) && bits_get(second.is_known, i) && first.values[i] == second.values[i])
            bits_put(common, i, false);
}

/* The lowest address that both use. With a sanitizer, only one where their order matters. */
static uint64_t first_in_common(const Sanitizer *sanitizer, Side a, Side b)
{
    uint64_t first = NO_ADDRESS;
    if (prints_of(b)->count < prints_of(a)->count)
        SWAP(Side, a, b);
    for (size_t slot = 0; slot < prints_of(a)->capacity; slot++) {
        const TableEntry *entry = &prints_of(a)->entries[slot];
        const Print *print = entry->value, *other = print ? table_find(prints_of(b), entry->key) : NULL;
        uint64_t common[PAGE_BYTES / 64], page_start = (entry->key - 1) * PAGE_BYTES;
        if (!other || page_start > first)
            continue;
        for (size_t i = 0; i < COUNT_OF(common); i++)
            common[i] = print->bits[i] & other->bits[i];
        if (sanitizer && !bits_are_all(common, 0, PAGE_BYTES, false))
            excuse_same_values(sanitizer, a, b, entry->key, common);
        for (size_t i = 0; i < COUNT_OF(common); i++)
            if (common[i])
                first = MIN(first, page_start + i * 64 + trailing_zeros(common[i]));
    }
    return first;
}

/* Then it may have waited for the other, which is more than footprints can follow. */
static bool polls(const Task *task, const Task *other)
{
    Side poll = {task, USE_POLL};
    return first_in_common(NULL, poll, (Side){other, USE_UPDATE}) != NO_ADDRESS ||
           first_in_common(NULL, poll, (Side){other, USE_WRITE}) != NO_ADDRESS;
}

/* Whether the host may have seen a flag, set by the earlier task or after it, before it queued the later one. */
static bool is_ordered_by_flag(const Sanitizer *sanitizer, const Task *later, const Task *earlier)
{
    for (unsigned i = 0; i < TASK_WINDOW; i++) {
        const Task *setter = sanitizer->tasks[i];
        if (setter && setter->signalled_at && setter->signalled_at <= later->order.queued_at &&
            (setter == earlier || follows(setter, earlier)))
            return true;
    }
    return false;
}

static Site site_at(const Sanitizer *sanitizer, Side side, uint64_t address)
{
    const Print *print = table_find(prints_of(side), address / PAGE_BYTES + 1);
    const Site *site = sanitizer->sites.numbered[print->sites[address % PAGE_BYTES / SECTOR_BYTES]];
    return site ? *site : (Site){0};
}

typedef struct {
    const char *kind, *rival, *advice;
} Words;

static const Words of_streams = {"race between streams", "another stream",
                                 "Use one stream, or order the two with cudaStreamWaitEvent or cudaStreamSynchronize."};
static const Words of_graph = {
    "race between graph nodes", "another node of its graph",
    "Make one node depend on the other or, in a capture, order them with cudaStreamWaitEvent."};

static void compare(Monitor *monitor, Side later, Side earlier)
{
    static const char *const names[] = {
        [USE_READ] = "read", [USE_WRITE] = "write", [USE_UPDATE] = "atomic or volatile write"};
    const Sanitizer *sanitizer = sanitizer_of(monitor);
    Words words = has_bit_for(later.task->order.unlinked, later.task, earlier.task) ? of_graph : of_streams;
    uint64_t address = first_in_common(sanitizer, later, earlier);
    bool is_benign = address == NO_ADDRESS && monitor->wanted & MONITOR_BENIGN;
    if (is_benign) {
        address = first_in_common(NULL, later, earlier);
        words =
            (Words){"race to write one value", words.rival, "The value is the same, so their order does not matter."};
    }
    const Allocation *allocation = allocations_near(&sanitizer->allocations, address);
    if (!allocation)
        return;
    Site site = site_at(sanitizer, later, address), earlier_site = site_at(sanitizer, earlier, address);
    Extent extent = wording_allocation(monitor, NULL, allocation, address);
    char other[sizeof earlier.task->name + 80];
    snprintf(other, sizeof other, "the other %s, by %s, which was queued earlier", names[earlier.use],
             earlier.task->name);
    Finding finding = {.check = is_benign ? "benign" : "race",
                       .kind = words.kind,
                       .is_warning = is_benign,
                       .pc = site.pc,
                       .frame = site.frame,
                       .other = other,
                       .other_pc = earlier_site.pc,
                       .other_frame = earlier_site.frame};
    findings_report(monitor, &finding, "This %s by %s races with %s, at offset %" PRIu64 " of\n  %s.\n  %s",
                    names[later.use], later.task->name, words.rival, address - extent.start, extent.name, words.advice);
}

static void compare_tasks(Monitor *monitor, const Task *later, const Task *earlier)
{
    uint64_t distance = later->order.serial - earlier->order.serial;
    if (distance >= TASK_WINDOW || follows(later, earlier) ||
        earlier->order.overtaken << distance >> (TASK_WINDOW - 1) ||
        is_ordered_by_flag(sanitizer_of(monitor), later, earlier) || polls(later, earlier) || polls(earlier, later))
        return;
    for (Use use = USE_READ; use < USE_POLL; use++) {
        compare(monitor, (Side){later, use}, (Side){earlier, USE_WRITE});
        if (use != USE_WRITE)
            compare(monitor, (Side){later, USE_WRITE}, (Side){earlier, use});
    }
}

void streams_compare(Monitor *monitor, const Task *task)
{
    for (unsigned i = 1; i < TASK_WINDOW; i++) {
        const Task *other = sanitizer_of(monitor)->tasks[(task->order.serial + i) % TASK_WINDOW];
        if (other && other->has_ended && other->order.serial < task->order.serial)
            compare_tasks(monitor, task, other);
        else if (other && other->has_ended)
            compare_tasks(monitor, other, task);
    }
}
