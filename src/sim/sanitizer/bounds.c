/* bounds.c - the mem check. A lane that misses its variable or allocation skips the access, so that the launch goes on
 * and its repeats can be counted. A pointer that is near nothing ends the launch, as on a GPU. */
#include "sim/sanitizer/checks.h"
#include "sim/trial.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* A loop that looks for a value may never end once its reads give zeros. */
enum { MAX_BAD_ACCESSES = 1 << 18, NEAR_NULL = 1 << 28, MAX_LEAKS_NAMED = 4, FRAME_SGPR = 32 };

void bounds_measure(Touch *touch, uint32_t lanes)
{
    const uint64_t *bases = touch->bases;
    uint64_t size = touch->site->size, offset = touch->site->offset;
    uint64_t low = bases[__builtin_ctz(lanes)], high = low, bits = 0, next = low, uneven = 0;
    if (lanes == UINT32_MAX) {
        uint64_t stride = bases[1] - low;
        for (unsigned i = 1; i < WAVE_LANES; i++)
            uneven |= (bases[i] - bases[i - 1]) ^ stride;
        if (!uneven && stride <= UINT32_MAX && low <= bases[WAVE_LANES - 1])
            lanes = 1 | 2 | 1U << (WAVE_LANES - 1); /* these stand for the rest */
        uneven |= stride ^ size;
    } else {
        EACH_BIT(i, lanes) {
            uneven |= bases[i] ^ next;
            next = bases[i] + size;
        }
    }
    EACH_BIT(i, lanes) {
        low = MIN(low, bases[i]);
        high = MAX(high, bases[i]);
        bits |= bases[i] + offset;
    }
    touch->start = low + offset;
    touch->end = high + offset + size;
    touch->address_bits = bits;
    touch->is_dense = !uneven || low == high;
}

bool bounds_of(const Touch *touch, uint64_t *start, uint64_t *size)
{
    const Launch *launch = touch->wave->launch;
    const DebugVariable *variable = touch_variable(touch);
    if (!variable) {
        *start = 0;
        *size = touch->space == SPACE_SHARED ? launch->dispatch.lds_bytes : launch->scratch_bytes;
        return touch->space != SPACE_GLOBAL;
    }
    *start = variable->offset;
    *size = variable->size;
    if (variable->space == DEBUG_DYNAMIC_SHARED) {
        *start = MIN(launch->descriptor.lds_bytes, launch->dispatch.lds_bytes);
        *size = launch->dispatch.lds_bytes - *start;
    } else if (variable->space == DEBUG_DEVICE) {
        *start += touch->site->image_base;
    } else if (variable->space == DEBUG_LOCAL && !touch->site->is_in_kernel) {
        *start += touch->wave->sgpr[FRAME_SGPR];
    }
    return true;
}

static bool is_within(uint64_t address, uint64_t bytes, uint64_t start, uint64_t size)
{
    return bytes <= size && address - start <= size - bytes;
}

static uint32_t lanes_within(const Touch *touch, uint32_t lanes, uint64_t start, uint64_t size)
{
    uint32_t within = 0;
    if (touch->site->is_word_round && (start | size) % 4) {
        size = align_up(start + size, 4) - start / 4 * 4;
        start = start / 4 * 4;
    }
    if (touch->start < touch->end && is_within(touch->start, touch->end - touch->start, start, size))
        return lanes;
    EACH_BIT(i, lanes)
        within |= (uint32_t)is_within(touch_address(touch, i), touch->site->size, start, size) << i;
    return within;
}

static bool is_checked(const Touch *touch)
{
    return touch->checks->launch->wanted & MONITOR_MEM;
}

static void report_outside(const Touch *touch, uint32_t lanes, const Allocation *allocation)
{
    static const char *const kinds[] = {"out-of-bounds read", "out-of-bounds write", "out-of-bounds atomic"};
    bool is_freed = allocation && allocation->is_freed;
    Monitor *monitor = touch->wave->launch->monitor;
    /* The library builds some atomic updates from a read and a loop, which should make one finding. */
    AccessKind kind = touch->strength >= STRENGTH_BLOCK_ATOMIC ? ACCESS_ATOMIC : touch->kind;
    Finding finding = wording_finding(touch, "mem", is_freed ? "use of freed memory" : kinds[kind], lanes);
    if (findings_fold(monitor, &finding))
        return;
    uint64_t address = touch_address(touch, finding.lane), size = touch->site->size;
    Extent extent = wording_extent(touch, allocation, address);
    int64_t offset = (int64_t)(address - extent.start);
    if (touch->space != SPACE_GLOBAL)
        offset = sign_extend((uint64_t)offset, 32);
    uint64_t distance = offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset + size - extent.size;
    char where[80] = "is in the freed memory of";
    if (!is_freed)
        snprintf(where, sizeof where, "%s %" PRIu64 " byte%s %s", offset < 0 ? "starts" : "goes", distance,
                 wording_plural(distance), offset < 0 ? "before" : "past the end of");
    findings_report(monitor, &finding, "This %s of %" PRIu64 " byte%s, at offset %" PRId64 ", %s\n  %s.",
                    wording_touch(touch), size, wording_plural(size), offset, where, extent.name);
}

static void refuse(const Touch *touch, uint32_t lanes, const Allocation *allocation, uint32_t *skipped)
{
    if (!lanes || trial_give_up(touch->wave->launch) || !is_checked(touch))
        return;
    report_outside(touch, lanes, allocation);
    *skipped |= lanes;
    if (++touch->checks->launch->bad_accesses == MAX_BAD_ACCESSES)
        wave_fault(touch->wave, touch->site->pc, trailing_zeros(lanes), SIM_BAD_ADDRESS, "too many invalid accesses");
}

static bool is_host_memory(uint64_t address)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    return !msync(bytes_at(address / page * page), 1, MS_ASYNC);
}

static void report_wild(const Touch *touch, unsigned lane)
{
    uint64_t address = touch_address(touch, lane);
    Monitor *monitor = touch->wave->launch->monitor;
    Finding finding = wording_finding(touch, "mem", "invalid pointer", 1U << lane);
    const char *advice = "No allocation is near it: the pointer, or an index, is far off.";
    if (address < NEAR_NULL && !is_host_memory(address)) {
        finding.kind = "null pointer";
        advice = "Was the pointer allocated, and did that succeed?";
    } else if (is_host_memory(address)) {
        finding.kind = "host pointer";
        advice =
            "That is the host's memory. A kernel needs memory from cudaMalloc, cudaMallocManaged or cudaMallocHost.";
    }
    findings_report(monitor, &finding, "This %s of %" PRIu32 " byte%s is at address 0x%" PRIx64 ".\n  %s",
                    wording_touch(touch), touch->site->size, wording_plural(touch->site->size), address, advice);
}

/* Returns the lanes that lie in the same allocation as the first, and takes them and the first from `*lanes`. */
static uint32_t take_global(Touch *touch, uint32_t *lanes, uint32_t *skipped)
{
    const Launch *launch = touch->wave->launch;
    unsigned first = (unsigned)__builtin_ctz(*lanes);
    uint64_t address = touch_address(touch, first);
    const Allocations *allocations = &touch->checks->launch->sanitizer->allocations;
    Allocation *allocation = allocations_near(allocations, address);
    if (!allocation && !(allocation = allocations_just_before(allocations, address))) {
        bool is_reachable =
            address - (uintptr_t)&launch->visible < sizeof launch->visible || regions_find(launch->regions, address);
        if (!is_reachable && is_checked(touch))
            report_wild(touch, first);
        touch->allocation = NULL;
        touch->lanes = 1U << first;
        isolation_admit(touch);
        *lanes = is_reachable ? *lanes & ~(1U << first) : 0;
        return 0;
    }
    uint32_t valid = allocation->is_freed ? 0 : lanes_within(touch, *lanes, allocation->start, allocation->size);
    uint32_t near = 0;
    if (valid != *lanes)
        near = lanes_within(touch, *lanes, allocation->start - allocation->gap, allocation->size + 2 * allocation->gap);
    near |= 1U << first;
    refuse(touch, near & ~valid, allocation, skipped);
    *lanes &= ~(near | valid);
    touch->allocation = allocation;
    return valid;
}

/* The simulator ends the launch at these. */
static void report_stack_overflow(const Touch *touch, uint32_t lanes)
{
    Finding finding = wording_finding(touch, "mem", "stack overflow", lanes);
    findings_report(touch->wave->launch->monitor, &finding,
                    "Calls are nested too deeply for the thread's stack of %" PRIu32 " bytes.\n"
                    "  Recurse less deeply, or raise the limit with cudaDeviceSetLimit(cudaLimitStackSize, bytes).",
                    touch->wave->launch->scratch_bytes);
}

/* Takes out the lanes whose frame, rather than their index, is beyond the stack. */
static uint32_t check_stack(const Touch *touch, uint32_t lanes)
{
    enum { LARGEST_FRAME = SIM_MAX_SCRATCH_BYTES };
    const Launch *launch = touch->wave->launch;
    if (touch->end <= launch->scratch_bytes || !(launch->descriptor.properties & KD_DYNAMIC_STACK))
        return lanes;
    uint64_t start = 0, size = launch->scratch_bytes + LARGEST_FRAME;
    if (touch_variable(touch))
        bounds_of(touch, &start, &size);
    uint32_t beyond = lanes_within(touch, lanes, start, size) & ~lanes_within(touch, lanes, 0, launch->scratch_bytes);
    if (beyond && is_checked(touch))
        report_stack_overflow(touch, beyond);
    return lanes & ~beyond;
}

static void check_alignment(const Touch *touch)
{
    uint32_t alignment = touch->site->alignment, lanes = 0;
    EACH_BIT(i, touch->lanes)
        lanes |= (uint32_t)(touch_address(touch, i) % alignment != 0) << i;
    Monitor *monitor = touch->wave->launch->monitor;
    Finding finding = wording_finding(touch, "mem", "misaligned access", lanes);
    if (!lanes || findings_fold(monitor, &finding))
        return;
    uint64_t address = touch_address(touch, finding.lane);
    Extent extent = wording_extent(touch, touch->allocation, address);
    findings_report(monitor, &finding,
                    "The type of this %s needs an address that is a multiple of %" PRIu32
                    ", but it is at offset %" PRIu64 " of\n  %s.",
                    wording_touch(touch), alignment, address - extent.start, extent.name);
}

bool bounds_take(Touch *touch, uint32_t *lanes, uint32_t *skipped)
{
    for (uint64_t start, size; *lanes;) {
        uint32_t measured = *lanes;
        bounds_measure(touch, measured);
        if (touch->space == SPACE_LOCAL)
            *lanes = check_stack(touch, *lanes);
        if (bounds_of(touch, &start, &size)) {
            uint32_t valid = lanes_within(touch, *lanes, start, size);
            refuse(touch, *lanes & ~valid, NULL, skipped);
            *lanes = valid;
        }
        if (touch->space == SPACE_GLOBAL) {
            touch->lanes = *lanes ? take_global(touch, lanes, skipped) : 0;
        } else {
            /* A variable's place comes from the code object, and is not trusted. */
            const Launch *launch = touch->wave->launch;
            touch->lanes = lanes_within(touch, *lanes, 0,
                                        touch->space == SPACE_SHARED ? launch->lds_bytes : launch->scratch_bytes);
            *lanes = 0;
        }
        if (!touch->lanes)
            continue;
        if (touch->lanes != measured)
            bounds_measure(touch, touch->lanes);
        if (touch->address_bits & (touch->site->alignment - 1) && is_checked(touch))
            check_alignment(touch);
        return true;
    }
    return false;
}

static bool is_leaked(const Allocation *allocation)
{
    return allocation->number && !allocation->is_freed && allocation->kind != ALLOCATION_GRAPH;
}

/* The leaked allocation with the lowest number above this one. */
static const Allocation *next_leak(const Allocations *allocations, uint64_t number)
{
    const Allocation *next = NULL;
    for (size_t i = 0; i < allocations->count; i++) {
        const Allocation *allocation = allocations->items[i];
        if (is_leaked(allocation) && allocation->number > number && (!next || allocation->number < next->number))
            next = allocation;
    }
    return next;
}

void bounds_report_leaks(Monitor *monitor)
{
    const Allocations *allocations = &sanitizer_of(monitor)->allocations;
    uint64_t count = 0, bytes = 0;
    for (size_t i = 0; i < allocations->count; i++) {
        count += is_leaked(allocations->items[i]);
        bytes += is_leaked(allocations->items[i]) ? allocations->items[i]->size : 0;
    }
    char list[MAX_LEAKS_NAMED * (NAME_BYTES + 8)] = "";
    const Allocation *leak = next_leak(allocations, 0);
    for (unsigned i = 0; leak && i < MAX_LEAKS_NAMED; i++, leak = next_leak(allocations, leak->number)) {
        Extent extent = wording_allocation(monitor, NULL, leak, leak->start);
        snprintf(list + strlen(list), sizeof list - strlen(list), "\n    %s", extent.name);
    }
    Finding finding = {.check = "mem", .kind = "leaked memory", .is_warning = true};
    if (count)
        findings_report(monitor, &finding,
                        "The program never freed %" PRIu64 " byte%s, in %" PRIu64 " allocation%s:%s%s", bytes,
                        wording_plural(bytes), count, wording_plural(count), list, leak ? "\n    and more" : "");
}
