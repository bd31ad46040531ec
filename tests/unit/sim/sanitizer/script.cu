/* Does what test_races.c has planned: at each step, a synchronisation and then one access by some of the threads. */
#include "script.h"

template <class T> static __device__ void act(const Act &step, unsigned char *place, unsigned long long &sum)
{
    if (step.kind == READS)
        sum += *(T *)place;
    else
        *(T *)place = (T)(0x0101010101010101 * (blockIdx.x * THREADS + threadIdx.x + 1));
}

extern "C" __global__ void follow(const Act *script, unsigned char *global, unsigned long long *sums)
{
    __shared__ __align__(8) unsigned char shared[MEMORY_BYTES];
    unsigned long long sum = 0;
    for (const Act *step = script; step < script + STEPS; step++) {
        if (step->meeting == BLOCK_MEETS)
            __syncthreads();
        else if (step->meeting != NONE_MEET)
            __syncwarp(step->meeting == WARP_MEETS ? ~0u : 0xffffu << (threadIdx.x & 16));
        int offset = step->offsets[blockIdx.x * THREADS + threadIdx.x];
        unsigned char *place = (step->is_shared ? shared : global) + offset;
        if (offset < 0)
            continue;
        if (step->kind == UPDATES)
            atomicAdd((unsigned *)place, 0);
        else if (step->size == 1)
            act<unsigned char>(*step, place, sum);
        else if (step->size == 4)
            act<unsigned>(*step, place, sum);
        else
            act<unsigned long long>(*step, place, sum);
    }
    sums[blockIdx.x * THREADS + threadIdx.x] = sum;
}
