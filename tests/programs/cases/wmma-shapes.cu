// Matrix products in every type, layout and shape. Each is reduced to a sum that weighs every position differently.
//! buffer out i32 9 values 0
//! launch products grid=1 block=32 out
//! check out
#include <mma.h>
using namespace nvcuda::wmma;

template <class T> __device__ T element(int value) { return T((float)value); }
template <> __device__ signed char element<signed char>(int value) { return (signed char)(value * 20); }
template <> __device__ unsigned char element<unsigned char>(int value) { return (unsigned char)(value * 20); }

template <class T, class Sum, int M, int N, class LayoutA, class LayoutB> __device__ void product(int *out, layout_t layout)
{
    __shared__ alignas(32) T a[M * 16], b[16 * N];
    __shared__ alignas(32) Sum c[M * N];
    const bool a_by_rows = __is_same(LayoutA, row_major), b_by_rows = __is_same(LayoutB, row_major);
    const int lane = threadIdx.x, stride = layout == mem_row_major ? N : M;
#pragma unroll 1
    for (int i = lane; i < 512; i += 32) {
        int line = i / 16, k = i % 16;
        if (line < M)
            a[a_by_rows ? line * 16 + k : k * M + line] = element<T>((line * 5 + k * 3) % 7 - 3);
        if (line < N)
            b[b_by_rows ? k * N + line : line * 16 + k] = element<T>((line * 2 + k * k) % 9 - 4);
        if (i < 256)
            c[layout == mem_row_major ? i : i % N * M + i / N] = Sum((float)(i % 11));
    }
    __syncwarp();

    fragment<matrix_a, M, N, 16, T, LayoutA> left;
    fragment<matrix_b, M, N, 16, T, LayoutB> right;
    fragment<accumulator, M, N, 16, Sum> sum;
    load_matrix_sync(left, a, a_by_rows ? 16 : M);
    load_matrix_sync(right, b, b_by_rows ? N : 16);
    load_matrix_sync(sum, c, stride, layout);
    mma_sync(sum, left, right, sum);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, stride, layout);

    unsigned total = 0;
    for (int i = lane; i < 256; i += 32)
        total += (i + 1u) * (int)(float)c[layout == mem_row_major ? i : i % N * M + i / N];
    atomicAdd(out, (int)total);
}

__global__ void products(int *out)
{
    product<half, float, 16, 16, row_major, col_major>(out, mem_row_major);
    product<half, float, 16, 16, col_major, row_major>(out + 1, mem_col_major);
    product<half, half, 16, 16, row_major, row_major>(out + 2, mem_row_major);
    product<__nv_bfloat16, float, 16, 16, col_major, col_major>(out + 3, mem_col_major);
    product<signed char, int, 16, 16, row_major, col_major>(out + 4, mem_row_major);
    product<unsigned char, int, 16, 16, col_major, row_major>(out + 5, mem_col_major);
    product<half, float, 32, 8, row_major, col_major>(out + 6, mem_row_major);
    product<half, float, 8, 32, col_major, row_major>(out + 7, mem_col_major);
    product<signed char, int, 8, 32, row_major, col_major>(out + 8, mem_row_major);
}
