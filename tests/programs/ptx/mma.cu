// The forms of mma that no recording has, against products worked out element by element from PTX's layouts.
#include "matrices.h"

// By register, and then by lane.
__device__ unsigned a[4][32], b[4][32], c[4][32], d[4][32], metadata[32];

struct Case {
    int k;
    Type a_type, b_type, sum;
    int selector; // or -1 if A is dense
    bool saturates;
};

// Of tf32, a position is two halves, and so 4 or e. Others are any two of four, in rising order.
__device__ __noinline__ void prepare(Case x)
{
    const int lane = threadIdx.x;
    for (int i = 0; i < 4; i++) {
        a[i][lane] = seeded_word(x.a_type, 32 * i + lane);
        b[i][lane] = seeded_word(x.b_type, 32 * i + lane + 128);
        c[i][lane] = seeded_word(x.sum, 32 * i + lane + 256);
    }
    metadata[lane] = 0;
    for (int i = 0; i < 8; i++)
        metadata[lane] |= (0xdc984e >> seeded_word(u8, 8 * lane + i) % (x.a_type == tf32 ? 2 : 6) * 4 & 15) << 4 * i;
    __syncwarp();
}

// Element `k` of a line. `step` is how many registers lie between one slice of the line and the next.
__device__ double factor(Type type, const unsigned (*registers)[32], int step, int line, int k)
{
    const int per_word = 32 / bits_of(type), word = k / per_word;
    return element(type, &registers[word / 4 * step][4 * line + word % 4], k % per_word);
}

// The column of the dense row in which element `k` of a sparse one stands. Each two units come from a chunk of four.
__device__ int dense_column(Case x, int row, int k)
{
    const int bits = bits_of(x.a_type), unit_bits = bits <= 8 ? 8 : 16, unit = k * bits / unit_bits;
    const int chunk = unit / 2, chunks = x.k * bits / unit_bits / 4, quad = row % 8, is_lower = row / 8;
    const int first_lane = 4 * quad + x.selector * (chunks / 4);
    const unsigned four_bits = bits <= 8 ? metadata[first_lane + chunk / 8 * 2 + is_lower] >> chunk % 8 * 4
                                         : metadata[first_lane + chunk / 4] >> (chunk % 4 * 4 + 16 * is_lower);
    const int position = 4 * chunk + (four_bits >> unit % 2 * 2 & 3);
    return position * unit_bits / bits + (bits == 4 ? k % 2 : 0);
}

__device__ double sum_at(Type type, const unsigned (*registers)[32], int index)
{
    return type == f16 ? element(type, &registers[index / 2][threadIdx.x], index % 2)
                       : element(type, &registers[index][threadIdx.x], 0);
}

__device__ __noinline__ void check(const char *label, Case x)
{
    const bool is_sparse = x.selector >= 0;
    int right = 0;
    for (int i = 0; i < 4; i++) {
        const int row = threadIdx.x / 4 + i / 2 * 8, column = threadIdx.x % 4 * 2 + i % 2;
        double sum = sum_at(x.sum, c, i);
        for (int k = 0; k < x.k >> is_sparse; k++)
            sum += factor(x.a_type, a + row / 8, 2, row % 8, k) *
                   factor(x.b_type, b, 1, column, is_sparse ? dense_column(x, row, k) : k);
        right += sum_at(x.sum, d, i) == in_range(x.sum, sum, x.saturates);
    }
    report(label, right, 4);
}

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define B2 "{%8, %9}"
#define B4 "{%8, %9, %10, %11}"
#define C2 "{%12, %13}"
#define C4 "{%12, %13, %14, %15}"
#define FOUR(constraint, r) constraint(r[0][lane]), constraint(r[1][lane]), constraint(r[2][lane]), constraint(r[3][lane])

#define PRODUCT(kind, K, modifier, a_type, b_type, sum, selector, extra, count, a_count, b_count)                       \
    {                                                                                                                   \
        const Case x = {K, a_type, b_type, sum, selector, sizeof modifier > 1};                                         \
        prepare(x);                                                                                                     \
        asm volatile(kind ".sync.aligned.m16n8k" #K ".row.col" modifier "." #sum "." #a_type "." #b_type "." #sum       \
                     D##count ", " A##a_count ", " B##b_count ", " C##count extra ";"                                   \
                     : FOUR("=r", d) : FOUR("r", a), FOUR("r", b), FOUR("r", c), "r"(metadata[lane]));                  \
        check(kind " k" #K " " #a_type " " #b_type " " #sum modifier, x);                                               \
    }
#define SPARSE(K, modifier, a_type, b_type, sum, selector, count, factor_count)                                         \
    PRODUCT("mma.sp::ordered_metadata", K, modifier, a_type, b_type, sum, selector, ", %16, " #selector, count,         \
            factor_count, factor_count)

#define DOUBLES(rounding, fma)                                                                                          \
    {                                                                                                                   \
        const double left = 1.0 / (lane + 3), right = -7.0 / (lane + 11);                                               \
        double sums[2] = {left, right}, expected[2] = {left, right};                                                    \
        asm("mma.sync.aligned.m8n8k4.row.col" rounding ".f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"               \
            : "+d"(sums[0]), "+d"(sums[1]) : "d"(left), "d"(right));                                                    \
        for (int i = 0; i < 2; i++)                                                                                     \
            for (int k = 0; k < 4; k++)                                                                                 \
                expected[i] = fma(__shfl_sync(~0u, left, k, 4), __shfl_sync(~0u, right, lane % 4 * 8 + 4 * i + k), expected[i]); \
        report("doubles" rounding, (sums[0] == expected[0]) + (sums[1] == expected[1]), 2);                             \
    }

// With A all zeros, the result is C, moved from the layout of halves to that of floats.
__device__ void volta_from_halves_to_floats(int lane)
{
    float sums[8];
    prepare({4, f16, f16, f16});
    asm("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %8}, {%9, %9}, "
        "{%9, %10, %11, %12};"
        : "=f"(sums[0]), "=f"(sums[1]), "=f"(sums[2]), "=f"(sums[3]), "=f"(sums[4]), "=f"(sums[5]), "=f"(sums[6]), "=f"(sums[7])
        : "r"(0), FOUR("r", c));
    int right = 0;
    for (int i = 0; i < 8; i++) {
        const int holder = (lane & ~2) | (i & 2), column = (i & 5) | (lane & 2);
        right += sums[i] == element(f16, &c[column / 2][holder], column % 2);
    }
    report("m8n8k4 from halves to floats", right, 8);
}

__global__ void products()
{
    const int lane = threadIdx.x;
    SPARSE(16, "", f16, f16, f16, 1, 2, 2);
    SPARSE(32, "", bf16, bf16, f32, 0, 4, 4);
    SPARSE(8, "", tf32, tf32, f32, 2, 4, 2);
    SPARSE(16, "", tf32, tf32, f32, 1, 4, 4);
    SPARSE(32, "", u8, s8, s32, 0, 4, 2);
    SPARSE(64, ".satfinite", s8, u8, s32, 0, 4, 4);
    SPARSE(64, "", s4, s4, s32, 1, 4, 2);
    SPARSE(128, "", u4, s4, s32, 0, 4, 4);
    PRODUCT("mma", 64, ".satfinite", s4, u4, s32, -1, "", 4, 4, 2);
    DOUBLES(".rn", __fma_rn) DOUBLES(".rz", __fma_rz) DOUBLES(".rm", __fma_rd) DOUBLES(".rp", __fma_ru)
    volta_from_halves_to_floats(lane);
}
