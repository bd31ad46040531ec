#include "sim/hooks.h"
#include "sim/sanitizer/checks.h"

bool sanitizer_is_on(const Monitor *monitor)
{
    return monitor && monitor->wanted & MONITOR_SANITIZER;
}

void *sanitizer_allocate(Monitor *monitor, AllocationKind kind, void *own, size_t size)
{
    Allocations *allocations = &sanitizer_of(monitor)->allocations;
    monitor_lock(monitor);
    Allocation *allocation = allocations_add(allocations, kind, own, size);
    if (allocation && monitor->wanted & MONITOR_INIT && !init_start_allocation(allocation)) {
        allocations_free(allocations, allocation);
        allocation = NULL;
    }
    void *base = allocation ? bytes_at(allocation->start) : NULL;
    monitor_unlock(monitor);
    return base;
}

void sanitizer_release(Monitor *monitor, void *base)
{
    Allocations *allocations = &sanitizer_of(monitor)->allocations;
    monitor_lock(monitor);
    Allocation *allocation = allocations_near(allocations, (uintptr_t)base);
    if (allocation_holds(allocation, (uintptr_t)base, 1))
        allocations_free(allocations, allocation);
    monitor_unlock(monitor);
}

static Allocation *allocation_of(const Monitor *monitor, const void *address, size_t size)
{
    Allocation *allocation = allocations_near(&sanitizer_of(monitor)->allocations, (uintptr_t)address);
    return allocation_holds(allocation, (uintptr_t)address, size) ? allocation : NULL;
}

void sanitizer_transfer_row(Monitor *monitor, TaskOrder order, void *to, const void *from, size_t size)
{
    monitor_lock(monitor);
    Allocation *target = allocation_of(monitor, to, size), *source = allocation_of(monitor, from, size);
    if (target && monitor->wanted & MONITOR_INIT)
        init_transfer(target, (uintptr_t)to, source, (uintptr_t)from, size);
    if (target && order.serial && monitor->wanted & MONITOR_RACE)
        streams_note_transfer(monitor, order, (uintptr_t)to, size, ACCESS_WRITE);
    if (source && order.serial && monitor->wanted & MONITOR_RACE)
        streams_note_transfer(monitor, order, (uintptr_t)from, size, ACCESS_READ);
    monitor_unlock(monitor);
}

void sanitizer_end_transfer(Monitor *monitor, TaskOrder order)
{
    monitor_lock(monitor);
    sanitizer_of(monitor)->busy_turns++;
    streams_end_task(monitor, order);
    findings_flush(monitor);
    monitor_unlock(monitor);
}
