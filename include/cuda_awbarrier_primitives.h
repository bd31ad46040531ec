/* cuda_awbarrier_primitives.h - barriers that are objects in shared memory, at which arriving and waiting are two steps. */
#pragma once
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
__host__ __device__ __forceinline__ uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }

__device__ __forceinline__ void __mbarrier_init(__mbarrier_t *barrier, uint32_t count)
{
    asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count));
}

__device__ __forceinline__ void __mbarrier_inval(__mbarrier_t *) {}

__device__ __forceinline__ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    __mbarrier_token_t __token;
    asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(__token) : "l"(barrier));
    return __token;
}

/* Later phases no longer wait for this thread. */
__device__ __forceinline__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    __mbarrier_token_t __token;
    asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(__token) : "l"(barrier));
    return __token;
}

/* Whether the phase in which the token was given is over. */
__device__ __forceinline__ bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    unsigned __is_over;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(__is_over) : "l"(barrier), "l"(token));
    return __is_over;
}

__device__ __forceinline__ bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    unsigned __is_over;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(__is_over) : "l"(barrier), "r"((unsigned)parity));
    return __is_over;
}

__device__ __forceinline__ uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    uint32_t __count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(token));
    return __count;
}
#endif
