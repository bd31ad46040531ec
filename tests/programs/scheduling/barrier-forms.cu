// The forms of bar, barrier and mbarrier.
#include "expect.h"
#include <cuda_pipeline_primitives.h>

#define VOTE(result, instruction, vote) \
    asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; " instruction " }" : "=r"(result) : "r"(int(vote)) : "memory")

__global__ void reductions()
{
    const int me = threadIdx.x;
    int results[6];
    VOTE(results[0], "bar.red.popc.u32 %0, 0, !p;", me % 3);
    VOTE(results[1], "bar.red.and.pred q, 1, p; selp.u32 %0, 1, 0, q;", me != 70);
    VOTE(results[2], "bar.red.or.pred q, 2, 96, p; selp.u32 %0, 1, 0, q;", me == 70);
    VOTE(results[3], "barrier.cta.red.and.aligned.pred q, 2, 96, p; selp.u32 %0, 1, 0, q;", me < 96);
    if (me % 2) {
        VOTE(results[4], "barrier.red.popc.u32 %0, 3, p;", me > 10);
        VOTE(results[5], "barrier.red.popc.u32 %0, 4, 96, p;", me > 20);
    } else {
        VOTE(results[4], "barrier.red.popc.u32 %0, 3, !p;", me > 30);
        VOTE(results[5], "barrier.red.popc.u32 %0, 4, 96, !p;", me > 40);
    }
    if (me < 6 || me >= blockDim.x - 6)
        atomicAdd(&out[me % 6], results[me % 6]);
}

// One warp only arrives, and the others wait without a count.
__global__ void announce()
{
    __shared__ int news;
    if (threadIdx.x < 32) {
        news = 42;
        asm volatile("bar.arrive 5, 96;" ::: "memory");
    } else {
        asm volatile("bar.sync 5;" ::: "memory");
        atomicAdd(out, news);
    }
}

__device__ bool is_over(unsigned barrier, unsigned parity)
{
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(barrier), "r"(parity)
                 : "memory");
    return done;
}

// Half of a warp fills a buffer that the other half empties.
__global__ void pipeline(int rounds)
{
    __shared__ unsigned long long barriers[2];
    __shared__ int buffer[16];
    const unsigned full = __cvta_generic_to_shared(barriers), empty = full + 8, lane = threadIdx.x;
    if (lane < 2)
        asm volatile("mbarrier.init.b64 [%0], 16;" ::"l"(&barriers[lane]) : "memory");
    __syncthreads();
    for (int round = 0; lane < 16 && round < rounds; round++) {
        while (round && !is_over(empty, (round - 1) % 2)) {
        }
        buffer[lane] = lane * round + 1;
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(full) : "memory");
    }
    for (int round = 0; lane >= 16 && round < rounds; round++) {
        while (!is_over(full, round % 2)) {
        }
        out[lane - 16] = 2 * out[lane - 16] + buffer[31 - lane];
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(empty) : "memory");
    }
}

__global__ void counts()
{
    __shared__ unsigned long long storage;
    const unsigned barrier = __cvta_generic_to_shared(&storage);
    unsigned long long state;
    asm volatile("mbarrier.init.shared.b64 [%0], 10;" ::"r"(barrier) : "memory");
    out[0] = is_over(barrier, 0) + 2 * is_over(barrier, 1);
    for (int round = 0; round < 2; round++) {
        asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 3;" : "=l"(state) : "r"(barrier) : "memory");
        asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[1 + 3 * round]) : "l"(state));
        asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 2;" : "=l"(state) : "r"(barrier) : "memory");
        asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[2 + 3 * round]) : "l"(state));
        asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];\n cp.async.wait_all;" ::"r"(barrier) : "memory");
        for (int left = 4 - 2 * round; left; left--)
            asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(barrier) : "memory");
        while (!is_over(barrier, round))
            continue;
        out[3 + 3 * round] = is_over(barrier, 0) + 2 * is_over(barrier, 1);
    }
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(barrier) : "memory");
}

// In each round one more thread drops out, after passing its value on.
__global__ void primitives()
{
    __shared__ __mbarrier_t barrier;
    __shared__ int values[2][40];
    const int me = threadIdx.x;
    if (me == 0)
        __mbarrier_init(&barrier, blockDim.x);
    __syncthreads();
    for (int round = 0, value = me;; round++) {
        values[round % 2][me] = value;
        __pipeline_arrive_on(&barrier);
        if (me == blockDim.x - 1 - round) {
            out[me] = value;
            __mbarrier_arrive_and_drop(&barrier);
            return;
        }
        for (__mbarrier_token_t token = __mbarrier_arrive(&barrier); !__mbarrier_test_wait(&barrier, token);) {
        }
        value = values[round % 2][me + 1] + 1;
    }
}

int main()
{
    for (int threads : {96, 72}) {
        const auto twice_the_count = [=](auto vote) { return 2 * sum(threads, vote); };
        reductions<<<1, threads>>>();
        expect("reductions", {twice_the_count([](int t) { return t % 3 == 0; }), 0, 2, 2,
                              twice_the_count([](int t) { return t % 2 ? t > 10 : t <= 30; }),
                              twice_the_count([](int t) { return t % 2 ? t > 20 : t <= 40; })});
    }
    announce<<<3, 96>>>();
    expect("announce", {3 * 64 * 42});
    pipeline<<<1, 32>>>(5);
    expect("pipeline", each(16, [](int i) { return sum(5, [=](int round) { return ((15 - i) * round + 1) << (4 - round); }); }));
    counts<<<1, 1>>>();
    expect("counts", {2, 10, 7, 1, 8, 5, 2});
    primitives<<<1, 40>>>();
    expect("primitives", each(40, [](int t) { return 39 + (39 - t); }));
    return failures;
}
