/* min_max.h - CUDA's min and max, which host code has too. Mixed arguments convert as they would for `+`. */
#pragma once

#ifdef __CUDA_ARCH__
#define __BC_EXTREME(name, sign) __builtin_##name(a, b)
#else
#define __BC_EXTREME(name, sign) (a sign b ? a : b)
#endif

#define __BC_MIN_MAX(T, prefix) \
    inline __host__ __device__ T prefix##min(T a, T b) { return __BC_EXTREME(min, <); } \
    inline __host__ __device__ T prefix##max(T a, T b) { return __BC_EXTREME(max, >); }
#define __BC_MIXED(name, Narrow, Wide) \
    inline __host__ __device__ Wide name(Narrow a, Wide b) { return name((Wide)a, b); } \
    inline __host__ __device__ Wide name(Wide a, Narrow b) { return name(a, (Wide)b); }
#define __BC_BOTH_SIGNS(T) \
    __BC_MIN_MAX(T, ) __BC_MIN_MAX(unsigned T, ) __BC_MIXED(min, T, unsigned T) __BC_MIXED(max, T, unsigned T)

__BC_BOTH_SIGNS(int)
__BC_BOTH_SIGNS(long)
__BC_BOTH_SIGNS(long long)
__BC_MIN_MAX(unsigned, u)
__BC_MIN_MAX(long long, ll)
__BC_MIN_MAX(unsigned long long, ull)

inline __host__ __device__ float min(float a, float b) { return __builtin_fminf(a, b); }
inline __host__ __device__ float max(float a, float b) { return __builtin_fmaxf(a, b); }
inline __host__ __device__ double min(double a, double b) { return __builtin_fmin(a, b); }
inline __host__ __device__ double max(double a, double b) { return __builtin_fmax(a, b); }
__BC_MIXED(min, float, double)
__BC_MIXED(max, float, double)
