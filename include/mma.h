/* mma.h - nvcuda::wmma. Each call is one of PTX's wmma instructions, so a fragment holds the elements that it holds on
 * NVIDIA's GPUs. The compiler moves them to where AMD's instructions want them. */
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

/* How PTX spells each part of an instruction. */

template <int M, int N, int K> struct __shape {
    static_assert(M * N == 256 && (K == 16 ? M >= 8 && N >= 8 : K == 8 && M == N),
                  "the wmma shapes are 16x16x16, 32x8x16, 8x32x16, 16x16x8, 8x8x4, 8x8x32 and 8x8x128");
};
template <class T> struct __spelling {
    static_assert(sizeof(T) == 0, "wmma has no such type in this shape");
};
template <int First, int Count> struct __registers;

#define __BC_WMMA_SPELL(spelled, ...) \
    template <> struct __VA_ARGS__ { \
        static constexpr char text[] = spelled; \
    };
__BC_WMMA_SPELL(".m16n16k16", __shape<16, 16, 16>)
__BC_WMMA_SPELL(".m32n8k16", __shape<32, 8, 16>)
__BC_WMMA_SPELL(".m8n32k16", __shape<8, 32, 16>)
__BC_WMMA_SPELL(".m16n16k8", __shape<16, 16, 8>)
__BC_WMMA_SPELL(".a", __spelling<matrix_a>)
__BC_WMMA_SPELL(".b", __spelling<matrix_b>)
__BC_WMMA_SPELL(".c", __spelling<accumulator>)
__BC_WMMA_SPELL(".row", __spelling<row_major>)
__BC_WMMA_SPELL(".col", __spelling<col_major>)
__BC_WMMA_SPELL(".f16", __spelling<__half>)
__BC_WMMA_SPELL(".bf16", __spelling<__nv_bfloat16>)
__BC_WMMA_SPELL(".tf32", __spelling<precision::tf32>)
__BC_WMMA_SPELL(".f32", __spelling<float>)
__BC_WMMA_SPELL(".s8", __spelling<signed char>)
__BC_WMMA_SPELL(".u8", __spelling<unsigned char>)
__BC_WMMA_SPELL(".s32", __spelling<int>)
__BC_WMMA_SPELL("", __spelling<void>)

#define __BC_WMMA_REGISTERS(a, b, c, d, e, f, g, h) \
    __BC_WMMA_SPELL("{%" #a "}", __registers<a, 1>) \
    __BC_WMMA_SPELL("{%" #a ",%" #b "}", __registers<a, 2>) \
    __BC_WMMA_SPELL("{%" #a ",%" #b ",%" #c ",%" #d "}", __registers<a, 4>) \
    __BC_WMMA_SPELL("{%" #a ",%" #b ",%" #c ",%" #d ",%" #e ",%" #f ",%" #g ",%" #h "}", __registers<a, 8>)
__BC_WMMA_REGISTERS(0, 1, 2, 3, 4, 5, 6, 7)
__BC_WMMA_REGISTERS(8, 9, 10, 11, 12, 13, 14, 15)
__BC_WMMA_REGISTERS(16, 17, 18, 19, 20, 21, 22, 23)
__BC_WMMA_REGISTERS(24, 25, 26, 27, 28, 29, 30, 31)

#define __BC_WMMA_TEXT(...) "C"(__VA_ARGS__::text)
#define __BC_WMMA_LIST(first, fragment) __BC_WMMA_TEXT(__registers<first, sizeof(fragment.x) / 4>)
#define __BC_WMMA_WORDS(constraint, from) \
    constraint(from.w[0]), constraint(from.w[1]), constraint(from.w[2]), constraint(from.w[3]), \
    constraint(from.w[4]), constraint(from.w[5]), constraint(from.w[6]), constraint(from.w[7])

/* Fragments. */

template <class T, int Count> struct alignas(alignof(T) > 4 ? alignof(T) : 4) __fragment_storage {
    typedef T element_type;
    typedef T storage_element_type;
    enum { num_elements = Count, num_storage_elements = Count };
    T x[Count];
};

/* A factor of halves has 16 elements in every shape, and so may repeat itself. */
template <class T, int Lines, int K> struct __factor_storage : __fragment_storage<T, Lines * K / 32> {};
template <int Lines, int K> struct __factor_storage<__half, Lines, K> : __fragment_storage<__half, 16> {};
template <int Lines, int K> struct __factor_storage<precision::tf32, Lines, K> : __fragment_storage<float, 4> {};

template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout> : public __factor_storage<T, M, K> {};

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout> : public __factor_storage<T, N, K> {};

template <int M, int N, int K, class T> class fragment<accumulator, M, N, K, T, void> : public __fragment_storage<T, 8> {};

template <class T, int Count, class Value>
__device__ __forceinline__ void fill_fragment(__fragment_storage<T, Count> &to, const Value &value)
{
#pragma unroll
    for (int i = 0; i < Count; i++)
        to.x[i] = T(value);
}

struct __words {
    unsigned w[8];
};

template <class Fragment> __device__ __forceinline__ __words __words_of(const Fragment &from)
{
    __words words = {};
    __builtin_memcpy(words.w, from.x, sizeof from.x);
    return words;
}

/* Loads and stores. */

template <class Layout, class Use, int M, int N, int K, class T, class OwnLayout>
__device__ __forceinline__ void __load(fragment<Use, M, N, K, T, OwnLayout> &to, const void *from, unsigned stride)
{
    __words words = {};
    asm("wmma.load%10.sync.aligned%11%12%13 %14, [%8], %9;"
        : __BC_WMMA_WORDS("+r", words)
        : "l"(from), "r"(stride), __BC_WMMA_TEXT(__spelling<Use>), __BC_WMMA_TEXT(__spelling<Layout>),
          __BC_WMMA_TEXT(__shape<M, N, K>), __BC_WMMA_TEXT(__spelling<T>), __BC_WMMA_LIST(0, to));
    __builtin_memcpy(to.x, words.w, sizeof to.x);
}

template <class Layout, int M, int N, int K, class T>
__device__ __forceinline__ void __store(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride)
{
    __words words = __words_of(from);
    asm("wmma.store.d.sync.aligned%10%11%12 [%8], %13, %9;"
        :
        : __BC_WMMA_WORDS("r", words), "l"(to), "r"(stride), __BC_WMMA_TEXT(__spelling<Layout>), __BC_WMMA_TEXT(__shape<M, N, K>),
          __BC_WMMA_TEXT(__spelling<T>), __BC_WMMA_LIST(0, from));
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const T *from, unsigned stride)
{
    __load<Layout>(to, from, stride);
}

template <class Use, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<Use, 16, 16, 8, precision::tf32, Layout> &to, const float *from,
                                                 unsigned stride)
{
    __load<Layout>(to, from, stride);
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from, unsigned stride,
                                                 layout_t layout)
{
    if (layout == mem_row_major)
        __load<row_major>(to, from, stride);
    else
        __load<col_major>(to, from, stride);
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                                                  layout_t layout)
{
    if (layout == mem_row_major)
        __store<row_major>(to, from, stride);
    else
        __store<col_major>(to, from, stride);
}

/* Products. */

__device__ __forceinline__ float __float_to_tf32(float value)
{
    return __uint_as_float(value == value ? (__float_as_uint(value) + 0x1000) & 0xffffe000u : 0x7fffe000u);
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

/* PTX does not name the factors' type if it is half. */
template <class T> struct __factor_spelling : __spelling<T> {};
template <> struct __factor_spelling<__half> : __spelling<void> {};

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__device__ __forceinline__ void
mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
           const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c)
{
    __words result = {}, rows = __words_of(a), columns = __words_of(b), addend = __words_of(c);
    asm("wmma.mma.sync.aligned.row.col%32%33%34%34%35 %36, %37, %38, %39;"
        : __BC_WMMA_WORDS("+r", result)
        : __BC_WMMA_WORDS("r", rows), __BC_WMMA_WORDS("r", columns), __BC_WMMA_WORDS("r", addend), __BC_WMMA_TEXT(__shape<M, N, K>),
          __BC_WMMA_TEXT(__spelling<D>), __BC_WMMA_TEXT(__factor_spelling<T>), __BC_WMMA_TEXT(__spelling<C>), __BC_WMMA_LIST(0, d),
          __BC_WMMA_LIST(8, a), __BC_WMMA_LIST(16, b), __BC_WMMA_LIST(24, c));
    __builtin_memcpy(d.x, result.w, sizeof d.x);
}

template <class T> struct __wide_sum {
    typedef float type;
};
template <> struct __wide_sum<int> {
    typedef int type;
};

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__device__ __forceinline__ void
mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
         const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c, bool saturates)
{
    typedef typename __wide_sum<D>::type Sum;
    if (!saturates)
        return mma_sync(d, a, b, c);
    fragment<accumulator, M, N, K, Sum> product;
    fill_fragment(product, 0);
    mma_sync(product, a, b, product);
#pragma unroll
    for (int i = 0; i < 8; i++)
        d.x[i] = D(__saturated_sum(product.x[i], Sum(c.x[i]), sizeof(D) == 2 ? 65504.0f : 3.402823466e38f));
}

} // namespace wmma
} // namespace nvcuda

#include <barracuda/common/mma_8x8.h>
#endif
