// Multiplies two matrices. Every element is needed N times, so each step keeps it closer for longer.
#include "ladder.h"

const int N = 192, TILE = 32;

// A thread works out one element, and fetches its row and its column from global memory.
__global__ void multiply_directly(const float *a, const float *b, float *c)
{
    int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

// The block fetches a tile of each matrix once, and all its threads use it. A thread works out ROWS elements of one
// column, and so uses each value of b that many times from a register.
template <int ROWS> __global__ void multiply_tiles(const float *a, const float *b, float *c)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y * ROWS;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sums[ROWS] = {};
    for (int start = 0; start < N; start += TILE) {
        for (int r = 0; r < ROWS; r++) {
            a_tile[y + r][x] = a[(row + r) * N + start + x];
            b_tile[y + r][x] = b[(start + y + r) * N + column];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            for (int r = 0; r < ROWS; r++)
                sums[r] += a_tile[y + r][k] * b_tile[k][x];
        __syncthreads();
    }
    for (int r = 0; r < ROWS; r++)
        c[(row + r) * N + column] = sums[r];
}

int main()
{
    Array<float> a(N * N), b(N * N), c(N * N);
    fill(a, 13);
    fill(b, 7);
    auto expected = [&](int i) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += a[i / N * N + k] * b[k * N + i % N];
        return sum;
    };
    dim3 grid(N / TILE, N / TILE);

    multiply_directly<<<grid, dim3(TILE, TILE)>>>(a, b, c);
    check("multiply_directly", c, expected);
    multiply_tiles<1><<<grid, dim3(TILE, TILE)>>>(a, b, c);
    check("multiply_tiles<1>", c, expected);
    multiply_tiles<4><<<grid, dim3(TILE, TILE / 4)>>>(a, b, c);
    check("multiply_tiles<4>", c, expected);
}
