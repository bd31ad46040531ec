/* Launches of many blocks, whose reports and results must be the same on any number of threads.
 * The faults come late, so that a trial has much to undo. */
#include "scenarios.cuh"
#include <initializer_list>

enum { BLOCKS = 96, THREADS = 64, COUNT = BLOCKS * THREADS, LATE = COUNT - 300 };

static int *a, *b, *counters;

static __device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

static void print_digest(const int *values)
{
    static int host[COUNT];
    unsigned digest = 0;
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDefault);
    for (int value : host)
        digest = digest * 31 + value;
    printf("%08x\n", digest);
}

__global__ void number(int *values) { values[place()] = place() * 7 % 1000; }

// run overruns
__global__ void add_next(int *to, const int *from, int *total, int reach)
{
    to[place()] += from[place() + (place() > LATE) * reach];
    atomicAdd(total, 1);
}
static void overruns() { add_next<<<BLOCKS, THREADS>>>(a, b, counters, is_fixed ? 0 : 100); }

// run neighbours_race
__global__ void smooth(int *to, const int *from) { to[place()] += from[place() - (place() > LATE) * THREADS]; }
static void neighbours_race() { smooth<<<BLOCKS, THREADS>>>(a, is_fixed ? b : a); }

// run reads_a_hole
__global__ void copy_then_read(int *scratch, int *values, int skipped)
{
    if (place() / 2 != skipped)
        scratch[place()] = values[place()];
    __syncthreads();
    values[place()] += scratch[place() ^ 32] == 7;
}
static void reads_a_hole()
{
    int *device, *managed;
    cudaMalloc(&device, COUNT * sizeof(int));
    cudaMallocManaged(&managed, COUNT * sizeof(int));
    copy_then_read<<<BLOCKS, THREADS>>>(device, a, is_fixed ? -1 : LATE / 2);
    copy_then_read<<<BLOCKS, THREADS>>>(managed, b, is_fixed ? -1 : LATE / 2);
    if (is_fixed)
        print_digest(device);
    cudaFree(device);
    cudaFree(managed);
}

// run list_overflows
__global__ void append(int *list, const int *values, int *length)
{
    if (values[place()] % 3)
        list[atomicAdd(length, 1)] = place();
}
static void list_overflows() { append<<<BLOCKS, THREADS>>>(is_fixed ? a : a + COUNT / 2, b, counters); }

// run last_block_without_a_fence
__global__ void sum_up(int *sums, const int *values, int *done, bool fences)
{
    if (threadIdx.x)
        return;
    sums[blockIdx.x] = values[place()];
    atomicAdd((float *)done + 1, 1.0f / (1 + blockIdx.x));
    if (fences)
        __threadfence();
    if (atomicAdd(done, 1) == gridDim.x - 1)
        for (int i = 1; i < gridDim.x; i++)
            sums[0] += sums[i];
}
static void last_block_without_a_fence() { sum_up<<<BLOCKS, THREADS>>>(a, b, counters, is_fixed); }

// run counter_read_too_soon
__global__ void count_and_look(int *seen, int *count, bool is_polite)
{
    atomicAdd(count, 1);
    if (blockIdx.x % 16 == 9)
        seen[is_polite ? place() : threadIdx.x] = *(volatile int *)count;
}
static void counter_read_too_soon() { count_and_look<<<BLOCKS, THREADS>>>(a, counters, is_fixed); }

// run waits_for_a_later_block
__global__ void await_last(int *values, int *flag, int setter)
{
    values[place()]++;
    if (place() == setter)
        atomicExch(flag, 1);
    while (place() == 0 && !atomicAdd(flag, 0)) {}
}
static void waits_for_a_later_block() { await_last<<<BLOCKS, THREADS>>>(a, counters, is_fixed ? LATE : -1); }

// run prints_and_crashes
__global__ void chatter(int *values, int *last)
{
    values[place()]++;
    if (place() % 1000 == 999)
        printf("thread %d\n", place());
    if (place() == LATE)
        *last = 1;
}
static void prints_and_crashes() { chatter<<<BLOCKS, THREADS>>>(a, is_fixed ? counters : nullptr); }

// run streams_race
static void streams_race()
{
    cudaStream_t one, two;
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    number<<<BLOCKS, THREADS, 0, one>>>(counters);
    add_next<<<BLOCKS, THREADS, 0, is_fixed ? one : two>>>(a, b, counters + LATE, 0);
    cudaMemset(counters, 0, COUNT * sizeof(int));
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(overruns), SCENARIO(neighbours_race), SCENARIO(reads_a_hole), SCENARIO(list_overflows),
        SCENARIO(last_block_without_a_fence), SCENARIO(counter_read_too_soon), SCENARIO(waits_for_a_later_block),
        SCENARIO(prints_and_crashes), SCENARIO(streams_race)};
    for (int **values : {&a, &b, &counters}) {
        cudaMalloc(values, COUNT * sizeof(int));
        number<<<BLOCKS, THREADS>>>(*values);
    }
    cudaMemset(counters, 0, 2 * sizeof(int));
    int status = run_scenario(argc, argv, scenarios);
    for (int *values : {a, b, counters})
        print_digest(values);
    cudaDeviceReset();
    return status;
}
