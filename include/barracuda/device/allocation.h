/* allocation.h - operator new and operator delete in device code. */
#pragma once
#include <barracuda/device/heap.h>

__BC_BOTH void *operator new(size_t, void *place) noexcept { return place; }
__BC_BOTH void *operator new[](size_t, void *place) noexcept { return place; }
/* Without room these give null, as in CUDA. */
__BC_BOTH void *operator new(size_t size) noexcept { return malloc(size); }
__BC_BOTH void *operator new[](size_t size) noexcept { return malloc(size); }
/* A virtual destructor names this. */
#pragma barracuda needed_by virtual
__BC_BOTH void operator delete(void *pointer) noexcept { free(pointer); }
__BC_BOTH void operator delete[](void *pointer) noexcept { free(pointer); }
