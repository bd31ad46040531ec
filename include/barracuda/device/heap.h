/* heap.h - malloc and free in device code.
 *
 * A block is a run of units, taken from the unused end of the heap or from a gap: a run of set bits in the map of what
 * was freed. So blocks split and merge by themselves.
 *
 *     units   A A . . . B B B . . C C         used = 12
 *     bits    0 0 1 1 1 0 0 0 1 1 0 0         freeing B leaves one gap of 8
 *
 * No thread waits for another. Threads that ask at once look in different places, so they seldom have to try again. */
#pragma once
#include <barracuda/common/heap_format.h>
#include <stddef.h>

extern "C" {
inline __device__ __barracuda_heap_header *__barracuda_heap;
}

/* A block's first unit, before the caller's bytes. */
struct __barracuda_heap_unit {
    unsigned size_class, padding[3];
};

/* There are four classes to each power of two, so that a freed block often fits the next request exactly. */
__BC_DEVICE unsigned __barracuda_heap_class(size_t bytes)
{
    unsigned __last = bytes ? (unsigned)((bytes - 1) / sizeof(__barracuda_heap_unit)) : 0;
    unsigned __shift = __last < 8 ? 0 : 29 - __builtin_clz(__last);
    return 4 * __shift + (__last >> __shift);
}

__BC_DEVICE unsigned long long __barracuda_heap_units(unsigned size_class)
{
    return 1 + (size_class < 4 ? size_class + 1 : (size_class % 4 + 5ull) << (size_class / 4 - 1));
}

/* Places and lengths count units. */
struct __barracuda_allocator {
    typedef unsigned long long _Count;
    static constexpr _Count __nowhere = ~0ull;
    __barracuda_heap_header *__header;

    static __BC_DEVICE _Count __read(const _Count *word) { return *(const volatile _Count *)word; }
    __BC_DEVICE _Count __capacity() const { return __builtin_load_invariant(&__header->capacity); }
    __BC_DEVICE _Count __used() const { return __builtin_min(__read(&__header->used), __capacity()); }
    __BC_DEVICE __barracuda_heap_unit *__units() const { return (__barracuda_heap_unit *)(__header + 1); }
    __BC_DEVICE __barracuda_heap_gaps *__gaps() const { return (__barracuda_heap_gaps *)(__units() + __capacity()); }
    __BC_DEVICE _Count *__word_of(_Count place) const { return (_Count *)(__gaps() + 1) + place / 64; }
    __BC_DEVICE bool __may_have_room(_Count length) const
    {
        return __read(&__gaps()->free_units) + __capacity() - __used() >= length;
    }

    /* For a run that lies within one word. */
    static __BC_DEVICE _Count __bits_of_run(_Count start, _Count end)
    {
        return ~0ull << start % 64 & ~0ull >> (0 - end) % 64;
    }

    __BC_DEVICE void __set_bits(_Count start, _Count end) const
    {
#pragma unroll 1
        for (_Count __next; start < end; start = __next) {
            __next = __builtin_min((start | 63) + 1, end);
            __builtin_atomic_or(__word_of(start), __bits_of_run(start, __next), 1);
        }
    }

    __BC_DEVICE void __release(_Count start, _Count end) const
    {
        __builtin_atomic_add(&__gaps()->free_units, end - start, 1);
        __builtin_fence(1);
        __set_bits(start, end);
    }

    /* Clears all the bits of a run, or none if another thread got some first. It works backwards, so that a thread
     * that searches forwards does not overtake it and take the rest. */
    __BC_DEVICE bool __claim(_Count start, _Count end) const
    {
#pragma unroll 1
        for (_Count __top = end, __bottom; __top > start; __top = __bottom) {
            __bottom = __builtin_max((__top - 1) & ~63ull, start);
            _Count __bits = __bits_of_run(__bottom, __top);
            _Count __got = __builtin_atomic_and(__word_of(__bottom), ~__bits, 1) & __bits;
            if (__got != __bits) {
                __builtin_atomic_or(__word_of(__bottom), __got, 1);
                __set_bits(__top, end);
                return false;
            }
        }
        __builtin_fence(1);
        __builtin_atomic_sub(&__gaps()->free_units, end - start, 1);
        return true;
    }

    /* The run may start in a gap and reach into the unused end. */
    __BC_DEVICE bool __take(_Count start, _Count end, _Count used) const
    {
        if (!__claim(start, __builtin_min(end, used)))
            return false;
        if (end <= used || __builtin_atomic_cas(&__header->used, used, end, 1) == used)
            return true;
        __release(start, used);
        return false;
    }

    /* Takes the first run that fits and starts between `from`, which is not past the used units, and `to`. */
    __device__ __noinline__ static _Count __search(__barracuda_allocator heap, _Count from, _Count to, _Count length)
    {
        __builtin_lock_free();
        _Count __start = from, __end = from, __limit = heap.__used(); /* the units from start to end looked free */
        while (__start < to && __start + length <= heap.__capacity()) {
            if (__end - __start >= length || __end >= __limit) {
                if (heap.__take(__start, __start + length, __limit))
                    return __start;
                if (!heap.__may_have_room(length))
                    break;
                __end = __start;
                __limit = heap.__used();
                continue;
            }
            _Count __bits = __read(heap.__word_of(__end)) >> __end % 64;
            if (__bits & 1)
                __end += __builtin_ctzll(~__bits);
            else
                __start = __end = __builtin_min(__bits ? __end + __builtin_ctzll(__bits) : (__end | 63) + 1, __limit);
        }
        return __nowhere;
    }

    /* From the unused end. An addition cannot fail as a swap can, but it may overshoot; then the rest becomes a gap. */
    __BC_DEVICE _Count __extend(_Count length) const
    {
        if (__used() + length > __capacity())
            return __nowhere;
        _Count __start = __builtin_atomic_add(&__header->used, length, 1);
        if (__start + length <= __capacity())
            return __start;
        if (__start < __capacity())
            __release(__start, __capacity());
        return __nowhere;
    }

    /* Steps of the golden ratio spread evenly. */
    __BC_DEVICE _Count __random_below(_Count limit) const
    {
        return __builtin_mulhi(__builtin_atomic_add(&__gaps()->draws, 1ull, 1) * 0x9e3779b97f4a7c15, limit);
    }

    /* Where at least half of the used units are free, a few random tries find a gap. They stay near the start, which
     * leaves the far end whole for large blocks. */
    __BC_DEVICE _Count __find_small(_Count length, _Count wanted) const
    {
        _Count __limit = __used(), __place = __nowhere, __from = 0;
#pragma unroll 1
        for (unsigned __try = 0; __try < 8 && __place == __nowhere && __limit > 2 * wanted; __try++) {
            __from = __random_below(__builtin_min(2 * (wanted + length) << __try / 2, __limit));
            __place = __search(*this, __from, __builtin_min(__from + length + 64, __limit), length);
        }
        if (__place == __nowhere)
            __place = __extend(length);
        if (__place == __nowhere)
            __place = __search(*this, __random_below(__limit), __capacity(), length);
        return __place;
    }

    __BC_DEVICE _Count __find(_Count length) const
    {
        if (!__may_have_room(length))
            return __nowhere;
        /* If the live blocks lie side by side, the next belongs right after them. Each thread gets another place. */
        _Count __wanted = __builtin_atomic_add(&__gaps()->wanted, length, 1), __place = __nowhere;
        if (__wanted < __used())
            __place = __search(*this, __wanted, __wanted + 1, length);
        /* Few large blocks fit, so they can afford to compete for the first gap. */
        if (__place == __nowhere && length <= __capacity() / 256)
            __place = __find_small(length, __wanted);
        if (__place == __nowhere && __may_have_room(length))
            __place = __search(*this, 0, __capacity(), length);
        if (__place == __nowhere)
            __builtin_atomic_sub(&__gaps()->wanted, length, 1);
        return __place;
    }
};

extern "C" inline __noinline__ __device__ void *malloc(size_t size)
{
    __builtin_lock_free();
    const __barracuda_allocator __heap = {__barracuda_heap};
    if (!__barracuda_heap || size > __heap.__capacity() * sizeof(__barracuda_heap_unit))
        return nullptr;
    unsigned __class = __barracuda_heap_class(size);
    unsigned long long __place = __heap.__find(__barracuda_heap_units(__class));
    if (__place == __heap.__nowhere)
        return nullptr;
    __heap.__units()[__place].size_class = __class;
    return __heap.__units() + __place + 1;
}

/* A pointer from elsewhere, or to a block that is free already, stops the launch. */
extern "C" inline __noinline__ __device__ void free(void *pointer)
{
    __builtin_lock_free();
    if (!pointer)
        return;
    const __barracuda_allocator __heap = {__barracuda_heap};
    unsigned long long __place = (__barracuda_heap_unit *)pointer - 1 - __heap.__units();
    if (!__barracuda_heap || __place >= __heap.__capacity() || __heap.__read(__heap.__word_of(__place)) >> __place % 64 & 1)
        __builtin_trap();
    unsigned __class = __heap.__units()[__place].size_class;
    unsigned long long __length = __barracuda_heap_units(__class % 128);
    if (__class >= 128 || __place + __length > __heap.__capacity())
        __builtin_trap();
    __heap.__release(__place, __place + __length);
    __builtin_atomic_sub(&__heap.__gaps()->wanted, __length, 1);
}
