/* fp8.c - cublasLt's products of fp8 matrices, which are widened to halves for gemm. */
#include "libraries/cublas/blas.h"

bool type_is_fp8(cudaDataType type)
{
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

void blas_check_fp8_product(Call *call, const ProductJob *job, cublasComputeType_t compute)
{
    call_support(call, compute == CUBLAS_COMPUTE_32F && job->alpha.type == CUDA_R_32F && type_is_fp8(job->b.type) &&
                           type_widened(job->c.type) == CUDA_R_32F &&
                           (job->d.type == job->c.type || type_is_fp8(job->d.type)));
}

/* `lines` by k, stored along k. */
static Matrix widen(Call *call, Fp8Job job, Matrix factor, int64_t lines)
{
    ProductJob *product = &job.product;
    product->a = factor;
    product->m = lines;
    job.wide = matrix_transposed(call_scratch_matrices(call, CUDA_R_16F, product->k, lines, product->batch_count));
    call_launch(call, KERNEL_widen_fp8,
                grid_batched(grid_over(capped_product(lines, product->k)), product->batch_count), &job);
    return job.wide;
}

void blas_multiply_fp8(Call *call, Fp8Job job)
{
    const ProductJob *product = &job.product;
    int64_t m = product->m, n = product->n, batch_count = product->batch_count;
    Matrix a = widen(call, job, product->a, m),
           b = matrix_transposed(widen(call, job, matrix_transposed(product->b), n));
    job.wide = call_scratch_matrices(call, CUDA_R_32F, m, n, batch_count);
    blas_multiply(
        call, (ProductJob){m, n, product->k, batch_count, scalar_of(1), scalar_of(0), a, b, job.wide, .d = job.wide});
    if (job.largest)
        call_clear(call, job.largest, sizeof *job.largest);
    call_launch(call, KERNEL_finish_fp8, grid_batched(grid_over(capped_product(m, n)), batch_count), &job);
}
