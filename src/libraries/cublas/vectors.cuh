/* vectors.cuh - level 1. A reduction sums in double and in a fixed order, so equal inputs give equal results. */
#pragma once
#include "elements.cuh"

template <class Real> __device__ void update(const UpdateJob &job)
{
    Real alpha = value_of<Real>(job.alpha), beta = value_of<Real>(job.beta);
    if (job.kind == UPDATE_AXPY && alpha == 0)
        return;
    for (int64_t i = thread_in_grid(); i < job.count; i += threads_in_grid()) {
        Real x = get<Real>(job.x, i), y = job.kind == UPDATE_SCALE || job.kind == UPDATE_COPY ? 0 : get<Real>(job.y, i);
        Real new_x = y, new_y = x;
        if (job.kind == UPDATE_AXPY)
            new_y = alpha * x + y;
        else if (job.kind == UPDATE_SCALE)
            new_x = alpha * x;
        else if (job.kind == UPDATE_ROTATE)
            new_x = alpha * x + beta * y, new_y = alpha * y - beta * x;
        if (job.kind != UPDATE_AXPY && job.kind != UPDATE_COPY)
            put(new_x, job.x, i);
        if (job.kind != UPDATE_SCALE)
            put(new_y, job.y, i);
    }
}

/* Magnitudes beyond the limits are scaled before they are squared, so that no square overflows or vanishes. */
constexpr double HUGE_LIMIT = 0x1p480, TINY_LIMIT = 0x1p-480, NORM_SCALE = 0x1p600;

__device__ inline Partial partial_of(const ReduceJob &job, int64_t i)
{
    double x = get<double>(job.x, i), magnitude = fabs(x);
    if (job.kind == REDUCE_DOT)
        return {x * get<double>(job.y, i), 0, 0, 0};
    if (job.kind != REDUCE_NORM)
        return {magnitude, 0, 0, i + 1};
    bool is_tiny = magnitude < TINY_LIMIT, is_huge = magnitude > HUGE_LIMIT;
    double scaled = x * (is_tiny ? NORM_SCALE : is_huge ? 1 / NORM_SCALE : 1), square = scaled * scaled;
    return {is_tiny || is_huge ? 0 : square, is_tiny ? square : 0, is_huge ? square : 0, 0};
}

__device__ inline double norm_of(Partial sum)
{
    if (sum.huge > 0)
        return sqrt(sum.huge + sum.value / NORM_SCALE / NORM_SCALE) * NORM_SCALE;
    if (sum.value == 0)
        return sqrt(sum.tiny) / NORM_SCALE;
    return sqrt(sum.value + sum.tiny / NORM_SCALE / NORM_SCALE);
}

__device__ inline Partial combine(ReduceKind kind, Partial a, Partial b)
{
    if (kind < REDUCE_LARGEST)
        return {a.value + b.value, a.tiny + b.tiny, a.huge + b.huge, 0};
    bool is_beyond = kind == REDUCE_LARGEST ? b.value > a.value : b.value < a.value;
    bool is_earlier = b.value == a.value && b.position < a.position;
    return !a.position || (b.position && (is_beyond || is_earlier)) ? b : a;
}

/* Only thread 0 gets the result. */
__device__ inline Partial combine_block(ReduceKind kind, Partial own)
{
    __shared__ Partial partials[BLAS_THREADS];
    for (unsigned half = BLAS_THREADS / 2; half; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            partials[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x < half)
            own = combine(kind, own, partials[threadIdx.x + half]);
    }
    return own;
}

__device__ inline void reduce_each_block(const ReduceJob &job)
{
    Partial own = {};
    for (int64_t i = thread_in_grid(); i < job.count; i += threads_in_grid())
        own = combine(job.kind, own, partial_of(job, i));
    own = combine_block(job.kind, own);
    if (threadIdx.x == 0)
        job.partials[blockIdx.x] = own;
}

__device__ inline void reduce_partials(const ReduceJob &job)
{
    static_assert(BLAS_MAX_PARTIALS <= BLAS_THREADS, "a thread takes one partial");
    Partial total = combine_block(job.kind, threadIdx.x < job.partial_count ? job.partials[threadIdx.x] : Partial{});
    if (threadIdx.x != 0)
        return;
    if (job.result.type == CUDA_R_64I)
        *static_cast<int64_t *>(base_of(job.result, 0)) = total.position;
    else if (job.kind >= REDUCE_LARGEST)
        put(total.position, job.result, 0);
    else
        put(job.kind == REDUCE_NORM ? norm_of(total) : total.value, job.result, 0);
}
