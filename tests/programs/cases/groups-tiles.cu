// Tiles of one lane to several warps agree with serial loops over their members.
//! buffer in i32 128 random -50 50
//! buffer failed_line i32 1 values 0
//! buffer checks i32 1 values 0
//! launch tiles grid=1 block=16,4,2 in failed_line checks
//! check failed_line
//! check checks
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
#define EXPECT(condition) (atomicAdd(checks, 1), (condition) ? 0 : atomicMax(failed_line, __LINE__))

template <unsigned Size> __device__ void totals(cg::thread_block_tile<Size> tile, const int *in, int *failed_line, int *checks)
{
    int t = cg::this_thread_block().thread_rank(), first = t / Size * Size, sum = 0, before = 0, most = -99;
    for (int i = first; i < first + (int)Size; i++) {
        sum += in[i];
        before += i < t ? in[i] : 0;
        most = max(most, in[i]);
    }
    EXPECT(tile.thread_rank() == t - first && tile.meta_group_rank() == t / Size && tile.meta_group_size() == 128 / Size);
    EXPECT(cg::reduce(tile, in[t], cg::plus<int>()) == sum);
    EXPECT(cg::reduce(tile, (double)in[t], cg::greater<double>()) == most);
    EXPECT(cg::exclusive_scan(tile, in[t]) == before);
    EXPECT(tile.shfl(in[t], Size - 1) == in[first + Size - 1]);
    EXPECT(!!tile.any(in[t] > 45) == (most > 45));
}

__device__ int from_next(cg::thread_group group, int *room, int value)
{
    room[group.thread_rank()] = value;
    group.sync();
    value = room[(group.thread_rank() + 1) % group.size()];
    cg::sync(group);
    return value;
}

__global__ void tiles(const int *in, int *failed_line, int *checks)
{
    __shared__ int room[128];
    cg::thread_block block = cg::this_thread_block();
    int t = block.thread_rank();
    totals<1>(cg::this_thread(), in, failed_line, checks);
    totals<8>(cg::tiled_partition<8>(block), in, failed_line, checks);
    totals<32>(cg::tiled_partition<32>(block), in, failed_line, checks);
    totals<64>(cg::tiled_partition<64>(block), in, failed_line, checks);

    auto four = cg::tiled_partition<4>(cg::tiled_partition<16>(block));
    EXPECT(four.meta_group_rank() == t / 4 % 4 && four.ballot(t % 4 != 1) == 13);
    EXPECT(four.shfl_down(make_float3(0, 0, t), 1).z == t + (t % 4 < 3));
    EXPECT(four.shfl_xor(t, 2) == (t ^ 2));
    EXPECT(from_next(block, room, t) == (t + 1) % 128);
    EXPECT(from_next(cg::tiled_partition(block, 16), room + t / 16 * 16, t) == t / 16 * 16 + (t + 1) % 16);
    block.sync();
    cg::memcpy_async(block, room, in, sizeof room);
    cg::wait(block);
    EXPECT(room[127 - t] == in[127 - t]);
}
