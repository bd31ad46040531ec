/* narrow.h - what half and bfloat16 have in common, as macros.
 *
 * H is the type, H2 its pair and `h` its name inside the names of functions. A float has enough bits that rounding a
 * sum, product, quotient or root to it first does not change the result. */
#pragma once
#include <barracuda/common/narrow_bits.h>

#ifdef __CUDACC__
#define __BC_IF_CUDA(...) __VA_ARGS__
#else
#define __BC_IF_CUDA(...)
#endif

#define __BC_NARROW_FROM(H, h, T, converted) __BC_NARROW H(T x) : __x(__##h##_from_float(converted)) {}
#define __BC_NARROW_TO(h, T) explicit __BC_NARROW operator T() const { return __saturated<T>(__##h##_to_float(__x)); }

/* `exact` turns an integer into a float that rounds to the same H. */
#define __BC_NARROW_TYPES(H, H2, h, exact) \
    struct __align__(2) H##_raw { unsigned short x; }; \
    struct __align__(4) H2##_raw { unsigned short x, y; }; \
    struct __align__(2) H { \
        unsigned short __x; \
        H() = default; \
        __BC_NARROW constexpr H(const H##_raw &raw) : __x(raw.x) {} \
        __BC_NARROW_FROM(H, h, float, x) \
        __BC_NARROW_FROM(H, h, double, __odd_float(x)) \
        __BC_NARROW_FROM(H, h, int, exact(long long, x)) \
        __BC_NARROW_FROM(H, h, long, exact(long long, x)) \
        __BC_NARROW_FROM(H, h, long long, exact(long long, x)) \
        __BC_NARROW_FROM(H, h, unsigned, exact(unsigned long long, x)) \
        __BC_NARROW_FROM(H, h, unsigned long, exact(unsigned long long, x)) \
        __BC_NARROW_FROM(H, h, unsigned long long, exact(unsigned long long, x)) \
        __BC_NARROW void operator=(const H##_raw &raw) volatile { __x = raw.x; } \
        __BC_NARROW H &operator=(const H##_raw &raw) { return __x = raw.x, *this; } \
        __BC_NARROW operator H##_raw() const { return {__x}; } \
        __BC_NARROW operator H##_raw() const volatile { return {__x}; } \
        __BC_NARROW operator float() const { return __##h##_to_float(__x); } \
        __BC_NARROW_TO(h, signed char) __BC_NARROW_TO(h, unsigned char) __BC_NARROW_TO(h, char) \
        __BC_NARROW_TO(h, short) __BC_NARROW_TO(h, unsigned short) \
    }; \
    struct __align__(4) H2 { \
        H x, y; \
        H2() = default; \
        __BC_NARROW constexpr H2(const H &low, const H &high) : x(low), y(high) {} \
        __BC_NARROW H2(const H2##_raw &raw) : x(H##_raw{raw.x}), y(H##_raw{raw.y}) {} \
        __BC_NARROW operator H2##_raw() const { return {x.__x, y.__x}; } \
    }; \
    __BC_NARROW H __ushort_as_##h(unsigned short bits) { return H##_raw{bits}; } \
    __BC_NARROW H __short_as_##h(short bits) { return H##_raw{(unsigned short)bits}; } \
    __BC_NARROW unsigned short __##h##_as_ushort(H a) { return a.__x; } \
    __BC_NARROW short __##h##_as_short(H a) { return (short)a.__x; } \
    __BC_NARROW unsigned __pair_bits(H2 a) { return __same_bits<unsigned>(a); }

/* A directed rounding steps from the nearest value if that lies on the wrong side. */
#define __BC_NARROW_DIRECTED(H, h, mode, goes_outwards) \
    __BC_NARROW H __float2##h##_##mode(float x) \
    { \
        H __nearest = x; \
        unsigned __exact = __magnitude_bits(x), __near = __magnitude_bits(__nearest); \
        int __step = (goes_outwards) ? __near < __exact : -(__near > __exact); \
        return __ushort_as_##h((unsigned short)(__nearest.__x + (x == x ? __step : 0))); \
    }

#define __BC_NARROW_INTEGER_IN(H, h, name, T, Wide, exact, mode, round) \
    __BC_NARROW H __##name##2##h##_##mode(T x) { return __float2##h##_##mode(exact(Wide, x)); } \
    __BC_NARROW T __##h##2##name##_##mode(H a) { return __saturated<T>(round(__for_rounding(a))); }
#define __BC_NARROW_INTEGER(...) \
    __BC_NARROW_INTEGER_IN(__VA_ARGS__, rn, __builtin_rintf) \
    __BC_NARROW_INTEGER_IN(__VA_ARGS__, rz, ) \
    __BC_NARROW_INTEGER_IN(__VA_ARGS__, ru, __builtin_ceilf) \
    __BC_NARROW_INTEGER_IN(__VA_ARGS__, rd, __builtin_floorf)

#define __BC_NARROW_CONVERSIONS(H, H2, h, exact) \
    __BC_NARROW float __##h##2float(H a) { return a; } \
    __BC_NARROW float __for_rounding(H a) { return __##h##_comparable(a.__x, 0).x; } /* a denormal is not zero */ \
    __BC_NARROW H __float2##h(float x) { return x; } \
    __BC_NARROW H __double2##h(double x) { return x; } \
    __BC_NARROW H __float2##h##_rn(float x) { return x; } \
    __BC_NARROW_DIRECTED(H, h, rz, false) \
    __BC_NARROW_DIRECTED(H, h, ru, __same_bits<int>(x) >= 0) \
    __BC_NARROW_DIRECTED(H, h, rd, __same_bits<int>(x) < 0) \
    __BC_NARROW_INTEGER(H, h, short, short, long long, exact) \
    __BC_NARROW_INTEGER(H, h, ushort, unsigned short, long long, exact) \
    __BC_NARROW_INTEGER(H, h, int, int, long long, exact) \
    __BC_NARROW_INTEGER(H, h, uint, unsigned, long long, exact) \
    __BC_NARROW_INTEGER(H, h, ll, long long, long long, exact) \
    __BC_NARROW_INTEGER(H, h, ull, unsigned long long, unsigned long long, exact) \
    __BC_NARROW signed char __##h##2char_rz(H a) { return (signed char)a; } \
    __BC_NARROW unsigned char __##h##2uchar_rz(H a) { return (unsigned char)a; } \
    __BC_NARROW H2 __halves2##h##2(H low, H high) { return __same_bits<H2>(low.__x | (unsigned)high.__x << 16); } \
    __BC_NARROW H2 make_##h##2(H low, H high) { return __halves2##h##2(low, high); } \
    __BC_NARROW H __low2##h(H2 a) { return __ushort_as_##h((unsigned short)__pair_bits(a)); } \
    __BC_NARROW H __high2##h(H2 a) { return __ushort_as_##h((unsigned short)(__pair_bits(a) >> 16)); } \
    __BC_NARROW float __low2float(H2 a) { return __low2##h(a); } \
    __BC_NARROW float __high2float(H2 a) { return __high2##h(a); } \
    __BC_NARROW float2 __##h##22float2(H2 a) { return {__low2float(a), __high2float(a)}; } \
    __BC_NARROW H2 __floats2##h##2_rn(float low, float high) { return __halves2##h##2(low, high); } \
    __BC_NARROW H2 __float22##h##2_rn(float2 x) { return __halves2##h##2(x.x, x.y); } \
    __BC_NARROW H2 __##h##2##h##2(H a) { return __halves2##h##2(a, a); } \
    __BC_NARROW H2 __float2##h##2_rn(float x) { return __##h##2##h##2(x); } \
    __BC_NARROW H2 __low2##h##2(H2 a) { return __##h##2##h##2(__low2##h(a)); } \
    __BC_NARROW H2 __high2##h##2(H2 a) { return __##h##2##h##2(__high2##h(a)); } \
    __BC_NARROW H2 __lows2##h##2(H2 a, H2 b) { return __halves2##h##2(__low2##h(a), __low2##h(b)); } \
    __BC_NARROW H2 __highs2##h##2(H2 a, H2 b) { return __halves2##h##2(__high2##h(a), __high2##h(b)); } \
    __BC_NARROW H2 __lowhigh2highlow(H2 a) { return __halves2##h##2(__high2##h(a), __low2##h(a)); }

/* A function of pairs, from the function of single values. */
#define __BC_NARROW_EACH1(H2, h, pair, single) \
    __BC_NARROW H2 pair(H2 a) { return __halves2##h##2(single(__low2##h(a)), single(__high2##h(a))); }
#define __BC_NARROW_EACH2(H2, h, pair, single) \
    __BC_NARROW H2 pair(H2 a, H2 b) \
    { return __halves2##h##2(single(__low2##h(a), __low2##h(b)), single(__high2##h(a), __high2##h(b))); }
#define __BC_NARROW_EACH3(H2, h, pair, single) \
    __BC_NARROW H2 pair(H2 a, H2 b, H2 c) \
    { \
        return __halves2##h##2(single(__low2##h(a), __low2##h(b), __low2##h(c)), \
                               single(__high2##h(a), __high2##h(b), __high2##h(c))); \
    }

#define __BC_NARROW_SIGNS(H, H2, h) \
    __BC_NARROW H __hneg(H a) { return __ushort_as_##h(a.__x ^ 0x8000); } \
    __BC_NARROW H __habs(H a) { return __ushort_as_##h(a.__x & 0x7fff); } \
    __BC_NARROW H2 __hneg2(H2 a) { return __same_bits<H2>(__pair_bits(a) ^ 0x80008000); } \
    __BC_NARROW H2 __habs2(H2 a) { return __same_bits<H2>(__pair_bits(a) & 0x7fff7fff); }

/* A number beats NaN. Joining the bits of two equal values puts -0 below +0. */
#define __BC_NARROW_EXTREME(H, h, name, beats, join) \
    __BC_NARROW H name(H a, H b) \
    { \
        float2 __values = __##h##_comparable(a.__x, b.__x); \
        unsigned short __other = __values.x == __values.y ? a.__x join b.__x : b.__x; \
        unsigned short __first = __values.x == __values.x ? a.__x : 0x7fff; \
        return __ushort_as_##h(__values.x beats __values.y || __values.y != __values.y ? __first : __other); \
    }

#define __BC_NARROW_UNFUSED(T, name) __BC_NARROW T name##_rn(T a, T b) { return name(a, b); }

/* The operations that the rest stand on, for a type with no instructions of its own. */
#define __BC_NARROW_THROUGH_FLOAT(H, H2, h) \
    __BC_NARROW H __hadd(H a, H b) { return __unflushed_sum(a, b); } \
    __BC_NARROW H __hmul(H a, H b) { return __unflushed_product(a, b); } \
    __BC_NARROW H __hdiv(H a, H b) { return __unflushed_quotient(a, b); } \
    __BC_NARROW H __hfma(H a, H b, H c) { return __odd_fma(a, b, c); } \
    __BC_NARROW_EXTREME(H, h, __hmin, <, |) \
    __BC_NARROW_EXTREME(H, h, __hmax, >, &) \
    __BC_NARROW_EACH2(H2, h, __hadd2, __hadd) \
    __BC_NARROW_EACH2(H2, h, __hmul2, __hmul) \
    __BC_NARROW_UNFUSED(H, __hadd) __BC_NARROW_UNFUSED(H, __hmul) \
    __BC_NARROW_UNFUSED(H2, __hadd2) __BC_NARROW_UNFUSED(H2, __hmul2) \
    __BC_NARROW_EACH3(H2, h, __hfma2, __hfma) \
    __BC_NARROW_EACH2(H2, h, __hmin2, __hmin) \
    __BC_NARROW_EACH2(H2, h, __hmax2, __hmax)

#define __BC_NARROW_SATURATED(T, name) __BC_NARROW T name##_sat(T a, T b) { return __hsaturate(name(a, b)); }
#define __BC_NARROW_OPERATOR(T, sign, name) \
    __BC_NARROW T operator sign(const T &a, const T &b) { return name(a, b); } \
    __BC_NARROW T &operator sign##=(T &a, const T &b) { return a = name(a, b); }
#define __BC_NARROW_STEP(T, sign, name, one) \
    __BC_NARROW T &operator sign(T &a) { return a = name(a, one); } \
    __BC_NARROW T operator sign(T &a, int) { T __old = a; a = name(a, one); return __old; }

/* For H, `n` is empty; for H2 it is 2. */
#define __BC_NARROW_ALGEBRA(T, n, constant) \
    __BC_NARROW T __hsub##n(T a, T b) { return __hadd##n(a, __hneg##n(b)); } \
    __BC_NARROW T __hsaturate(T a) { return __hmin##n(__hmax##n(a, constant(0)), constant(1)); } \
    __BC_NARROW T __hsub##n##_rn(T a, T b) { return __hadd##n##_rn(a, __hneg##n(b)); } \
    __BC_NARROW_SATURATED(T, __hadd##n) __BC_NARROW_SATURATED(T, __hsub##n) __BC_NARROW_SATURATED(T, __hmul##n) \
    __BC_NARROW T __hfma##n##_sat(T a, T b, T c) { return __hsaturate(__hfma##n(a, b, c)); } \
    __BC_NARROW T __hfma##n##_relu(T a, T b, T c) { return __hmax##n##_nan(__hfma##n(a, b, c), constant(0)); }

/* `all` is empty for H, and b for H2, which compares both halves. */
#define __BC_NARROW_ORDER(T, n, all, sign, name) \
    __BC_NARROW bool operator sign(const T &a, const T &b) { return __h##all##name##n(a, b); }
#define __BC_NARROW_OPERATORS(T, n, all, constant) \
    __BC_NARROW_ORDER(T, n, all, ==, eq) __BC_NARROW_ORDER(T, n, all, !=, neu) __BC_NARROW_ORDER(T, n, all, <, lt) \
    __BC_NARROW_ORDER(T, n, all, <=, le) __BC_NARROW_ORDER(T, n, all, >, gt) __BC_NARROW_ORDER(T, n, all, >=, ge) \
    __BC_NARROW_OPERATOR(T, +, __hadd##n) __BC_NARROW_OPERATOR(T, -, __hsub##n) \
    __BC_NARROW_OPERATOR(T, *, __hmul##n) __BC_NARROW_OPERATOR(T, /, __h##n##div) \
    __BC_NARROW_STEP(T, ++, __hadd##n, constant(1)) __BC_NARROW_STEP(T, --, __hsub##n, constant(1)) \
    __BC_NARROW T operator+(const T &a) { return a; } \
    __BC_NARROW T operator-(const T &a) { return __hneg##n(a); }

#define __BC_NARROW_RELATION(H, H2, h, name, holds) \
    __BC_NARROW bool __h##name(H a, H b) \
    { \
        float2 __values = __##h##_comparable(a.__x, b.__x); \
        float __x = __values.x, __y = __values.y; \
        return holds; \
    } \
    __BC_NARROW unsigned __h##name##2_mask(H2 a, H2 b) \
    { \
        return (__h##name(__low2##h(a), __low2##h(b)) ? 0xffffu : 0) | \
               (__h##name(__high2##h(a), __high2##h(b)) ? 0xffff0000 : 0); \
    } \
    __BC_NARROW H2 __h##name##2(H2 a, H2 b) \
    { return __same_bits<H2>(__h##name##2_mask(a, b) & __pair_bits(__float2##h##2_rn(1))); } \
    __BC_NARROW bool __hb##name##2(H2 a, H2 b) { return __h##name##2_mask(a, b) == 0xffffffff; }
#define __BC_NARROW_COMPARISON(H, H2, h, name, ordered, unordered) \
    __BC_NARROW_RELATION(H, H2, h, name, ordered) __BC_NARROW_RELATION(H, H2, h, name##u, unordered)

#define __BC_NARROW_ARITHMETIC(H, H2, h, infinity) \
    __BC_NARROW bool __hisnan(H a) { return (a.__x & 0x7fff) > infinity; } \
    __BC_NARROW int __hisinf(H a) { return (a.__x & 0x7fff) != infinity ? 0 : a.__x >> 15 ? -1 : 1; } \
    __BC_NARROW H2 __hisnan2(H2 a) { return __floats2##h##2_rn(__hisnan(__low2##h(a)), __hisnan(__high2##h(a))); } \
    __BC_NARROW H __hmin_nan(H a, H b) { return __hisnan(a) | __hisnan(b) ? __ushort_as_##h(0x7fff) : __hmin(a, b); } \
    __BC_NARROW H __hmax_nan(H a, H b) { return __hisnan(a) | __hisnan(b) ? __ushort_as_##h(0x7fff) : __hmax(a, b); } \
    __BC_NARROW_EACH2(H2, h, __hmin2_nan, __hmin_nan) \
    __BC_NARROW_EACH2(H2, h, __hmax2_nan, __hmax_nan) \
    __BC_NARROW_EACH2(H2, h, __h2div, __hdiv) \
    __BC_NARROW_ALGEBRA(H, , __float2##h) \
    __BC_NARROW_ALGEBRA(H2, 2, __float2##h##2_rn) \
    __BC_NARROW H2 __hcmadd(H2 a, H2 b, H2 c) \
    { \
        H2 __turned = __halves2##h##2(__hneg(__high2##h(b)), __low2##h(b)); \
        return __hfma2(__high2##h##2(a), __turned, __hfma2(__low2##h##2(a), b, c)); \
    } \
    __BC_NARROW_COMPARISON(H, H2, h, eq, __x == __y, !(__x < __y || __x > __y)) \
    __BC_NARROW_COMPARISON(H, H2, h, ne, __x < __y || __x > __y, __x != __y) \
    __BC_NARROW_COMPARISON(H, H2, h, lt, __x < __y, !(__x >= __y)) \
    __BC_NARROW_COMPARISON(H, H2, h, le, __x <= __y, !(__x > __y)) \
    __BC_NARROW_COMPARISON(H, H2, h, gt, __x > __y, !(__x <= __y)) \
    __BC_NARROW_COMPARISON(H, H2, h, ge, __x >= __y, !(__x < __y))

#define __BC_NARROW_FUNCTION(H, H2, h_, name, result) \
    __device__ __forceinline__ H h##name(H a) { return result; } \
    __device__ __forceinline__ H2 h2##name(H2 a) \
    { return __halves2##h_##2(h##name(__low2##h_(a)), h##name(__high2##h_(a))); }

#define __BC_NARROW_SHUFFLE(T, Bits, name, Operand) \
    __device__ __forceinline__ T name##_sync(unsigned mask, T value, Operand operand, int width = 32) \
    { return __same_bits<T>((Bits)name##_sync(mask, (unsigned)__same_bits<Bits>(value), operand, width)); } \
    __device__ __forceinline__ T name(T value, Operand operand, int width = 32) \
    { return __same_bits<T>((Bits)name((unsigned)__same_bits<Bits>(value), operand, width)); }

/* The hardware adds neither type atomically everywhere, so these retry on the whole word until nothing came between. */
#define __BC_NARROW_LANES(T, Bits, n) \
    __BC_NARROW_SHUFFLE(T, Bits, __shfl, int) __BC_NARROW_SHUFFLE(T, Bits, __shfl_xor, int) \
    __BC_NARROW_SHUFFLE(T, Bits, __shfl_up, unsigned) __BC_NARROW_SHUFFLE(T, Bits, __shfl_down, unsigned) \
    __device__ __forceinline__ T atomicAdd(T *address, T value) \
    { \
        unsigned __offset = sizeof(T) == 2 ? (unsigned)(size_t)address & 2 : 0, __shift = 8 * __offset; \
        unsigned *__word = (unsigned *)((char *)address - __offset); \
        for (unsigned __old = *(volatile unsigned *)__word;;) { \
            Bits __own = (Bits)(__old >> __shift), __sum = __same_bits<Bits>(__hadd##n##_rn(__same_bits<T>(__own), value)); \
            unsigned __seen = atomicCAS(__word, __old, __old ^ (unsigned)(__own ^ __sum) << __shift); \
            if (__seen == __old) \
                return __same_bits<T>(__own); \
            __old = __seen; \
        } \
    }

/* `prefix` goes before the names of the functions of floats. */
#define __BC_NARROW_MATH(H, H2, h, name, prefix) __BC_NARROW_FUNCTION(H, H2, h, name, prefix##name##f((float)a))
#define __BC_NARROW_WHOLE(H, H2, h, name) __BC_NARROW_FUNCTION(H, H2, h, name, name##f(__for_rounding(a)))
#define __BC_NARROW_DEVICE_ONLY(H, H2, h, prefix) __BC_IF_CUDA( \
    __BC_NARROW_WHOLE(H, H2, h, ceil) __BC_NARROW_WHOLE(H, H2, h, floor) \
    __BC_NARROW_WHOLE(H, H2, h, rint) __BC_NARROW_WHOLE(H, H2, h, trunc) \
    __BC_NARROW_MATH(H, H2, h, sqrt, prefix) __BC_NARROW_MATH(H, H2, h, rsqrt, prefix) \
    __BC_NARROW_MATH(H, H2, h, exp, prefix) __BC_NARROW_MATH(H, H2, h, log, prefix) \
    __BC_NARROW_MATH(H, H2, h, exp2, prefix) __BC_NARROW_MATH(H, H2, h, log2, prefix) \
    __BC_NARROW_MATH(H, H2, h, exp10, prefix) __BC_NARROW_MATH(H, H2, h, log10, prefix) \
    __BC_NARROW_MATH(H, H2, h, sin, prefix) __BC_NARROW_MATH(H, H2, h, cos, ) \
    __BC_NARROW_MATH(H, H2, h, tanh, prefix) __BC_NARROW_FUNCTION(H, H2, h, tanh_approx, htanh(a)) \
    __BC_NARROW_FUNCTION(H, H2, h, rcp, __hdiv(1.0f, a)) \
    __BC_NARROW_LANES(H, unsigned short, ) __BC_NARROW_LANES(H2, unsigned, 2))
