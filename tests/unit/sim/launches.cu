// Launches that the simulator treats in a way of their own: brief ones, and those that are spread over threads.
#include <cstdio>
#include <cstring>

__global__ void set(volatile int *flag, int value)
{
    *flag = value;
}

__global__ void wait_for(volatile int *flag, int value)
{
    while (*flag != value) {
    }
}

__global__ void count_residues(unsigned *bins, unsigned *others)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&bins[i * i % 3001], i);
    if (i % 1000 == 0)
        atomicAdd(&others[i % 7], 1);
}

// Nobody waits for these through the runtime, and the last ones turn out not to be brief at all.
bool brief_launches_run()
{
    volatile int *flag;
    cudaStream_t other;
    cudaMallocHost((void **)&flag, sizeof *flag);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    for (int round = 1; round <= 200; round++) {
        set<<<1, 1>>>(flag, round);
        while (round % 2 ? *flag != round : cudaStreamQuery(0) == cudaErrorNotReady) {
        }
        wait_for<<<1, 1>>>(flag, round % 50 ? round : -round);
        if (round % 50 == 0)
            set<<<1, 1, 0, other>>>(flag, -round);
        cudaStreamSynchronize(0);
    }
    return cudaDeviceSynchronize() == cudaSuccess && *flag == -200;
}

bool no_addition_is_lost()
{
    const unsigned threads = 1 << 18;
    unsigned *bins, *others, wanted_bins[3001] = {}, wanted_others[7] = {};
    cudaMallocManaged(&bins, sizeof wanted_bins);
    cudaMallocManaged(&others, sizeof wanted_others);
    memset(bins, 0, sizeof wanted_bins);
    memset(others, 0, sizeof wanted_others);
    count_residues<<<threads / 128, 128>>>(bins, others);
    for (unsigned i = 0; i < threads; i++) {
        wanted_bins[i * i % 3001] += i;
        wanted_others[i % 7] += i % 1000 == 0;
    }
    return cudaDeviceSynchronize() == cudaSuccess && !memcmp(bins, wanted_bins, sizeof wanted_bins) &&
           !memcmp(others, wanted_others, sizeof wanted_others);
}

int main(int argc, char **argv)
{
    return !(argc > 1 && !strcmp(argv[1], "brief") ? brief_launches_run() : no_addition_is_lost());
}
