// The microbenchmarks that would set the timing model's constants. constants.sh runs them.
//
// Each does the same thing for fewer rounds and for more, so that the difference leaves out the launch and the first,
// cold, round. It prints a row: the constant, its unit, the work that the longer run adds, and its extra nanoseconds.
// `constants WGPS` does little work, as befits a simulated card with that many workgroup processors.
#include "../../../../examples/ladder/ladder.h"
#include <cuda_fp16.h>
#include <mma.h>

const int UNROLL = 64, FULL_BLOCK = 1024, WAVES_PER_SIMD = FULL_BLOCK / 32 / 4, KIB = 1024, MIB = KIB * KIB;

// The two runs are two kernels, because a profile sums the launches of one.
template <class Work, bool IS_LONGER> __global__ __launch_bounds__(FULL_BLOCK) void run(Work work, int rounds, float *sink)
{
    sink[threadIdx.x] = work(rounds);
}

struct Fma {
    __device__ static float step(float x) { return fmaf(x, x, 0.25f); }
};
struct DoubleFma {
    __device__ static double step(double x) { return fma(x, x, 0.25); }
};
struct Multiply {
    __device__ static unsigned step(unsigned x) { return x * x; }
};
struct Transcendental {
    __device__ static float step(float x)
    {
        asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
        return x;
    }
};

// With one wave this shows an operation's latency, and with many its issue cycles.
template <class Operation, bool IS_CROWDED> struct Chain {
    __device__ float operator()(int rounds) const
    {
        decltype(Operation::step(0)) x = threadIdx.x;
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
#pragma unroll
            for (int i = 0; i < UNROLL; i++)
                x = Operation::step(x);
        return x;
    }
};

struct Products {
    __device__ float operator()(int rounds) const
    {
        using namespace nvcuda::wmma;
        fragment<matrix_a, 16, 16, 16, half, row_major> a;
        fragment<matrix_b, 16, 16, 16, half, col_major> b;
        fragment<accumulator, 16, 16, 16, float> sum;
        fill_fragment(a, half(rounds));
        fill_fragment(b, half(rounds));
        fill_fragment(sum, 0.0f);
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
#pragma unroll
            for (int i = 0; i < 4; i++)
                mma_sync(sum, a, b, sum);
        return sum.x[0];
    }
};

struct Branches {
    __device__ float operator()(int rounds) const
    {
        unsigned x = rounds;
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
            x = x * x + 1;
        return x;
    }
};

struct Barriers {
    __device__ float operator()(int rounds) const
    {
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
#pragma unroll
            for (int i = 0; i < UNROLL; i++)
                asm volatile("bar.sync 0;" ::: "memory");
        return 0;
    }
};

// Each word holds its own offset. The lanes are STRIDE words apart.
template <int STRIDE> struct SharedChase {
    __device__ float operator()(int rounds) const
    {
        __shared__ unsigned words[FULL_BLOCK];
        words[threadIdx.x] = 4 * threadIdx.x;
        __syncthreads();
        unsigned offset = 4 * STRIDE * (threadIdx.x % 32);
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
#pragma unroll
            for (int i = 0; i < UNROLL; i++)
                offset = *(unsigned *)((char *)words + offset);
        return offset;
    }
};

// A ring of offsets, one in each 256 bytes. Its size decides which cache holds it. LEVEL only tells the kernels apart.
const int HOP_BYTES = 256;
template <int LEVEL> struct Chase {
    const char *ring;

    __device__ float operator()(int rounds) const
    {
        unsigned offset = threadIdx.x * 4; // differs between lanes, or the loads would be scalar
#pragma unroll 1
        for (int round = 0; round < rounds; round++)
#pragma unroll
            for (int i = 0; i < UNROLL; i++)
                offset = *(const unsigned *)(ring + offset);
        return offset;
    }
};

template <int LEVEL> struct Stream {
    const float4 *items;
    unsigned mask, step;

    __device__ float operator()(int rounds) const
    {
        float sum = 0;
#pragma unroll 4
        for (int round = 0; round < rounds; round++) {
            float4 item = items[(blockIdx.x * FULL_BLOCK + threadIdx.x + round * step) & mask];
            sum += item.x + item.y + item.z + item.w;
        }
        return sum;
    }
};

struct Atomics {
    float *total;

    __device__ float operator()(int rounds) const
    {
        for (int round = 0; round < rounds && threadIdx.x % 32 == 0; round++)
            atomicAdd((unsigned *)total, round);
        return 0;
    }
};

static bool is_quick;
static int wgps, scale, memory_bytes;
static char *memory, *spoiler;
static float *sink;

// The best of several, each with empty caches.
template <class Work, bool IS_LONGER> static double nanoseconds(Work work, int blocks, int threads, int rounds)
{
    cudaEvent_t start, end;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&end));
    float best = 1e30f, milliseconds;
    for (int attempt = 0; attempt < (is_quick ? 1 : 5); attempt++) {
        if (!is_quick)
            require(cudaMemset(spoiler, attempt, memory_bytes));
        require(cudaEventRecord(start));
        run<Work, IS_LONGER><<<blocks, threads>>>(work, rounds, sink);
        require(cudaGetLastError());
        require(cudaEventRecord(end));
        require(cudaEventSynchronize(end));
        require(cudaEventElapsedTime(&milliseconds, start, end));
        best = fminf(best, milliseconds);
    }
    require(cudaEventDestroy(start));
    require(cudaEventDestroy(end));
    return 1e6 * best;
}

struct Plan {
    int blocks, threads, rounds, added_rounds;
    double work_per_round;
};

template <class Work> static void measure(const char *constant, const char *unit, Work work, Plan plan)
{
    double shorter = nanoseconds<Work, false>(work, plan.blocks, plan.threads, plan.rounds);
    double longer = nanoseconds<Work, true>(work, plan.blocks, plan.threads, plan.rounds + plan.added_rounds);
    std::printf("%s %s %.0f %.0f\n", constant, unit, plan.work_per_round * plan.added_rounds, longer - shorter);
}

template <class Operation> static void measure_operation(const char *latency, const char *issue)
{
    measure(latency, "cycles", Chain<Operation, false>(), {1, 32, 1, 8 * scale, UNROLL});
    measure(issue, "cycles", Chain<Operation, true>(), {1, FULL_BLOCK, 1, 4 * scale, UNROLL * WAVES_PER_SIMD});
}

// `laps` more follow the first. With none, both runs stay within the first, and find nothing in the caches.
template <int LEVEL> static void measure_latency(const char *constant, int bytes, int laps)
{
    unsigned *ring = (unsigned *)std::calloc(bytes, 1);
    for (int hop = 0; hop < bytes; hop += HOP_BYTES)
        for (int lane = 0; lane < 32; lane++)
            ring[hop / 4 + lane] = (hop + HOP_BYTES) % bytes + 4 * lane;
    require(cudaMemcpy(memory, ring, bytes, cudaMemcpyHostToDevice));
    std::free(ring);
    int lap = bytes / HOP_BYTES / UNROLL;
    measure(constant, "cycles", Chase<LEVEL>{memory}, {1, 32, laps ? lap : 1, laps ? laps * lap : lap - 1, UNROLL});
}

static void measure_bandwidths()
{
    const float4 *items = (const float4 *)memory;
    const unsigned block_bytes = FULL_BLOCK * sizeof(float4), blocks = 2 * wgps, threads = blocks * FULL_BLOCK;
    auto mask = [](unsigned bytes) { return unsigned(bytes / sizeof(float4) - 1); };
    double grid_bytes = blocks * block_bytes;
    measure("L0_BYTES_PER_CYCLE", "bytes/cycle", Stream<0>{items, mask(block_bytes), FULL_BLOCK},
            {1, FULL_BLOCK, 4, 64 * scale, block_bytes / 2});
    measure("L2_BYTES_PER_CYCLE", "bytes/cycle", Stream<1>{items, mask(512 * KIB), 5 * FULL_BLOCK},
            {wgps, FULL_BLOCK, 32, 32 * scale, block_bytes});
    int rounds = memory_bytes / grid_bytes, lap = 16 * MIB / grid_bytes + 1;
    measure("bandwidth", "GB/s", Stream<2>{items, mask(memory_bytes), threads},
            {int(blocks), FULL_BLOCK, rounds / 4, rounds / 2, grid_bytes});
    measure("INFINITY_SPEEDUP", "times", Stream<3>{items, mask(16 * MIB), threads},
            {int(blocks), FULL_BLOCK, 2 * lap, lap * scale, grid_bytes});
}

int main(int count, char **arguments)
{
    int kilohertz;
    is_quick = count > 1;
    require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
    require(cudaDeviceGetAttribute(&wgps, cudaDevAttrMultiProcessorCount, 0));
    wgps = is_quick ? std::atoi(arguments[1]) : wgps;
    scale = is_quick ? 1 : 256;
    memory_bytes = (is_quick ? 32 : 256) * MIB;
    require(cudaMalloc(&memory, memory_bytes));
    require(cudaMalloc(&spoiler, is_quick ? 1 : memory_bytes));
    require(cudaMalloc(&sink, FULL_BLOCK * sizeof(float)));
    require(cudaMemset(memory, 0, memory_bytes));
    std::printf("%d %d\n", kilohertz / 1000, wgps);

    measure_bandwidths();
    measure_operation<Fma>("VALU.latency", "VALU.issue");
    measure_operation<DoubleFma>("DOUBLE.latency", "DOUBLE.issue");
    measure_operation<Multiply>("MULTIPLY.latency", "MULTIPLY.issue");
    measure_operation<Transcendental>("TRANS.latency", "TRANS.issue");
    measure("matrix_cycles", "cycles", Products(), {1, FULL_BLOCK, 1, 4 * scale, 4 * WAVES_PER_SIMD});
    measure("BRANCH.latency", "cycles", Branches(), {1, 32, 1, 256 * scale, 1});
    measure("BARRIER_LATENCY", "cycles", Barriers(), {1, 64, 1, 8 * scale, UNROLL});
    measure("LDS_LATENCY", "cycles", SharedChase<1>(), {1, 32, 1, 8 * scale, UNROLL});
    // Each of the two sets of banks serves 16 waves, with 32 turns for each load.
    measure("LDS.issue", "cycles", SharedChase<32>(), {1, FULL_BLOCK, 1, scale, UNROLL * 16 * 32});
    measure_latency<0>("L0_LATENCY", 16 * KIB, 8 * scale);
    measure_latency<1>("L2_LATENCY", 768 * KIB, scale);
    measure_latency<2>("INFINITY_LATENCY", (is_quick ? 16 : 24) * MIB, 1);
    measure_latency<3>("MEMORY_LATENCY", 4 * MIB, 0);
    measure("ATOMIC_CYCLES", "cycles", Atomics{(float *)memory}, {wgps, FULL_BLOCK, 8, 16 * scale, 32.0 * wgps});
}
