// CUB's reductions and scans agree with serial loops, with a partial last warp and an operator that does not commute.
//! buffer in i32 240 random -50 50
//! buffer failed_line i32 1 values 0
//! buffer checks i32 1 values 0
//! launch whole_block grid=1 block=40,2 in failed_line checks
//! launch warps grid=1 block=64 in failed_line checks
//! check failed_line
//! check checks
#include <cub/cub.cuh>
#define EXPECT(condition) (atomicAdd(checks, 1), (condition) ? 0 : atomicMax(failed_line, __LINE__))

struct Line {
    unsigned slope, offset;
    __device__ bool operator==(Line other) const { return slope == other.slope && offset == other.offset; }
};
struct Compose {
    __device__ Line operator()(Line a, Line b) const { return {a.slope * b.slope, a.offset * b.slope + b.offset}; }
};
struct Running {
    int total;
    __device__ int operator()(int aggregate) { return (total += aggregate) - aggregate; }
};

__device__ Line line(const int *in, int i) { return {2u * in[i] + 1, (unsigned)i}; }
__device__ Line composed(const int *in, int first, int end)
{
    Line total = {1, 0};
    while (first < end)
        total = Compose()(total, line(in, first++));
    return total;
}
__device__ int sum(const int *in, int first, int end)
{
    int total = 0;
    while (first < end)
        total += in[first++];
    return total;
}

__global__ void whole_block(const int *in, int *failed_line, int *checks)
{
    typedef cub::KeyValuePair<int, float> Pair;
    typedef cub::BlockReduce<Line, 40, cub::BLOCK_REDUCE_RAKING, 2> LineReduce;
    typedef cub::BlockReduce<int, 40, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 2> IntReduce;
    typedef cub::BlockScan<Line, 40, cub::BLOCK_SCAN_RAKING, 2> LineScan;
    typedef cub::BlockScan<int, 40, cub::BLOCK_SCAN_WARP_SCANS, 2> IntScan;
    __shared__ union {
        LineReduce::TempStorage line_reduce;
        IntReduce::TempStorage int_reduce;
        LineScan::TempStorage line_scan;
        IntScan::TempStorage int_scan;
    } room;
    int t = threadIdx.y * 40 + threadIdx.x, items[3] = {in[3 * t], in[3 * t + 1], in[3 * t + 2]}, out[3], all, best = 0;

    Line total = LineReduce(room.line_reduce).Reduce(line(in, t), Compose(), 37), part;
    EXPECT(t || total == composed(in, 0, 37));
    __syncthreads();
    all = IntReduce(room.int_reduce).Sum(items);
    EXPECT(t || all == sum(in, 0, 240));
    Pair winner = cub::BlockReduce<Pair, 40, cub::BLOCK_REDUCE_RAKING, 2>().Reduce(Pair(t, in[t]), cub::ArgMax());
    for (int i = 0; i < 80; i++)
        best = in[i] > in[best] ? i : best;
    EXPECT(t || winner.key == best);

    LineScan(room.line_scan).InclusiveScan(line(in, t), part, Compose(), total);
    EXPECT(part == composed(in, 0, t + 1) && total == composed(in, 0, 80));
    __syncthreads();
    IntScan(room.int_scan).ExclusiveScan(in[t], all, 7, cub::Sum());
    EXPECT(all == 7 + sum(in, 0, t));
    __syncthreads();
    IntScan(room.int_scan).InclusiveSum(items, out);
    EXPECT(out[0] == sum(in, 0, 3 * t + 1) && out[2] == sum(in, 0, 3 * t + 3));
    __syncthreads();
    IntScan(room.int_scan).ExclusiveSum(items, items, all);
    EXPECT(items[0] == sum(in, 0, 3 * t) && items[2] == sum(in, 0, 3 * t + 2) && all == sum(in, 0, 240));
    Running running = {0};
    for (int first = 0; first < 240; first += 80) {
        __syncthreads();
        IntScan(room.int_scan).ExclusiveSum(in[first + t], all, running);
        EXPECT(all == sum(in, 0, first + t));
    }
}

__global__ void warps(const int *in, int *failed_line, int *checks)
{
    __shared__ cub::WarpReduce<Line, 8>::TempStorage line_room[8];
    __shared__ cub::WarpReduce<int>::TempStorage int_room[2];
    __shared__ cub::WarpScan<int, 16>::TempStorage scan_room[4];
    int t = threadIdx.x, before, all, end = t + 1;
    Line total = cub::WarpReduce<Line, 8>(line_room[t / 8]).Reduce(line(in, t), Compose(), 7);
    EXPECT(t % 8 || total == composed(in, t, t + 7));
    all = cub::WarpReduce<int>(int_room[t / 32]).HeadSegmentedSum(in[t], in[t] > 20);
    while (end % 32 && in[end] <= 20)
        end++;
    EXPECT(in[t] <= 20 || all == sum(in, t, end));
    cub::WarpScan<int, 16>(scan_room[t / 16]).ExclusiveSum(in[t], before, all);
    EXPECT(before == sum(in, t & ~15, t) && all == sum(in, t & ~15, (t | 15) + 1));
}
