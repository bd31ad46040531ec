/* gemm_tiles.c - which of the kernels in gemm.cuh computes a product, and in what tiles. All of level 3 ends here. */
#include "libraries/cublas/blas.h"

/* With one column and no epilogue, a tile would be nearly empty. */
static bool is_gemv(const ProductJob *job)
{
    const Matrix *c = &job->c, *d = &job->d;
    bool is_in_place = c->base == d->base && c->row_step == d->row_step && c->batch_step == d->batch_step;
    return job->n == 1 && type_has_kernels(job->a.type) && is_in_place && !job->bias.base && !job->activation &&
           job->part == PART_ALL;
}

static int kernel_for(cudaDataType factors)
{
    switch (factors) {
    case CUDA_R_16F: return KERNEL_gemm_half;
    case CUDA_R_16BF: return KERNEL_gemm_bfloat16;
    case CUDA_R_8I: return KERNEL_gemm_int8;
    default: return typed_kernel(KERNEL_gemm, factors);
    }
}

void blas_multiply(Call *call, ProductJob job)
{
    int64_t tile = type_is_complex(job.a.type) ? COMPLEX_TILE : REAL_TILE;
    Grid grid = {capped_product(pieces_in(job.m, tile), pieces_in(job.n, tile)), job.batch_count, BLOCK_THREADS};
    if (is_gemv(&job))
        blas_multiply_vector(call, (GemvJob){job.m, job.k, job.batch_count, job.alpha, job.beta, banded_whole(job.a),
                                             job.b, .y = job.d});
    else
        call_launch(call, kernel_for(job.a.type), grid, &job);
}
