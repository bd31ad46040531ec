/* cuda_bf16.h - bfloat16 and its pair, for host and device. Arithmetic goes through float. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__
#include <cuda_fp16.h>
#ifdef __CUDA_ARCH__
#include <barracuda/device/math/unflushed.h>
#endif

#define __BC_BFLOAT16_EXACT(Wide, x) __odd_float((Wide)x)

__BC_NARROW_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16, __BC_BFLOAT16_EXACT)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__BC_NARROW_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, __BC_BFLOAT16_EXACT)
__BC_NARROW_SIGNS(__nv_bfloat16, __nv_bfloat162, bfloat16)
__BC_NARROW_THROUGH_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)
__BC_NARROW_ARITHMETIC(__nv_bfloat16, __nv_bfloat162, bfloat16, 0x7f80)
__BC_NARROW_DEVICE_ONLY(__nv_bfloat16, __nv_bfloat162, bfloat16, __unflushed_)
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__BC_NARROW_OPERATORS(__nv_bfloat16, , , __float2bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__BC_NARROW_OPERATORS(__nv_bfloat162, 2, b, __float2bfloat162_rn)
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif
#endif
