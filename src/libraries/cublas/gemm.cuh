/* gemm.cuh - the kernels that multiply matrices; gemm_tiles.c chooses among them. A block computes one tile, over all
 * of the inner dimension or over one slice of it. */
#pragma once
#include "cores.cuh"
#include "epilogue.cuh"

/* Sums of bytes go to a matrix of ints as they are, and to any other as floats. */
template <class Sum, class Action> __device__ void with_epilogue(const ProductJob &job, Action action)
{
    if constexpr (std::is_same<Sum, int>::value)
        if (job.d.type != CUDA_R_32I)
            return action(Epilogue<float>(job));
    action(Epilogue<Sum>(job));
}

template <class Sum>
__device__ Sum &partial_sum(const GemmJob &job, int64_t row, int64_t column, int64_t slice, int64_t batch)
{
    return static_cast<Sum *>(
        job.partials)[((batch * job.slices + slice) * job.product.n + column) * job.product.m + row];
}

/* The block's place in the product. */
template <int Tile> struct Corner {
    int64_t row, column, slice;

    __device__ explicit Corner(const GemmJob &job)
    {
        unsigned down = unsigned((job.product.m + Tile - 1) / Tile),
                 across = unsigned((job.product.n + Tile - 1) / Tile);
        row = int64_t(blockIdx.x % down) * Tile;
        column = int64_t(blockIdx.x / down % across) * Tile;
        slice = blockIdx.x / down / across;
    }
};

/* Shared memory holds two steps, so one barrier a step is enough. */
template <class Core> __device__ void sum_tile(Core &core, Panel<Core> &a, Panel<Core> &b, typename Core::Element *room)
{
    int steps = int((a.total_depth + Core::DEPTH - 1) / Core::DEPTH);
    int whole_steps = __all_sync(ALL_LANES, a.has_chunks && b.has_chunks) ? int(a.total_depth / Core::DEPTH) : 0;
    if (whole_steps > 0) {
        a.load_chunks();
        b.load_chunks();
    }
    for (int step = 0, start = 0; step < steps; step++, start ^= 2 * Core::SIZE) {
        if (step < whole_steps) {
            Core::store_chunks(room + start, a);
            Core::store_chunks(room + start + Core::SIZE, b);
        } else {
            a.copy_elements(room + start, step);
            b.copy_elements(room + start + Core::SIZE, step);
        }
        __syncthreads();
        if (step + 1 < whole_steps) {
            a.load_chunks();
            b.load_chunks();
        }
        core.multiply(room + start, room + start + Core::SIZE);
    }
}

/* A thread's share of a strip of sums in shared memory: one row, in every few columns. */
template <class Core> struct Share {
    static constexpr int PITCH = Core::TILE + 4, COLUMNS = Core::TILE / STRIPS, HOP = BLOCK_THREADS / Core::TILE;
    const typename Core::Sum *sums;
    int64_t row, corner_column, batch;
    int first, first_slot, column_count; /* its first column in the strip, and the strip's in the tile */
    bool b_is_across;

    template <int Unrolling, class Action> __device__ void each(Action action) const
    {
#pragma unroll Unrolling
        for (int i = 0; i < COLUMNS; i += HOP) {
            int column = Core::line_in(first_slot + first + i, b_is_across);
            if (column < column_count)
                action(sums[(first + i) * PITCH], corner_column + column);
        }
    }
};

/* Most products need none of the epilogue but alpha and beta, and these are worth a loop with no other choices. */
template <class Stored, class Core> __device__ void finish_plainly(const ProductJob &job, const Share<Core> &share)
{
    using Sum = typename Core::Sum;
    Epilogue<Sum> epilogue(job);
    const Stored *c = is_zero(epilogue.beta) ? nullptr : address_of<Stored>(job.c, share.row, 0, share.batch);
    Stored *d = address_of<Stored>(job.d, share.row, 0, share.batch);
    share.template each<4>([&](Sum sum, int64_t column) {
        Sum value = epilogue.alpha * sum;
        if (!is_zero(epilogue.beta))
            value += epilogue.beta * Sum(c[column * job.c.column_step]);
        d[column * job.d.column_step] = Stored(value);
    });
}

template <class Core> __device__ void finish(const GemmJob &job, const Share<Core> &share, int64_t slice)
{
    using T = typename Core::Element;
    using Sum = typename Core::Sum;
    const ProductJob &product = job.product;
    if (job.partials)
        return share.template each<1>(
            [&](Sum sum, int64_t column) { partial_sum<Sum>(job, share.row, column, slice, share.batch) = sum; });
    if constexpr (!is_complex<T>) {
        if constexpr (sizeof(T) == 2)
            if (job.is_plain && product.d.type != CUDA_R_32F)
                return finish_plainly<T>(product, share);
        if (job.is_plain)
            return finish_plainly<Sum>(product, share);
    }
    with_epilogue<Sum>(product, [&](const auto &epilogue) {
        share.template each<1>([&](Sum sum, int64_t column) { epilogue.finish(sum, share.row, column, share.batch); });
    });
}

template <class Core> __device__ void multiply_tiles(const GemmJob &job)
{
    using Sum = typename Core::Sum;
    __shared__ alignas(32) typename Core::Element room[4 * Core::SIZE];
    const ProductJob &product = job.product;
    Corner<Core::TILE> corner(job);
    int64_t start = corner.slice * job.slice_depth, batch = job.first_batch + blockIdx.y, depth = 0;
    bool is_wanted = false;
    with_epilogue<Sum>(product, [&](const auto &epilogue) {
        depth = min(epilogue.depth() - start, job.slice_depth);
        is_wanted = epilogue.is_in_part(corner.row, corner.column);
    });
    if (!is_wanted)
        return;
    Panel<Core> a(product.a, true, corner.row, product.m, start, depth, batch);
    Panel<Core> b(product.b, false, corner.column, product.n, start, depth, batch);
    Core core;
    sum_tile(core, a, b, room);

    /* The sums pass through shared memory, so that what becomes of them is one loop, and its stores are coalesced. */
    Sum *strip = reinterpret_cast<Sum *>(room);
    /* A wave shares its columns. The shuffle says so, which lets the scalar unit work out where they start. */
    int row = threadIdx.x % Core::TILE, first = __shfl_sync(ALL_LANES, threadIdx.x / Core::TILE, 0);
    Share<Core> share = {strip + Core::slot_of(row, a.is_across),
                         corner.row + row,
                         corner.column,
                         batch,
                         first,
                         0,
                         b.line_count,
                         b.is_across};
#pragma unroll 1
    for (int turn = 0; turn < STRIPS; turn++, share.first_slot += share.COLUMNS) {
        __syncthreads();
        if (own_strip() == turn)
            core.store_strip(strip, share.PITCH);
        __syncthreads();
        if (row < a.line_count)
            finish(job, share, corner.slice);
    }
}

template <class T> __device__ void gemm(const GemmJob &job)
{
    multiply_tiles<ScalarCore<T, is_complex<T> ? COMPLEX_TILE : SMALL_TILE>>(job);
}

/* Always in the same order, so that the result does not depend on which block ran first. */
template <class Sum> __device__ void add_slices(const GemmJob &job)
{
    const ProductJob &product = job.product;
    with_epilogue<Sum>(product, [&](const auto &epilogue) {
        EACH_BATCH(batch, product.batch_count)
        EACH_BY_THREAD(i, product.m * product.n)
        {
            int64_t row = unsigned(i) % unsigned(product.m), column = unsigned(i) / unsigned(product.m);
            Sum sum = Sum(0);
            for (int64_t slice = 0; slice < job.slices && epilogue.is_in_part(row, column); slice++)
                sum = sum + partial_sum<Sum>(job, row, column, slice, batch);
            epilogue.finish(sum, row, column, batch);
        }
    });
}
