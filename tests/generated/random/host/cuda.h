/* cuda.h - what a generated kernel needs in order to be a C program. main.c runs its threads. */
#ifndef BARRACUDA_TESTS_RANDOM_HOST_CUDA_H
#define BARRACUDA_TESTS_RANDOM_HOST_CUDA_H
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* These are CUDA's names, reserved or not. NOLINTBEGIN(bugprone-reserved-identifier) */
#define __global__
#define __device__
#define __constant__
#define __noinline__
#define __restrict__
#define __shared__ static
#define __launch_bounds__(threads)

typedef struct {
    unsigned x, y, z;
} HostIndex;
typedef struct {
    unsigned x, y, z, w;
} uint4;
extern HostIndex threadIdx, blockIdx, blockDim;

void run(const unsigned *in, unsigned *out, unsigned *totals, unsigned salt);

/* Threads switch only at a meeting, or here, in a loop that waits. */
void host_pause(void);
#define PAUSE host_pause()

/* All threads must come to a barrier at one line, unless that is 0. The others meet their like at any. */
unsigned host_barrier(int line, bool vote);
unsigned host_ballot(unsigned mask, bool vote);
typedef enum { HOST_INDEXED, HOST_UP, HOST_DOWN, HOST_XOR } HostShuffle;
uint64_t host_shuffle(HostShuffle kind, unsigned mask, uint64_t value, unsigned operand, unsigned width);
#define __syncthreads() host_barrier(__LINE__, false)
#define __barrier_sync(id) host_barrier(0, false)
#define __barrier_sync_count(id, count) ((count) == 32 ? __syncwarp(~0U) : __barrier_sync(id))
#define __syncthreads_count(vote) host_barrier(__LINE__, vote)
#define __syncthreads_or(vote) (host_barrier(__LINE__, vote) != 0)
#define __syncthreads_and(vote) (host_barrier(__LINE__, !(vote)) == 0)
#define __syncwarp(mask) host_reduce(HOST_NOTHING, mask, 0)
#define __ballot_sync(mask, vote) host_ballot(mask, vote)
#define __any_sync(mask, vote) (host_ballot(mask, vote) != 0)
#define __all_sync(mask, vote) (host_ballot(mask, !(vote)) == 0)
#define __shfl_sync(...) host_shuffle(HOST_INDEXED, __VA_ARGS__)
#define __shfl_up_sync(...) host_shuffle(HOST_UP, __VA_ARGS__)
#define __shfl_down_sync(...) host_shuffle(HOST_DOWN, __VA_ARGS__)
#define __shfl_xor_sync(...) host_shuffle(HOST_XOR, __VA_ARGS__)
typedef enum { HOST_NOTHING, HOST_MATCH, HOST_SUM, HOST_LARGEST } HostReduction;
unsigned host_reduce(HostReduction kind, unsigned mask, unsigned value);
#define __match_any_sync(...) host_reduce(HOST_MATCH, __VA_ARGS__)
#define __reduce_add_sync(...) host_reduce(HOST_SUM, __VA_ARGS__)
#define __reduce_max_sync(...) host_reduce(HOST_LARGEST, __VA_ARGS__)
#define __threadfence() ((void)0)
#define __threadfence_block() ((void)0)
#define __nanosleep(time) ((void)0)

/* No thread runs in between, so any update is atomic. */
extern uint64_t host_old, host_new;
#define HOST_UPDATE(place, value, updated) (host_new = (value), host_old = *(place), *(place) = (updated), host_old)
#define atomicAdd(place, value) HOST_UPDATE(place, value, host_old + host_new)
#define atomicSub(place, value) HOST_UPDATE(place, value, host_old - host_new)
#define atomicAnd(place, value) HOST_UPDATE(place, value, host_old &host_new)
#define atomicOr(place, value) HOST_UPDATE(place, value, host_old | host_new)
#define atomicXor(place, value) HOST_UPDATE(place, value, host_old ^ host_new)
#define atomicMin(place, value) HOST_UPDATE(place, value, host_old < host_new ? host_old : host_new)
#define atomicMax(place, value) HOST_UPDATE(place, value, host_old > host_new ? host_old : host_new)
#define atomicExch(place, value) HOST_UPDATE(place, value, host_new)
#define atomicInc(place, value) HOST_UPDATE(place, value, host_old >= host_new ? 0 : host_old + 1)
#define atomicDec(place, value) HOST_UPDATE(place, value, !host_old || host_old > host_new ? host_new : host_old - 1)
#define atomicCAS(place, expected, value) HOST_UPDATE(place, value, host_old == (expected) ? host_new : host_old)

/* The intrinsics are written bit by bit, to owe nothing to the compiler under test. */
int host_count_ones(uint64_t value);
int host_bit_length(uint64_t value);
int host_first_one(uint64_t value);
#define __popc(x) host_count_ones((uint32_t)(x))
#define __popcll(x) host_count_ones(x)
#define __clz(x) (32 - host_bit_length((uint32_t)(x)))
#define __clzll(x) (64 - host_bit_length(x))
#define __ffs(x) host_first_one((uint32_t)(x))
#define __ffsll(x) host_first_one(x)
#define __umulhi(a, b) ((unsigned)((uint64_t)(a) * (b) >> 32))
#define __mulhi(a, b) ((int)((int64_t)(a) * (b) >> 32))
#define __fmul_rn(a, b) ((a) * (b))
#define __dmul_rn(a, b) ((a) * (b))
#define __ldg(place) (*(place))
#define __umul24(a, b) (((a)&0xffffffU) * ((b)&0xffffffU))
#define __mul24(a, b) ((int)((int64_t)((int)((unsigned)(a) << 8) >> 8) * ((int)((unsigned)(b) << 8) >> 8)))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
unsigned __usad(unsigned a, unsigned b, unsigned addend);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __dp4a(unsigned a, unsigned b, unsigned addend);
float __saturatef(float value);
unsigned __brev(unsigned value);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors);
uint64_t __umul64hi(uint64_t a, uint64_t b);
unsigned __float_as_uint(float value);
/* NOLINTEND(bugprone-reserved-identifier) */

/* CUDA puts -0 below +0, and C leaves it open. */
double host_min(double a, double b);
#define fmin(a, b) host_min(a, b)
#define fmax(a, b) (-host_min(-(a), -(b)))
#define fminf(a, b) ((float)fmin(a, b))
#define fmaxf(a, b) ((float)fmax(a, b))
#endif
