// The kernels that bench.c measures: cuBLAS's for large products, and main loops of ldmatrix and mma as programs write them.
#include "libraries/cublas/gemm.cuh"

DEFINE_KERNEL(sgemm, GemmJob, multiply_tiles<ScalarCore<float, LARGE_TILE>>)
DEFINE_KERNEL(hgemm, GemmJob, multiply_tiles<MatrixCore<__half, float, LARGE_TILE>>)

enum Kind { Halves, TransposedHalves, Bytes };

template <bool TRANSPOSES> __device__ __forceinline__ void load(unsigned (&to)[4], const uint4 *row)
{
    unsigned address = __cvta_generic_to_shared(row);
    if (TRANSPOSES)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[2]), "=r"(to[1]), "=r"(to[3]) : "r"(address));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address));
}

#define MMA(form) \
    asm volatile("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

template <Kind kind> __device__ __forceinline__ void multiply(unsigned (&d)[4], unsigned (&a)[4], unsigned b0, unsigned b1)
{
    if (kind == Bytes)
        MMA("m16n8k32.row.col.s32.s8.s8.s32");
    else
        MMA("m16n8k16.row.col.f32.f16.f16.f32");
}

// A tile of 128 by 128, of which each warp has 64 by 32. Shared memory is swizzled, and takes 64 bytes of each line a step.
template <Kind kind> __device__ void main_loop(const GemmJob &job)
{
    constexpr bool TRANSPOSES = kind == TransposedHalves;
    __shared__ uint4 tiles[2][512];
    const uint4 *a = (const uint4 *)job.product.a.base + threadIdx.x, *b = (const uint4 *)job.product.b.base + threadIdx.x;
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, sums[4][4][4] = {};
    auto at = [](unsigned line, unsigned part) { return 4 * line + (part ^ line / 2 % 4); };
    auto across = [](unsigned depth, unsigned part) { return 16 * depth + (part ^ depth % 8); };
    for (int step = 0; step < job.product.k / (kind == Bytes ? 64 : 32); step++, a += 512, b += 512) {
        for (unsigned i = threadIdx.x, j = 0; j < 512; i += 256, j += 256) {
            tiles[0][at(i / 4, i % 4)] = a[j];
            tiles[1][TRANSPOSES ? across(i / 16, i % 16) : at(i / 4, i % 4)] = b[j];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 2; k++) {
            unsigned rows[4][4], columns[2][4];
#pragma unroll
            for (int i = 0; i < 4; i++)
                load<false>(rows[i], &tiles[0][at(warp % 2 * 64 + lane % 16, 2 * k + lane / 16) + 64 * i]);
#pragma unroll
            for (int j = 0; j < 2; j++)
                load<TRANSPOSES>(columns[j], &tiles[1][TRANSPOSES ? across(lane % 16, warp / 2 * 4 + 2 * j + lane / 16) + 256 * k
                                                                  : at(warp / 2 * 32 + lane % 16, 2 * k + lane / 16) + 64 * j]);
#pragma unroll
            for (int i = 0; i < 16; i++)
                multiply<kind>(sums[i / 4][i % 4], rows[i / 4], columns[i % 4 / 2][i % 2], columns[i % 4 / 2][i % 2 + 2]);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 64; i++)
        ((unsigned *)job.product.d.base)[256 * i + threadIdx.x] = sums[i / 16][i / 4 % 4][i % 4];
}

DEFINE_KERNEL(mma_halves, GemmJob, main_loop<Halves>)
DEFINE_KERNEL(mma_transposed, GemmJob, main_loop<TransposedHalves>)
DEFINE_KERNEL(mma_bytes, GemmJob, main_loop<Bytes>)
