/* panel.cuh - brings a block's lines of one factor, rows of a or columns of b, into shared memory a step at a time.
 *
 * Each thread loads a few chunks that are contiguous in memory, whether that is across the lines or along them, and
 * keeps them in registers while the previous step is multiplied. The Core of gemm.cuh says where elements go. */
#pragma once
#include "libraries/common/kernel.cuh"

template <class Core> struct Panel {
    using T = typename Core::Element;
    static constexpr int CHUNK = Core::CHUNK, CHUNKS = Core::CHUNKS, WORDS = CHUNK * sizeof(T) / 4;

    const T *origin;
    int64_t line_step, depth_step, total_depth;
    int line_count;
    bool is_across, is_conjugated;
    /* This thread's part: chunk i starts at `depth` + i across the lines, and at `depth` + i CHUNK along one. */
    int line, depth;
    bool has_chunks;
    const char *next;         /* where the next step starts */
    unsigned offsets[CHUNKS]; /* in bytes from there */
    unsigned words[CHUNKS][WORDS];

    __device__ Panel(const Matrix &matrix, bool is_a, int64_t first_line, int64_t lines, int64_t start, int64_t length,
                     int64_t batch)
        : origin(address_of<T>(matrix, is_a ? first_line : start, is_a ? start : first_line, batch)),
          line_step(is_a ? matrix.row_step : matrix.column_step),
          depth_step(is_a ? matrix.column_step : matrix.row_step), total_depth(length),
          line_count(int(min(lines - first_line, int64_t(Core::TILE)))), is_across(depth_step != 1),
          is_conjugated(matrix.is_conjugated)
    {
        /* Eight neighbours read one stretch of memory. */
        constexpr unsigned GROUPS = Core::DEPTH / CHUNKS, PER_LINE = GROUPS / CHUNK;
        unsigned thread = threadIdx.x;
        line = is_across ? (thread % 8 + thread / (8 * GROUPS) * 8) * CHUNK : thread / PER_LINE;
        depth = is_across ? thread / 8 % GROUPS * CHUNKS : thread % PER_LINE * CHUNK * CHUNKS;
        /* Lines beyond the matrix repeat the first ones, since their products are never stored. */
        int source = line < line_count ? line : 0;
        bool is_aligned = (uintptr_t(origin) | (is_across ? depth_step : line_step) * sizeof(T)) % 4 == 0;
        has_chunks = is_aligned && (!is_across || (line_step == 1 && source + CHUNK <= line_count));
        /* All lanes share this. But it may come from a table, and then they would each keep a copy. */
        next = __builtin_first_lane(reinterpret_cast<const char *>(origin));
#pragma unroll
        for (int i = 0; i < CHUNKS; i++) {
            uint64_t offset = (source * line_step + (depth + i * (is_across ? 1 : CHUNK)) * depth_step) * sizeof(T);
            offsets[i] = unsigned(offset);
            has_chunks &= offsets[i] == offset;
        }
    }

    __device__ void load_chunks()
    {
#pragma unroll
        for (int i = 0; i < CHUNKS * WORDS; i++)
            words[i / WORDS][i % WORDS] = reinterpret_cast<const unsigned *>(next + offsets[i / WORDS])[i % WORDS];
        next += Core::DEPTH * depth_step * int64_t(sizeof(T));
    }

    /* For an edge, or odd steps. What lies beyond the matrix becomes zeros. */
    __device__ void copy_elements(T *tile, int step) const
    {
        int64_t done = int64_t(step) * Core::DEPTH;
#pragma unroll 2
        for (int i = 0; i < CHUNKS * CHUNK; i++) {
            int own_line = is_across ? line + i % CHUNK : line, own_depth = depth + (is_across ? i / CHUNK : i);
            T value = T(0.0f);
            if (own_line < line_count && done + own_depth < total_depth)
                value = origin[own_line * line_step + (done + own_depth) * depth_step];
            tile[Core::place(own_line, own_depth, is_across)] = as_factor(value);
        }
    }

    __device__ T as_factor(T value) const
    {
        if constexpr (is_complex<T>)
            return conjugate(value, is_conjugated);
        else
            return value;
    }
};
