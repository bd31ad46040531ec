// What the text of an asm statement may hold beside instructions: expressions, declarations, names and jump tables.
#include "../recorded/show.h"

__device__ __align__(16) int numbers[4] = {11, 22, 33, 44};
__constant__ int constants[4] = {5, 6, 7, 8};
extern __shared__ int dynamic[];

template <int N> __global__ void expressions()
{
    asm("mov.s32 %0, (1 << 4 | 3) * -2 + 7 / 2 - 9 %% 4;" : "=r"(out[0]));
    asm("mov.s32 %0, %1 * 4 + (%1 > 2 ? 0x100 : 010) + !0 + (~0U >> 60);" : "=r"(out[1]) : "n"(N));
    asm("ld.s32 %0, [%1 + %2 * 4];" : "=r"(out[2]) : "l"(numbers), "n"(N));
    asm("ld.s32 %0, [%1 + %2];" : "=r"(out[3]) : "l"(numbers + 2), "n"(-4));
    asm("{ .reg .s32 r%1; mov.s32 r%1, 0b101; add.s32 %0, r3, WARP_SZ; }" : "=r"(out[4]) : "n"(N));
    asm("ld.v%3.s32 {%0, %1}, [%2];" : "=r"(out[5]), "=r"(out[6]) : "l"(numbers), "n"(N - 1));
    asm("mov.s32 %0, (3 == 3) + (2 != 2) + (1 <= 1 && 0 || 4 >= 5) + (6 ^ 3) + (-8 >> 1) + (.u64)1;" : "=r"(out[7]));
    asm("mov.f32 %0, 1.5 * 2.0 + 0.25;" : "=f"(*(float *)&out[8]));
    asm("mov.b32 %0, 0f3f800000;" : "=r"(out[9]));
    asm("mov.f32 %0, %1;" : "=f"(*(float *)&out[10]) : "f"(-2.0f));
}

__global__ void declarations(int three)
{
    asm("{ .reg .v4 .s32 v; .reg .v2 .s32 w; ld.v4.s32 v, [%2]; mov.v2.s32 w, {v.w, v.y}; add.s32 %0, v.x, v.b; sub.s32 %1, w.r, w.g; }"
        : "=r"(out[0]), "=r"(out[1])
        : "l"(numbers));
    asm volatile("{ .local .align 8 .b8 cells[16]; .reg .u64 at; mov.u64 at, cells; st.local.v2.u32 [at + 8], {%1, 9};"
                 "ld.local.u32 %0, [cells + 12]; }"
                 : "=r"(out[2])
                 : "r"(three));
    asm volatile("{ .shared .align 4 .u32 grid[2][3]; .reg .u64 at; st.shared.u32 [grid + 20], %1; cvta.shared.u64 at, grid;"
                 "ld.u32 %0, [at + 20]; }"
                 : "=r"(out[3])
                 : "r"(three));
    asm volatile("{ .reg .b128 wide; .reg .b64 low, high; ld.b128 wide, [%2]; mov.b128 {low, high}, wide; mov.b128 wide, {high, low};"
                 "st.b128 [%2], wide; cvt.u32.u64 %0, high; ld.u32 %1, [%2 + 12]; }"
                 : "=r"(out[4]), "=r"(out[5])
                 : "l"(numbers)
                 : "memory");
    asm volatile("{ .reg .pred p; mov.u32 %0, 0; again: .pragma \"nounroll\"; add.u32 %0, %0, 5; setp.lt.u32 p, %0, 18; @p bra.uni again; }"
                 : "=r"(out[6]));
    asm volatile("{ bra same; same: { mov.u32 %0, 1; bra same; mov.u32 %0, 2; same: } }" : "=r"(out[7]));
    asm volatile("mov.u32 %0, 4; bra over%=; mov.u32 %0, 0; over%=:" : "=r"(out[8]));
    asm volatile("mov.u32 %0, 5; bra over%=; mov.u32 %0, 0; over%=:" : "=r"(out[9]));
    asm volatile("pmevent 1; pmevent.mask 3;");
}

__global__ void names()
{
    dynamic[1] = numbers[0] + constants[0];
    asm volatile("ld.global.s32 %0, [numbers + 4];" : "=r"(out[0])::"memory");
    asm volatile("ld.const.s32 %0, [constants + 8];" : "=r"(out[1]));
    asm volatile("{ .reg .u32 at; mov.u32 at, dynamic; ld.shared.s32 %0, [at + 4]; }" : "=r"(out[2])::"memory");
    asm volatile("{ .reg .u64 at; mov.u64 at, numbers + 8; ld.global.s32 %0, [at]; }" : "=r"(out[3])::"memory");
    asm volatile("{ .reg .u64 at; cvta.const.u64 at, constants; ld.s32 %0, [at]; }" : "=r"(out[4]));
}

__global__ void jump_table()
{
    asm volatile("{ targets: .branchtargets first, second, third; brx.idx %1, targets;"
                 "first: mov.u32 %0, 10; bra done; second: mov.u32 %0, 20; bra done; third: mov.u32 %0, 30; done: }"
                 : "=r"(out[threadIdx.x])
                 : "r"(threadIdx.x % 3));
}

static constexpr char rounding[] = ".rp";

__global__ void spliced_text(float small)
{
    asm("add%1.f32 %0, %2, 1.0;" : "=f"(*(float *)&out[0]) : "C"(rounding), "f"(small));
}

int main()
{
    expressions<3><<<1, 1>>>(), show("expressions", 11, " %x");
    names<<<1, 1, 16>>>(), show("names", 5);
    declarations<<<1, 1>>>(3), show("declarations", 10);
    jump_table<<<1, 7>>>(), show("jump table", 7);
    spliced_text<<<1, 1>>>(1e-20f), show("spliced text", 1, " %x");
}
