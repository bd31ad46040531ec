// Locks and waits that look unlike the usual spin lock, each contended by the lanes of a warp.
#include "expect.h"

__device__ unsigned words[4], next_in_queue[65], is_blocked[65];
__device__ unsigned long long wide;
__device__ unsigned short narrow[2];

__device__ unsigned peek(unsigned *place) { return *(volatile unsigned *)place; }

__device__ void add_unguarded(int index, int amount)
{
    __threadfence();
    *(volatile int *)&out[index] += amount;
    __threadfence();
}

__global__ void spellings()
{
    const unsigned me = threadIdx.x + 1;

    while (atomicAdd(&words[0], 1) != 0) {
    }
    add_unguarded(0, me);
    atomicExch(&words[0], 0);

    for (unsigned seen = 1; seen;)
        asm volatile("atom.acquire.gpu.exch.b32 %0, [%1], 1;" : "=r"(seen) : "l"(&words[1]) : "memory");
    out[1] += me;
    asm volatile("st.release.gpu.b32 [%0], 0;" ::"l"(&words[1]) : "memory");

    // A lock bit beside data, in the shape of a lock-free update.
    unsigned long long old = 0, assumed;
    do {
        assumed = old & ~1ull;
        old = atomicCAS(&wide, assumed, assumed | 1);
    } while (old != assumed);
    add_unguarded(2, me);
    atomicAdd(&wide, 1);

    while (atomicCAS(&narrow[1], 0, me)) {
    }
    add_unguarded(3, me);
    atomicCAS(&narrow[1], me, 0);

    // It gives up after a while, which no lane should have to.
    int tries = 0;
    while (tries < 200000 && atomicCAS(&words[2], 0, 1))
        tries++;
    if (tries < 200000) {
        add_unguarded(4, me);
        atomicExch(&words[2], 0);
    }

    // A cycle with two entries.
    if (me % 2)
        goto look;
attempt:
    if (!atomicExch(&words[3], 1))
        goto taken;
look:
    if (peek(&words[3]))
        goto look;
    goto attempt;
taken:
    add_unguarded(5, me);
    atomicExch(&words[3], 0);
}

// Each thread spins on a word of its own, and its predecessor hands the lock over.
__global__ void queue_lock()
{
    const unsigned me = threadIdx.x + 1;
    is_blocked[me] = 1;
    __threadfence();
    if (unsigned before = atomicExch(&words[0], me)) {
        atomicExch(&next_in_queue[before], me);
        while (peek(&is_blocked[me])) {
        }
    }
    add_unguarded(0, me);
    if (atomicCAS(&words[0], me, 0) != me) {
        while (!peek(&next_in_queue[me])) {
        }
        atomicExch(&is_blocked[peek(&next_in_queue[me])], 0);
    }
}

__global__ void semaphore()
{
    __shared__ unsigned permits, inside;
    permits = 3, inside = 0;
    __syncthreads();
    for (unsigned seen; !(seen = peek(&permits)) || atomicCAS(&permits, seen, seen - 1) != seen;) {
    }
    atomicAdd(&out[atomicAdd(&inside, 1) >= 3], 1);
    atomicSub(&inside, 1);
    __threadfence_block();
    atomicAdd(&permits, 1);
}

// All the locks start out taken. A lane passes its own, and only later opens that of the lane below.
__global__ void locks_as_signals()
{
    __shared__ int locks[32];
    const int lane = threadIdx.x;
    locks[lane] = lane != 31;
    __syncthreads();
    while (atomicCAS(&locks[lane], 0, 1)) {
    }
    add_unguarded(0, *(volatile int *)out % 1000 + lane);
    atomicExch(&locks[lane], 0);
    if (lane)
        atomicExch(&locks[lane - 1], 0);
}

__global__ void hand_over_hand()
{
    __shared__ int locks[5];
    if (threadIdx.x < 5)
        locks[threadIdx.x] = 0;
    __syncthreads();
    int at = 0;
    while (atomicCAS(&locks[0], 0, 1)) {
    }
    for (; at < threadIdx.x % 5; at++) {
        while (atomicCAS(&locks[at + 1], 0, 1)) {
        }
        add_unguarded(at, 1);
        atomicExch(&locks[at], 0);
    }
    add_unguarded(at, 100);
    atomicExch(&locks[at], 0);
}

// Only the fence makes the plain flag worth reading again.
__global__ void plain_flags(int *flags)
{
    const int lane = threadIdx.x;
    while (lane < 31 && !flags[lane + 1])
        __threadfence();
    __threadfence();
    flags[lane] = lane < 31 ? flags[lane + 1] + lane : 1;
    __threadfence();
}

// A ring of four slots under a lock. Lanes of both kinds give the lock up and try again.
__global__ void bounded_queue()
{
    __shared__ volatile int ring[4], head, tail;
    __shared__ int lock;
    lock = head = tail = 0;
    __syncthreads();
    const bool produces = threadIdx.x % 4 == 0;
    for (int left = produces ? 6 : 2; left;) {
        while (atomicCAS(&lock, 0, 1)) {
        }
        __threadfence_block();
        if (produces && head - tail < 4)
            ring[head % 4] = threadIdx.x + left--, head = head + 1;
        else if (!produces && head != tail)
            atomicAdd(out, ring[tail % 4]), tail = tail + 1, left--;
        __threadfence_block();
        atomicExch(&lock, 0);
    }
}

// The second warp comes to the barrier only after a lane of the first has set a flag on its way out.
__global__ void flag_before_exit()
{
    __shared__ volatile int flag;
    flag = 0;
    __syncthreads();
    if (threadIdx.x != 7) {
        while (threadIdx.x >= 32 && !flag) {
        }
        __barrier_sync(0);
        atomicAdd(out, 1);
    } else {
        flag = 1;
    }
}

// The heap holds only a few of these at once, so most lanes must wait for another to free its block.
__global__ void waits_for_memory()
{
    int *block;
    while (!(block = (int *)malloc(2 << 20))) {
    }
    *block = threadIdx.x;
    atomicAdd(out, *(volatile int *)block);
    free(block);
}

int main()
{
    int *flags, signalled = 0;
    cudaGetSymbolAddress((void **)&flags, out);
    spellings<<<1, 48>>>();
    expect("spellings", each(6, [](int) { return 48 * 49 / 2; }));
    queue_lock<<<1, 64>>>();
    expect("queue lock", {64 * 65 / 2});
    semaphore<<<1, 64>>>();
    expect("semaphore", {64, 0});
    locks_as_signals<<<1, 32>>>();
    for (int lane = 31; lane >= 0; lane--)
        signalled += signalled % 1000 + lane;
    expect("signals", {signalled});
    hand_over_hand<<<1, 40>>>();
    expect("hand over hand", each(5, [](int at) { return 8 * (100 + 4 - at); }));
    plain_flags<<<1, 32>>>(flags);
    expect("plain flags", each(32, [](int lane) { return 1 + sum(31 - lane, [=](int i) { return lane + i; }); }));
    bounded_queue<<<1, 32>>>();
    expect("bounded queue", {sum(8, [](int producer) { return 6 * 4 * producer + 21; })});
    flag_before_exit<<<1, 64>>>();
    expect("flag before exit", {63});
    waits_for_memory<<<1, 8>>>();
    expect("memory", {28});
    return failures;
}
