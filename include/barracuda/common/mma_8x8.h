/* mma_8x8.h - the end of mma.h: the 8 x 8 shapes, of doubles, 4-bit integers and single bits. Each is one PTX mma.
 *
 * Four neighbouring lanes share a row of A and of the sums, and a column of B. Of a factor, each holds one double or one
 * word; of the sums, two neighbours. */
#pragma once

namespace nvcuda {
namespace wmma {

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

/* Sums. */

template <> class fragment<accumulator, 8, 8, 4, double, void> : public __fragment_storage<double, 2> {};
template <> class fragment<accumulator, 8, 8, 32, int, void> : public __fragment_storage<int, 2> {};
template <> class fragment<accumulator, 8, 8, 128, int, void> : public __fragment_storage<int, 2> {};

__device__ __forceinline__ unsigned __offset_in_8x8(int index, unsigned stride, layout_t layout)
{
    unsigned row = __builtin_lane_id() / 4, column = __builtin_lane_id() % 4 * 2 + index;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
}

template <int K, class T>
__device__ __forceinline__ void load_matrix_sync(fragment<accumulator, 8, 8, K, T> &to, const T *from, unsigned stride,
                                                 layout_t layout)
{
    to.x[0] = from[__offset_in_8x8(0, stride, layout)];
    to.x[1] = from[__offset_in_8x8(1, stride, layout)];
}

template <int K, class T>
__device__ __forceinline__ void store_matrix_sync(T *to, const fragment<accumulator, 8, 8, K, T> &from, unsigned stride,
                                                  layout_t layout)
{
    to[__offset_in_8x8(0, stride, layout)] = from.x[0];
    to[__offset_in_8x8(1, stride, layout)] = from.x[1];
    __builtin_warp_sync();
}

/* Doubles. */

#define __BC_DOUBLE_FACTOR(Use, contiguous) \
    template <class Layout> class fragment<Use, 8, 8, 4, double, Layout> : public __fragment_storage<double, 1> {}; \
    template <class Layout> \
    __device__ __forceinline__ void load_matrix_sync(fragment<Use, 8, 8, 4, double, Layout> &to, const double *from, \
                                                     unsigned stride) \
    { \
        unsigned line = __builtin_lane_id() / 4, k = __builtin_lane_id() % 4; \
        to.x[0] = from[__is_same(Layout, contiguous) ? line * stride + k : k * stride + line]; \
    }
__BC_DOUBLE_FACTOR(matrix_a, row_major)
__BC_DOUBLE_FACTOR(matrix_b, col_major)

template <class LayoutA, class LayoutB>
__device__ __forceinline__ void
mma_sync(fragment<accumulator, 8, 8, 4, double> &d, const fragment<matrix_a, 8, 8, 4, double, LayoutA> &a,
         const fragment<matrix_b, 8, 8, 4, double, LayoutB> &b, const fragment<accumulator, 8, 8, 4, double> &c)
{
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
        : "=d"(d.x[0]), "=d"(d.x[1])
        : "d"(a.x[0]), "d"(b.x[0]), "d"(c.x[0]), "d"(c.x[1]));
}

/* Integers of less than a byte, whose lines must be contiguous. */

template <class T, class Word, int Count> struct __packed_storage {
    typedef T element_type;
    typedef Word storage_element_type;
    enum { num_elements = Count, num_storage_elements = 1 };
    Word x[1];
};

template <class T, class Word, int Count, class Value>
__device__ __forceinline__ void fill_fragment(__packed_storage<T, Word, Count> &to, const Value &value)
{
    constexpr unsigned mask = (1u << 32 / Count) - 1;
    to.x[0] = (Word)(((unsigned)value & mask) * (~0u / mask));
}

template <class T, class Word, int Count>
__device__ __forceinline__ void load_matrix_sync(__packed_storage<T, Word, Count> &to, const void *from, unsigned stride)
{
    to.x[0] = ((const Word *)from)[__builtin_lane_id() / 4 * (stride / Count) + __builtin_lane_id() % 4];
}

#define __BC_PACKED_FRAGMENT(Use, K, type, Layout) fragment<Use, 8, 8, K, experimental::precision::type, Layout>
#define __BC_PACKED_FACTOR(Use, K, type, Layout, Word) \
    template <> \
    class __BC_PACKED_FRAGMENT(Use, K, type, Layout) : public __packed_storage<experimental::precision::type, Word, K / 4> {};
#define __BC_PACKED_FACTORS(K, type, Word) \
    __BC_PACKED_FACTOR(matrix_a, K, type, row_major, Word) __BC_PACKED_FACTOR(matrix_b, K, type, col_major, Word)
#define __BC_PACKED_OPERANDS(K, type) \
    fragment<accumulator, 8, 8, K, int> &d, const __BC_PACKED_FRAGMENT(matrix_a, K, type, row_major) &a, \
    const __BC_PACKED_FRAGMENT(matrix_b, K, type, col_major) &b, const fragment<accumulator, 8, 8, K, int> &c
#define __BC_PACKED_PRODUCT(form, sums, addend0, addend1) \
    asm("mma.sync.aligned." form " {%0, %1}, {%2}, {%3}, {%4, %5};" \
        : "=r"(sums[0]), "=r"(sums[1]) \
        : "r"(a.x[0]), "r"(b.x[0]), "r"(addend0), "r"(addend1))

#define __BC_NIBBLES(type, Word) \
    __BC_PACKED_FACTORS(32, type, Word) \
    __device__ __forceinline__ void mma_sync(__BC_PACKED_OPERANDS(32, type), bool saturates = false) \
    { \
        int product[2]; \
        __BC_PACKED_PRODUCT("m8n8k32.row.col.s32." #type "." #type ".s32", product, 0, 0); \
        for (int i = 0; i < 2; i++) \
            d.x[i] = saturates ? __saturated_sum(product[i], c.x[i], 0) : (int)((unsigned)product[i] + c.x[i]); \
    }
__BC_NIBBLES(u4, unsigned)
__BC_NIBBLES(s4, int)

__BC_PACKED_FACTORS(128, b1, unsigned)
__device__ __forceinline__ void bmma_sync(__BC_PACKED_OPERANDS(128, b1),
                                          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    if (operation == experimental::bmmaBitOpXOR)
        __BC_PACKED_PRODUCT("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", d.x, c.x[0], c.x[1]);
    else
        __BC_PACKED_PRODUCT("m8n8k128.row.col.s32.b1.b1.s32.and.popc", d.x, c.x[0], c.x[1]);
}

} // namespace wmma
} // namespace nvcuda
