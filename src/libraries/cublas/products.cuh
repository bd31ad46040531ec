/* products.cuh - gemv, gemm and sums of matrices. The grid's Y runs over the batch. */
#pragma once
#include "elements.cuh"

#include <mma.h>

/* GELU in its tanh form is x times this share. */
constexpr float GELU_SCALE = 1.5957691216057308f, GELU_CUBIC = 0.044715f;

__device__ inline float gelu_share(float x)
{
    return 1 / (1 + expf(-GELU_SCALE * x * (1 + GELU_CUBIC * x * x)));
}

__device__ inline float gelu_slope(float x)
{
    float share = gelu_share(x);
    return share + x * share * (1 - share) * GELU_SCALE * (1 + 3 * GELU_CUBIC * x * x);
}

/* A factor of zero means that its matrix is not read: it may hold anything. */
template <class Real> struct Epilogue {
    const ProductJob &job;
    Real alpha, beta;

    __device__ explicit Epilogue(const ProductJob &job)
        : job(job), alpha(value_of<Real>(job.alpha)), beta(value_of<Real>(job.beta))
    {
    }

    __device__ int64_t depth() const
    {
        return alpha == 0 ? 0 : job.k;
    }

    __device__ void finish(Real product, int64_t row, int64_t column, int64_t batch) const
    {
        if (row >= job.m || column >= job.n)
            return;
        Real value = alpha * product;
        if (beta != 0)
            value += beta * get<Real>(job.c, row, column, batch);
        if (job.bias.base)
            value += get<Real>(job.bias, row, 0, batch);
        if (job.activation == ACTIVATION_GELU && job.auxiliary.base)
            put(value, job.auxiliary, row, column, batch);
        if (job.activation == ACTIVATION_RELU)
            value = value < 0 ? 0 : value;
        else if (job.activation == ACTIVATION_GELU)
            value = Real(value * gelu_share(float(value)));
        else if (job.activation == ACTIVATION_GELU_SLOPE)
            value = Real(value * gelu_slope(get<float>(job.auxiliary, row, column, batch)));
        put(value, job.d, row, column, batch);
    }
};

template <class Real> __device__ void geam(const ProductJob &job)
{
    Epilogue<Real> epilogue(job);
    for (int64_t i = thread_in_grid(); i < job.m * job.n; i += threads_in_grid()) {
        int64_t row = i % job.m, column = i / job.m;
        epilogue.finish(epilogue.alpha == 0 ? 0 : get<Real>(job.a, row, column), row, column, 0);
    }
}

/* The threads of a block form a square of outputs by slices of k, turned so that neighbours read neighbours. */
template <class Real> __device__ void gemv(const ProductJob &job)
{
    constexpr unsigned SLICES = BLAS_THREADS / BLAS_GEMV_OUTPUTS;
    __shared__ Real sums[SLICES][BLAS_GEMV_OUTPUTS + 1];
    Epilogue<Real> epilogue(job);
    bool is_by_rows = job.a.row_step == 1;
    unsigned output = is_by_rows ? threadIdx.x % BLAS_GEMV_OUTPUTS : threadIdx.x / SLICES;
    unsigned slice = is_by_rows ? threadIdx.x / BLAS_GEMV_OUTPUTS : threadIdx.x % SLICES;
    int64_t row = int64_t(blockIdx.x) * BLAS_GEMV_OUTPUTS + output;
    for (int64_t batch = blockIdx.y; batch < job.batch_count; batch += gridDim.y) {
        Real sum = 0;
        for (int64_t i = slice; row < job.m && i < epilogue.depth(); i += SLICES)
            sum += get<Real>(job.a, row, i, batch) * (job.b.base ? get<Real>(job.b, i, 0, batch) : 1);
        sums[slice][output] = sum;
        __syncthreads();
        if (slice == 0) {
            for (unsigned other = 1; other < SLICES; other++)
                sum += sums[other][output];
            epilogue.finish(sum, row, 0, batch);
        }
        __syncthreads();
    }
}

/* BLAS_TILE lines of a factor, from `first` on: rows of a, or columns of b. */
template <class T> struct Panel {
    const T *elements;
    int64_t line_step, depth_step, lines_left;

    __device__ Panel(const BlasMatrix &matrix, bool is_a, int64_t first, int64_t lines, int64_t batch)
        : line_step(is_a ? matrix.row_step : matrix.column_step),
          depth_step(is_a ? matrix.column_step : matrix.row_step), lines_left(lines - first)
    {
        elements = static_cast<const T *>(base_of(matrix, batch)) + batch * matrix.batch_step + first * line_step;
    }

    /* Copies Depth values of each line to `tile`, with zeros beyond the matrix. All loads come before any store. */
    template <int Depth, int LinePitch, int DepthPitch> __device__ void stage(T *tile, int64_t start, int64_t end) const
    {
        constexpr int SHARE = BLAS_TILE * Depth / BLAS_THREADS;
        bool is_by_lines = line_step == 1;
        unsigned line = is_by_lines ? threadIdx.x % BLAS_TILE : threadIdx.x / Depth;
        unsigned depth = is_by_lines ? threadIdx.x / BLAS_TILE : threadIdx.x % Depth;
        unsigned line_hop = is_by_lines ? 0 : BLAS_THREADS / Depth;
        unsigned depth_hop = is_by_lines ? BLAS_THREADS / BLAS_TILE : 0;
        const T *from = elements + line * line_step + (start + depth) * depth_step;
        int64_t hop = line_hop * line_step + depth_hop * depth_step;
        T values[SHARE];
#pragma unroll
        for (int i = 0; i < SHARE; i++)
            values[i] = line + i * line_hop < lines_left && depth + i * depth_hop < end - start ? from[i * hop] : T(0.0f);
#pragma unroll
        for (int i = 0; i < SHARE; i++)
            tile[(line + i * line_hop) * LinePitch + (depth + i * depth_hop) * DepthPitch] = values[i];
    }
};

/* The block's place in the product. */
struct Corner {
    int64_t row, column;

    __device__ explicit Corner(const ProductJob &job)
    {
        unsigned tiles_down = unsigned((job.m + BLAS_TILE - 1) / BLAS_TILE);
        row = int64_t(blockIdx.x % tiles_down) * BLAS_TILE;
        column = int64_t(blockIdx.x / tiles_down) * BLAS_TILE;
    }
};

/* The sums pass through shared memory, so that the epilogue is one loop and its stores are coalesced. */
template <class Real, class Sum>
__device__ void finish_tile(const Epilogue<Real> &epilogue, const Sum *sums, Corner corner, int64_t batch)
{
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < BLAS_TILE * BLAS_TILE; i += BLAS_THREADS)
        epilogue.finish(Real(sums[i]), corner.row + i % BLAS_TILE, corner.column + i / BLAS_TILE, batch);
    __syncthreads();
}

/* Each thread sums a square of the tile. */
template <class Real> __device__ void gemm_on_alus(const ProductJob &job)
{
    constexpr int DEPTH = 16, SIDE = 4, PITCH = BLAS_TILE + SIDE;
    __shared__ alignas(16) Real room[BLAS_TILE * BLAS_TILE];
    Real *a_tile = room, *b_tile = room + DEPTH * PITCH;
    Epilogue<Real> epilogue(job);
    Corner corner(job);
    unsigned row = threadIdx.x % (BLAS_TILE / SIDE) * SIDE, column = threadIdx.x / (BLAS_TILE / SIDE) * SIDE;
    for (int64_t batch = blockIdx.y; batch < job.batch_count; batch += gridDim.y) {
        Panel<Real> a(job.a, true, corner.row, job.m, batch), b(job.b, false, corner.column, job.n, batch);
        Real sums[SIDE * SIDE] = {};
        for (int64_t start = 0; start < epilogue.depth(); start += DEPTH) {
            a.template stage<DEPTH, 1, PITCH>(a_tile, start, job.k);
            b.template stage<DEPTH, 1, PITCH>(b_tile, start, job.k);
            __syncthreads();
#pragma unroll 4
            for (int depth = 0; depth < DEPTH; depth++)
#pragma unroll
                for (int i = 0; i < SIDE * SIDE; i++)
                    sums[i] += a_tile[depth * PITCH + row + i % SIDE] * b_tile[depth * PITCH + column + i / SIDE];
            __syncthreads();
        }
#pragma unroll
        for (int i = 0; i < SIDE * SIDE; i++)
            room[(column + i / SIDE) * BLAS_TILE + row + i % SIDE] = sums[i];
        finish_tile(epilogue, room, corner, batch);
    }
}

/* Each of the eight warps sums two fragments, side by side. */
template <class T, class Sum> __device__ void gemm_on_wmma(const ProductJob &job)
{
    using namespace nvcuda::wmma;
    constexpr int DEPTH = 32, PITCH = DEPTH + 16 / sizeof(T);
    __shared__ alignas(32) T a_tile[BLAS_TILE * PITCH], b_tile[BLAS_TILE * PITCH];
    __shared__ alignas(32) Sum results[BLAS_TILE * BLAS_TILE];
    Corner corner(job);
    Epilogue<float> epilogue(job);
    unsigned warp = threadIdx.x / 32, row = warp % 4 * 16, column = warp / 4 * 32;
    for (int64_t batch = blockIdx.y; batch < job.batch_count; batch += gridDim.y) {
        Panel<T> a(job.a, true, corner.row, job.m, batch), b(job.b, false, corner.column, job.n, batch);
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
        store_matrix_sync(results + column * BLAS_TILE + row, sums[0], BLAS_TILE, mem_col_major);
        store_matrix_sync(results + (column + 16) * BLAS_TILE + row, sums[1], BLAS_TILE, mem_col_major);
        if (sizeof(T) == 1 && job.d.type == CUDA_R_32I)
            finish_tile(Epilogue<int>(job), results, corner, batch);
        else
            finish_tile(epilogue, results, corner, batch);
    }
}
