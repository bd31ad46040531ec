// Both generators give cuRAND's sequences for a seed, a subsequence and an offset.
//! buffer bits u32 24 values 0
//! buffer reals f64 48 values 0
//! launch draw grid=1 block=4 bits reals
//! check bits
//! check reals atol=1e-5
#include <curand_kernel.h>

template <class State> __host__ __device__ void draw_from(unsigned t, unsigned *bits, double *reals)
{
    State state;
    curand_init(0x123456789abull * t + 1234, t * t * t * 0x9001ull, 1001 * t, &state);
    bits[0] = curand(&state);
    bits[1] = curand(&state);
    reals[0] = curand_uniform(&state);
    reals[1] = curand_uniform_double(&state);
    reals[2] = curand_normal(&state);
    reals[3] = curand_normal(&state);
    reals[4] = curand_normal_double(&state);
    reals[5] = curand_log_normal(&state, 0.5f, 0.25f);
    skipahead(7 + t, &state);
    skipahead_sequence(t, &state);
    bits[2] = curand(&state);
}

__global__ void draw(unsigned *bits, double *reals)
{
    unsigned t = threadIdx.x;
    draw_from<curandState>(t, bits + 6 * t, reals + 12 * t);
    draw_from<curandStatePhilox4_32_10_t>(t, bits + 6 * t + 3, reals + 12 * t + 6);
}
