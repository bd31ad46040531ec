/* mma.h - nvcuda::wmma, on the 16 x 16 x 16 matrix instructions. Other shapes of 256 sums are padded to whole tiles.
 *
 * A lane holds part of one row of A, and of one column of B and of the accumulator: the one numbered lane % 16 in each
 * tile. Of a factor it holds all 16 values on GFX11, and on GFX12 the 8 that belong to its half of the warp. */
#pragma once
#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDACC__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

template <int M, int N, int K> struct __shape {
    static_assert(M * N == 256 && (K == 16 ? M >= 8 && N >= 8 : K == 8 && M == N),
                  "the wmma shapes are 16x16x16, 32x8x16, 8x32x16, 16x16x8, 8x8x4, 8x8x32 and 8x8x128");
    static constexpr int tiles = M == N ? 1 : 2;
};

template <class T, int Count> struct alignas(alignof(T) > 4 ? alignof(T) : 4) __fragment_storage {
    typedef T element_type;
    typedef T storage_element_type;
    enum { num_elements = Count, num_storage_elements = Count };
    T x[Count];
};

template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout> : public __fragment_storage<T, (M > 16 ? 2 : 1) * 16> {};

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout> : public __fragment_storage<T, (N > 16 ? 2 : 1) * 16> {};

template <int M, int N, int K, class T>
class fragment<accumulator, M, N, K, T, void> : public __fragment_storage<T, __shape<M, N, K>::tiles * 8> {};

template <class Layout>
class fragment<matrix_a, 16, 16, 8, precision::tf32, Layout> : public __fragment_storage<float, 8> {};

template <class Layout>
class fragment<matrix_b, 16, 16, 8, precision::tf32, Layout> : public __fragment_storage<float, 8> {};

template <class T> struct __factor_kind {
    static_assert(sizeof(T) == 0, "in this shape, wmma factors are half, __nv_bfloat16, tf32, signed char or unsigned char");
};
template <> struct __factor_kind<__half> {
    static constexpr int value = 0;
    typedef float sum;
};
template <> struct __factor_kind<__nv_bfloat16> {
    static constexpr int value = 1;
    typedef float sum;
};
template <> struct __factor_kind<signed char> {
    static constexpr int value = 2;
    typedef int sum;
};
template <> struct __factor_kind<unsigned char> {
    static constexpr int value = 3;
    typedef int sum;
};

template <class T> struct alignas(8 * sizeof(T)) __eight {
    T values[8];
};

template <class T, int Count, class Value>
__device__ __forceinline__ void fill_fragment(__fragment_storage<T, Count> &to, const Value &value)
{
#pragma unroll
    for (int i = 0; i < Count; i++)
        to.x[i] = T(value);
}

/* `Lines` counts the rows of A or the columns of B. Padding repeats real lines, whose products are never stored. */
template <int Lines, bool IsContiguous, class T, int Count>
__device__ __forceinline__ void __load_factor(__fragment_storage<T, Count> &to, const T *from, unsigned stride)
{
    unsigned lane = __builtin_lane_id();
#pragma unroll
    for (int group = 0; group < Count / 8; group++) {
        unsigned line = (group / 2 * 16 + lane % 16) % Lines;
        unsigned first = 8 * (__builtin_generation() == 11 ? group % 2 : lane / 16);
        __eight<T> run;
        if (IsContiguous)
            run = *reinterpret_cast<const __eight<T> *>(from + (line * stride + first));
#pragma unroll
        for (int i = 0; i < 8; i++)
            to.x[8 * group + i] = IsContiguous ? run.values[i] : from[(first + i) * stride + line];
    }
}

template <int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<matrix_a, M, N, K, T, Layout> &to, const T *from,
                                                 unsigned stride)
{
    __load_factor<M, __is_same(Layout, row_major)>(to, from, stride);
}

template <int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<matrix_b, M, N, K, T, Layout> &to, const T *from,
                                                 unsigned stride)
{
    __load_factor<N, __is_same(Layout, col_major)>(to, from, stride);
}

/* Where element `index` of this lane's accumulator lies in memory, or -1 if it is padding. */
template <int M, int N> __device__ __forceinline__ long long __sum_offset(int index, unsigned stride, layout_t layout)
{
    unsigned lane = __builtin_lane_id(), tile = index / 8;
    unsigned row = __builtin_generation() == 11 ? index % 8 * 2 + lane / 16 : lane / 16 * 8 + index % 8;
    unsigned column = lane % 16;
    (M > N ? row : column) += 16 * tile;
    if (row >= M || column >= N)
        return -1;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from, unsigned stride,
                                                 layout_t layout)
{
#pragma unroll
    for (int i = 0; i < to.num_elements; i++) {
        long long offset = __sum_offset<M, N>(i, stride, layout);
        to.x[i] = M == N || offset >= 0 ? from[offset] : T(0.0f);
    }
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                                                  layout_t layout)
{
#pragma unroll
    for (int i = 0; i < from.num_elements; i++) {
        long long offset = __sum_offset<M, N>(i, stride, layout);
        if (M == N || offset >= 0)
            to[offset] = from.x[i];
    }
    __builtin_warp_sync();
}

__device__ __forceinline__ float __saturated_sum(float product, float addend, float largest)
{
    float sum = product + addend;
    return sum != sum ? 0.0f : __builtin_fmaxf(__builtin_fminf(sum, largest), -largest);
}

__device__ __forceinline__ int __saturated_sum(int product, int addend, float)
{
    return (int)__builtin_max(__builtin_min((long long)product + addend, 0x7fffffffLL), -0x80000000LL);
}

/* Halves are summed as floats, and rounded once at the end. */
template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__device__ __forceinline__ void
mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
         const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c,
         bool saturates = false)
{
    typedef typename __factor_kind<T>::sum Sum;
#pragma unroll
    for (int tile = 0; tile < __shape<M, N, K>::tiles; tile++) {
        Sum sum[8];
#pragma unroll
        for (int i = 0; i < 8; i++)
            sum[i] = saturates ? Sum(0) : Sum(c.x[8 * tile + i]);
        __builtin_matrix_multiply(sum, a.x + (M > N ? 16 * tile : 0), b.x + (N > M ? 16 * tile : 0),
                                  __factor_kind<T>::value);
#pragma unroll
        for (int i = 0; i < 8; i++) {
            float largest = sizeof(D) == 2 ? 65504.0f : 3.402823466e38f;
            d.x[8 * tile + i] = D(saturates ? __saturated_sum(sum[i], Sum(c.x[8 * tile + i]), largest) : sum[i]);
        }
    }
}

/* No matrix instruction takes tf32, so each lane holds a whole line of each factor and multiplies for itself. */

__device__ __forceinline__ float __cut_to_tf32(float value, unsigned rounding = 0)
{
    return __uint_as_float((__float_as_uint(value) + rounding) & 0xffffe000u);
}

__device__ __forceinline__ float __float_to_tf32(float value)
{
    return value == value ? __cut_to_tf32(value, 0x1000) : __uint_as_float(0x7fffe000u);
}

template <class Use, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<Use, 16, 16, 8, precision::tf32, Layout> &to, const float *from,
                                                 unsigned stride)
{
    unsigned line = __builtin_lane_id() % 16;
#pragma unroll
    for (int i = 0; i < 8; i++)
        to.x[i] = from[__is_same(Use, matrix_a) == __is_same(Layout, row_major) ? line * stride + i : i * stride + line];
}

template <class LayoutA, class LayoutB>
__device__ __forceinline__ void
mma_sync(fragment<accumulator, 16, 16, 8, float> &d, const fragment<matrix_a, 16, 16, 8, precision::tf32, LayoutA> &a,
         const fragment<matrix_b, 16, 16, 8, precision::tf32, LayoutB> &b, const fragment<accumulator, 16, 16, 8, float> &c)
{
#pragma unroll
    for (int i = 0; i < 8; i++) {
        int row = (int)__sum_offset<16, 16>(i, 0, mem_col_major);
        float sum = c.x[i];
#pragma unroll
        for (int k = 0; k < 8; k++)
            sum = __builtin_fmaf(__shfl_sync(~0u, __cut_to_tf32(a.x[k]), row), __cut_to_tf32(b.x[k]), sum);
        d.x[i] = sum;
    }
}

} // namespace wmma
} // namespace nvcuda

#include <barracuda/common/mma_8x8.h>
#endif
