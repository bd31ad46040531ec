// The steps that chains.awk strings together. Each kernel is built twice: with PTX's matrix instructions, and with
// plain loops over shared memory that follow the PTX manual. All numbers are small and whole, so every sum is exact.
#pragma once
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum Kind { Half, HalfSums, Bfloat, Bytes };
enum { WARPS = 3, PITCH = 20, POOL = 48 * PITCH, TILES = 6, RESULTS = 8 * TILES };

struct Pools {
    alignas(32) unsigned factors[POOL], sums[POOL];
    float scales[64];
};

__device__ Pools far_pools;
__device__ unsigned results[2][32 * WARPS][RESULTS];
__shared__ Pools near_pools[WARPS];
__shared__ unsigned exchange[WARPS][6][32];

__device__ unsigned mix(unsigned x)
{
    x = (x ^ x >> 15) * 0x85ebca6b;
    return x ^ x >> 13;
}

__device__ unsigned pair_of_halves(float low, float high) { return __half_as_ushort(low) | __half_as_ushort(high) << 16; }
__device__ float half_in(unsigned word, int i) { return __ushort_as_half(word >> 16 * i); }
__device__ __half2 as_halves(unsigned word) { return *(__half2 *)&word; }
__device__ unsigned as_word(__half2 halves) { return *(unsigned *)&halves; }

__device__ unsigned factor_from(Kind kind, unsigned bits)
{
    float low = int(bits % 4) - 2, high = int(bits / 4 % 4) - 1;
    if (kind == Bfloat)
        return __float_as_uint(low) >> 16 | __float_as_uint(high);
    return kind == Bytes ? bits : pair_of_halves(low, high);
}

__device__ unsigned sum_from(Kind kind, unsigned bits)
{
    return kind == Half || kind == Bfloat ? __float_as_uint(int(bits % 9) - 4) : factor_from(kind, bits);
}

__device__ __noinline__ void fill(Pools &pools, Kind kind, unsigned seed, int first, int step)
{
    for (int i = first; i < POOL; i += step) {
        pools.factors[i] = factor_from(kind, mix(seed + 77 * i));
        pools.sums[i] = sum_from(kind, mix(seed + 99 * i));
        pools.scales[i % 64] = int(mix(seed + i % 64 * 55) % 3) - 1;
    }
}

__global__ void fill_far(Kind kind) { fill(far_pools, kind, 12345, 0, 1); }

// `signs` has a bit for each factor. Sums that are halves come one to a call.
__device__ __noinline__ unsigned plain_sum(Kind kind, int warp, int row, int column, int slices, int signs, unsigned addend)
{
    float sum = __uint_as_float(addend);
    for (int word = 0; word < 4 * slices; word++) {
        unsigned a = exchange[warp][word / 4 * 2 + row / 8][row % 8 * 4 + word % 4];
        unsigned b = exchange[warp][4 + word / 4][column * 4 + word % 4];
        for (int i = 0; kind == Bytes && i < 32; i += 8)
            addend += (signs & 1 ? (signed char)(a >> i) : a >> i & 255) * (signs & 2 ? (signed char)(b >> i) : b >> i & 255);
        for (int i = 0; kind == Bfloat && i < 32; i += 16)
            sum += __uint_as_float(a >> i << 16) * __uint_as_float(b >> i << 16);
        for (int i = 0; kind <= HalfSums && i < 2; i++)
            sum += half_in(a, i) * half_in(b, i);
    }
    return kind == Bytes ? addend : __float_as_uint(sum);
}

#define STEP __device__ __forceinline__ void
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)
#define MMA(form, lists) \
    asm("mma.sync.aligned." form " " lists ";" : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]))
#define D4 "{%0, %1, %2, %3}"
#define D2 "{%0, %1}"
#define MMA_BY_DEPTH(deep, shallow, types, D) \
    if (slices == 2) \
        MMA("m16n8k" deep ".row.col." types, D ", {%4, %5, %6, %7}, {%8, %9}, " D); \
    else \
        MMA("m16n8k" shallow ".row.col." types, D ", {%4, %5}, {%8}, " D)
#define MMA_BYTES(types) \
    if (rows == 8) \
        MMA("m8n8k16.row.col.s32." types ".s32", D2 ", {%4}, {%8}, " D2); \
    else \
        MMA_BY_DEPTH("32", "16", "s32." types ".s32", D4)
#define LOAD4(form, stride, address) \
    asm volatile(form " " D4 ", [%4]" stride ";" : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) \
                 : "l"(address), "r"(2 * pitch))

template <Kind kind, bool IS_PLAIN> struct Warp {
    static constexpr int SUMS = kind == HalfSums ? 2 : 4;
    unsigned a[3][4], b[4][2], c[TILES][4];
    float s[TILES][4];
    int thread, warp, lane, pitch;

    // Only `thread` tells the compiler nothing about the lane.
    __device__ __forceinline__ Warp(bool knows_lane, int given_pitch)
    {
        thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        warp = thread / 32, lane = thread % 32, pitch = given_pitch;
        fill(near_pools[warp], kind, warp, lane, 16);
        if (knows_lane)
            asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        __syncthreads();
        EACH(i, 12) a[i / 4][i % 4] = near_pools[warp].factors[32 * i + lane];
        EACH(i, 8) b[i / 2][i % 2] = near_pools[warp].factors[33 * i + lane];
        EACH(i, 4 * TILES) c[i / 4][i % 4] = near_pools[warp].sums[31 * i + lane], s[i / 4][i % 4] = 0;
    }

    __device__ __forceinline__ Pools &pools(bool is_far) { return is_far ? far_pools : near_pools[warp]; }
    __device__ __forceinline__ bool is_full() { return 32 * warp + 32 <= blockDim.x * blockDim.y * blockDim.z; }

    // Factors: those below 3 are an A, and the others a pair of B.
    STEP set_factor(int which, const unsigned *from)
    {
        EACH(i, 4) (which < 3 ? a[which][i] : b[2 * (which - 3) + i % 2][i / 2]) = from[i];
    }

    STEP load_plainly(int which, bool is_far, int start)
    {
        unsigned to[4];
        EACH(i, 4) to[i] = pools(is_far).factors[(start + lane / 4 + i % 2 * 8) * PITCH + lane % 4 + i / 2 * 4];
        set_factor(which, to);
    }

    STEP load_rows(int which, bool transposes, int start, int swizzle)
    {
        unsigned to[4];
        auto row = [&](int of) { return &pools(false).factors[(start + of % 16) * PITCH + 4 * (of / 16 ^ (of & swizzle))]; };
        if (IS_PLAIN && transposes)
            EACH(i, 4) to[i] = ((unsigned short *)row(8 * i + lane % 4 * 2))[lane / 4] |
                               ((unsigned short *)row(8 * i + lane % 4 * 2 + 1))[lane / 4] << 16;
        else if (IS_PLAIN)
            EACH(i, 4) to[i] = row(8 * i + lane / 4)[lane % 4];
        else if (transposes)
            LOAD4("ldmatrix.sync.aligned.m8n8.x4.trans.b16", "", row(lane));
        else
            LOAD4("ldmatrix.sync.aligned.m8n8.x4.b16", "", row(lane));
        set_factor(which, to);
    }

    STEP load_fragment(int which, bool is_far, bool by_columns, int start)
    {
        unsigned to[4];
        const unsigned short *from = (unsigned short *)&pools(is_far).factors[(start + warp) * PITCH];
        auto at = [&](int row, int k) { return from[by_columns ? k * 2 * pitch + row : row * 2 * pitch + k]; };
        if (IS_PLAIN)
            EACH(i, 4) to[i] = at(lane / 4 + i % 2 * 8, lane % 4 * 2 + i / 2 * 8) |
                               at(lane / 4 + i % 2 * 8, lane % 4 * 2 + i / 2 * 8 + 1) << 16;
        else if (by_columns)
            LOAD4("wmma.load.a.sync.aligned.col.m16n16k16.bf16", ", %5", from);
        else
            LOAD4("wmma.load.a.sync.aligned.row.m16n16k16.bf16", ", %5", from);
        set_factor(which, to);
    }

    STEP factor_from_sums(int which, int tile)
    {
        unsigned to[4];
        EACH(i, 4) to[i] = factor_from(kind, mix(tidy(c[tile][i % SUMS]) + i));
        set_factor(which, to);
    }

    STEP overwrite(int which, int start)
    {
        __syncwarp();
        pools(false).factors[start * PITCH + lane * 3] = a[which][start % 4];
        __syncwarp();
    }

    // A lane reads only what it wrote itself, which needs no __syncwarp. The compiler cannot see that `zero` is.
    STEP pass_through_memory(int which, int start, int zero)
    {
        unsigned *own = &pools(false).factors[(start + lane / 4) * PITCH + lane % 4];
        __syncwarp();
        EACH(i, 4) own[zero + i % 2 * 8 * PITCH + i / 2 * 4] = b[i][0];
        load_plainly(which, false, start);
        EACH(i, 4) own[zero + i % 2 * 8 * PITCH + i / 2 * 4] = b[i][1];
        __syncwarp();
    }

    // Products.
    STEP multiply(int tile, int left, int right, int slices, int signs, int rows)
    {
        unsigned *d = c[tile], *x = a[left], *y = b[right];
        if (IS_PLAIN) {
            __syncwarp();
            EACH(i, 6) exchange[warp][i][lane] = i < 4 ? x[i] : y[i - 4];
            __syncwarp();
            unsigned sums[4];
            EACH(i, rows / 4)
                sums[i] = plain_sum(kind, warp, lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2, slices, signs,
                                    kind == HalfSums ? __float_as_uint(half_in(d[i / 2], i % 2)) : d[i]);
            EACH(i, SUMS * rows / 16)
                d[i] = kind == HalfSums ? pair_of_halves(__uint_as_float(sums[2 * i]), __uint_as_float(sums[2 * i + 1])) : sums[i];
        } else if (kind == Half) {
            MMA_BY_DEPTH("16", "8", "f32.f16.f16.f32", D4);
        } else if (kind == HalfSums) {
            MMA_BY_DEPTH("16", "8", "f16.f16.f16.f16", D2);
        } else if (kind == Bfloat) {
            MMA_BY_DEPTH("16", "8", "f32.bf16.bf16.f32", D4);
        } else if (signs == 0) {
            MMA_BYTES("u8.u8");
        } else if (signs == 1) {
            MMA_BYTES("s8.u8");
        } else if (signs == 2) {
            MMA_BYTES("u8.s8");
        } else {
            MMA_BYTES("s8.s8");
        }
    }

    // Work on the sums.
    __device__ __forceinline__ unsigned scaled(unsigned x, float by, unsigned addend)
    {
        if (kind == HalfSums)
            return as_word(__hfma2(as_halves(x), __floats2half2_rn(by, -by), as_halves(addend)));
        return kind == Bytes ? x * int(by) + addend : __float_as_uint(__uint_as_float(x) * by + __uint_as_float(addend));
    }

    // Zero has two signs.
    __device__ __forceinline__ unsigned tidy(unsigned x) { return scaled(x, 1, 0); }

    // By row, by column, the same everywhere, or from a register.
    __device__ __forceinline__ float scale(int how, int tile, int i)
    {
        const float *scales = pools(false).scales;
        if (how < 2)
            return how ? scales[lane % 4 * 2 + i % 2 + tile * 8] : scales[lane / 4 + i / 2 * 8];
        return how == 2 ? pitch - PITCH - 1 : int(mix(thread + i / 2) % 3) - 1;
    }

    STEP clear(int tile) { EACH(i, SUMS) c[tile][i] = 0; }
    STEP load_sums(int tile, bool is_far) { EACH(i, SUMS) c[tile][i] = pools(is_far).sums[lane * 5 + tile * 4 + i]; }
    STEP rescale(int tile, int how) { EACH(i, SUMS) c[tile][i] = scaled(c[tile][i], scale(how, tile, i), 0); }
    STEP add(int tile, int other, int how) { EACH(i, SUMS) c[tile][i] = scaled(c[other][i], scale(how, tile, i), c[tile][i]); }
    STEP choose(int tile, int other, bool takes) { EACH(i, SUMS) c[tile][i] = takes ? c[other][i] : c[tile][i]; }
    STEP shuffle(int tile, int i) { c[tile][i % SUMS] = __shfl_xor_sync(~0u, c[tile][(i + 1) % SUMS], i + 1); }

    STEP gather(int tile, int how)
    {
        EACH(i, SUMS) {
            float value = kind == Bytes ? int(c[tile][i]) >> 22 : kind == HalfSums ? half_in(c[tile][i], 1) : __uint_as_float(c[tile][i]);
            s[tile][i] += value * scale(how, tile, i) * scale(1, tile, i);
        }
    }

    STEP finish()
    {
        EACH(i, 4 * TILES) {
            results[IS_PLAIN][thread][i] = i % 4 < SUMS ? tidy(c[i / 4][i % 4]) : 0;
            results[IS_PLAIN][thread][4 * TILES + i] = __float_as_uint(s[i / 4][i % 4] + 0.0f);
        }
    }
};

// Returns whether the two builds of a kernel agree.
bool agree(int seed, Kind kind, dim3 block, void (*fast)(int, int), void (*plain)(int, int))
{
    static unsigned found[2][32 * WARPS][RESULTS];
    fill_far<<<1, 1>>>(kind);
    fast<<<1, block>>>(PITCH, 2);
    plain<<<1, block>>>(PITCH, 2);
    if (cudaMemcpyFromSymbol(found, results, sizeof found) != cudaSuccess)
        return printf("seed %d: %s\n", seed, cudaGetErrorString(cudaGetLastError())), false;
    for (unsigned thread = 0; thread < block.x * block.y * block.z; thread++)
        for (int i = 0; i < RESULTS; i++)
            if (found[0][thread][i] != found[1][thread][i])
                return printf("seed %d: thread %u has %08x in place of %08x as result %d\n", seed, thread,
                              found[0][thread][i], found[1][thread][i], i), false;
    return true;
}
