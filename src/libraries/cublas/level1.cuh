/* level1.cuh - kernels on vectors. A reduction sums in double and in a fixed order: equal inputs give equal results. */
#pragma once
#include "libraries/common/kernel.cuh"
#include "rotations.h"

__device__ inline void make_rotation_on_device(const RotationJob &job)
{
    make_rotation(job);
}

/* Each pair (x, y) is multiplied by this matrix. */
template <class T> struct Mixture {
    T xx, yx, xy, yy;

    __device__ explicit Mixture(const UpdateJob &job)
    {
        T first = value_of<T>(job.factors[0]), second = value_of<T>(job.factors[1]);
        if (job.kind == UPDATE_ROTATE) {
            xx = yy = real_part(first);
            xy = second;
            yx = T(0) - conjugate(second);
            return;
        }
        int flag = int(real_part(first));
        xx = flag == TRANSFORM_UNIT_DIAGONAL ? T(1) : second;
        yx = flag == TRANSFORM_UNIT_CROSS ? T(-1) : value_of<T>(job.factors[2]);
        xy = flag == TRANSFORM_UNIT_CROSS ? T(1) : value_of<T>(job.factors[3]);
        yy = flag == TRANSFORM_UNIT_DIAGONAL ? T(1) : value_of<T>(job.factors[4]);
    }
};

template <class T> __device__ void update(const UpdateJob &job)
{
    T alpha = value_of<T>(job.factors[0]);
    Mixture<T> mixture(job);
    if ((job.kind == UPDATE_AXPY && is_zero(alpha)) || (job.kind == UPDATE_TRANSFORM && alpha == T(TRANSFORM_IDENTITY)))
        return;
    EACH_BY_THREAD(i, job.count) {
        T x = get<T>(job.x, i), y = job.kind == UPDATE_SCALE || job.kind == UPDATE_COPY ? T(0) : get<T>(job.y, i);
        T new_x = y, new_y = x;
        if (job.kind == UPDATE_AXPY) {
            new_y = add_product(y, alpha, x);
        } else if (job.kind == UPDATE_SCALE) {
            new_x = scaled(alpha, x);
        } else if (job.kind >= UPDATE_ROTATE) {
            new_x = mixture.xx * x + mixture.xy * y;
            new_y = mixture.yx * x + mixture.yy * y;
        }
        if (job.kind != UPDATE_AXPY && job.kind != UPDATE_COPY)
            put(new_x, job.x, i);
        if (job.kind != UPDATE_SCALE)
            put(new_y, job.y, i);
    }
}

/* Magnitudes beyond the limits are scaled before they are squared, so that no square overflows or vanishes. */
constexpr double HUGE_LIMIT = 0x1p480, TINY_LIMIT = 0x1p-480, NORM_SCALE = 0x1p600;

template <class Real> __device__ void add_square(Partial &sum, Real part)
{
    double x = part;
    if (sizeof part == sizeof x && fabs(x) < TINY_LIMIT)
        sum.tiny += (x * NORM_SCALE) * (x * NORM_SCALE);
    else if (sizeof part == sizeof x && fabs(x) > HUGE_LIMIT)
        sum.huge += (x / NORM_SCALE) * (x / NORM_SCALE);
    else
        sum.value += x * x;
}

template <class T> __device__ void add_squares(Partial &sum, T value)
{
    add_square(sum, real_part(value));
    if (is_complex<T>)
        add_square(sum, imaginary_part(value));
}

__device__ inline double norm_of(Partial sum)
{
    if (sum.huge > 0)
        return sqrt(sum.huge + sum.value / NORM_SCALE / NORM_SCALE) * NORM_SCALE;
    if (sum.value == 0)
        return sqrt(sum.tiny) / NORM_SCALE;
    return sqrt(sum.value + sum.tiny / NORM_SCALE / NORM_SCALE);
}

/* Of equal values, the earlier is the largest or smallest. */
__device__ inline Partial combine(ReduceKind kind, Partial a, Partial b)
{
    if (kind < REDUCE_LARGEST)
        return {a.value + b.value, a.imaginary + b.imaginary, a.tiny + b.tiny, a.huge + b.huge, 0};
    bool is_beyond = kind == REDUCE_LARGEST ? b.value > a.value : b.value < a.value;
    bool is_earlier = b.value == a.value && b.position < a.position;
    return !a.position || (b.position && (is_beyond || is_earlier)) ? b : a;
}

/* Only thread 0 gets the result. */
__device__ inline Partial combine_block(ReduceKind kind, Partial own)
{
    __shared__ Partial partials[BLOCK_THREADS];
#pragma unroll 1
    for (unsigned half = BLOCK_THREADS / 2; half; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            partials[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x < half)
            own = combine(kind, own, partials[threadIdx.x + half]);
    }
    return own;
}

template <class T> __device__ void add_dot_term(Partial &sum, T x, T y)
{
    sum.value += double(real_part(x)) * real_part(y);
    if (is_complex<T>) {
        sum.value -= double(imaginary_part(x)) * imaginary_part(y);
        sum.imaginary += double(real_part(x)) * imaginary_part(y) + double(imaginary_part(x)) * real_part(y);
    }
}

template <class T> __device__ void reduce_blocks(const ReduceJob &job)
{
    Partial own = {};
    EACH_BY_THREAD(i, job.count) {
        T x = get<T>(job.x, i);
        if (job.kind == REDUCE_DOT)
            add_dot_term(own, x, get<T>(job.y, i));
        else if (job.kind == REDUCE_NORM)
            add_squares(own, x);
        else
            own = combine(job.kind, own, {magnitude(x), 0, 0, 0, i + 1});
    }
    own = combine_block(job.kind, own);
    if (threadIdx.x == 0)
        job.partials[blockIdx.x] = own;
}

__device__ inline void reduce_partials(const ReduceJob &job)
{
    Partial total = combine_block(job.kind, threadIdx.x < job.partial_count ? job.partials[threadIdx.x] : Partial{});
    double value = job.kind == REDUCE_NORM ? norm_of(total) : total.value;
    if (threadIdx.x != 0)
        return;
    switch (job.result.type) {
    case CUDA_R_32I: put(int(total.position), job.result, 0); break;
    case CUDA_R_64I: put(total.position, job.result, 0); break;
    case CUDA_R_64F: put(value, job.result, 0); break;
    case CUDA_C_32F: put(Complex<float>(float(value), float(total.imaginary)), job.result, 0); break;
    case CUDA_C_64F: put(Complex<double>(value, total.imaginary), job.result, 0); break;
    default: put(float(value), job.result, 0); break;
    }
}
