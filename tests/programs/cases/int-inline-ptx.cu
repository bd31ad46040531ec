// Inline PTX gives the values that its manual defines. Each line has the instruction, then a formula for the host.
//! buffer out i64 448 values 0
//! launch run grid=1 block=8 out
//! check out
typedef unsigned long long Wide;
#ifdef __CUDA_ARCH__
#define PTX(Type, kind, text, formula) \
    { \
        Type r; \
        asm volatile(text : "=" kind(r) : "r"(a), "r"(b), "r"(n), "l"(w), "f"(x), "l"(cell), "n"(0xb8) : "memory"); \
        *o++ = (long long)r; \
    }
#else
#define PTX(Type, kind, text, formula) *o++ = (long long)(Type)(formula);
#endif
#define WORD(text, formula) PTX(unsigned, "r", text, formula)
#define LONG(text, formula) PTX(Wide, "l", text, formula)
#define REAL(text, formula) PTX(float, "f", text, formula)

unsigned byte_or_sign(Wide bytes, unsigned selector)
{
    unsigned byte = bytes >> 8 * (selector & 7) & 0xff;
    return selector & 8 ? (byte >> 7) * 0xff : byte;
}

#include <cuda_pipeline.h>
#include <vector_types.h>
__device__ uint4 cells[8];

__global__ void run(long long *out)
{
    const unsigned t = threadIdx.x, counts[] = {0, 1, 7, 24, 31, 32, 33, 70};
    unsigned a = 0x9e3779b9 * t, b = 0xfedc1234 >> t * 4, n = counts[t], *cell = &cells[t].x;
    Wide w = 0x8123456789abcdefULL >> t * 9;
    float x = (t - 3.5f) * 81;
    long long *o = out + t * 56;

    WORD("mad.lo.u32 %0, %1, %2, %3;", a * b + n)
    WORD("mul.hi.s32 %0, %1, %2;", (long long)(int)a * (int)b >> 32)
    LONG("mad.wide.u32 %0, %1, %2, %4;", (Wide)a * b + w)
    WORD("mul24.hi.u32 %0, %1, %2;", (Wide)(a & 0xffffff) * (b & 0xffffff) >> 16)
    WORD("{ .reg .u32 low; add.cc.u32 low, %1, %2; addc.cc.u32 low, -1, 0; addc.u32 %0, %3, 5; }", n + 5 + (a + b < a))
    WORD("{ .reg .u32 low; sub.cc.u32 low, %1, %2; subc.u32 %0, %3, 0; }", n - (a < b))
    WORD("min.s32 %0, %1, %2;", (int)a < (int)b ? a : b)
    WORD("rem.u32 %0, %1, %2;", a % b)
    WORD("abs.s32 %0, %1;", (int)a < 0 ? -a : a)
    WORD("shl.b32 %0, %2, %3;", n < 32 ? b << n : 0)
    WORD("shr.s32 %0, %1, %3;", (int)a >> (n < 32 ? n : 31))
    LONG("shr.u64 %0, %4, %3;", n < 64 ? w >> n : 0)
    WORD("shf.l.wrap.b32 %0, %1, %2, %3;", ((Wide)b << 32 | a) << n % 32 >> 32)
    WORD("shf.r.clamp.b32 %0, %1, %2, %3;", ((Wide)b << 32 | a) >> (n < 32 ? n : 32))
    WORD("bfe.u32 %0, %1, %3, 12;", n < 32 ? a >> n & 0xfff : 0)
    WORD("bfe.s32 %0, %1, 4, %3;", !n ? 0 : n < 28 ? (int)(a << (28 - n)) >> (32 - n) : (int)a >> 4)
    WORD("bfi.b32 %0, %1, %2, %3, 8;", n < 32 ? (b & ~(0xffu << n)) | (a & 0xff) << n : b)
    WORD("bfind.u32 %0, %1;", a ? 31 - __builtin_clz(a) : -1)
    WORD("clz.b64 %0, %4;", __builtin_clzll(w))
    WORD("popc.b64 %0, %4;", __builtin_popcountll(w))
    LONG("{ .reg .b64 r; brev.b64 r, %4; and.b64 %0, r, 0x8000000000000001; }", w << 63 | w >> 63)
    WORD("lop3.b32 %0, %1, %2, %3, %7;", (b & n) | (~b & a))
    WORD("prmt.b32 %0, %1, %2, 0xf4b1;", byte_or_sign(a, 1) | byte_or_sign(a, 11) << 8 | (b & 0xff) << 16 | byte_or_sign(b, 11) << 24)
    WORD("{ .reg .u32 z; mov.u32 z, 0; vabsdiff4.u32.u32.u32.add %0, %1, z, %3; }", n + (a & 255) + (a >> 8 & 255) + (a >> 16 & 255) + (a >> 24))
    WORD("dp4a.s32.u32 %0, %1, 0x00ff0002, %3;", n + 2 * (signed char)a + 255 * (signed char)(a >> 16))
    WORD("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; setp.hs.and.u32 p, %3, 8, !q; selp.b32 %0, 3, -4, p; }",
         n >= 8 && (int)a < (int)b ? 3 : -4)
    WORD("set.geu.u32.f32 %0, %5, 0f42220000;", x >= 40.5f ? -1 : 0)
    WORD("slct.b32.s32 %0, %2, %3, %1;", (int)a >= 0 ? b : n)
    LONG("mov.b64 %0, {%1, %2};", (Wide)b << 32 | a)
    WORD("{ .reg .b16 h<2>; mov.b32 {h0, h1}, %1; mov.b32 %0, {h1, h0}; }", a << 16 | a >> 16)
    WORD("mov.b64 {_, %0}, %4;", w >> 32)
    WORD("cvt.rmi.s32.f32 %0, %5;", (int)__builtin_floorf(x))
    WORD("cvt.rni.sat.s8.f32 %0, %5;", x < -128 ? -128 : x > 127 ? 127 : (int)__builtin_rintf(x))
    WORD("cvt.sat.u16.s32 %0, %2;", (int)b < 0 ? 0 : b > 65535 ? 65535 : b)
    LONG("cvt.s64.s32 %0, %1;", (long long)(int)a)
    REAL("fma.rn.f32 %0, %5, %5, -0.25;", x * x - 0.25f)
    REAL("{ .reg .f32 r; div.rn.f32 r, %5, 243.0; add.sat.f32 r, r, 0.5; mul.f32 %0, r, 600.0; }",
         __builtin_fminf(__builtin_fmaxf(x / 243 + 0.5f, 0), 1) * 600)
    REAL("{ .reg .f32 r; cvt.rn.f32.u32 r, %3; neg.f32 r, r; fma.rn.f32 r, r, 2.0, -4.0; ex2.approx.f32 r, r; "
         "lg2.approx.f32 r, r; cvt.rni.f32.f32 %0, r; }", -2.0f * n - 4)
    REAL("{ .reg .f32 r; div.approx.f32 r, %5, 200.0; tanh.approx.f32 r, r; mul.f32 %0, r, 100.0; }",
         __builtin_tanhf(x / 200) * 100)
    REAL("{ .reg .f16x2 p; .reg .f16 l, h; cvt.rn.f16x2.f32 p, %5, 3.0; add.f16x2 p, p, p; mov.b32 {l, h}, p; "
         "sub.f16 l, h, l; cvt.f32.f16 %0, l; }", 2 * x - 6)
    WORD("mov.u32 %0, %%lanemask_lt;", (1u << t) - 1)
    WORD("mov.u32 %0, %%tid.x;", t)
    WORD("{ .reg .pred p; shfl.sync.down.b32 %0|p, %3, 1, 0x1c1f, 0xff; @!p mov.b32 %0, 99; }", t % 4 < 3 ? counts[t + 1] : 99)
    WORD("shfl.sync.up.b32 %0, %3, 2, 0, 0xff;", counts[t < 2 ? t : t - 2])
    WORD("{ .reg .pred p; setp.gt.u32 p, %3, 24; vote.sync.ballot.b32 %0, p, 0xff; }", 0xf0)
    WORD("{ .reg .u32 i; .reg .pred p; mov.u32 i, %3; mov.u32 %0, 0;\n"
         "again: setp.eq.u32 p, i, 0; @p bra done; add.u32 %0, %0, i; sub.u32 i, i, 1; bra again; // a sum\n"
         "done: }", n * (n + 1) / 2)
    WORD("st.global.v4.u32 [%6], {%1, %2, %3, 9}; ld.volatile.global.s8 %0, [%6+7];", (signed char)(b >> 24))
    WORD("red.global.add.u32 [%6+8], 5; atom.acq_rel.gpu.cas.b32 %0, [%6+12], 9, %3;", 9)
    LONG("ld.global.cs.u64 %0, [%6+8];", (Wide)n << 32 | (n + 5))

#ifdef __CUDA_ARCH__
    __shared__ uint4 staged[8];
    unsigned address, sum = a;
    asm("{ .reg .u64 s; cvta.to.shared.u64 s, %1; cvt.u32.u64 %0, s; }" : "=r"(address) : "l"(staged + t));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(address), "l"(cell), "r"(t & 1 ? 16 : 4)
                 : "memory");
    asm volatile("{ .reg .u32 r; ld.shared.u32 r, [%1+4]; add.u32 %0, %0, r; }" : "+r"(sum) : "r"(address) : "memory");
    *o++ = sum + staged[t].x;
    __pipeline_memcpy_async(staged + t, cell, 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    o[-1] += (staged[t].x ^ a) + staged[t].y;
    const void *spaces[] = {cell, staged, &sum, __cvta_shared_to_generic(address)}, *p = spaces[t % 4];
    *o++ = __isGlobal(p) + 2 * __isShared(p) + 4 * __isLocal(p) + 8 * (__cvta_generic_to_shared(staged + t) == address);
#else
    *o++ = 2 * a + (t & 1 ? b : 0);
    *o++ = t & 1 ? 10 : t & 2 ? 12 : 9;
#endif
}
