/* curand_kernel.h - cuRAND's generators and distributions, for host and device. A seed gives what it gives in cuRAND. */
#pragma once
#define CURAND_KERNEL_H_
#include <barracuda/common/random/distributions.h>
#include <barracuda/common/random/poisson.h>
#include <barracuda/common/random/sobol.h>
#include <curand.h>

/* Only MRG32k3a tells the two apart. */
template <class _State> __BC_RANDOM void skipahead_subsequence(unsigned long long count, _State *state)
{
    skipahead_sequence(count, state);
}
