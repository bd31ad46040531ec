// Multiplies two matrices of halves. With WMMA, a warp multiplies two tiles of 16 by 16 in one instruction.
#include "ladder.h"
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

const int N = 384, DEPTH = 256, TILE = 16; // a is N by DEPTH, and b is DEPTH by N

// A thread works out one element. Matrix b is stored by columns.
__global__ void multiply_by_threads(const half *a, const half *b, float *c)
{
    int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < DEPTH; k++)
        sum += float(a[row * DEPTH + k]) * float(b[column * DEPTH + k]);
    c[row * N + column] = sum;
}

// A block is one warp, and works out a square of SPAN by SPAN tiles. It uses each tile that it loads SPAN times.
template <int SPAN> __global__ void multiply_by_warps(const half *a, const half *b, float *c)
{
    int left = blockIdx.x * SPAN * TILE, top = blockIdx.y * SPAN * TILE;
    fragment<matrix_a, TILE, TILE, TILE, half, row_major> rows[SPAN];
    fragment<matrix_b, TILE, TILE, TILE, half, col_major> columns[SPAN];
    fragment<accumulator, TILE, TILE, TILE, float> sums[SPAN * SPAN];
    for (auto &sum : sums)
        fill_fragment(sum, 0.0f);
#pragma unroll
    for (int k = 0; k < DEPTH; k += TILE) {
        for (int i = 0; i < SPAN; i++) {
            load_matrix_sync(rows[i], &a[(top + i * TILE) * DEPTH + k], DEPTH);
            load_matrix_sync(columns[i], &b[(left + i * TILE) * DEPTH + k], DEPTH);
        }
        for (int i = 0; i < SPAN * SPAN; i++)
            mma_sync(sums[i], rows[i / SPAN], columns[i % SPAN], sums[i]);
    }
    for (int i = 0; i < SPAN * SPAN; i++)
        store_matrix_sync(&c[(top + i / SPAN * TILE) * N + left + i % SPAN * TILE], sums[i], N, mem_row_major);
}

int main()
{
    Array<half> a(N * DEPTH), b(DEPTH * N);
    Array<float> c(N * N);
    fill(a, 13);
    fill(b, 7);
    auto expected = [&](int i) {
        float sum = 0;
        for (int k = 0; k < DEPTH; k++)
            sum += float(a[i / N * DEPTH + k]) * float(b[i % N * DEPTH + k]);
        return sum;
    };

    multiply_by_threads<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, b, c);
    check("multiply_by_threads", c, expected);
    multiply_by_warps<1><<<dim3(N / TILE, N / TILE), 32>>>(a, b, c);
    check("multiply_by_warps<1>", c, expected);
    multiply_by_warps<2><<<dim3(N / TILE / 2, N / TILE / 2), 32>>>(a, b, c);
    check("multiply_by_warps<2>", c, expected);
}
