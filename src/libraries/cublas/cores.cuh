/* cores.cuh - the two ways in which a block sums a tile of a product: by fused multiply-adds, or on the matrix unit.
 *
 * The eight warps stand two down and four across the tile. Four strips of columns leave it in turn. */
#pragma once
#include "panel.cuh"

#include <mma.h>

constexpr int STRIPS = 4;

__device__ inline unsigned own_half()
{
    return threadIdx.x / WAVE_LANES % 2;
}

__device__ inline unsigned own_strip()
{
    return threadIdx.x / WAVE_LANES / 2;
}

/* Sixteen bytes, in one instruction. */
template <class T> __device__ void store_aligned(void *to, const T *from)
{
    struct alignas(16) Chunk {
        T values[16 / sizeof(T)];
    } chunk;
#pragma unroll
    for (unsigned i = 0; i < 16 / sizeof(T); i++)
        chunk.values[i] = from[i];
    *static_cast<Chunk *>(to) = chunk;
}

/* Shared memory holds a factor depth by depth, so that a thread reads runs of its rows and columns in one load. */
template <class T, int Tile> struct ScalarCore {
    using Element = T;
    using Sum = T;
    static constexpr int TILE = Tile, CHUNK = 16 / sizeof(T), CHUNKS = 2, DEPTH = BLOCK_THREADS * CHUNK * CHUNKS / TILE;
    static constexpr int PITCH = TILE + CHUNK, SIZE = DEPTH * PITCH;
    static constexpr int SIDE = TILE / 16, RUN = SIDE < CHUNK ? SIDE : CHUNK;

    T sums[SIDE][SIDE] = {};

    static __device__ int place(int line, int depth, bool)
    {
        return depth * PITCH + line;
    }

    static __device__ int slot_of(int line, bool)
    {
        return line;
    }

    static __device__ int line_in(int slot, bool)
    {
        return slot;
    }

    static __device__ void store_chunks(T *tile, const Panel<ScalarCore> &panel)
    {
        T values[CHUNKS * CHUNK], *to = tile + place(panel.line, panel.depth, false);
        __builtin_memcpy(values, panel.words, sizeof values);
#pragma unroll
        for (int i = 0; i < CHUNKS * CHUNK; i++)
            values[i] = panel.as_factor(values[i]);
        if (panel.is_across) {
            store_aligned(to, values);
            store_aligned(to + PITCH, values + CHUNK);
        } else {
#pragma unroll
            for (int i = 0; i < CHUNKS * CHUNK; i++)
                to[i * PITCH] = values[i];
        }
    }

    /* Within the warp's part, whose lanes stand eight down and four across. */
    static __device__ unsigned row_of(int i)
    {
        return own_half() * (TILE / 2) + own_lane() % 8 * RUN + (i / RUN * 8 * RUN + i % RUN);
    }

    static __device__ unsigned column_of(int i)
    {
        return own_lane() / 8 * RUN + (i / RUN * 4 * RUN + i % RUN);
    }

    struct alignas(RUN * sizeof(T)) Run {
        T values[RUN];
    };

    __device__ void multiply(const T *a, const T *b)
    {
        b += own_strip() * (TILE / STRIPS);
#pragma unroll(sizeof(T) == 4 ? 16 : 2)
        for (int depth = 0; depth < DEPTH; depth++) {
            Run rows[SIDE / RUN], columns[SIDE / RUN];
#pragma unroll
            for (int i = 0; i < SIDE / RUN; i++) {
                rows[i] = *reinterpret_cast<const Run *>(a + depth * PITCH + row_of(i * RUN));
                columns[i] = *reinterpret_cast<const Run *>(b + depth * PITCH + column_of(i * RUN));
            }
            /* Neighbours on a diagonal share no register bank, so each two can issue as one. */
#pragma unroll
            for (int i = 0; i < SIDE * SIDE; i++) {
                int row = i % SIDE, column = i / SIDE ^ row % 2;
                sums[row][column] = add_product(sums[row][column], rows[row / RUN].values[row % RUN],
                                                columns[column / RUN].values[column % RUN]);
            }
        }
    }

    __device__ void store_strip(T *strip, int pitch) const
    {
#pragma unroll
        for (int i = 0; i < SIDE * SIDE; i++)
            strip[column_of(i / SIDE) * pitch + row_of(i % SIDE)] = sums[i % SIDE][i / SIDE];
    }
};

/* Shared memory holds a factor line by line, as WMMA wants it. Chunks that run across the lines are turned in
 * registers, and those lines then take their slots in another order, which spreads the stores over the banks. */
template <class T, class SumType, int Tile> struct MatrixCore {
    using Element = T;
    using Sum = SumType;
    static constexpr int TILE = Tile, CHUNK = 8, CHUNKS = 4 / sizeof(T), DEPTH = BLOCK_THREADS * CHUNK * CHUNKS / TILE;
    static constexpr int PITCH = DEPTH + 16 / sizeof(T), SIZE = TILE * PITCH;
    static constexpr int SIDE = 16, DOWN = TILE / 2 / SIDE, ACROSS = TILE / STRIPS / SIDE;
    template <class Use, class Of, class Layout = void>
    using Fragment = nvcuda::wmma::fragment<Use, SIDE, SIDE, SIDE, Of, Layout>;

    Fragment<nvcuda::wmma::accumulator, Sum> sums[DOWN * ACROSS] = {};

    static __device__ int slot_of(unsigned line, bool is_across)
    {
        return is_across ? line % CHUNK * (TILE / CHUNK) + line / CHUNK : line;
    }

    static __device__ int line_in(unsigned slot, bool is_across)
    {
        return is_across ? slot % (TILE / CHUNK) * CHUNK + slot / (TILE / CHUNK) : slot;
    }

    static __device__ int place(int line, int depth, bool is_across)
    {
        return slot_of(line, is_across) * PITCH + depth;
    }

    /* Element `i` of each chunk. */
    static __device__ unsigned word_of_line(const Panel<MatrixCore> &panel, int i)
    {
        const auto &words = panel.words;
        if constexpr (sizeof(T) == 2) {
            return __byte_perm(words[0][i / 2], words[1][i / 2], i % 2 ? 0x7632 : 0x5410);
        } else {
            unsigned pairs = i & 2 ? 0x7362 : 0x5140;
            return __byte_perm(__byte_perm(words[0][i / 4], words[1][i / 4], pairs),
                               __byte_perm(words[2][i / 4], words[3][i / 4], pairs), i % 2 ? 0x7632 : 0x5410);
        }
    }

    static __device__ void store_chunks(T *tile, const Panel<MatrixCore> &panel)
    {
        T *to = tile + place(panel.line, panel.depth, panel.is_across);
        if (panel.is_across) {
#pragma unroll
            for (int i = 0; i < CHUNK; i++)
                *reinterpret_cast<unsigned *>(to + i * (TILE / CHUNK) * PITCH) = word_of_line(panel, i);
        } else {
            store_aligned(to, &panel.words[0][0]);
            store_aligned(to + CHUNK * CHUNKS / 2, &panel.words[CHUNKS / 2][0]);
        }
    }

    __device__ void multiply(const T *a, const T *b)
    {
        using namespace nvcuda::wmma;
        a += own_half() * (TILE / 2) * PITCH;
        b += own_strip() * (TILE / STRIPS) * PITCH;
#pragma unroll
        for (int depth = 0; depth < DEPTH; depth += SIDE) {
            Fragment<matrix_a, T, row_major> rows;
            Fragment<matrix_b, T, col_major> columns[ACROSS];
#pragma unroll
            for (int j = 0; j < ACROSS; j++)
                load_matrix_sync(columns[j], b + j * SIDE * PITCH + depth, PITCH);
#pragma unroll
            for (int i = 0; i < DOWN; i++) {
                load_matrix_sync(rows, a + i * SIDE * PITCH + depth, PITCH);
#pragma unroll
                for (int j = 0; j < ACROSS; j++)
                    mma_sync(sums[i * ACROSS + j], rows, columns[j], sums[i * ACROSS + j]);
            }
        }
    }

    __device__ void store_strip(Sum *strip, int pitch) const
    {
        strip += own_half() * (TILE / 2);
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++)
            store_matrix_sync(strip + (i % ACROSS * pitch + i / ACROSS) * SIDE, sums[i], pitch,
                              nvcuda::wmma::mem_col_major);
    }
};
