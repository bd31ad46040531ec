/* allocation.h - operator new, operator delete and alloca in device code. */
#pragma once
#include <barracuda/device/heap.h>

__BC_BOTH void *operator new(size_t, void *place) noexcept { return place; }
__BC_BOTH void *operator new[](size_t, void *place) noexcept { return place; }
/* Without room these give null, as in CUDA. */
__BC_BOTH void *operator new(size_t size) { return malloc(size); }
__BC_BOTH void *operator new[](size_t size) { return malloc(size); }
/* A virtual destructor names this. */
#pragma barracuda needed_by virtual
__BC_BOTH void operator delete(void *pointer) noexcept { free(pointer); }
__BC_BOTH void operator delete[](void *pointer) noexcept { free(pointer); }
__BC_BOTH void operator delete(void *pointer, size_t) noexcept { operator delete(pointer); }
__BC_BOTH void operator delete[](void *pointer, size_t) noexcept { operator delete[](pointer); }
__BC_BOTH void operator delete(void *, void *) noexcept {}
__BC_BOTH void operator delete[](void *, void *) noexcept {}

/* The host's <new> has this only from C++17. */
namespace std { enum class align_val_t : size_t; }

/* The word before an aligned object points to the block that holds it. */
#define __BC_FURTHER_FORMS(brackets) \
    __BC_BOTH void *operator new brackets(size_t size, std::align_val_t alignment) \
    { \
        char *__block = (char *)malloc(size + (size_t)alignment + sizeof(void *)), *__start = __block + sizeof(void *); \
        if (!__block) \
            return nullptr; \
        __start += (0 - (size_t)__start) % (size_t)alignment; \
        ((void **)__start)[-1] = __block; \
        return __start; \
    } \
    __BC_BOTH void operator delete brackets(void *pointer, std::align_val_t) noexcept \
    { free(pointer ? ((void **)pointer)[-1] : nullptr); } \
    __BC_BOTH void operator delete brackets(void *pointer, size_t, std::align_val_t alignment) noexcept \
    { operator delete brackets(pointer, alignment); } \
    __BC_BOTH void *operator new brackets(size_t size, const std::nothrow_t &) noexcept \
    { return operator new brackets(size); } \
    __BC_BOTH void *operator new brackets(size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept \
    { return operator new brackets(size, alignment); } \
    __BC_BOTH void operator delete brackets(void *pointer, const std::nothrow_t &) noexcept \
    { operator delete brackets(pointer); }
__BC_FURTHER_FORMS()
__BC_FURTHER_FORMS([])

namespace std { inline constexpr nothrow_t nothrow{}; }

/* A function that calls alloca has one of these. Frames have fixed sizes, so what does not fit comes from the heap. */
#pragma barracuda needed_by alloca __builtin_alloca
struct __alloca_pool {
    struct alignas(16) _Unit { _Unit *__older; };
    static constexpr size_t __capacity = 16;
    _Unit __units[__capacity];
    _Unit *__newest_block = nullptr;
    size_t __used = 0;

    __BC_DEVICE void *__take(size_t size)
    {
        size_t __count = size / sizeof(_Unit) + (size % sizeof(_Unit) != 0);
        if (__count <= __capacity - __used)
            return __units + (__used += __count) - __count;
        _Unit *__block = size + sizeof(_Unit) > size ? (_Unit *)malloc(size + sizeof(_Unit)) : nullptr;
        if (!__block)
            __builtin_trap();
        __block->__older = __newest_block;
        return (__newest_block = __block) + 1;
    }

    __BC_DEVICE ~__alloca_pool()
    {
        while (_Unit *__block = __newest_block) {
            __newest_block = __block->__older;
            free(__block);
        }
    }
};
