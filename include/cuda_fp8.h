/* cuda_fp8.h - the E4M3 and E5M2 storage formats and their conversions, for host and device. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
#define __BC_FP8_HOW __nv_saturation_t saturation, __nv_fp8_interpretation_t format

/* The code after the largest finite value is NaN in E4M3, and infinity in E5M2. */
__BC_NARROW __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __BC_FP8_HOW)
{
    unsigned __bits = format == __NV_E4M3 ? __narrow_magnitude(x, 3, 7) : __narrow_magnitude(x, 2, 15);
    unsigned __limit = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
    unsigned __sign = __same_bits<unsigned>(x) >> 31 << 7;
    return (__nv_fp8_storage_t)(x != x ? 0x7f : __sign | (__bits < __limit ? __bits : __limit));
}
__BC_NARROW float __fp8_to_float(unsigned bits, __nv_fp8_interpretation_t format)
{
    if (format == __NV_E5M2)
        return __half_to_float((unsigned short)(bits << 8));
    float __x = __widen_magnitude(bits & 0x7f, 3, 7);
    return (bits & 0x7f) == 0x7f ? __builtin_nanf("") : bits & 0x80 ? -__x : __x;
}

#define __BC_FP8_FROM(name, T, as_float) \
    __BC_NARROW __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __BC_FP8_HOW) \
    { return __nv_cvt_float_to_fp8(as_float, saturation, format); }
#define __BC_FP8_FROM_PAIR(name, T, single, Part) \
    __BC_NARROW __nv_fp8x2_storage_t __nv_cvt_##name##_to_fp8x2(T x, __BC_FP8_HOW) \
    { \
        return (__nv_fp8x2_storage_t)(__nv_cvt_##single##_to_fp8(Part{x.x}, saturation, format) | \
                                      __nv_cvt_##single##_to_fp8(Part{x.y}, saturation, format) << 8); \
    }
__BC_FP8_FROM(double, double, __odd_float(x))
__BC_FP8_FROM(halfraw, __half_raw, __half_to_float(x.x))
__BC_FP8_FROM(bfloat16raw, __nv_bfloat16_raw, __bfloat16_to_float(x.x))
__BC_FP8_FROM_PAIR(float2, float2, float, float)
__BC_FP8_FROM_PAIR(double2, double2, double, double)
__BC_FP8_FROM_PAIR(halfraw2, __half2_raw, halfraw, __half_raw)
__BC_FP8_FROM_PAIR(bfloat16raw2, __nv_bfloat162_raw, bfloat16raw, __nv_bfloat16_raw)

__BC_NARROW __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format)
{
    return {__half_from_float(__fp8_to_float(x, format))};
}
__BC_NARROW __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format)
{
    return {__half_from_float(__fp8_to_float(x & 0xff, format)), __half_from_float(__fp8_to_float(x >> 8, format))};
}

#define __BC_FP8_MAKE(F, format, T, as_float) \
    explicit __BC_NARROW F(T x) : __x(__nv_cvt_float_to_fp8(as_float, __NV_SATFINITE, format)) {}
#define __BC_FP8_INTEGER(F, format, T) \
    __BC_FP8_MAKE(F, format, T, (float)x) \
    explicit __BC_NARROW operator T() const { return __saturated<T>(__fp8_to_float(__x, format)); }
#define __BC_FP8_INTEGERS(F, format, T) __BC_FP8_INTEGER(F, format, signed T) __BC_FP8_INTEGER(F, format, unsigned T)
#define __BC_FP8_REAL(F, format, T, as_float) \
    __BC_FP8_MAKE(F, format, T, as_float) \
    explicit __BC_NARROW operator T() const { return __fp8_to_float(__x, format); }
#define __BC_FP8_PAIR(F2, format, T, name) \
    explicit __BC_NARROW F2(T x) : __x(__nv_cvt_##name##_to_fp8x2(x, __NV_SATFINITE, format)) {}
#define __BC_FP8_QUAD(F2, F4, T4, T2) \
    explicit __BC_NARROW F4(T4 x) : __x(F2(T2{x.x, x.y}).__x | (unsigned)F2(T2{x.z, x.w}).__x << 16) {}
#define __BC_FP8_TWO_PAIRS(F2, F4, T2) \
    explicit __BC_NARROW F4(T2 low, T2 high) : __x(F2(low).__x | (unsigned)F2(high).__x << 16) {}
#define __BC_FP8_AT(index, format) __fp8_to_float(__x >> 8 * index & 0xff, format)

#define __BC_FP8_TYPES(F, F2, F4, format) \
    struct F { \
        __nv_fp8_storage_t __x; \
        F() = default; \
        __BC_FP8_REAL(F, format, float, x) __BC_FP8_REAL(F, format, double, __odd_float(x)) \
        __BC_FP8_REAL(F, format, __half, x) __BC_FP8_REAL(F, format, __nv_bfloat16, x) \
        __BC_FP8_INTEGER(F, format, char) __BC_FP8_INTEGERS(F, format, char) __BC_FP8_INTEGERS(F, format, short) \
        __BC_FP8_INTEGERS(F, format, int) __BC_FP8_INTEGERS(F, format, long) __BC_FP8_INTEGERS(F, format, long long) \
        explicit __BC_NARROW operator bool() const { return __x & 0x7f; } \
    }; \
    struct F2 { \
        __nv_fp8x2_storage_t __x; \
        F2() = default; \
        __BC_FP8_PAIR(F2, format, float2, float2) __BC_FP8_PAIR(F2, format, double2, double2) \
        __BC_FP8_PAIR(F2, format, __half2, halfraw2) __BC_FP8_PAIR(F2, format, __nv_bfloat162, bfloat16raw2) \
        explicit __BC_NARROW operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); } \
        explicit __BC_NARROW operator float2() const { return {__BC_FP8_AT(0, format), __BC_FP8_AT(1, format)}; } \
    }; \
    struct F4 { \
        __nv_fp8x4_storage_t __x; \
        F4() = default; \
        __BC_FP8_QUAD(F2, F4, float4, float2) __BC_FP8_QUAD(F2, F4, double4, double2) \
        __BC_FP8_TWO_PAIRS(F2, F4, __half2) __BC_FP8_TWO_PAIRS(F2, F4, __nv_bfloat162) \
        explicit __BC_NARROW operator float4() const \
        { return {__BC_FP8_AT(0, format), __BC_FP8_AT(1, format), __BC_FP8_AT(2, format), __BC_FP8_AT(3, format)}; } \
    };
__BC_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__BC_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#endif
#endif
