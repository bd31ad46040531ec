/* elements.cuh - reading and writing the elements of operands as the type T, in which a kernel does its arithmetic.
 * Memory holds either T or something narrower: half, bfloat16 or int8 for a float, and a real for a complex number. */
#pragma once
#include "complex.cuh"
#include "operands.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> struct Memory {
    static __device__ T read(const void *base, cudaDataType, int64_t index)
    {
        return static_cast<const T *>(base)[index];
    }

    static __device__ void write(T value, void *base, cudaDataType, int64_t index)
    {
        static_cast<T *>(base)[index] = value;
    }
};

template <> struct Memory<float> {
    static __device__ float read(const void *base, cudaDataType type, int64_t index)
    {
        if (type == CUDA_R_32F)
            return static_cast<const float *>(base)[index];
        if (type == CUDA_R_8I)
            return static_cast<const signed char *>(base)[index];
        unsigned short bits = static_cast<const unsigned short *>(base)[index];
        return type == CUDA_R_16F ? __half2float(__ushort_as_half(bits)) : __uint_as_float(unsigned(bits) << 16);
    }

    static __device__ void write(float value, void *base, cudaDataType type, int64_t index)
    {
        if (type == CUDA_R_32F)
            static_cast<float *>(base)[index] = value;
        else if (type == CUDA_R_16F)
            static_cast<__half *>(base)[index] = __float2half(value);
        else
            static_cast<__nv_bfloat16 *>(base)[index] = __float2bfloat16(value);
    }
};

template <class Real> struct Memory<Complex<Real>> {
    static __device__ Complex<Real> read(const void *base, cudaDataType type, int64_t index)
    {
        if (type == CUDA_R_32F || type == CUDA_R_64F)
            return static_cast<const Real *>(base)[index];
        return static_cast<const Complex<Real> *>(base)[index];
    }

    static __device__ void write(Complex<Real> value, void *base, cudaDataType, int64_t index)
    {
        static_cast<Complex<Real> *>(base)[index] = value;
    }
};

template <class T> __device__ T value_of(const Scalar &scalar)
{
    T value = scalar.address ? Memory<T>::read(scalar.address, scalar.type, 0)
                             : from_parts<T>(RealOf<T>(scalar.real), RealOf<T>(scalar.imaginary));
    return conjugate(value, scalar.is_conjugated);
}

__device__ inline void *base_of(const Matrix &matrix, int64_t batch)
{
    return matrix.is_table ? static_cast<void *const *>(matrix.base)[batch] : const_cast<void *>(matrix.base);
}

__device__ inline int64_t index_of(const Matrix &matrix, int64_t row, int64_t column, int64_t batch)
{
    return matrix.first + row * matrix.row_step + column * matrix.column_step + batch * matrix.batch_step;
}

/* For a matrix that is known to hold T. The caller sees to conjugation. */
template <class T> __device__ T *address_of(const Matrix &matrix, int64_t row, int64_t column, int64_t batch)
{
    return static_cast<T *>(base_of(matrix, batch)) + index_of(matrix, row, column, batch);
}

template <class T> __device__ T get(const Matrix &matrix, int64_t row, int64_t column = 0, int64_t batch = 0)
{
    T value = Memory<T>::read(base_of(matrix, batch), matrix.type, index_of(matrix, row, column, batch));
    return conjugate(value, matrix.is_conjugated);
}

template <class T>
__device__ void put(T value, const Matrix &matrix, int64_t row, int64_t column = 0, int64_t batch = 0)
{
    Memory<T>::write(value, base_of(matrix, batch), matrix.type, index_of(matrix, row, column, batch));
}

/* value + beta c. A beta of zero means that c is not read: it may hold anything. */
template <class T>
__device__ T plus_scaled(T value, T beta, const Matrix &c, int64_t row, int64_t column, int64_t batch)
{
    return is_zero(beta) ? value : value + scaled(beta, get<T>(c, row, column, batch));
}
