// Lanes wait and meet inside recursion, virtual functions and tables of pointers.
#include "expect.h"

__device__ int lock;

struct Guard {
    __device__ __noinline__ Guard()
    {
        while (atomicCAS(&lock, 0, 1)) {
        }
        __threadfence();
    }
    __device__ __noinline__ ~Guard()
    {
        __threadfence();
        atomicExch(&lock, 0);
    }
};

struct Totals {
    double sum;
    short count;
    bool is_odd;
};

// Locals of every size live across two calls of itself.
__device__ Totals visit(int depth, int node)
{
    if (!depth) {
        Guard guard;
        *(volatile int *)out += node;
        return {node * 0.5, 1, node % 2 == 1};
    }
    Totals parts[2];
    for (int side = 0; side < 2; side++)
        parts[side] = visit(depth - 1, 2 * node + side);
    return {parts[0].sum + parts[1].sum, short(parts[0].count + parts[1].count), parts[node % 2].is_odd};
}

__global__ void tree()
{
    const Totals totals = visit(threadIdx.x % 4, threadIdx.x);
    atomicAdd(&out[1], int(2 * totals.sum) + 1000 * totals.count + 100000 * totals.is_odd);
}

__device__ int odd_step(int depth, int value);
__device__ int even_step(int depth, int value)
{
    return depth ? 3 * odd_step(depth - 1, value + 1) % 1009 : __shfl_xor_sync(all_lanes, value, 5);
}
__device__ int odd_step(int depth, int value)
{
    return depth ? value + even_step(depth - 1, 2 * value % 1009) : -__shfl_xor_sync(all_lanes, value, 5);
}

__global__ void mutual(int scale)
{
    out[threadIdx.x] = even_step(threadIdx.x * scale, threadIdx.x);
}

struct Voter {
    __device__ virtual int vote(int lane) const { return __popc(__ballot_sync(all_lanes, lane % 2)); }
};
struct Contrarian : Voter {
    __device__ int vote(int lane) const override { return -__popc(__ballot_sync(all_lanes, lane > 20)); }
};
struct Proxy : Voter {
    const Voter *principal;
    __device__ int vote(int lane) const override { return 100 + principal->vote(lane + 1); }
};

__global__ void virtual_calls()
{
    Voter voter;
    Contrarian contrarian;
    Proxy proxy;
    const Voter *all[] = {&voter, &contrarian, &proxy};
    proxy.principal = all[threadIdx.x % 2];
    out[threadIdx.x] = all[threadIdx.x % 3]->vote(threadIdx.x);
}

__device__ void produce(volatile int *box, int value) { *box = value; }
__device__ void consume(volatile int *box, int value)
{
    while (!*box) {
    }
    out[value] = *box;
}
__device__ void (*roles[])(volatile int *, int) = {consume, produce};

__global__ void table_of_roles()
{
    __shared__ int boxes[8];
    boxes[threadIdx.x / 2] = 0;
    __syncthreads();
    roles[threadIdx.x % 2](&boxes[threadIdx.x / 2], threadIdx.x);
}

// Barriers and a named barrier in a recursion, with locks between them.
__device__ int halve(int *cells, int count)
{
    __syncthreads();
    if (count == 1)
        return cells[0];
    if (threadIdx.x >= count / 2 && threadIdx.x < count) {
        Guard guard;
        cells[threadIdx.x % (count / 2) / 2 * 2] += cells[threadIdx.x];
    }
    const int total = halve(cells, count / 2);
    asm volatile("bar.sync %0, 32;" ::"r"(1 + threadIdx.x / 32) : "memory");
    return total + __syncthreads_count(threadIdx.x < count);
}

__global__ void barriers_in_recursion()
{
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    out[threadIdx.x % 2] = halve(cells, blockDim.x);
}

// Inlining all of these would make 4096 copies of the shuffle.
template <int level> __device__ __noinline__ int doubling(int value)
{
    if constexpr (level == 0)
        return __shfl_xor_sync(all_lanes, value, 1) + 1;
    else
        return threadIdx.x >> level % 5 & 1 ? doubling<level - 1>(value) + level : doubling<level - 1>(value ^ level);
}

__global__ void deep_calls()
{
    out[threadIdx.x] = doubling<12>(threadIdx.x);
}

// What a lane offers to its partner, and what it makes of the answer.
int offered(int depth, int value, bool is_odd = false)
{
    return depth ? offered(depth - 1, is_odd ? 2 * value % 1009 : value + 1, !is_odd) : value;
}
int stepped(int depth, int value, int answer, bool is_odd = false)
{
    if (!depth)
        return is_odd ? -answer : answer;
    return is_odd ? value + stepped(depth - 1, 2 * value % 1009, answer) : 3 * stepped(depth - 1, value + 1, answer, true) % 1009;
}

int main()
{
    const auto leaves = [](int t) { return sum(1 << t % 4, [=](int i) { return (t << t % 4) + i; }); };
    tree<<<2, 40>>>();
    expect("tree", {2 * sum(40, leaves), 2 * sum(40, [=](int t) { return leaves(t) + (1000 << t % 4) + 100000 * (t % 2); })});

    mutual<<<1, 32>>>(3);
    expect("mutual recursion", each(32, [](int t) { return stepped(3 * t, t, offered(3 * (t ^ 5), t ^ 5)); }));

    const auto is_contrary = [](int t) { return t % 3 == 1 || (t % 3 == 2 && t % 2); };
    const int votes = sum(32, [=](int t) { return is_contrary(t) ? t + t % 3 / 2 > 20 : (t + t % 3 / 2) % 2; });
    virtual_calls<<<1, 32>>>();
    expect("virtual", each(32, [=](int t) { return t % 3 / 2 * 100 + (is_contrary(t) ? -votes : votes); }));

    table_of_roles<<<1, 16>>>();
    expect("roles", each(16, [](int t) { return t % 2 ? 0 : t + 1; }));

    barriers_in_recursion<<<1, 64>>>();
    expect("barriers", each(2, [](int) { return 63 * 64 / 2 + 64 + 32 + 16 + 8 + 4 + 2; }));

    deep_calls<<<1, 32>>>();
    expect("deep", each(32, [](int t) {
        int value = t ^ 1, added = 1;
        for (int level = 1; level <= 12; level++)
            value ^= (t ^ 1) >> level % 5 & 1 ? 0 : level, added += t >> level % 5 & 1 ? level : 0;
        return value + added;
    }));

    mutual<<<1, 32>>>(1000);
    expect("a recursion that outgrows its stack", {}, cudaErrorLaunchFailure);
    return failures;
}
