/* elements.cuh - reading and writing elements whose type is known only at run time, as the type Real. */
#pragma once
#include "jobs.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Real> __device__ Real read_element(const void *base, cudaDataType type, int64_t index)
{
    switch (type) {
    case CUDA_R_32F: return Real(static_cast<const float *>(base)[index]);
    case CUDA_R_64F: return Real(static_cast<const double *>(base)[index]);
    case CUDA_R_16F: return Real(__half2float(static_cast<const __half *>(base)[index]));
    case CUDA_R_16BF: return Real(__bfloat162float(static_cast<const __nv_bfloat16 *>(base)[index]));
    default: return Real(static_cast<const int *>(base)[index]);
    }
}

template <class Real> __device__ Real value_of(const BlasScalar &scalar)
{
    uint64_t bits = scalar.bits;
    if (scalar.address)
        return read_element<Real>(scalar.address, scalar.type, 0);
    switch (scalar.type) {
    case CUDA_R_32F: return Real(__uint_as_float(unsigned(bits)));
    case CUDA_R_64F: return Real(__longlong_as_double((long long)bits));
    case CUDA_R_16F: return Real(__half2float(__ushort_as_half((unsigned short)bits)));
    default: return Real(int(bits));
    }
}

__device__ inline void *base_of(const BlasMatrix &matrix, int64_t batch)
{
    return matrix.is_table ? static_cast<void *const *>(matrix.base)[batch] : const_cast<void *>(matrix.base);
}

__device__ inline int64_t index_of(const BlasMatrix &matrix, int64_t row, int64_t column, int64_t batch)
{
    return row * matrix.row_step + column * matrix.column_step + batch * matrix.batch_step;
}

template <class Real> __device__ Real get(const BlasMatrix &matrix, int64_t row, int64_t column = 0, int64_t batch = 0)
{
    return read_element<Real>(base_of(matrix, batch), matrix.type, index_of(matrix, row, column, batch));
}

template <class Real>
__device__ void put(Real value, const BlasMatrix &matrix, int64_t row, int64_t column = 0, int64_t batch = 0)
{
    void *base = base_of(matrix, batch);
    int64_t index = index_of(matrix, row, column, batch);
    switch (matrix.type) {
    case CUDA_R_32F: static_cast<float *>(base)[index] = float(value); break;
    case CUDA_R_64F: static_cast<double *>(base)[index] = double(value); break;
    case CUDA_R_16F: static_cast<__half *>(base)[index] = __float2half(float(value)); break;
    case CUDA_R_16BF: static_cast<__nv_bfloat16 *>(base)[index] = __float2bfloat16(float(value)); break;
    default: static_cast<int *>(base)[index] = int(value); break;
    }
}

__device__ inline int64_t thread_in_grid()
{
    return int64_t(blockIdx.x) * BLAS_THREADS + threadIdx.x;
}

__device__ inline int64_t threads_in_grid()
{
    return int64_t(gridDim.x) * BLAS_THREADS;
}
