// Meetings beside waits, matrix instructions and groups, with masks that overlap or name lanes that exit.
#include "expect.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <mma.h>
namespace cg = cooperative_groups;

// A lane meets the one below and then the one above, so neighbours come to the first call with different masks.
__global__ void neighbours()
{
    const int lane = threadIdx.x, first = lane ? lane - 1 : 1;
    int value = __shfl_sync(1u << lane | 1u << first, 10 * lane, first);
    if (lane && lane < 31)
        value += __shfl_sync(3u << lane, 1000 + lane, lane + 1);
    out[lane] = value;
}

// The odd lanes are one shuffle and one vote ahead for a while.
__global__ void out_of_step()
{
    const int lane = threadIdx.x;
    int value = lane;
    const auto exchange = [&](int factor) {
        value += __shfl_xor_sync(all_lanes, factor * value, 1);
        value += __popc(__ballot_sync(all_lanes, value % 3));
    };
    if (lane % 2)
        exchange(1);
    exchange(2);
    if (lane % 2 == 0)
        exchange(5);
    out[lane] = value;
}

__global__ void wait_after_meeting()
{
    __shared__ volatile int flag;
    flag = 0;
    if (threadIdx.x < 16) {
        __syncwarp();
        while (!flag) {
        }
        out[threadIdx.x] = flag;
    } else {
        __syncwarp();
        flag = 9;
    }
}

// What the lanes read under the lock differs, though all read one address.
__global__ void parted_by_lock()
{
    __shared__ int lock, count;
    lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1)) {
    }
    __threadfence_block();
    const int turn = count++;
    __threadfence_block();
    atomicExch(&lock, 0);
    if (turn < 10)
        atomicAdd(&out[0], __reduce_add_sync(all_lanes, turn));
    else
        atomicAdd(&out[1], __reduce_add_sync(all_lanes, 2 * turn));
}

// Each round's lanes finish one after another, and must all be there for the product.
__global__ void product_after_waits(int rounds)
{
    using namespace nvcuda::wmma;
    __shared__ volatile int turn;
    __shared__ alignas(32) float sums[256];
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    float d[4] = {};
    turn = 0;
    __syncwarp();
    fill_fragment(a, 1), fill_fragment(b, 2), fill_fragment(c, 0);
    for (int round = 0; round < rounds; round++) {
        while (turn != 32 * round + threadIdx.x) {
        }
        turn = turn + 1;
        mma_sync(c, a, b, c);
        const unsigned pair = 0x3c003c00; // two halves that are 1
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "r"(pair));
    }
    store_matrix_sync(sums, c, 16, mem_row_major);
    __syncwarp();
    out[threadIdx.x] = 1000 * sums[7 * threadIdx.x] + d[threadIdx.x % 4];
}

__global__ void tiles_in_both_arms()
{
    const auto block = cg::this_thread_block();
    const auto large = cg::tiled_partition<128>(block);
    const auto pair = cg::tiled_partition<64>(large);
    const auto small = cg::tiled_partition<8>(block);
    const cg::coalesced_group thirds = cg::labeled_partition(cg::tiled_partition<32>(block), threadIdx.x % 3);
    int value = threadIdx.x;
    if (threadIdx.x % 2)
        value += small.shfl_xor(value, 1) + thirds.shfl(value, 2);
    else
        value -= small.shfl_xor(2 * value, 1) + thirds.shfl(3 * value, 1);
    for (unsigned round = 0; round <= pair.meta_group_rank(); round++)
        value += cg::reduce(pair, value, cg::plus<int>()) % 100;
    value += cg::reduce(large, value, cg::greater<int>());
    if (threadIdx.x % 17 == 0)
        out[threadIdx.x / 17] = value;
}

__global__ void some_exit()
{
    int same, from_ptx;
    if (threadIdx.x >= 20)
        return;
    const unsigned lanes = __match_all_sync(all_lanes, 7, &same);
    asm volatile("match.all.sync.b32 %0, 7, -1;" : "=r"(from_ptx));
    out[0] = lanes, out[1] = same != 0, out[2] = from_ptx;
}

// Half of the lanes call the intrinsics, and their partners the PTX that those stand for.
__global__ void intrinsics_meet_ptx()
{
    const long long wide = 5ll << 32 | (threadIdx.x == 31);
    int all, uniform, matched, same;
    if (threadIdx.x % 2) {
        all = __all_sync(all_lanes, threadIdx.x < 32);
        uniform = __uni_sync(all_lanes, threadIdx.x > 40);
        matched = __match_all_sync(all_lanes, wide, &same) + __match_all_sync(all_lanes, wide >> 1, &same);
    } else {
        asm volatile("{ .reg .pred p; .reg .b32 r; .reg .b64 d; setp.lt.u32 p, %3, 32; vote.sync.all.pred p, p, -1;"
                     "selp.u32 %0, 1, 0, p; setp.gt.u32 p, %3, 40; vote.sync.uni.pred p, p, -1; selp.u32 %1, 1, 0, p;"
                     "match.all.sync.b64 r, %4, -1; shr.u64 d, %4, 1; match.all.sync.b64 %2, d, -1; add.u32 %2, %2, r; }"
                     : "=r"(all), "=r"(uniform), "=r"(matched)
                     : "r"(threadIdx.x), "l"(wide));
    }
    out[threadIdx.x] = 100 * all + 10 * uniform + matched;
}

__global__ void trap_under_lock()
{
    while (atomicCAS(out, 0, 1)) {
    }
    if (threadIdx.x == 3)
        __trap();
    atomicExch(out, 0);
}

std::vector<int> serial_tiles()
{
    std::vector<int> values = each(256, [](int t) {
        const int member = t / 32 * 32 + (t % 3 + 3 - t / 32 * 32 % 3) % 3 + (t % 2 ? 6 : 3), from = member % 2 ? member : 3 * member;
        return t % 2 ? t + 2 * (t ^ 1) + from : t - (t ^ 1) - from;
    });
    for (int first = 0; first < 256; first += 64) {
        for (int round = 0; round <= first / 64 % 2; round++) {
            const int total = sum(64, [&](int i) { return values[first + i]; });
            for (int i = first; i < first + 64; i++)
                values[i] += total % 100;
        }
    }
    return each(16, [&](int i) {
        int most = values[17 * i];
        for (int t = 17 * i / 128 * 128, end = t + 128; t < end; t++)
            most = values[t] > most ? values[t] : most;
        return values[17 * i] + most;
    });
}

// An even lane makes the first exchange at the second call, where an odd lane makes the second.
std::vector<int> serial_steps()
{
    std::vector<int> values = each(32, [](int t) { return t; });
    for (int round = 0; round < 2; round++) {
        const int odd_factor = round ? 2 : 1, even_factor = round ? 5 : 2;
        const std::vector<int> before = values;
        for (int t = 0; t < 32; t++)
            values[t] += before[t ^ 1] * (t % 2 ? even_factor : odd_factor);
        const int votes = sum(32, [&](int t) { return values[t] % 3 != 0; });
        for (int &value : values)
            value += votes;
    }
    return values;
}

int main()
{
    neighbours<<<1, 32>>>();
    expect("neighbours", each(32, [](int lane) {
        const int from_below = lane > 1 ? 1000 + lane - 1 : 0, from_above = lane < 31 ? 10 * (lane + 1) : 0;
        return from_below + from_above;
    }));
    out_of_step<<<1, 32>>>();
    expect("out of step", serial_steps());
    wait_after_meeting<<<1, 32>>>();
    expect("wait after meeting", each(16, [](int) { return 9; }));
    parted_by_lock<<<1, 32>>>();
    const int total = sum(32, [](int turn) { return turn < 10 ? turn : 2 * turn; });
    expect("parted by a lock", {10 * total, 22 * total});
    product_after_waits<<<1, 32>>>(3);
    expect("products", each(32, [](int) { return 1000 * 3 * 32 + 3 * 8; }));
    tiles_in_both_arms<<<1, 256>>>();
    expect("tiles", serial_tiles());
    some_exit<<<1, 32>>>();
    expect("match of survivors", {0xfffff, 1, 0xfffff});
    intrinsics_meet_ptx<<<1, 32>>>();
    expect("intrinsics and PTX", each(32, [](int) { return 109; }));
    trap_under_lock<<<1, 32>>>();
    expect("trap", {}, cudaErrorLaunchFailure);
    return failures;
}
