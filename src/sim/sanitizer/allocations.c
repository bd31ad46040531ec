/* allocations.c - finds room for allocations, and finds them by address.
 *
 * Gaps and freed blocks are address space without memory behind it, so they can be generous. The addresses of device
 * memory are too, so that the host's code faults on them:
 *
 *     | gap | addresses | gap |  bytes  |
 *     '----- no access -------' */
#define _DEFAULT_SOURCE /* NOLINT: for anonymous mappings */
#include "sim/sanitizer/allocations.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WIDE_GAP = 16 << 20, NARROW_GAP = 64 << 10, SMALL_OVERRUN = 16, MAX_FREED = 1024 };
/* Each takes two of the 65,530 mappings that Linux allows a process. */
enum { MAX_HIDDEN = 8192 };

static size_t count_starting_by(const Allocations *allocations, uint64_t address)
{
    size_t low = 0, high = allocations->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (allocations->items[middle]->start - allocations->items[middle]->gap <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Allocation *reaching(const Allocations *allocations, uint64_t address, uint64_t slack)
{
    size_t place = count_starting_by(allocations, address);
    Allocation *allocation = place ? allocations->items[place - 1] : NULL;
    return allocation && address < allocation->start + allocation->size + allocation->gap + slack ? allocation : NULL;
}

Allocation *allocations_near(const Allocations *allocations, uint64_t address)
{
    return reaching(allocations, address, 0);
}

Allocation *allocations_just_before(const Allocations *allocations, uint64_t address)
{
    Allocation *allocation = reaching(allocations, address, SMALL_OVERRUN);
    return allocation && allocation->kind == ALLOCATION_REGISTERED ? allocation : NULL;
}

static uint64_t whole_pages(uint64_t size)
{
    return align_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
}

static void destroy(Allocation *allocation)
{
    if (allocation->gap)
        munmap(bytes_at(allocation->start - allocation->gap),
               allocation->gap + allocation->size + (allocation->shift ? allocation->shift : allocation->gap));
    free(allocation->written);
    free(allocation);
}

static void remove_now(Allocations *allocations, Allocation *allocation)
{
    size_t after = count_starting_by(allocations, allocation->start);
    while (allocations->items[after - 1] != allocation)
        after--;
    memmove((void *)&allocations->items[after - 1], (void *)&allocations->items[after],
            (allocations->count-- - after) * sizeof(Allocation *));
    allocations->hidden_count -= allocation->shift != 0;
    destroy(allocation);
}

static void forget_oldest_freed(Allocations *allocations)
{
    Allocation *oldest = allocations->oldest_freed;
    allocations->oldest_freed = oldest->next_freed;
    allocations->freed_count--;
    remove_now(allocations, oldest);
}

static bool reserve(Allocation *allocation, uint64_t gap, bool is_hidden)
{
    uint64_t span = whole_pages(allocation->size) + 2 * gap, size = span + (is_hidden ? allocation->size : 0);
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return false;
    if (is_hidden && mprotect(mapped, span, PROT_NONE)) {
        munmap(mapped, size);
        return false;
    }
    allocation->start = (uintptr_t)mapped + gap;
    allocation->gap = gap;
    allocation->shift = is_hidden ? span - gap : 0;
#ifdef MADV_NOHUGEPAGE
    if (allocation->size < gap) /* or the first byte written would take megabytes */
        madvise(mapped, size, MADV_NOHUGEPAGE);
#endif
    return true;
}

static bool find_memory(Allocations *allocations, Allocation *allocation)
{
    bool is_hidden = allocations->hides_device_memory && allocation_is_on_device(allocation) &&
                     allocations->hidden_count < MAX_HIDDEN;
    if (reserve(allocation, WIDE_GAP, is_hidden)) {
        allocations->hidden_count += is_hidden;
        return true;
    }
    while (allocations->freed_count)
        forget_oldest_freed(allocations);
    return reserve(allocation, NARROW_GAP, false);
}

static bool make_room(Allocations *allocations)
{
    if (allocations->count < allocations->capacity)
        return true;
    size_t capacity = 2 * allocations->capacity + 16;
    void *items = realloc((void *)allocations->items, capacity * sizeof(Allocation *));
    if (!items)
        return false;
    allocations->items = (Allocation **)items;
    allocations->capacity = capacity;
    return true;
}

Allocation *allocations_add(Allocations *allocations, AllocationKind kind, void *own, size_t size)
{
    Allocation *allocation = make_room(allocations) ? malloc(sizeof *allocation) : NULL;
    if (!allocation)
        return NULL;
    *allocation = (Allocation){.start = (uintptr_t)own, .size = size, .kind = kind};
    if (!own && !find_memory(allocations, allocation)) {
        free(allocation);
        return NULL;
    }
    if (allocation_is_on_device(allocation) || kind == ALLOCATION_PINNED || kind == ALLOCATION_MANAGED)
        allocation->number = ++allocations->numbered;
    size_t place = count_starting_by(allocations, allocation->start);
    memmove((void *)&allocations->items[place + 1], (void *)&allocations->items[place],
            (allocations->count++ - place) * sizeof(Allocation *));
    return allocations->items[place] = allocation;
}

void allocations_free(Allocations *allocations, Allocation *allocation)
{
    if (!allocation->gap) {
        remove_now(allocations, allocation);
        return;
    }
    madvise(allocation_bytes(allocation, allocation->start), allocation->size, MADV_DONTNEED);
    free(allocation->written);
    allocation->written = NULL;
    allocation->is_freed = true;
    *(allocations->freed_count++ ? &allocations->newest_freed->next_freed : &allocations->oldest_freed) = allocation;
    allocations->newest_freed = allocation;
    if (allocations->freed_count > MAX_FREED)
        forget_oldest_freed(allocations);
}

void allocations_close(Allocations *allocations)
{
    for (size_t i = 0; i < allocations->count; i++)
        destroy(allocations->items[i]);
    free((void *)allocations->items);
}
