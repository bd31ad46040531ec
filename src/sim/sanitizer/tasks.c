/* tasks.c - keeps the footprints of the latest launches and copies, once a program has streams or graphs. */
#include "sim/sanitizer/checks.h"

#include <stdlib.h>

/* The host takes no more than this for a flag. */
enum { FLAG_BYTES = 8 };

static void forget(Task **slot)
{
    if (*slot)
        footprint_clear(&(*slot)->footprint);
    free(*slot);
    *slot = NULL;
}

void tasks_forget(Sanitizer *sanitizer)
{
    for (unsigned i = 0; i < TASK_WINDOW; i++)
        forget(&sanitizer->tasks[i]);
}

/* NULL if a later task has its place, or without memory. */
static Task *task_of(Monitor *monitor, Launch *launch, TaskOrder order)
{
    Task **all = sanitizer_of(monitor)->tasks, **slot = &all[order.serial % TASK_WINDOW];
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

static void note_signal(Monitor *monitor, Launch *launch, TaskOrder order)
{
    Task *task = task_of(monitor, launch, order);
    if (task && !task->signalled_at)
        task->signalled_at = host_nanoseconds();
}

/* No trial makes such a write. Managed memory holds ordinary results too, so there a flag must look like one. */
static bool sets_flag(const Touch *touch)
{
    if (touch->kind == ACCESS_READ || !allocation_is_host_visible(touch->allocation))
        return false;
    if (touch->allocation->kind == ALLOCATION_MANAGED)
        return touch->strength != STRENGTH_PLAIN && (touch->kind == ACCESS_WRITE || touch->site->may_be_for_system);
    return touch->strength != STRENGTH_PLAIN || touch->end - touch->start <= FLAG_BYTES;
}

static bool mark_lanes(const Touch *touch, Use use)
{
    Footprint *footprint = &touch->checks->thread->footprint;
    const Sites *sites = &touch->checks->launch->sanitizer->sites;
    const Site *site = touch->site;
    if (touch->is_dense && use != USE_WRITE)
        return footprint_mark(footprint, sites, (Mark){use, touch->start, touch->end - touch->start, site, NULL});
    bool is_marked = true;
    EACH_BIT(lane, touch->lanes) {
        uint8_t stored[MAX_STORED_BYTES];
        Mark mark = {use, touch_address(touch, lane), site->size, site, NULL};
        if (use == USE_WRITE) {
            memory_stored(touch->wave, touch->step, site->part, lane, stored);
            mark.values = stored + site->offset;
        }
        is_marked &= footprint_mark(footprint, sites, mark);
    }
    return is_marked;
}

void tasks_note_access(const Touch *touch)
{
    Launch *launch = touch->wave->launch;
    bool is_plain = touch->strength == STRENGTH_PLAIN, is_marked = true;
    if (touch_has_result(touch))
        is_marked = mark_lanes(touch, is_plain ? USE_READ : USE_POLL);
    if (touch->kind != ACCESS_READ)
        is_marked &= mark_lanes(touch, is_plain ? USE_WRITE : USE_UPDATE);
    if (sets_flag(touch))
        note_signal(launch->monitor, launch, launch->order);
    if (!is_marked)
        wording_out_of_memory(launch->monitor, launch);
}

static bool mark_fill(HostTransfer *transfer, Mark mark)
{
    uint32_t words[PAGE_BYTES / sizeof(uint32_t)];
    for (size_t i = 0; i < COUNT_OF(words) && i * sizeof *words < mark.size; i++)
        words[i] = transfer->fill_word;
    mark.values = (const uint8_t *)words;
    for (uint64_t end = mark.address + mark.size; mark.address < end; mark.address += mark.size) {
        mark.size = MIN(end - mark.address, sizeof words);
        if (!footprint_mark(&transfer->footprint, NULL, mark))
            return false;
    }
    return true;
}

void tasks_note_row(HostTransfer *transfer, const Allocation *allocation, Mark mark)
{
    bool is_write = mark.use == USE_WRITE, is_fill = is_write && !mark.values;
    if (!(is_fill ? mark_fill(transfer, mark) : footprint_mark(&transfer->footprint, NULL, mark)))
        wording_out_of_memory(transfer->monitor, NULL);
    if (is_write && mark.size <= FLAG_BYTES && allocation_is_host_visible(allocation) &&
        allocation->kind != ALLOCATION_MANAGED)
        note_signal(transfer->monitor, NULL, transfer->order);
}

void tasks_end(Monitor *monitor, Launch *launch, TaskOrder order, Footprint *footprint)
{
    Task *task = order.serial ? task_of(monitor, launch, order) : NULL;
    if (task && !footprint_merge(&task->footprint, &sanitizer_of(monitor)->sites, footprint))
        wording_out_of_memory(monitor, launch);
    footprint_clear(footprint);
    if (task) {
        streams_compare(monitor, task);
        task->has_ended = true;
    }
}
