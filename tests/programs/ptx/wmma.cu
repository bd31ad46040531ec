// wmma in inline PTX, and the 8 x 8 shapes of nvcuda::wmma, against products worked out element by element.
#include "matrices.h"
#include <mma.h>

constexpr int words = 1024, result_stride = 32;
__device__ __align__(32) unsigned a[words], b[words], c[words], d[words];

enum Layout { row, col };
enum Special { plain, saturating, exclusive };
struct Case {
    int m, n, k;
    Layout a_layout, b_layout, c_layout;
    Type factor, sum;
    int stride; // of the factors, or 0 if they are not padded
    Special special;
};

__device__ __noinline__ void prepare(Case x)
{
    for (int i = threadIdx.x; i < words; i += 32) {
        a[i] = seeded_word(x.factor, i);
        b[i] = seeded_word(x.factor, words + i);
        c[i] = seeded_word(x.sum, 2 * words + i);
    }
    __syncwarp();
}

__device__ int index_in(Layout layout, int rows, int columns, int stride, int i, int j)
{
    return layout == row ? i * (stride ? stride : columns) + j : j * (stride ? stride : rows) + i;
}

__device__ __noinline__ void check(const char *label, Case x)
{
    __syncwarp();
    int right = 0;
    for (int at = threadIdx.x; at < x.m * x.n; at += 32) {
        const int i = at / x.n, j = at % x.n;
        double sum = element(x.sum, c, index_in(x.c_layout, x.m, x.n, 0, i, j));
        for (int k = 0; k < x.k; k++) {
            const double left = element(x.factor, a, index_in(x.a_layout, x.m, x.k, x.stride, i, k));
            const double right = element(x.factor, b, index_in(x.b_layout, x.k, x.n, x.stride, k, j));
            sum += x.special == exclusive ? left != right : left * right;
        }
        right += element(x.sum, d, i * result_stride + j) == in_range(x.sum, sum, x.special == saturating);
    }
    report(label, right, x.m * x.n / 32);
}

#define REGISTERS1(r) "{" #r "0}"
#define REGISTERS2(r) "{" #r "0, " #r "1}"
#define REGISTERS4(r) "{" #r "0, " #r "1, " #r "2, " #r "3}"
#define REGISTERS8(r) "{" #r "0, " #r "1, " #r "2, " #r "3, " #r "4, " #r "5, " #r "6, " #r "7}"
#define STRIDE0 ""
#define STRIDE48 ", 48"
#define STRIDE64 ", %4"

// The counts are the registers of A, B and the sums, and `bits` their width.
#define WMMA(M, N, K, a_layout, b_layout, c_layout, factor, sum, stride, special, modifiers, a_count, b_count, count, bits) \
    {                                                                                                                   \
        const Case x = {M, N, K, a_layout, b_layout, c_layout, factor, sum, stride, special};                           \
        prepare(x);                                                                                                     \
        asm volatile("{ .reg .b" #bits " a<8>, b<8>, c<8>, d<8>;"                                                       \
                     "wmma.load.a.sync.aligned." #a_layout ".m" #M "n" #N "k" #K ".global." #factor                     \
                     REGISTERS##a_count(a) ", [%0]" STRIDE##stride ";"                                                  \
                     "wmma.load.b.sync.aligned." #b_layout ".m" #M "n" #N "k" #K "." #factor                            \
                     REGISTERS##b_count(b) ", [%1]" STRIDE##stride ";"                                                  \
                     "wmma.load.c.sync.aligned." #c_layout ".m" #M "n" #N "k" #K "." #sum REGISTERS##count(c) ", [%2];" \
                     "wmma.mma.sync.aligned." #a_layout "." #b_layout ".m" #M "n" #N "k" #K modifiers                   \
                     REGISTERS##count(d) ", " REGISTERS##a_count(a) ", " REGISTERS##b_count(b) ", "                     \
                     REGISTERS##count(c) ";"                                                                            \
                     "wmma.store.d.sync.aligned.row.m" #M "n" #N "k" #K "." #sum " [%3], " REGISTERS##count(d) ", 32; }" \
                     :: "l"(a), "l"(b), "l"(c), "l"(d), "r"(stride) : "memory");                                        \
        check(#M "x" #N "x" #K " " #a_layout " " #b_layout " " #c_layout " " modifiers, x);                             \
    }

namespace wmma = nvcuda::wmma;
namespace narrow = wmma::experimental::precision;

template <int K, class Factor, class Stored, class Sum, class LayoutA, class LayoutB, class Multiply>
__device__ void with_fragments(const char *label, Case x, Multiply multiply)
{
    wmma::fragment<wmma::matrix_a, 8, 8, K, Factor, LayoutA> left;
    wmma::fragment<wmma::matrix_b, 8, 8, K, Factor, LayoutB> right;
    wmma::fragment<wmma::accumulator, 8, 8, K, Sum> sum;
    prepare(x);
    wmma::load_matrix_sync(left, (const Stored *)a, x.stride);
    wmma::load_matrix_sync(right, (const Stored *)b, x.stride);
    wmma::load_matrix_sync(sum, (const Sum *)c, 8, x.c_layout == row ? wmma::mem_row_major : wmma::mem_col_major);
    multiply(sum, left, right);
    wmma::store_matrix_sync((Sum *)d, sum, result_stride, wmma::mem_row_major);
    check(label, x);
}

#define PACKED(K, type, c_layout, special, ...)                                        \
    with_fragments<K, narrow::type, void, int, wmma::row_major, wmma::col_major>(      \
        "fragments of " #type ", " #special, {8, 8, K, row, col, c_layout, type, s32, 2 * K, special}, \
        [](auto &sum, auto &left, auto &right) { __VA_ARGS__; })

__global__ void products()
{
    WMMA(16, 16, 16, row, col, row, f16, f32, 0, plain, ".f32.f32", 8, 8, 8, 32);
    WMMA(16, 16, 16, col, row, col, f16, f16, 48, plain, ".f16.f16", 8, 8, 4, 32);
    WMMA(32, 8, 16, col, row, col, f16, f32, 0, plain, ".f32.f32", 8, 8, 8, 32);
    WMMA(8, 32, 16, row, row, row, f16, f16, 0, plain, ".f16.f16", 8, 8, 4, 32);
    WMMA(16, 16, 16, row, row, row, bf16, f32, 64, plain, ".f32.bf16.bf16.f32", 4, 4, 8, 32);
    WMMA(8, 32, 16, col, col, col, bf16, f32, 0, plain, ".f32.bf16.bf16.f32", 2, 8, 8, 32);
    WMMA(16, 16, 8, col, col, row, tf32, f32, 0, plain, ".f32.tf32.tf32.f32", 4, 4, 8, 32);
    WMMA(16, 16, 16, col, row, row, s8, s32, 48, plain, ".s32.s8.s8.s32", 2, 2, 8, 32);
    WMMA(32, 8, 16, row, col, col, u8, s32, 0, saturating, ".s32.u8.u8.s32.satfinite", 4, 1, 8, 32);
    WMMA(8, 8, 32, row, col, row, s4, s32, 64, plain, ".s32.s4.s4.s32", 1, 1, 2, 32);
    WMMA(8, 8, 128, row, col, col, b1, s32, 0, exclusive, ".xor.popc.s32.b1.b1.s32", 1, 1, 2, 32);
    WMMA(8, 8, 4, col, row, col, f64, f64, 0, plain, ".f64.f64.f64.f64", 1, 1, 2, 64);

    PACKED(32, s4, row, plain, wmma::mma_sync(sum, left, right, sum));
    PACKED(32, u4, col, saturating, wmma::mma_sync(sum, left, right, sum, true));
    PACKED(128, b1, col, exclusive, wmma::bmma_sync(sum, left, right, sum));
    PACKED(128, b1, row, plain, wmma::bmma_sync(sum, left, right, sum, wmma::experimental::bmmaBitOpAND));
    with_fragments<4, double, double, double, wmma::col_major, wmma::row_major>(
        "fragments of double", {8, 8, 4, col, row, col, f64, f64, 12, plain},
        [](auto &sum, auto &left, auto &right) { wmma::mma_sync(sum, left, right, sum); });

    wmma::fragment<wmma::matrix_a, 8, 8, 32, narrow::s4, wmma::row_major> filled;
    wmma::fill_fragment(filled, -3);
    report("filled", filled.x[0] == int(0xdddddddd) && filled.num_elements == 8, 1);
}
