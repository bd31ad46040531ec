// One product of 16 by 16 tiles of bytes. old-product.ir is what release 0.1.0 made of it for gfx1100.
//! buffer a i8 256 iota -128 1
//! buffer out i32 256 values 0
//! launch square grid=1 block=32 a out
//! check out
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void square(const signed char *a, int *out)
{
    fragment<matrix_a, 16, 16, 16, signed char, row_major> left;
    fragment<matrix_b, 16, 16, 16, signed char, col_major> right;
    fragment<accumulator, 16, 16, 16, int> sum;
    fill_fragment(sum, 1);
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(out, sum, 16, mem_row_major);
}
