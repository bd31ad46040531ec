/* gemm.cuh - the kernels that multiply matrices; gemm_tiles.c chooses among them. A block computes one tile. */
#pragma once
#include "epilogue.cuh"

#include <mma.h>

/* Tile lines of a factor, from `first` on: rows of a, or columns of b. */
template <class T, int Tile> struct Panel {
    const T *elements;
    int64_t line_step, depth_step, lines_left;
    bool is_conjugated;

    __device__ Panel(const Matrix &matrix, bool is_a, int64_t first, int64_t lines, int64_t batch)
        : elements(address_of<T>(matrix, is_a ? first : 0, is_a ? 0 : first, batch)),
          line_step(is_a ? matrix.row_step : matrix.column_step),
          depth_step(is_a ? matrix.column_step : matrix.row_step), lines_left(lines - first),
          is_conjugated(matrix.is_conjugated)
    {
    }

    /* Copies Depth values of each line to `tile`, with zeros beyond the matrix. All loads come before any store. */
    template <int Depth, int LinePitch, int DepthPitch> __device__ void stage(T *tile, int64_t start, int64_t end) const
    {
        constexpr int SHARE = Tile * Depth / BLOCK_THREADS;
        bool is_by_lines = line_step == 1;
        unsigned line = is_by_lines ? threadIdx.x % Tile : threadIdx.x / Depth;
        unsigned depth = is_by_lines ? threadIdx.x / Tile : threadIdx.x % Depth;
        unsigned line_hop = is_by_lines ? 0 : BLOCK_THREADS / Depth;
        unsigned depth_hop = is_by_lines ? BLOCK_THREADS / Tile : 0;
        const T *from = elements + line * line_step + (start + depth) * depth_step;
        int64_t hop = line_hop * line_step + depth_hop * depth_step;
        T values[SHARE];
#pragma unroll
        for (int i = 0; i < SHARE; i++)
            values[i] =
                line + i * line_hop < lines_left && depth + i * depth_hop < end - start ? from[i * hop] : T(0.0f);
#pragma unroll
        for (int i = 0; i < SHARE; i++) {
            if constexpr (is_complex<T>)
                values[i] = conjugate(values[i], is_conjugated);
            tile[(line + i * line_hop) * LinePitch + (depth + i * depth_hop) * DepthPitch] = values[i];
        }
    }
};

/* The block's place in the product. */
template <int Tile> struct Corner {
    int64_t row, column;

    __device__ explicit Corner(const ProductJob &job)
    {
        unsigned tiles_down = unsigned((job.m + Tile - 1) / Tile);
        row = int64_t(blockIdx.x % tiles_down) * Tile;
        column = int64_t(blockIdx.x / tiles_down) * Tile;
    }
};

/* The sums pass through shared memory, so that the epilogue is one loop and its stores are coalesced. */
template <class T, class Sum, int Tile>
__device__ void finish_tile(const Epilogue<T> &epilogue, const Sum *sums, Corner<Tile> corner, int64_t batch)
{
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < Tile * Tile; i += BLOCK_THREADS)
        epilogue.finish(T(sums[i]), corner.row + i % Tile, corner.column + i / Tile, batch);
    __syncthreads();
}

/* Each thread sums a square of the tile. */
template <class T> __device__ void gemm(const ProductJob &job)
{
    constexpr int TILE = is_complex<T> ? COMPLEX_TILE : REAL_TILE;
    constexpr int DEPTH = TILE / 4, SIDE = TILE / 16, PITCH = TILE + SIDE;
    __shared__ alignas(16) T room[TILE * TILE];
    T *a_tile = room, *b_tile = room + DEPTH * PITCH;
    Epilogue<T> epilogue(job);
    Corner<TILE> corner(job);
    unsigned row = threadIdx.x % (TILE / SIDE) * SIDE, column = threadIdx.x / (TILE / SIDE) * SIDE;
    if (!epilogue.is_in_part(corner.row, corner.column))
        return;
    EACH_BATCH(batch, job.batch_count) {
        Panel<T, TILE> a(job.a, true, corner.row, job.m, batch), b(job.b, false, corner.column, job.n, batch);
        T sums[SIDE * SIDE] = {};
        for (int64_t start = 0; start < epilogue.depth(); start += DEPTH) {
            a.template stage<DEPTH, 1, PITCH>(a_tile, start, job.k);
            b.template stage<DEPTH, 1, PITCH>(b_tile, start, job.k);
            __syncthreads();
#pragma unroll 4
            for (int depth = 0; depth < DEPTH; depth++)
#pragma unroll
                for (int i = 0; i < SIDE * SIDE; i++)
                    sums[i] = add_product(sums[i], a_tile[depth * PITCH + row + i % SIDE],
                                          b_tile[depth * PITCH + column + i / SIDE]);
            __syncthreads();
        }
#pragma unroll
        for (int i = 0; i < SIDE * SIDE; i++)
            room[(column + i / SIDE) * TILE + row + i % SIDE] = sums[i];
        finish_tile(epilogue, room, corner, batch);
    }
}

/* Each of the eight warps sums two fragments, side by side. */
template <class T, class Sum> __device__ void gemm_on_wmma(const ProductJob &job)
{
    using namespace nvcuda::wmma;
    constexpr int TILE = REAL_TILE, DEPTH = 32, PITCH = DEPTH + 16 / sizeof(T);
    __shared__ alignas(32) T a_tile[TILE * PITCH], b_tile[TILE * PITCH];
    __shared__ alignas(32) Sum results[TILE * TILE];
    Corner<TILE> corner(job);
    Epilogue<float> epilogue(job);
    unsigned warp = threadIdx.x / 32, row = warp % 4 * 16, column = warp / 4 * 32;
    EACH_BATCH(batch, job.batch_count) {
        Panel<T, TILE> a(job.a, true, corner.row, job.m, batch), b(job.b, false, corner.column, job.n, batch);
        fragment<accumulator, 16, 16, 16, Sum> sums[2];
        fill_fragment(sums[0], 0);
        fill_fragment(sums[1], 0);
        for (int64_t start = 0; start < epilogue.depth(); start += DEPTH) {
            a.template stage<DEPTH, PITCH, 1>(a_tile, start, job.k);
            b.template stage<DEPTH, PITCH, 1>(b_tile, start, job.k);
            __syncthreads();
#pragma unroll
            for (int i = 0; i < DEPTH / 16 * 2; i++) {
                fragment<matrix_a, 16, 16, 16, T, row_major> left;
                fragment<matrix_b, 16, 16, 16, T, col_major> right;
                load_matrix_sync(left, a_tile + row * PITCH + i / 2 * 16, PITCH);
                load_matrix_sync(right, b_tile + (column + i % 2 * 16) * PITCH + i / 2 * 16, PITCH);
                mma_sync(sums[i % 2], left, right, sums[i % 2]);
            }
            __syncthreads();
        }
        store_matrix_sync(results + column * TILE + row, sums[0], TILE, mem_col_major);
        store_matrix_sync(results + (column + 16) * TILE + row, sums[1], TILE, mem_col_major);
        if (sizeof(T) == 1 && job.d.type == CUDA_R_32I)
            finish_tile(Epilogue<int>(job), results, corner, batch);
        else
            finish_tile(epilogue, results, corner, batch);
    }
}
