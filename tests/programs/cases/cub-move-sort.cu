// CUB's loads, stores, exchanges and sorts put each item where its arrangement says.
//! buffer in i32 384 random -500 500
//! buffer copy i32 384 values 9
//! buffer failed_line i32 1 values 0
//! buffer checks i32 1 values 0
//! launch move grid=1 block=64 in copy failed_line checks
//! launch sort grid=1 block=48 in failed_line checks
//! check copy ignore
//! check failed_line
//! check checks
#include <cub/cub.cuh>
using namespace cub;
#define EXPECT(condition) (atomicAdd(checks, 1), (condition) ? 0 : atomicMax(failed_line, __LINE__))

__global__ void move(const int *in, int *copy, int *failed_line, int *checks)
{
    typedef BlockLoad<int, 64, 6, BLOCK_LOAD_WARP_TRANSPOSE> Load;
    typedef BlockStore<int, 64, 6, BLOCK_STORE_TRANSPOSE> Store;
    __shared__ Load::TempStorage load_room;
    __shared__ Store::TempStorage store_room;
    __shared__ BlockLoad<int, 64, 6>::TempStorage direct_room;
    __shared__ WarpExchange<int, 6, 16>::TempStorage warp_room[4];
    int t = threadIdx.x, items[6], moved[6], in_warp[6], differences[6], reversed[6], ranks[6];
    bool heads[6];
    Load(load_room).Load(in, items, 301, -1);
    memcpy(moved, items, sizeof items);
    Store(store_room).Store(copy, moved, 350);
    __syncthreads();
    for (int i = 0, at = 6 * t; i < 6; i++, at++) {
        EXPECT(items[i] == (at < 301 ? in[at] : -1) && copy[at] == (at < 350 ? items[i] : 9));
        ranks[i] = 383 - at;
    }
    BlockLoad<int, 64, 6>(direct_room).Load(in, items);
    BlockExchange<int, 64, 6>().BlockedToWarpStriped(items, moved);
    WarpExchange<int, 6, 16>(warp_room[t / 16]).BlockedToStriped(items, in_warp);
    BlockAdjacentDifference<int, 64>().SubtractRight(items, differences, Difference());
    __syncthreads();
    BlockExchange<int, 64, 6>().ScatterToBlocked(items, reversed, ranks);
    BlockDiscontinuity<int, 64>().FlagHeads(heads, items, [](int a, int b) { return a < b; });
    for (int i = 0, at = 6 * t; i < 6; i++, at++) {
        EXPECT(moved[i] == in[t / 32 * 192 + 32 * i + t % 32] && in_warp[i] == in[t / 16 * 96 + 16 * i + t % 16]);
        EXPECT(differences[i] == in[at] - (at < 383 ? in[at + 1] : 0) && reversed[i] == in[383 - at]);
        EXPECT(heads[i] == (at == 0 || in[at - 1] < in[at]));
    }
}

// Where a stable sort puts an item.
template <class Key> __device__ int place(Key key, int index)
{
    int before = 0;
    for (int i = 0; i < 144; i++)
        before += key(i) < key(index) || (key(i) == key(index) && i < index);
    return before;
}

__global__ void sort(const int *in, int *failed_line, int *checks)
{
    __shared__ BlockRadixSort<float, 48, 3, int>::TempStorage float_room;
    __shared__ BlockRadixSort<short, 48, 3, int>::TempStorage short_room;
    int t = threadIdx.x, origins[3], others[3];
    float floats[3];
    short shorts[3];
    for (int i = 0; i < 3; i++) {
        origins[i] = others[i] = 3 * t + i;
        floats[i] = in[3 * t + i] / 8.0f;
        shorts[i] = in[3 * t + i];
    }
    BlockRadixSort<float, 48, 3, int>(float_room).Sort(floats, origins);
    BlockRadixSort<short, 48, 3, int>(short_room).SortDescendingBlockedToStriped(shorts, others, 2, 7);
    for (int i = 0; i < 3; i++) {
        EXPECT(floats[i] == in[origins[i]] / 8.0f && place([=](int j) { return in[j]; }, origins[i]) == 3 * t + i);
        EXPECT(shorts[i] == in[others[i]] && place([=](int j) { return ~in[j] >> 2 & 31; }, others[i]) == 48 * i + t);
    }
}
