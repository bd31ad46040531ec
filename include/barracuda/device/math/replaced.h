/* replaced.h - the float functions that --use_fast_math replaces, as they are with it. */
#pragma once

#define __BC_DEFINE_FAST(name) __BC_BOTH float name##f(float x) { return __##name##f(x); }
__BC_REPLACEABLE(__BC_DEFINE_FAST)
__BC_BOTH float powf(float x, float y) { return y == 2 ? x * x : y == 3 ? x * x * x : __powf(x, y); }
__BC_BOTH void sincosf(float x, float *sine, float *cosine) { __sincosf(x, sine, cosine); }
__BC_BOTH float sqrtf(float x) { return __builtin_flushes_denormals() ? __builtin_approx_sqrt(x) : __builtin_sqrtf(x); }
__BC_DEVICE float fdividef(float x, float y) { return __fdividef(x, y); }
