/* wording.c - names accesses, variables and allocations for a report. */
#include "sim/position.h"
#include "sim/sanitizer/checks.h"

#include <inttypes.h>

const char *wording_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

const char *wording_access(AccessKind kind, Strength strength)
{
    static const char *const names[][3] = {
        [STRENGTH_PLAIN] = {"read", "write", "atomic update"},
        [STRENGTH_VOLATILE] = {"volatile read", "volatile write", "atomic update"},
        [STRENGTH_BLOCK_ATOMIC] = {"block-scope atomic read", "block-scope atomic write", "block-scope atomic update"},
        [STRENGTH_ATOMIC] = {"atomic read", "atomic write", "atomic update"}};
    return names[strength][kind];
}

/* Without lines, `volatile` is only a guess. */
const char *wording_touch(const Touch *touch)
{
    return wording_access(touch->kind, touch->site->has_lines ? touch->strength : STRENGTH_PLAIN);
}

Finding wording_finding(const Touch *touch, const char *check, const char *kind, uint32_t lanes)
{
    return (Finding){.check = check,
                     .kind = kind,
                     .wave = touch->wave,
                     .lane = trailing_zeros(lanes),
                     .pc = touch->site->pc,
                     .frame = touch->site->frame,
                     .count = count_ones(lanes)};
}

void wording_out_of_memory(Monitor *monitor, Launch *launch)
{
    Finding finding = {.check = "all", .kind = "out of memory"};
    findings_report(monitor, &finding, "The host has no memory left for the checks. Use less data, or fewer checks.");
    if (launch)
        launch_fail(launch, SIM_OUT_OF_MEMORY, "the host has no memory left for the checks");
}

static Extent variable_extent(const char *sort, const char *name, uint64_t start, uint64_t size)
{
    Extent extent = {start, size, ""};
    if (*name)
        snprintf(extent.name, sizeof extent.name, "%s variable '%.200s' (%" PRIu64 " byte%s)", sort, name, size,
                 wording_plural(size));
    else
        snprintf(extent.name, sizeof extent.name, "a temporary (%" PRIu64 " byte%s)", size, wording_plural(size));
    return extent;
}

static Extent plain_extent(const char *name, uint64_t start, uint64_t size)
{
    Extent extent = {start, size, ""};
    snprintf(extent.name, sizeof extent.name, "%s (%" PRIu64 " byte%s)", name, size, wording_plural(size));
    return extent;
}

static Extent image_extent(const Image *image, uint64_t address)
{
    uint64_t offset = address - image->base;
    for (uint32_t i = 0; i < image->debug.variable_count; i++) {
        const DebugVariable *variable = &image->debug.variables[i];
        if (variable->space == DEBUG_DEVICE && offset - variable->offset < variable->size)
            return variable_extent("device", variable->name, image->base + variable->offset, variable->size);
    }
    for (uint32_t i = 0; i < image->object->definition_count; i++) {
        const HsacoDefinition *symbol = &image->object->definitions[i];
        if (!symbol->is_function && offset - symbol->address < symbol->size)
            return variable_extent("device", symbol->name, image->base + symbol->address, symbol->size);
    }
    return plain_extent("the module's code and data", image->base, image->object->image_size);
}

/* Counting from 1; 0 if no argument points into it. */
static uint32_t argument_for(const Launch *launch, const Allocation *allocation)
{
    const HsacoKernel *kernel = launch ? launch_kernel(launch) : NULL;
    for (uint32_t i = 0; kernel && i < kernel->explicit_count; i++) {
        uint64_t pointer, address = launch->dispatch.kernarg + kernel->arguments[i].offset;
        const uint8_t *bytes = regions_reach(launch->regions, address, sizeof pointer, SIM_READ);
        if (!bytes || kernel->arguments[i].size != sizeof pointer)
            continue;
        memcpy(&pointer, bytes, sizeof pointer);
        if (pointer - allocation->start < allocation->size)
            return i + 1;
    }
    return 0;
}

Extent wording_allocation(const Monitor *monitor, const Launch *launch, const Allocation *allocation, uint64_t address)
{
    static const char *const names[] = {[ALLOCATION_DEVICE] = "device",
                                        [ALLOCATION_GRAPH] = "a graph's",
                                        [ALLOCATION_PINNED] = "pinned",
                                        [ALLOCATION_MANAGED] = "managed",
                                        [ALLOCATION_REGISTERED] = "registered host memory or a managed variable",
                                        [ALLOCATION_RUNTIME] = "the runtime's own memory",
                                        [ALLOCATION_HEAP] = "the heap of device malloc",
                                        [ALLOCATION_IMAGE] = "a module"};
    const Image *image = monitor_image_at(monitor, address);
    if (image)
        return image_extent(image, address);
    if (!allocation->number)
        return plain_extent(names[allocation->kind], allocation->start, allocation->size);
    Extent extent = {allocation->start, allocation->size, ""};
    char role[48] = "";
    uint32_t argument = argument_for(launch, allocation);
    if (argument)
        snprintf(role, sizeof role, ", the kernel's argument %" PRIu32, argument);
    snprintf(extent.name, sizeof extent.name, "allocation %" PRIu64 " (%" PRIu64 " byte%s of %s memory%s)",
             allocation->number, allocation->size, wording_plural(allocation->size), names[allocation->kind], role);
    return extent;
}

static Extent shared_extent(const Launch *launch, uint64_t address)
{
    uint64_t entry = launch->dispatch.descriptor + (uint64_t)launch->descriptor.entry_distance;
    const Image *image = monitor_image_at(launch->monitor, entry);
    const DebugFunction *kernel = image ? debug_function_at(&image->debug, entry - image->base) : NULL;
    for (uint32_t i = 0; kernel && i < kernel->variable_count; i++) {
        const DebugVariable *variable = &kernel->variables[i];
        if (variable->space == DEBUG_SHARED && address - variable->offset < variable->size)
            return variable_extent("shared", variable->name, variable->offset, variable->size);
    }
    return plain_extent("the block's shared memory", 0, launch->dispatch.lds_bytes);
}

Extent wording_extent(const Touch *touch, const Allocation *allocation, uint64_t address)
{
    static const char *const sorts[] = {[DEBUG_SHARED] = "shared",
                                        [DEBUG_DYNAMIC_SHARED] = "dynamic shared",
                                        [DEBUG_LOCAL] = "local",
                                        [DEBUG_DEVICE] = "device"};
    const Launch *launch = touch->wave->launch;
    const DebugVariable *variable = touch_variable(touch);
    uint64_t start = 0, size = 0;
    bounds_of(touch, &start, &size);
    if (variable)
        return variable_extent(sorts[variable->space], variable->name, start, size);
    if (touch->space == SPACE_SHARED)
        return shared_extent(launch, address);
    if (touch->space == SPACE_LOCAL)
        return plain_extent("the thread's local memory", start, size);
    return allocation ? wording_allocation(launch->monitor, launch, allocation, address) : plain_extent("memory", 0, 0);
}
