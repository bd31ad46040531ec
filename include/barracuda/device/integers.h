/* integers.h - the integer and bit intrinsics. */
#pragma once

__BC_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__BC_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__BC_DEVICE int __clz(int x) { return __builtin_clz((unsigned)x); }
__BC_DEVICE int __clzll(long long x) { return __builtin_clzll((unsigned long long)x); }
__BC_DEVICE int __ffs(int x) { return x ? __builtin_ctz((unsigned)x) + 1 : 0; }
__BC_DEVICE int __ffsll(long long x) { return x ? __builtin_ctzll((unsigned long long)x) + 1 : 0; }
__BC_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__BC_DEVICE unsigned long long __brevll(unsigned long long x)
{
    return (unsigned long long)__brev((unsigned)x) << 32 | __brev((unsigned)(x >> 32));
}

/* The position of the offset-th set bit, counting from `base` up or, for a negative offset, down. */
__BC_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset)
{
    if (offset == 0)
        return mask >> base & 1 ? base : 0xffffffff;
    for (int __step = offset > 0 ? 1 : -1; base < 32; base += __step)
        if (mask >> base & 1 && (offset -= __step) == 0)
            return base;
    return 0xffffffff;
}

__BC_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors)
{
    unsigned __pairs = (selectors & 0x77) | (selectors & 0x7700) << 8;
    return __builtin_permute(y, x, (__pairs | __pairs << 4) & 0x07070707);
}

__BC_DEVICE unsigned short __nv_bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
__BC_DEVICE unsigned __nv_bswap32(unsigned x) { return __builtin_permute(0, x, 0x00010203); }
__BC_DEVICE unsigned long long __nv_bswap64(unsigned long long x)
{
    return (unsigned long long)__nv_bswap32((unsigned)x) << 32 | __nv_bswap32((unsigned)(x >> 32));
}

__BC_DEVICE unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned n) { return __builtin_funnel(hi, lo, n); }
__BC_DEVICE unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned n)
{
    return n & 31 ? __builtin_funnel(hi, lo, 0u - n) : hi;
}
__BC_DEVICE unsigned __funnelshift_rc(unsigned lo, unsigned hi, unsigned n)
{
    return n < 32 ? __funnelshift_r(lo, hi, n) : hi;
}
__BC_DEVICE unsigned __funnelshift_lc(unsigned lo, unsigned hi, unsigned n)
{
    return n < 32 ? __funnelshift_l(lo, hi, n) : lo;
}

__BC_DEVICE int __mulhi(int x, int y) { return __builtin_mulhi(x, y); }
__BC_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __builtin_mulhi(x, y); }
__BC_DEVICE long long __mul64hi(long long x, long long y) { return __builtin_mulhi(x, y); }
__BC_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __builtin_mulhi(x, y); }
__BC_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__BC_DEVICE int __mul24(int x, int y)
{
    return (int)((unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8));
}

__BC_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__BC_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__BC_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__BC_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__BC_DEVICE unsigned __sad(int x, int y, unsigned z)
{
    return (unsigned)__builtin_max(x, y) - (unsigned)__builtin_min(x, y) + z;
}
__BC_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) { return __builtin_max(x, y) - __builtin_min(x, y) + z; }

#define __BC_PRODUCT(A, a, a_shift, B, b, b_shift) (unsigned)((A)(a >> a_shift) * (B)(b >> b_shift))
#define __BC_DOT_PRODUCTS(T, Half, Byte, Half2, Byte4, dot4) \
    __BC_DEVICE T __dp4a(T a, T b, T c) { return __builtin_##dot4(a, b, c); } \
    __BC_DEVICE T __dp2a_lo(T a, T b, T c) \
    { return (T)((unsigned)c + __BC_PRODUCT(Half, a, 0, Byte, b, 0) + __BC_PRODUCT(Half, a, 16, Byte, b, 8)); } \
    __BC_DEVICE T __dp2a_hi(T a, T b, T c) { return __dp2a_lo(a, b >> 16, c); } \
    __BC_DEVICE T __dp4a(Byte4 a, Byte4 b, T c) \
    { return (T)((unsigned)c + (unsigned)(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)); } \
    __BC_DEVICE T __dp2a_lo(Half2 a, Byte4 b, T c) { return (T)((unsigned)c + (unsigned)(a.x * b.x + a.y * b.y)); } \
    __BC_DEVICE T __dp2a_hi(Half2 a, Byte4 b, T c) { return (T)((unsigned)c + (unsigned)(a.x * b.z + a.y * b.w)); }
__BC_DOT_PRODUCTS(int, short, signed char, short2, char4, sdot4)
__BC_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4, udot4)

__BC_DEVICE int __float_as_int(float x) { return (int)__builtin_float_as_uint(x); }
__BC_DEVICE unsigned __float_as_uint(float x) { return __builtin_float_as_uint(x); }
__BC_DEVICE float __int_as_float(int x) { return __builtin_uint_as_float((unsigned)x); }
__BC_DEVICE float __uint_as_float(unsigned x) { return __builtin_uint_as_float(x); }
__BC_DEVICE long long __double_as_longlong(double x) { return (long long)__builtin_double_as_ulong(x); }
__BC_DEVICE double __longlong_as_double(long long x) { return __builtin_ulong_as_double((unsigned long long)x); }
__BC_DEVICE int __double2hiint(double x) { return (int)(__builtin_double_as_ulong(x) >> 32); }
__BC_DEVICE int __double2loint(double x) { return (int)__builtin_double_as_ulong(x); }
__BC_DEVICE double __hiloint2double(int hi, int lo)
{
    return __builtin_ulong_as_double((unsigned long long)(unsigned)hi << 32 | (unsigned)lo);
}
