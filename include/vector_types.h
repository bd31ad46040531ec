/* vector_types.h - float4 and its kin, dim3, and the functions that make them. For C, C++ and device code. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#include "host_defines.h"

#define __BC_VECTOR(name, alignment, fields) \
    struct __attribute__((aligned(alignment))) name { fields; }; \
    typedef struct name name;
#define __BC_MAKE(name, parameters, ...) \
    static __inline__ __host__ __device__ name make_##name parameters { name __v = {__VA_ARGS__}; return __v; }
#define __BC_LIST(...) __VA_ARGS__

/* Vectors of two and four are aligned to their size, up to 16 bytes. */
#define __BC_VECTORS(stem, T, align1, align2, align4) \
    __BC_VECTOR(stem##1, align1, T x) \
    __BC_VECTOR(stem##2, align2, __BC_LIST(T x, y)) \
    __BC_VECTOR(stem##3, align1, __BC_LIST(T x, y, z)) \
    __BC_VECTOR(stem##4, align4, __BC_LIST(T x, y, z, w)) \
    __BC_MAKE(stem##1, (T x), x) \
    __BC_MAKE(stem##2, (T x, T y), x, y) \
    __BC_MAKE(stem##3, (T x, T y, T z), x, y, z) \
    __BC_MAKE(stem##4, (T x, T y, T z, T w), x, y, z, w)

__BC_VECTORS(char, signed char, 1, 2, 4)
__BC_VECTORS(uchar, unsigned char, 1, 2, 4)
__BC_VECTORS(short, short, 2, 4, 8)
__BC_VECTORS(ushort, unsigned short, 2, 4, 8)
__BC_VECTORS(int, int, 4, 8, 16)
__BC_VECTORS(uint, unsigned, 4, 8, 16)
__BC_VECTORS(long, long, 8, 16, 16)
__BC_VECTORS(ulong, unsigned long, 8, 16, 16)
__BC_VECTORS(longlong, long long, 8, 16, 16)
__BC_VECTORS(ulonglong, unsigned long long, 8, 16, 16)
__BC_VECTORS(float, float, 4, 8, 16)
__BC_VECTORS(double, double, 8, 16, 16)

struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
};
typedef struct dim3 dim3;
#endif
