// half, bfloat16 and fp8 give the same bits on the device as the host's software does, in every rounding mode.
//! buffer out i64 192 values 0
//! launch run grid=1 block=8 out
//! check out
#include <cuda_fp8.h>
#ifndef ROUNDS
#define ROUNDS 40
#endif
typedef unsigned long long Word;

struct Hash {
    Word &sum;
    __device__ Hash &operator,(Word x) { return sum = (sum ^ x) * 0x100000001b3 + (sum >> 29), *this; }
    __device__ Hash &operator,(float x)
    {
        unsigned bits;
        memcpy(&bits, &x, 4);
        return *this, Word(x == x ? bits : 1);
    }
    __device__ Hash &operator,(half x) { return *this, __half2float(x); }
    __device__ Hash &operator,(nv_bfloat16 x) { return *this, __bfloat162float(x); }
    __device__ Hash &operator,(half2 x) { return *this, x.x, x.y; }
    __device__ Hash &operator,(nv_bfloat162 x) { return *this, x.x, x.y; }
};

__device__ Word next(Word &state)
{
    Word z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    return z ^ z >> 31;
}

// Few bits are set, so that ties are common.
__device__ float next_float(Word &state)
{
    Word r = next(state);
    unsigned exponent = r & 7 ? 100 + (r >> 8) % 45 : (r >> 8 & 3) * 85, kept = ~0u << (r >> 16) % 24;
    unsigned bits = (r >> 24 & 1) << 31 | exponent << 23 | (r >> 32 & kept & 0x7fffff);
    float x;
    memcpy(&x, &bits, 4);
    return x;
}

#define MODES(f, x) f##_rn(x), f##_rz(x), f##_ru(x), f##_rd(x)
#define WORDS(f, x) Word(f##_rn(x)), Word(f##_rz(x)), Word(f##_ru(x)), Word(f##_rd(x))
#define CHECK(H, H2, h, o)                                                                                             \
    {                                                                                                                  \
        H a = x, b = y, finite = __hisnan(a) ? H(1) : a;                                                               \
        H2 p = __floats2##h##2_rn(x, z), q = __halves2##h##2(b, a);                                                    \
        Hash{o[0]}, MODES(__float2##h, x), __double2##h(wide);                                                         \
        Hash{o[1]}, MODES(__ll2##h, n), MODES(__ull2##h, n), MODES(__int2##h, (int)n), MODES(__ushort2##h, n);         \
        Hash{o[2]}, WORDS(__##h##2int, a), WORDS(__##h##2short, a), WORDS(__##h##2ull, finite);                        \
        Hash{o[3]}, a + b, a - b, a * b, a / b, -a, __habs(a), __hadd_sat(a, b), __hmul_sat(a, b);                     \
        Hash{o[4]}, __hmin(a, b), __hmax(a, b), __hmax_nan(a, b), __hmin2(p, q), __hmin2_nan(p, q);                    \
        Hash{o[5]}, p + q, p - q, p * q, p / q, -p, __habs2(q), __lowhigh2highlow(p), __highs2##h##2(p, q);            \
        Hash{o[6]}, Word((a < b) + 2 * (a != b) + 4 * __hgeu(a, b) + 8 * __hne(a, b) + 16 * (p >= q)), Word(__hisinf(a)); \
        Hash{o[7]}, __hlt2(p, q), __hisnan2(p), Word(__hgtu2_mask(p, q)), Word(__hbneu2(p, q));                        \
        a++, --b, p *= q;                                                                                              \
        Hash{o[8]}, a, b, p, Word((unsigned char)finite), Word((short)finite);                                         \
    }

__global__ void run(long long *out)
{
    Word state = threadIdx.x * 77777777777, *o = (Word *)out + threadIdx.x * 24;
    for (int round = 0; round < ROUNDS; round++) {
        float x = next_float(state), y = round % 8 ? next_float(state) : -x, z = next_float(state);
        double wide = x * (1 + (round % 3 - 1) * 0x1p-40);
        Word r = next(state);
        long long n = ((long long)r >> r % 64 & ~0ull << (r >> 6) % 50) + (r >> 12 & 1);
        CHECK(half, half2, half, o)
        CHECK(nv_bfloat16, nv_bfloat162, bfloat16, (o + 9))
        Hash{o[18]}, (float)__nv_fp8_e4m3(x), (float)__nv_fp8_e5m2(x), (half)__nv_fp8_e4m3(wide), Word((int)__nv_fp8_e5m2(n));
        Hash{o[19]}, half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3), __NV_E4M3));
        Hash{o[20]}, half(__nv_cvt_fp8_to_halfraw(__nv_cvt_double_to_fp8(wide, __NV_NOSAT, __NV_E5M2), __NV_E5M2));
        float4 four = (float4)__nv_fp8x4_e4m3(float4{x, y, z, 1});
        Hash{o[21]}, four.x, four.y, four.z, four.w, (half2)__nv_fp8x2_e5m2(__floats2half2_rn(x, y));
#ifndef WITHOUT_FMA
        Hash{o[22]}, __hfma(half(x), half(y), half(z)), __hfma2_relu(__floats2half2_rn(x, y), __float2half2_rn(z), __floats2half2_rn(y, x));
        Hash{o[23]}, __hfma(nv_bfloat16(x), nv_bfloat16(y), nv_bfloat16(z));
#endif
    }
}
