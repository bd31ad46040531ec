// Atomics on 16 bits, cache policies, tests of a pointer's space, and the rarer loads and copies.
#include "../recorded/show.h"

__device__ __align__(128) unsigned cells[32] = {0x3c004000, 0x00013c00, 0x12345678, 7, 8, 9, 10, 11};
__constant__ int constant = 1;

__global__ void narrow_atomics()
{
    __shared__ unsigned tile[2];
    unsigned short old;
    tile[0] = tile[1] = 0;
    __syncthreads();
    asm volatile("red.global.add.noftz.f16 [%0 + 2], %1;" ::"l"(cells), "h"((unsigned short)0x3800) : "memory");
    asm volatile("red.add.noftz.f16x2 [%0 + 4], %1;" ::"l"(cells), "r"(0x00023c00) : "memory");
    asm volatile("atom.relaxed.cta.shared.add.noftz.f16 %0, [%1], %2;"
                 : "=h"(old)
                 : "r"(unsigned(__cvta_generic_to_shared(tile))), "h"((unsigned short)0x3c00)
                 : "memory");
    atomicAdd(&out[0], old);
    asm volatile("atom.cas.b16 %0, [%1 + 10], 0x1234, 0xabcd;" : "=h"(old) : "l"(cells) : "memory");
    atomicAdd(&out[1], old);
    __syncthreads();
    out[2] = tile[0];
    for (int i = 0; i < 3; i++)
        out[3 + i] = cells[i];
}

__global__ void cache_policies()
{
    __shared__ __align__(16) unsigned tile[4];
    const unsigned shared = __cvta_generic_to_shared(tile);
    unsigned long long policy;
    asm("createpolicy.range.L2::evict_last.L2::evict_first.b64 %0, [%1], 64, 128;" : "=l"(policy) : "l"(cells));
    asm volatile("st.global.L2::cache_hint.u32 [%0 + 32], 12, %1;" ::"l"(cells), "l"(policy) : "memory");
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 0.5;" : "=l"(policy));
    asm volatile("ld.global.L1::evict_last.L2::cache_hint.L2::128B.u32 %0, [%1 + 32], %2;" : "=r"(out[0]) : "l"(cells), "l"(policy));
    asm volatile("atom.global.add.L2::cache_hint.u32 %0, [%1 + 12], 1, %2;" : "=r"(out[1]) : "l"(cells), "l"(policy) : "memory");
    asm volatile("red.global.or.L2::cache_hint.b32 [%0 + 12], 64, %1;" ::"l"(cells), "l"(policy) : "memory");
    asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(shared), "l"(cells), "l"(policy) : "memory");
    out[2] = tile[3];
    asm volatile("cp.async.ca.shared::cta.global.L2::cache_hint.L2::64B [%0], [%1 + 16], 16, 5, %2; cp.async.wait_all;" ::"r"(shared), "l"(cells), "l"(policy) : "memory");
    out[3] = tile[1], out[4] = tile[2];
    asm volatile("applypriority.global.L2::evict_normal [%0], 128; prefetch.global.L2::evict_last [%0]; prefetchu.L1 [%0];" ::"l"(cells));
    asm volatile("ld.mmio.relaxed.sys.global.u32 %0, [%1 + 20];" : "=r"(out[5]) : "l"(cells));
    asm volatile("ldu.global.v2.u32 {%0, %1}, [%2 + 24];" : "=r"(out[6]), "=r"(out[7]) : "l"(cells));
    asm volatile("{ .reg .b8 x, y; ld.v2.b8 {x, y}, [%1 + 8]; cvt.s32.s8 %0, y; }" : "=r"(out[8]) : "l"(cells));
    asm volatile("discard.global.L2 [%0], 128;" ::"l"(cells) : "memory");
}

__global__ void whole_vectors()
{
    __shared__ __align__(16) unsigned tile[4];
    unsigned __int128 wide = (unsigned __int128)0x1111111122222222 << 64 | 0x3333333344444444;
    asm volatile("st.relaxed.gpu.b128 [%0], %1;" ::"l"(cells), "q"(wide) : "memory");
    asm volatile("ld.acquire.gpu.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]) : "l"(cells) : "memory");
    asm volatile("st.volatile.v2.u64 [%0], {0x0102030405060708, -2};" ::"l"(tile) : "memory");
    asm volatile("st.volatile.v4.u8 [%0 + 4], {0x81, 2, 3, 0xf4};" ::"l"(tile) : "memory");
    asm volatile("ld.volatile.v2.s16 {%0, %1}, [%2 + 4];" : "=r"(out[4]), "=r"(out[5]) : "l"(tile) : "memory");
    asm volatile("ld.volatile.b128 %0, [%1];" : "=q"(wide) : "l"(tile) : "memory");
    out[6] = wide, out[7] = wide >> 64;
}

__device__ __noinline__ int spaces_of(const void *pointer)
{
    int spaces;
    asm("{ .reg .pred p; mov.u32 %0, 0; isspacep.global p, %1; @p or.b32 %0, %0, 1; isspacep.shared p, %1; @p or.b32 %0, %0, 2;"
        "isspacep.local p, %1; @p or.b32 %0, %0, 4; isspacep.const p, %1; @p or.b32 %0, %0, 8; }"
        : "=r"(spaces)
        : "l"(pointer));
    return spaces;
}

__global__ void spaces()
{
    __shared__ int shared;
    int local;
    out[0] = spaces_of(cells), out[1] = spaces_of(&shared), out[2] = spaces_of(&local), out[3] = spaces_of(&constant);
}

int main()
{
    narrow_atomics<<<1, 40>>>(), show("narrow atomics", 6, " %x");
    cache_policies<<<1, 1>>>(), show("cache policies", 9, " %x");
    whole_vectors<<<1, 1>>>(), show("whole vectors", 8, " %x");
    spaces<<<1, 1>>>(), show("spaces", 4);
}
