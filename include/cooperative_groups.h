/* cooperative_groups.h - the grid, the block, its tiles, and groups of the lanes that run together. */
#pragma once
#define _COOPERATIVE_GROUPS_H_
#if defined __cplusplus && defined __CUDACC__
#include <barracuda/device/collective.h>
#include <stdint.h>
#include <type_traits>

namespace cooperative_groups {
/* Its count is back at zero when it opens, so one pair of words serves launch after launch. */
__device__ inline void __sync_grid()
{
    static unsigned __arrived, __openings;
    if (!(__builtin_cooperative() & 1)) /* the other blocks might never start */
        __trap();
    __threadfence();
    __syncthreads();
    if (__collective::__rank_in_block() == 0) {
        unsigned __seen = *(volatile unsigned *)&__openings;
        unsigned __last = gridDim.x * gridDim.y * gridDim.z - 1;
        __threadfence();
        if (atomicInc(&__arrived, __last) == __last) {
            __threadfence();
            atomicAdd(&__openings, 1u);
        }
        while (*(volatile unsigned *)&__openings == __seen)
            __builtin_sleep();
    }
    __syncthreads();
    __threadfence();
}

/* Each tile of several warps, of any size, has a named barrier of its own, after the 16 that PTX can name. */
__COLLECTIVE void __sync_warps(unsigned size)
{
    __builtin_named_barrier_among(16 + (1024 + __collective::__rank_in_block()) / size, size, false, 0xffffffff);
}

/* Any group. The others hide its functions with direct ones. */
class thread_group {
public:
    enum __Kind { __LANES, __WARPS, __BLOCK, __GRID };
    __Kind __kind;
    unsigned __members; /* a mask of lanes, or a number of warps */

    __COLLECTIVE thread_group(__Kind kind, unsigned members) : __kind(kind), __members(members) {}
    __COLLECTIVE unsigned long long num_threads() const
    {
        unsigned long long __block = blockDim.x * blockDim.y * blockDim.z;
        if (__kind == __LANES || __kind == __WARPS)
            return __kind == __LANES ? __popc(__members) : 32 * __members;
        return __kind == __BLOCK ? __block : __block * gridDim.x * gridDim.y * gridDim.z;
    }
    __COLLECTIVE unsigned long long size() const { return num_threads(); }
    __COLLECTIVE unsigned long long thread_rank() const
    {
        unsigned __rank = __collective::__rank_in_block();
        if (__kind == __LANES)
            return __popc(__members & ((1u << __collective::__lane()) - 1));
        if (__kind != __GRID)
            return __kind == __BLOCK ? __rank : __rank & (32 * __members - 1);
        return __block_rank() * (blockDim.x * blockDim.y * blockDim.z) + __rank;
    }
    __COLLECTIVE void sync() const
    {
        if (__kind == __LANES)
            __syncwarp(__members);
        else if (__kind == __WARPS)
            __sync_warps(32 * __members);
        else if (__kind == __BLOCK)
            __syncthreads();
        else
            __sync_grid();
    }
    static __COLLECTIVE unsigned long long __block_rank()
    {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
};

class thread_block : public thread_group {
public:
    __COLLECTIVE thread_block() : thread_group(__BLOCK, 0) {}
    static __COLLECTIVE void sync() { __syncthreads(); }
    static __COLLECTIVE unsigned thread_rank() { return __collective::__rank_in_block(); }
    static __COLLECTIVE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static __COLLECTIVE unsigned size() { return num_threads(); }
    static __COLLECTIVE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static __COLLECTIVE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static __COLLECTIVE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static __COLLECTIVE dim3 group_dim() { return dim_threads(); }
};

/* Large tiles have memory of their own. */
template <unsigned _MaxBlockSize = 1024> struct block_tile_memory { char __unused; };

__COLLECTIVE thread_block this_thread_block() { return thread_block(); }
template <unsigned _Size> __COLLECTIVE thread_block this_thread_block(block_tile_memory<_Size> &) { return thread_block(); }

class grid_group : public thread_group {
public:
    __COLLECTIVE grid_group() : thread_group(__GRID, 0) {}
    static __COLLECTIVE bool is_valid() { return __builtin_cooperative() & 1; }
    static __COLLECTIVE void sync() { __sync_grid(); }
    static __COLLECTIVE unsigned long long block_rank() { return __block_rank(); }
    static __COLLECTIVE unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    static __COLLECTIVE dim3 block_index() { return thread_block::group_index(); }
    static __COLLECTIVE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static __COLLECTIVE dim3 group_dim() { return dim_blocks(); }
    static __COLLECTIVE dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __COLLECTIVE dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
};

__COLLECTIVE grid_group this_grid() { return grid_group(); }

/* A group that a partition made. */
class __part : public thread_group {
public:
    unsigned __meta_rank, __meta_size;
    __COLLECTIVE __part(thread_group group, unsigned rank, unsigned size)
        : thread_group(group), __meta_rank(rank), __meta_size(size) {}
    __COLLECTIVE unsigned meta_group_rank() const { return __meta_rank; }
    __COLLECTIVE unsigned meta_group_size() const { return __meta_size; }
};

class coalesced_group : public __part {
public:
    __COLLECTIVE explicit coalesced_group(unsigned lanes, unsigned rank = 0, unsigned size = 1)
        : __part(thread_group(__LANES, lanes), rank, size) {}
    __COLLECTIVE void sync() const { __syncwarp(__members); }
    __COLLECTIVE unsigned num_threads() const { return __popc(__members); }
    __COLLECTIVE unsigned size() const { return num_threads(); }
    __COLLECTIVE unsigned thread_rank() const { return __popc(__members & ((1u << __collective::__lane()) - 1)); }
    template <class _T> __COLLECTIVE _T shfl(_T value, unsigned rank) const
    {
        return __collective::__from_lane(value, __lane_of(rank < size() ? rank : rank % size()), __members);
    }
    template <class _T> __COLLECTIVE _T shfl_up(_T value, unsigned delta) const
    {
        return __collective::__from_lane(value, __lane_of(thread_rank() - (delta <= thread_rank() ? delta : 0)), __members);
    }
    template <class _T> __COLLECTIVE _T shfl_down(_T value, unsigned delta) const
    {
        return __collective::__from_lane(value, __lane_of(thread_rank() + (delta < size() - thread_rank() ? delta : 0)), __members);
    }
    __COLLECTIVE int any(int predicate) const { return __any_sync(__members, predicate); }
    __COLLECTIVE int all(int predicate) const { return __all_sync(__members, predicate); }
    __COLLECTIVE unsigned ballot(int predicate) const { return __by_rank(__ballot_sync(__members, predicate)); }
    template <class _T> __COLLECTIVE unsigned match_any(_T value) const
    {
        return __by_rank(__match_any_sync(__members, value));
    }
    template <class _T> __COLLECTIVE unsigned match_all(_T value, int &predicate) const
    {
        return __by_rank(__match_all_sync(__members, value, &predicate));
    }

private:
    /* The last lane that has no more than `rank` members below it. */
    __COLLECTIVE int __lane_of(unsigned rank) const
    {
        int __found = 0;
#pragma unroll
        for (int __step = 16; __step; __step /= 2)
            __found += (unsigned)__popc(__members & ((1u << (__found + __step)) - 1)) <= rank ? __step : 0;
        return __found;
    }
    __COLLECTIVE unsigned __by_rank(unsigned lanes) const
    {
        unsigned __ranks = 0;
        for (unsigned __left = __members, __bit = 1; __left; __left &= __left - 1, __bit <<= 1)
            __ranks |= lanes & __left & -__left ? __bit : 0;
        return __ranks;
    }
};

__COLLECTIVE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

using __collective::__tile_lanes;

/* A tile within one warp. */
template <unsigned _Size, bool _IsLarge = (_Size > 32)> class __tile : public __part {
public:
    __COLLECTIVE __tile(unsigned rank, unsigned size) : __part(thread_group(__LANES, __tile_lanes(_Size)), rank, size) {}
    static __COLLECTIVE void sync() { __syncwarp(__tile_lanes(_Size)); }
    static __COLLECTIVE unsigned thread_rank() { return __collective::__lane() & (_Size - 1); }
    template <class _T> __COLLECTIVE _T shfl(_T value, int rank) const
    {
        return __collective::__from_lane(value, __lane_for_shfl(rank, _Size), __tile_lanes(_Size));
    }
    template <class _T> __COLLECTIVE _T shfl_up(_T value, unsigned delta) const
    {
        return __collective::__from_lane(value, __lane_for_shfl_up(delta, _Size), __tile_lanes(_Size));
    }
    template <class _T> __COLLECTIVE _T shfl_down(_T value, unsigned delta) const
    {
        return __collective::__from_lane(value, __lane_for_shfl_down(delta, _Size), __tile_lanes(_Size));
    }
    template <class _T> __COLLECTIVE _T shfl_xor(_T value, unsigned flipped) const
    {
        return __collective::__from_lane(value, __lane_for_shfl_xor(flipped, _Size), __tile_lanes(_Size));
    }
    __COLLECTIVE int any(int predicate) const { return __any_sync(__members, predicate); }
    __COLLECTIVE int all(int predicate) const { return __all_sync(__members, predicate); }
    __COLLECTIVE unsigned ballot(int predicate) const { return __by_rank(__ballot_sync(__members, predicate)); }
    template <class _T> __COLLECTIVE unsigned match_any(_T value) const
    {
        return __by_rank(__match_any_sync(__members, value));
    }
    template <class _T> __COLLECTIVE unsigned match_all(_T value, int &predicate) const
    {
        return __by_rank(__match_all_sync(__members, value, &predicate));
    }

private:
    static __COLLECTIVE unsigned __by_rank(unsigned lanes) { return lanes >> (__collective::__lane() & -_Size & 31); }
};

/* A tile of several warps. */
template <unsigned _Size> class __tile<_Size, true> : public __part {
public:
    __COLLECTIVE __tile(unsigned rank, unsigned size) : __part(thread_group(__WARPS, _Size / 32), rank, size) {}
    static __COLLECTIVE void sync() { __sync_warps(_Size); }
    static __COLLECTIVE unsigned thread_rank() { return __collective::__rank_in_block() & (_Size - 1); }
    /* `rank` is the same in every thread. */
    template <class _T> __COLLECTIVE _T shfl(_T value, int rank) const
    {
        return __from_warp(__collective::__from_lane(value, rank), (rank & (_Size - 1)) / 32);
    }
    __COLLECTIVE int any(int predicate) const
    {
        return __any_sync(0xffffffff, __from_warp(__any_sync(0xffffffff, predicate), __collective::__lane() % (_Size / 32)));
    }
    __COLLECTIVE int all(int predicate) const { return !any(!predicate); }

    /* What the last lane of one of the tile's warps holds. */
    template <class _T> __COLLECTIVE _T __from_warp(_T value, unsigned warp) const
    {
        __shared__ __collective::__slots<_T, 32> __offered;
        unsigned __own = __collective::__rank_in_block() / 32;
        if (__collective::__lane() == 31)
            __offered[__own] = value;
        sync();
        value = __offered[(__own & -(_Size / 32)) + warp];
        sync();
        return value;
    }
};

template <unsigned _Size, class _Parent = void> class thread_block_tile;

template <unsigned _Size> class thread_block_tile<_Size, void> : public __tile<_Size> {
    static_assert(_Size && _Size <= 1024 && !(_Size & (_Size - 1)), "a tile's size is a power of two up to 1024");

public:
    __COLLECTIVE thread_block_tile(unsigned rank, unsigned size) : __tile<_Size>(rank, size) {}
    static __host__ __device__ constexpr unsigned num_threads() { return _Size; }
    static __host__ __device__ constexpr unsigned size() { return _Size; }
};

template <unsigned _Size, class _Parent> class thread_block_tile : public thread_block_tile<_Size, void> {
public:
    __COLLECTIVE thread_block_tile(unsigned rank, unsigned size) : thread_block_tile<_Size, void>(rank, size) {}
};

template <unsigned _Size, class _Parent>
__COLLECTIVE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &parent)
{
    return thread_block_tile<_Size, _Parent>(parent.thread_rank() / _Size, (parent.size() + _Size - 1) / _Size);
}

__COLLECTIVE thread_block_tile<1, void> this_thread()
{
    return thread_block_tile<1, void>(thread_block::thread_rank(), thread_block::size());
}

__COLLECTIVE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    unsigned __rank = parent.thread_rank() / size;
    return coalesced_group(__match_any_sync(parent.__members, __rank), __rank, (parent.size() + size - 1) / size);
}

/* `size` is a power of two up to 32. */
__COLLECTIVE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    if (size > 32 || size & (size - 1) || !size)
        __trap();
    if (parent.__kind == thread_group::__LANES)
        return tiled_partition(coalesced_group(parent.__members), size);
    return thread_group(thread_group::__LANES, __ballot_sync(__tile_lanes(size), 1));
}

/* The parts are numbered in the order of their first lanes. */
template <class _Group, class _Label> __COLLECTIVE coalesced_group labeled_partition(const _Group &parent, _Label label)
{
    unsigned __peers = __match_any_sync(parent.__members, (unsigned long long)label), __first = __peers & -__peers;
    unsigned __firsts = __ballot_sync(parent.__members, __first == 1u << __collective::__lane());
    return coalesced_group(__peers, __popc(__firsts & (__first - 1)), __popc(__firsts));
}

template <class _Group> __COLLECTIVE coalesced_group binary_partition(const _Group &parent, bool predicate)
{
    unsigned __chosen = __ballot_sync(parent.__members, predicate), __others = __ballot_sync(parent.__members, !predicate);
    return coalesced_group(predicate ? __chosen : __others, predicate && __others, __chosen && __others ? 2 : 1);
}

template <class _Group> __COLLECTIVE void sync(const _Group &group) { group.sync(); }
template <class _Group> __COLLECTIVE void synchronize(const _Group &group) { group.sync(); }
template <class _Group> __COLLECTIVE unsigned long long thread_rank(const _Group &group) { return group.thread_rank(); }
template <class _Group> __COLLECTIVE unsigned long long group_size(const _Group &group) { return group.size(); }

template <class _Group, class _Function, class... _Arguments>
__COLLECTIVE void invoke_one(const _Group &group, _Function &&function, _Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<_Arguments &&>(arguments)...);
}
}
#endif
