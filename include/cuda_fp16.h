/* cuda_fp16.h - half and half2, for host and device. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#include <barracuda/common/narrow.h>

/* Every integer that a float cannot hold is beyond a half's range. */
#define __BC_HALF_EXACT(Wide, x) (float)x

__BC_NARROW_TYPES(__half, __half2, half, __BC_HALF_EXACT)
typedef __half half;
typedef __half nv_half;
typedef __half __nv_half;
typedef __half2 half2;
typedef __half2 nv_half2;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

__BC_NARROW_CONVERSIONS(__half, __half2, half, __BC_HALF_EXACT)
__BC_NARROW_SIGNS(__half, __half2, half)

#ifdef __CUDA_ARCH__
/* A single half is the low one of a pair. */
#define __BC_HALF_PACKED(name, mode) \
    __BC_NARROW __half __h##name##mode(__half a, __half b) \
    { return __ushort_as_half((unsigned short)__builtin_half2_##name##mode(a.__x, b.__x)); } \
    __BC_NARROW __half2 __h##name##2##mode(__half2 a, __half2 b) \
    { return __same_bits<__half2>(__builtin_half2_##name##mode(__pair_bits(a), __pair_bits(b))); }
__BC_HALF_PACKED(add, )
__BC_HALF_PACKED(mul, )
__BC_HALF_PACKED(add, _rn)
__BC_HALF_PACKED(mul, _rn)
__BC_HALF_PACKED(min, )
__BC_HALF_PACKED(max, )
__BC_NARROW __half __hdiv(__half a, __half b) { return (float)a / (float)b; }
__BC_NARROW __half __hfma(__half a, __half b, __half c)
{
    return __ushort_as_half((unsigned short)__builtin_half2_fma(a.__x, b.__x, c.__x));
}
__BC_NARROW __half2 __hfma2(__half2 a, __half2 b, __half2 c)
{
    return __same_bits<__half2>(__builtin_half2_fma(__pair_bits(a), __pair_bits(b), __pair_bits(c)));
}
#else
__BC_NARROW_THROUGH_FLOAT(__half, __half2, half)
#endif

__BC_NARROW_ARITHMETIC(__half, __half2, half, 0x7c00)
__BC_NARROW_DEVICE_ONLY(__half, __half2, half, )
#ifndef __CUDA_NO_HALF_OPERATORS__
__BC_NARROW_OPERATORS(__half, , , __float2half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__BC_NARROW_OPERATORS(__half2, 2, b, __float2half2_rn)
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
#endif
