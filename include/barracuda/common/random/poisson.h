/* poisson.h - counts with a Poisson distribution. The method depends on the mean, at the same limits as in cuRAND. */
#pragma once
#include <barracuda/common/random/distributions.h>

__BC_RANDOM bool __poisson_is_nearly_normal(double mean) { return mean > 4000; }

/* Knuth's method: how many uniform factors it takes to bring e^mean down to 1, less one. */
template <class _State> __BC_RANDOM unsigned __poisson_by_products(_State *state, float mean)
{
    unsigned __count = 0;
    for (float __left = expf(mean); (__left *= curand_uniform(state)) > 1;)
        __count++;
    return __count;
}

/* A distribution close to Poisson's that is easy to invert: P(X < x) = (1 + exp(slope (mean - x) - offset))^-2. */
struct __poisson_envelope {
    float __mean, __slope, __offset;

    __host__ __device__ explicit __poisson_envelope(float mean)
        : __mean(mean), __slope(1.4324803f / sqrtf(mean - 0.12400979f) + 0.00025361075f),
          __offset(0.21096735f / sqrtf(mean - 1.9738116f) + 0.94201734f) {}

    __host__ __device__ float __share_below(float x) const
    {
        float __root = 1 + expf(__slope * (__mean - x) - __offset);
        return 1 / (__root * __root);
    }
    __host__ __device__ float __quantile(float share) const
    {
        return __mean - (__offset + logf(1 / sqrtf(share) - 1)) / __slope;
    }
};

/* Draws from the envelope, and keeps a count as often as Poisson's probability fills 1.3 times the envelope's. */
template <class _State> __BC_RANDOM unsigned __poisson_by_rejection(_State *state, float mean)
{
    const __poisson_envelope __envelope(mean);
    for (;;) {
        float __count = floorf(__envelope.__quantile(curand_uniform(state)));
        float __bound = 1.3f * (__envelope.__share_below(__count + 1) - __envelope.__share_below(__count));
        float __probability = expf(fmaf(__count, logf(mean), -mean) - (float)lgamma(__count + 1.0));
        if (curand_uniform(state) * __bound < __probability && __bound >= 1e-20f)
            return (unsigned)__count;
    }
}

__BC_RANDOM unsigned __poisson_from_normal(double normal, double mean) { return (unsigned)(sqrt(mean) * normal + mean + 0.5); }

template <class _State> __BC_RANDOM unsigned curand_poisson(_State *state, double mean)
{
    if (__poisson_is_nearly_normal(mean))
        return __poisson_from_normal(curand_normal_double(state), mean);
    return mean >= 64 ? __poisson_by_rejection(state, (float)mean) : __poisson_by_products(state, (float)mean);
}

__BC_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double mean)
{
    if (__poisson_is_nearly_normal(mean)) {
        double4 __normals = curand_normal4_double(state);
        return make_uint4(__poisson_from_normal(__normals.x, mean), __poisson_from_normal(__normals.y, mean),
                          __poisson_from_normal(__normals.z, mean), __poisson_from_normal(__normals.w, mean));
    }
    uint4 __counts = {};
#pragma unroll 1
    for (int __i = 0; __i < 4; __i++)
        __counts = make_uint4(__counts.y, __counts.z, __counts.w, curand_poisson(state, mean));
    return __counts;
}
