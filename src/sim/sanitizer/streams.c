/* streams.c - races between streams. Each launch or copy leaves a footprint: the bytes that it used, and how. When it
 * ends, that is compared with the footprints of the tasks that the program did not order it with, whenever they really
 * ran. */
#include "sim/position.h"
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/checks.h"

#include <inttypes.h>
#include <stdlib.h>

/* An update is an atomic or volatile write, and a poll is such a read. */
typedef enum { USE_READ, USE_WRITE, USE_UPDATE, USE_POLL, USE_COUNT } Use;

enum { SECTOR_BYTES = 16 };

/* One use of one page. */
typedef struct {
    uint64_t bits[PAGE_BYTES / 64];
    uint16_t sites[PAGE_BYTES / SECTOR_BYTES]; /* the last to use each sector */
} Print;

struct Footprint {
    TaskOrder order;
    bool has_ended;
    char name[POSITION_BYTES + 8];
    Table prints[USE_COUNT]; /* by page, from 1 */
};

static void forget(Footprint **slot)
{
    for (unsigned use = 0; *slot && use < USE_COUNT; use++)
        table_clear(&(*slot)->prints[use], free);
    free(*slot);
    *slot = NULL;
}

void streams_forget(Sanitizer *sanitizer)
{
    for (unsigned i = 0; i < TASK_WINDOW; i++)
        forget(&sanitizer->footprints[i]);
}

/* NULL if a later task has its place, or without memory. */
static Footprint *footprint_of(Monitor *monitor, Launch *launch, TaskOrder order)
{
    Footprint **all = sanitizer_of(monitor)->footprints, **slot = &all[order.serial % TASK_WINDOW];
    if (*slot && (*slot)->order.serial >= order.serial)
        return (*slot)->order.serial == order.serial ? *slot : NULL;
    for (unsigned i = 0; i < TASK_WINDOW; i++)
        if (&all[i] == slot || (order.starts_afresh && all[i] && all[i]->order.serial < order.serial))
            forget(&all[i]);
    *slot = calloc(1, sizeof **slot);
    if (!*slot) {
        wording_out_of_memory(monitor, launch);
        return NULL;
    }
    char kernel[POSITION_BYTES] = "copy or memset";
    if (launch)
        position_kernel_name(launch, kernel);
    snprintf((*slot)->name, sizeof(*slot)->name, "%s %s", launch ? "kernel" : "a", kernel);
    (*slot)->order = order;
    return *slot;
}

static bool mark(Table *prints, uint64_t address, uint64_t size, uint32_t site)
{
    for (uint64_t part; size; address += part, size -= part) {
        uint64_t start = address % PAGE_BYTES;
        Print *print = table_obtain(prints, address / PAGE_BYTES + 1, sizeof *print);
        if (!print)
            return false;
        part = MIN(size, PAGE_BYTES - start);
        bits_set(print->bits, start, start + part);
        for (uint64_t sector = start / SECTOR_BYTES; site && sector * SECTOR_BYTES < start + part; sector++)
            print->sites[sector] = (uint16_t)site;
    }
    return true;
}

static bool mark_lanes(Table *prints, const Touch *touch)
{
    if (touch->is_dense)
        return mark(prints, touch->start, touch->end - touch->start, touch->site->number);
    bool is_marked = true;
    EACH_BIT(lane, touch->lanes)
        is_marked &= mark(prints, touch_address(touch, lane), touch->site->size, touch->site->number);
    return is_marked;
}

void streams_note_access(const Touch *touch)
{
    Launch *launch = touch->wave->launch;
    Footprint *footprint = footprint_of(launch->monitor, launch, launch->order);
    if (!footprint)
        return;
    bool is_plain = touch->strength == STRENGTH_PLAIN, is_marked = true;
    if (touch_has_result(touch))
        is_marked = mark_lanes(&footprint->prints[is_plain ? USE_READ : USE_POLL], touch);
    if (touch->kind != ACCESS_READ)
        is_marked &= mark_lanes(&footprint->prints[is_plain ? USE_WRITE : USE_UPDATE], touch);
    if (!is_marked)
        wording_out_of_memory(launch->monitor, launch);
}

void streams_note_transfer(Monitor *monitor, TaskOrder order, uint64_t address, uint64_t size, AccessKind kind)
{
    Footprint *footprint = footprint_of(monitor, NULL, order);
    if (footprint && !mark(&footprint->prints[kind == ACCESS_READ ? USE_READ : USE_WRITE], address, size, 0))
        wording_out_of_memory(monitor, NULL);
}

/* The lowest address in both, or UINT64_MAX. */
static uint64_t first_in_common(const Table *a, const Table *b)
{
    uint64_t first = UINT64_MAX;
    if (b->count < a->count)
        SWAP(const Table *, a, b);
    for (const TableEntry *entry = a->entries; a->count && entry < a->entries + a->capacity; entry++) {
        const Print *print = entry->value, *other = print ? table_find(b, entry->key) : NULL;
        for (size_t i = 0; other && i < COUNT_OF(print->bits); i++)
            if (print->bits[i] & other->bits[i])
                first = MIN(first,
                            (entry->key - 1) * PAGE_BYTES + i * 64 + trailing_zeros(print->bits[i] & other->bits[i]));
    }
    return first;
}

/* Then it may have waited for the other, which is more than footprints can follow. */
static bool polls(const Footprint *footprint, const Footprint *other)
{
    return first_in_common(&footprint->prints[USE_POLL], &other->prints[USE_UPDATE]) != UINT64_MAX ||
           first_in_common(&footprint->prints[USE_POLL], &other->prints[USE_WRITE]) != UINT64_MAX;
}

static Site site_at(const Sanitizer *sanitizer, const Table *prints, uint64_t address)
{
    const Print *print = table_find(prints, address / PAGE_BYTES + 1);
    const Site *site = sanitizer->sites.numbered[print->sites[address % PAGE_BYTES / SECTOR_BYTES]];
    return site ? *site : (Site){0};
}

static void compare(Monitor *monitor, const Footprint *later, Use use, const Footprint *earlier, Use earlier_use)
{
    static const char *const names[] = {
        [USE_READ] = "read", [USE_WRITE] = "write", [USE_UPDATE] = "atomic or volatile write"};
    const Sanitizer *sanitizer = sanitizer_of(monitor);
    uint64_t address = first_in_common(&later->prints[use], &earlier->prints[earlier_use]);
    const Allocation *allocation = allocations_near(&sanitizer->allocations, address);
    if (!allocation)
        return;
    Site site = site_at(sanitizer, &later->prints[use], address);
    Site earlier_site = site_at(sanitizer, &earlier->prints[earlier_use], address);
    Extent extent = wording_allocation(monitor, NULL, allocation, address);
    char other[sizeof earlier->name + 80];
    snprintf(other, sizeof other, "the other %s, by %s, which was queued earlier", names[earlier_use], earlier->name);
    Finding finding = {.check = "race",
                       .kind = "race between streams",
                       .pc = site.pc,
                       .frame = site.frame,
                       .other = other,
                       .other_pc = earlier_site.pc,
                       .other_frame = earlier_site.frame};
    findings_report(monitor, &finding,
                    "This %s by %s races with another stream, at offset %" PRIu64 " of\n  %s.\n"
                    "  Use one stream, or order the two with cudaStreamWaitEvent or cudaStreamSynchronize.",
                    names[use], later->name, address - extent.start, extent.name);
}

static void compare_tasks(Monitor *monitor, const Footprint *later, const Footprint *earlier)
{
    uint64_t distance = later->order.serial - earlier->order.serial;
    if (distance >= TASK_WINDOW || later->order.follows >> distance & 1 || polls(later, earlier) ||
        polls(earlier, later))
        return;
    for (Use use = USE_READ; use < USE_POLL; use++) {
        compare(monitor, later, use, earlier, USE_WRITE);
        if (use != USE_WRITE)
            compare(monitor, later, USE_WRITE, earlier, use);
    }
}

void streams_end_task(Monitor *monitor, TaskOrder order)
{
    Footprint **all = sanitizer_of(monitor)->footprints, *own = all[order.serial % TASK_WINDOW];
    if (!own || own->order.serial != order.serial)
        return;
    for (unsigned i = 1; i < TASK_WINDOW; i++) {
        const Footprint *other = all[(order.serial + i) % TASK_WINDOW];
        if (other && other->has_ended && other->order.serial < order.serial)
            compare_tasks(monitor, own, other);
        else if (other && other->has_ended)
            compare_tasks(monitor, other, own);
    }
    own->has_ended = true;
}
