/* stddef.h - <stddef.h> and <cstddef>. */
#pragma once

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
typedef struct { alignas(16) char __bytes[32]; } max_align_t;
namespace std { using ::size_t; using ::ptrdiff_t; using ::nullptr_t; using ::max_align_t; }

#if __cplusplus >= 201703L
#include <barracuda/device/byte.h>
#endif
