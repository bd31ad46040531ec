/* c_library.h - the functions of <string.h> and <time.h> that CUDA gives to device code. */
#pragma once
#include <barracuda/device/clock.h>
#include <stddef.h>

__BC_BOTH void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__BC_BOTH void *memset(void *to, int value, size_t size) { return __builtin_memset(to, value, size); }
__BC_BOTH long clock() { return (long)clock64(); }
