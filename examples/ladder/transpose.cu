// Transposes a matrix. Something has to be walked by columns; the art is to choose where that is cheap.
#include "ladder.h"

const int N = 512, TILE = 32;

// A warp reads a piece of a row, and writes it as a column: 32 places that lie far apart.
__global__ void transpose_directly(const float *in, float *out)
{
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[x * N + y] = in[y * N + x];
}

// The block turns its tile in shared memory, so that it both reads and writes rows. With a WIDTH of 32 a column of the
// tile lies in one bank. With 33, each row starts one bank further on, and a column lies in all of them.
template <int WIDTH> __global__ void transpose_tiles(const float *in, float *out)
{
    __shared__ float tile[TILE][WIDTH];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE, x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y];
}

int main()
{
    Array<float> in(N * N), out(N * N);
    fill(in, N * N);
    auto expected = [&](int i) { return in[i % N * N + i / N]; };
    dim3 grid(N / TILE, N / TILE), block(TILE, TILE);

    transpose_directly<<<grid, block>>>(in, out);
    check("transpose_directly", out, expected);
    transpose_tiles<32><<<grid, block>>>(in, out);
    check("transpose_tiles<32>", out, expected);
    transpose_tiles<33><<<grid, block>>>(in, out);
    check("transpose_tiles<33>", out, expected);
}
