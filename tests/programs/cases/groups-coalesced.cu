// Groups made of whichever lanes run together number their members without gaps.
//! buffer in i32 64 random 0 99
//! buffer failed_line i32 1 values 0
//! buffer checks i32 1 values 0
//! launch subsets grid=1 block=64 in failed_line checks
//! check failed_line
//! check checks
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
#define EXPECT(condition) (atomicAdd(checks, 1), (condition) ? 0 : atomicMax(failed_line, __LINE__))

// The group must hold the lanes of this warp whose input leaves the same remainder.
__device__ void compare(cg::coalesced_group group, int divisor, const int *in, int *failed_line, int *checks)
{
    int t = threadIdx.x, size = 0, rank = 0, sum = 0, before = 0, last = 0, next = t;
    unsigned large = 0;
    for (int i = t & 32; i < (t & 32) + 32; i++) {
        if (in[i] % divisor != in[t] % divisor)
            continue;
        large |= (unsigned)(in[i] > 50) << size++;
        rank += i < t;
        sum += in[i];
        before += i < t ? in[i] : 0;
        next = next == t && i > t ? i : next;
        last = i;
    }
    EXPECT(group.size() == size && group.thread_rank() == rank);
    EXPECT(group.shfl(t, size - 1) == last);
    EXPECT(group.shfl_down(t, 1) == next);
    EXPECT(group.ballot(in[t] > 50) == large);
    EXPECT(cg::reduce(group, in[t], cg::plus<int>()) == sum);
    EXPECT(cg::exclusive_scan(group, in[t]) == before);
}

__global__ void subsets(const int *in, int *failed_line, int *checks)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int x = in[threadIdx.x];
    compare(cg::labeled_partition(warp, x % 5), 5, in, failed_line, checks);
    compare(cg::binary_partition(warp, x % 2), 2, in, failed_line, checks);
    for (int remainder = 0; remainder < 3; remainder++) {
        if (x % 3 == remainder)
            compare(cg::coalesced_threads(), 3, in, failed_line, checks);
        warp.sync();
    }
}
