/* fp8.cuh - the steps before and after a product of fp8 matrices; see Fp8Job. */
#pragma once
#include "epilogue.cuh"

#include <cuda_fp8.h>

__device__ inline __nv_fp8_interpretation_t format_of(const Matrix &matrix)
{
    return matrix.type == CUDA_R_8F_E4M3 ? __NV_E4M3 : __NV_E5M2;
}

/* A half holds every value of either format. */
__device__ inline void widen_fp8(const Fp8Job &job)
{
    const ProductJob &product = job.product;
    EACH_BATCH(batch, product.batch_count)
        EACH_BY_THREAD(i, product.m * product.k) {
            int64_t row = i / product.k, column = i % product.k;
            __nv_fp8_storage_t bits = *address_of<__nv_fp8_storage_t>(product.a, row, column, batch);
            *address_of<__half>(job.wide, row, column, batch) = __nv_cvt_fp8_to_halfraw(bits, format_of(product.a));
        }
}

__device__ inline float scale_at(const float *address)
{
    return address ? *address : 1;
}

__device__ inline void finish_fp8(const Fp8Job &job)
{
    const ProductJob &product = job.product;
    float alpha = value_of<float>(product.alpha) * scale_at(job.a_scale) * scale_at(job.b_scale);
    float beta = value_of<float>(product.beta) * scale_at(job.c_scale), largest = 0;
    EACH_BATCH(batch, product.batch_count)
        EACH_BY_THREAD(i, product.m * product.n) {
            int64_t row = i % product.m, column = i / product.m;
            float value = alpha == 0 ? 0 : alpha * get<float>(job.wide, row, column, batch);
            value = activate(product, plus_scaled(value, beta, product.c, row, column, batch), row, column, batch);
            largest = fmaxf(largest, fabsf(value));
            value *= scale_at(job.d_scale);
            if (product.d.type == product.c.type)
                put(value, product.d, row, column, batch);
            else
                *address_of<__nv_fp8_storage_t>(product.d, row, column, batch) =
                    __nv_cvt_float_to_fp8(value, __NV_SATFINITE, format_of(product.d));
        }
    /* Floats that are not negative have the order of their bits. */
    unsigned bits = __reduce_max_sync(ALL_LANES, __float_as_uint(largest));
    if (job.largest && own_lane() == 0)
        atomicMax(reinterpret_cast<unsigned *>(job.largest), bits);
}
