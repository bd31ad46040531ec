/* accurate.h - the float functions that --use_fast_math replaces, as they are without it. */
#pragma once

__BC_REPLACEABLE(__BC_DEFINE_FLOAT)
__BC_BOTH float powf(float x, float y) { return __pow_of(x, y); }
__BC_BOTH void sincosf(float x, float *sine, float *cosine) { __sincos_of(x, sine, cosine); }
__BC_BOTH float sqrtf(float x) { return __builtin_sqrtf(x); }
__BC_DEVICE float fdividef(float x, float y) { return x / y; }
