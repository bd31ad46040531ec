/* gemm_tiles.c - which of the kernels in gemm.cuh computes a product, and in what tiles. All of level 3 ends here. */
#include "libraries/cublas/blas.h"

/* The largest of these GPUs has 48 workgroup processors, and each holds three blocks. */
enum { PROCESSORS = 48, FULL_GRID = 3 * PROCESSORS };
/* A slice must be worth its trip through memory, and is a whole number of every kernel's steps. */
enum { LEAST_SLICE_DEPTH = 256, DEPTH_UNIT = 128 };
/* The most that a grid holds. A loop over the rest in the kernel would cost registers. */
enum { MAX_BATCH = 65535 };

/* With one column and no epilogue, a tile would be nearly empty. */
static bool is_gemv(const ProductJob *job)
{
    const Matrix *c = &job->c, *d = &job->d;
    bool is_in_place = c->base == d->base && c->row_step == d->row_step && c->batch_step == d->batch_step;
    return job->n == 1 && type_has_kernels(job->a.type) && is_in_place && !job->bias.base && !job->activation &&
           job->part == PART_ALL;
}

static int kernel_for(cudaDataType factors, bool is_large)
{
    switch (factors) {
    case CUDA_R_16F: return is_large ? KERNEL_gemm_half_large : KERNEL_gemm_half;
    case CUDA_R_16BF: return is_large ? KERNEL_gemm_bfloat16_large : KERNEL_gemm_bfloat16;
    case CUDA_R_8I: return is_large ? KERNEL_gemm_int8_large : KERNEL_gemm_int8;
    default: return is_large ? KERNEL_gemm_large : typed_kernel(KERNEL_gemm, factors);
    }
}

static int64_t tile_count(const ProductJob *job, int64_t tile)
{
    return capped_product(pieces_in(job->m, tile), pieces_in(job->n, tile));
}

/* Large tiles load half as much for each product. They must keep every processor busy, and cover at most a third more
 * than small ones would. Doubles are too slow for loads to matter. */
static int64_t tile_for(const ProductJob *job)
{
    int64_t large = tile_count(job, LARGE_TILE);
    if (type_is_complex(job->a.type))
        return COMPLEX_TILE;
    bool pays = capped_product(large, job->batch_count) >= PROCESSORS && large <= tile_count(job, SMALL_TILE) / 3;
    return pays && job->a.type != CUDA_R_64F ? LARGE_TILE : SMALL_TILE;
}

/* A thin product has too few tiles to fill the GPU, so several blocks share each one's depth. */
static int64_t most_slices(const ProductJob *job, int64_t tiles)
{
    int64_t blocks = capped_product(tiles, job->batch_count);
    if (!blocks || blocks >= PROCESSORS)
        return 1;
    return MAX(MIN(FULL_GRID / blocks, job->k / LEAST_SLICE_DEPTH), 1);
}

static bool is_plain(const ProductJob *job)
{
    bool converts_ints = job->a.type == CUDA_R_8I && job->d.type != CUDA_R_32I;
    return !job->bias.base && !job->activation && job->part == PART_ALL && job->c.type == job->d.type && !converts_ints;
}

static void multiply_by_tiles(Call *call, ProductJob product)
{
    bool sums_ints = product.a.type == CUDA_R_8I;
    cudaDataType sum = sums_ints ? CUDA_R_32I : type_widened(product.a.type);
    int64_t tile = tile_for(&product), tiles = tile_count(&product, tile), slices = most_slices(&product, tiles);
    GemmJob job = {product, 1, product.k, .is_plain = is_plain(&product)};
    if (slices > 1) {
        job.slice_depth = pieces_in(pieces_in(product.k, slices), DEPTH_UNIT) * DEPTH_UNIT;
        job.slices = pieces_in(product.k, job.slice_depth);
        job.partials = call_scratch(call, product.m * product.n * product.batch_count * job.slices, type_size(sum));
    }
    for (; job.first_batch < product.batch_count && tiles && !call->outcome; job.first_batch += MAX_BATCH) {
        Grid grid = {capped_product(tiles, job.slices), MIN(product.batch_count - job.first_batch, MAX_BATCH),
                     BLOCK_THREADS};
        call_launch(call, kernel_for(product.a.type, tile == LARGE_TILE), grid, &job);
    }
    if (slices > 1)
        call_launch(call, sums_ints ? KERNEL_add_int_slices : typed_kernel(KERNEL_add_slices, sum),
                    grid_batched(grid_over(product.m * product.n), product.batch_count), &job);
}

void blas_multiply(Call *call, ProductJob job)
{
    Call step = call_begin_step(call);
    if (is_gemv(&job))
        blas_multiply_vector(&step, (GemvJob){job.m, job.k, job.batch_count, job.alpha, job.beta, banded_whole(job.a),
                                              job.b, .y = job.d});
    else
        multiply_by_tiles(&step, job);
    call_end_step(call, &step);
}
