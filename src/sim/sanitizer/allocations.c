/* Gaps and freed blocks are address space without memory behind it, so they can be generous. */
#define _DEFAULT_SOURCE /* NOLINT: for anonymous mappings */
#include "sim/sanitizer/allocations.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { WIDE_GAP = 16 << 20, NARROW_GAP = 64 << 10, SMALL_OVERRUN = 16, MAX_FREED = 1024 };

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

static void destroy(Allocation *allocation)
{
    if (allocation->gap)
        munmap(bytes_at(allocation->start - allocation->gap), allocation->size + 2 * allocation->gap);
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
    destroy(allocation);
}

static void forget_oldest_freed(Allocations *allocations)
{
    Allocation *oldest = allocations->oldest_freed;
    allocations->oldest_freed = oldest->next_freed;
    allocations->freed_count--;
    remove_now(allocations, oldest);
}

static bool reserve(Allocation *allocation, uint64_t gap)
{
    void *mapped = mmap(NULL, allocation->size + 2 * gap, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return false;
    allocation->start = (uintptr_t)mapped + gap;
    allocation->gap = gap;
#ifdef MADV_NOHUGEPAGE
    if (allocation->size < gap) /* or the first byte written would take megabytes */
        madvise(mapped, allocation->size + 2 * gap, MADV_NOHUGEPAGE);
#endif
    return true;
}

static bool find_memory(Allocations *allocations, Allocation *allocation)
{
    if (reserve(allocation, WIDE_GAP))
        return true;
    while (allocations->freed_count)
        forget_oldest_freed(allocations);
    return reserve(allocation, NARROW_GAP);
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
    if (kind == ALLOCATION_DEVICE || kind == ALLOCATION_PINNED || kind == ALLOCATION_MANAGED)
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
    madvise(bytes_at(allocation->start), allocation->size, MADV_DONTNEED);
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
