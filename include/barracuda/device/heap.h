/* heap.h - malloc and free in device code.
 *
 * Sizes are rounded up to classes, four to each power of two. A class has a stack of freed blocks, and new blocks come
 * from the end of what is used; blocks never split or merge. No lock is taken, since a warp runs in step. */
#pragma once
#include <barracuda/common/heap_format.h>
#include <stddef.h>

extern "C" {
__device__ __barracuda_heap_header *__barracuda_heap;
}

/* One unit, before the caller's bytes. A block is known by the number of units before those, which is never 0. */
struct __barracuda_heap_block {
    unsigned size_class, next_free, padding[2];
};

__BC_DEVICE volatile __barracuda_heap_block *__barracuda_heap_block_at(unsigned number)
{
    return (__barracuda_heap_block *)(__barracuda_heap + 1) + (number - 1);
}

/* Changes the top of a stack, unless that has changed since `seen` was read. */
__BC_DEVICE bool __barracuda_heap_replace(unsigned long long *list, unsigned long long seen, unsigned number)
{
    return __builtin_atomic_cas(list, seen, ((seen >> 32) + 1) << 32 | number, 1) == seen;
}

__BC_DEVICE unsigned __barracuda_heap_reuse(unsigned size_class)
{
    unsigned long long *list = &__barracuda_heap->free_lists[size_class];
    for (;;) {
        unsigned long long seen = *(volatile unsigned long long *)list;
        unsigned number = (unsigned)seen;
        __builtin_fence(1);
        if (!number || __barracuda_heap_replace(list, seen, __barracuda_heap_block_at(number)->next_free))
            return number;
    }
}

__BC_DEVICE unsigned __barracuda_heap_extend(unsigned size_class)
{
    unsigned long long units = size_class < 4 ? size_class + 1 : (size_class % 4 + 5ull) << (size_class / 4 - 1);
    for (;;) {
        unsigned long long used = *(volatile unsigned long long *)&__barracuda_heap->used;
        if (used + 1 + units > __barracuda_heap->capacity)
            return 0;
        if (__builtin_atomic_cas(&__barracuda_heap->used, used, used + 1 + units, 1) == used) {
            __barracuda_heap_block_at((unsigned)used + 1)->size_class = size_class;
            return (unsigned)used + 1;
        }
    }
}

extern "C" inline __noinline__ __device__ void *malloc(size_t size)
{
    if (!__barracuda_heap || size > __barracuda_heap->capacity * sizeof(__barracuda_heap_block))
        return nullptr;
    unsigned last_unit = size ? (unsigned)((size - 1) / sizeof(__barracuda_heap_block)) : 0;
    unsigned shift = last_unit < 8 ? 0 : 29 - __builtin_clz(last_unit), size_class = 4 * shift + (last_unit >> shift);
    unsigned number = 0;
    for (unsigned larger = size_class; !number && larger < 128; larger++) {
        number = __barracuda_heap_reuse(larger);
        if (!number && larger == size_class)
            number = __barracuda_heap_extend(size_class);
    }
    return number ? (void *)(__barracuda_heap_block_at(number) + 1) : nullptr;
}

extern "C" inline __noinline__ __device__ void free(void *pointer)
{
    if (!pointer)
        return;
    volatile __barracuda_heap_block *block = (__barracuda_heap_block *)pointer - 1;
    unsigned long long number = block - __barracuda_heap_block_at(1) + 1;
    if (!__barracuda_heap || number - 1 >= __barracuda_heap->capacity || block->size_class >= 128)
        __builtin_trap();
    unsigned long long *list = &__barracuda_heap->free_lists[block->size_class], seen;
    do {
        seen = *(volatile unsigned long long *)list;
        block->next_free = (unsigned)seen;
        __builtin_fence(1);
    } while (!__barracuda_heap_replace(list, seen, (unsigned)number));
}
