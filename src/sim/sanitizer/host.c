/* host.c - hands the runtime's events to the checks: allocations, copies, and the host's own bad accesses. */
#include "sim/hooks.h"
#include "sim/sanitizer/checks.h"

#include <inttypes.h>

bool sanitizer_is_on(const Monitor *monitor)
{
    return monitor && monitor->wanted & MONITOR_SANITIZER;
}

void *sanitizer_allocate(Monitor *monitor, AllocationKind kind, void *own, size_t size)
{
    Allocations *allocations = &sanitizer_of(monitor)->allocations;
    monitor_lock(monitor);
    allocations->hides_device_memory = monitor->wanted & MONITOR_MEM;
    Allocation *allocation = allocations_add(allocations, kind, own, size);
    if (allocation && monitor->wanted & MONITOR_INIT && !init_start_allocation(allocation)) {
        allocations_free(allocations, allocation);
        allocation = NULL;
    }
    void *base = allocation ? bytes_at(allocation->start) : NULL;
    monitor_unlock(monitor);
    return base;
}

static Allocation *allocation_of(const Monitor *monitor, const void *address, size_t size)
{
    Allocation *allocation = allocations_near(&sanitizer_of(monitor)->allocations, (uintptr_t)address);
    return allocation_holds(allocation, (uintptr_t)address, size) ? allocation : NULL;
}

void sanitizer_release(Monitor *monitor, void *base)
{
    monitor_lock(monitor);
    Allocation *allocation = allocation_of(monitor, base, 1);
    if (allocation)
        allocations_free(&sanitizer_of(monitor)->allocations, allocation);
    monitor_unlock(monitor);
}

void *sanitizer_bytes(Monitor *monitor, void *address)
{
    monitor_lock(monitor);
    const Allocation *allocation = allocations_near(&sanitizer_of(monitor)->allocations, (uintptr_t)address);
    void *bytes = allocation ? allocation_bytes(allocation, (uintptr_t)address) : address;
    monitor_unlock(monitor);
    return bytes;
}

void sanitizer_transfer_row(HostTransfer *transfer, void *to, const void *from, size_t size)
{
    Monitor *monitor = transfer->monitor;
    monitor_lock(monitor);
    Allocation *target = allocation_of(monitor, to, size), *source = allocation_of(monitor, from, size);
    bool minds_races = transfer->order.serial && monitor->wanted & MONITOR_RACE;
    if (source && transfer->is_to_host && monitor->wanted & MONITOR_INIT)
        copy_back_note_row(&transfer->copy_back, source, (uintptr_t)from, size);
    if (target && monitor->wanted & MONITOR_INIT)
        init_transfer(target, (uintptr_t)to, source, (uintptr_t)from, size);
    if (source && minds_races)
        tasks_note_row(transfer, source, (Mark){USE_READ, (uintptr_t)from, size, NULL, NULL});
    const uint8_t *values = source ? allocation_bytes(source, (uintptr_t)from) : from;
    if (target && minds_races)
        tasks_note_row(transfer, target, (Mark){USE_WRITE, (uintptr_t)to, size, NULL, values});
    monitor_unlock(monitor);
}

void sanitizer_end_transfer(HostTransfer *transfer)
{
    Monitor *monitor = transfer->monitor;
    monitor_lock(monitor);
    sanitizer_of(monitor)->busy_turns++;
    copy_back_judge(monitor, &transfer->copy_back);
    tasks_end(monitor, NULL, transfer->order, &transfer->footprint);
    findings_flush(monitor);
    monitor_unlock(monitor);
}

bool sanitizer_explain_crash(Monitor *monitor, const void *address)
{
    monitor_lock(monitor);
    const Allocation *allocation = allocations_near(&sanitizer_of(monitor)->allocations, (uintptr_t)address);
    bool is_hidden = allocation && allocation->shift;
    if (is_hidden) {
        Extent extent = wording_allocation(monitor, NULL, allocation, allocation->start);
        findings_report(monitor, &(Finding){.check = "mem", .kind = "host access to device memory"},
                        "The host's code reads or writes offset %" PRId64 " of\n  %s%s.\n"
                        "  Only kernels can reach that memory. Copy it with cudaMemcpy, or use cudaMallocManaged.\n"
                        "  The program crashes here, as it would with a GPU. Under a debugger it stops at the line.",
                        (int64_t)((uintptr_t)address - extent.start), extent.name,
                        allocation->is_freed ? ", which has been freed" : "");
        findings_flush(monitor);
    }
    monitor_unlock(monitor);
    return is_hidden;
}
