/* epilogue.cuh - what becomes of each element of a product before it is stored, and the kernel that is only that. */
#pragma once
#include "jobs.h"
#include "libraries/common/kernel.cuh"

#include <type_traits>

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

/* cublasLt's part. Only float has GELU, and complex numbers have none of it. */
template <class T> __device__ T activate(const ProductJob &job, T value, int64_t row, int64_t column, int64_t batch)
{
    if constexpr (!is_complex<T>) {
        if (job.bias.base)
            value += get<T>(job.bias, row, 0, batch);
        if (job.activation == ACTIVATION_RELU && value < 0)
            return 0;
    }
    if constexpr (std::is_same<T, float>::value) {
        if (job.activation == ACTIVATION_GELU && job.auxiliary.base)
            put(value, job.auxiliary, row, column, batch);
        if (job.activation == ACTIVATION_GELU)
            return value * gelu_share(value);
        if (job.activation == ACTIVATION_GELU_SLOPE)
            return value * gelu_slope(get<float>(job.auxiliary, row, column, batch));
    }
    return value;
}

/* A factor of zero means that its matrix is not read: it may hold anything. */
template <class T> struct Epilogue {
    const ProductJob &job;
    T alpha, beta;

    __device__ explicit Epilogue(const ProductJob &job)
        : job(job), alpha(value_of<T>(job.alpha)), beta(value_of<T>(job.beta))
    {
    }

    __device__ int64_t depth() const
    {
        return is_zero(alpha) ? 0 : job.k;
    }

    __device__ bool is_in_part(int64_t row, int64_t column) const
    {
        return job.part == PART_ALL || (job.part == PART_LOWER ? row >= column : row <= column);
    }

    __device__ void finish(T product, int64_t row, int64_t column, int64_t batch) const
    {
        if (row >= job.m || column >= job.n || !is_in_part(row, column))
            return;
        T value = plus_scaled(scaled(alpha, product), beta, job.c, row, column, batch);
        if (job.has_real_diagonal && row == column)
            value = real_part(value);
        put(activate(job, value, row, column, batch), job.d, row, column, batch);
    }
};

template <class T> __device__ void combine_elements(const ProductJob &job)
{
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(i, job.m * job.n) {
            int64_t row = i % job.m, column = i / job.m;
            T value = is_zero(alpha) ? T(0) : scaled(alpha, get<T>(job.a, row, column, batch));
            if (job.b.base)
                value = value * get<T>(job.b, row, column, batch);
            put(plus_scaled(value, beta, job.c, row, column, batch), job.d, row, column, batch);
        }
}
