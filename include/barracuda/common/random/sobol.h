/* sobol.h - Sobol's quasi-random sequence, in the order of Antonov and Saleev. A state follows one dimension. */
#pragma once
#include <barracuda/common/random/distributions.h>

template <class _Bits> struct __sobol_state {
    _Bits i, x, c; /* the index of the next point, that point, and a shift that is 0 here */
    _Bits direction_vectors[8 * sizeof(_Bits)];
};
typedef __sobol_state<unsigned> curandStateSobol32, curandStateSobol32_t;
typedef __sobol_state<unsigned long long> curandStateSobol64, curandStateSobol64_t;

/* Each bit of the index's Gray code adds one direction. */
template <class _Bits> __BC_RANDOM _Bits __sobol_point(const _Bits *directions, _Bits index)
{
    _Bits __point = 0;
    for (_Bits __code = index ^ index >> 1; __code; __code &= __code - 1)
        __point ^= directions[__builtin_ctzll(__code)];
    return __point;
}

template <class _Bits> __BC_RANDOM float __sobol_uniform(_Bits bits)
{
    return _curand_uniform((unsigned)(bits >> (8 * sizeof bits - 32)));
}

__BC_RANDOM double __sobol_middle(unsigned bits) { return (bits + 0.5) / 4294967296.0; }
__BC_RANDOM double __sobol_middle(unsigned long long bits) { return ((double)(bits >> 11) + 0.5) / 9007199254740992.0; }
__BC_RANDOM double __sobol_uniform_double(unsigned bits) { return (bits + 1.0) / 4294967296.0; }
__BC_RANDOM double __sobol_uniform_double(unsigned long long bits) { return __sobol_middle(bits); }

/* A normal value inverts the distribution, since a transform of pairs would spoil the even spread. The upper half
 * mirrors the lower, where floating point is finer. They are templates since plain C++ has no normcdfinv. */
template <class _Bits> __BC_RANDOM float __sobol_normal(_Bits bits)
{
    return (bits > ~bits ? -1 : 1) * normcdfinvf(__sobol_uniform(bits > ~bits ? ~bits : bits));
}
template <class _Bits> __BC_RANDOM double __sobol_normal_double(_Bits bits)
{
    return (bits > ~bits ? -1 : 1) * normcdfinv(__sobol_middle(bits > ~bits ? ~bits : bits));
}

template <class _Bits> __BC_RANDOM void skipahead(unsigned long long count, __sobol_state<_Bits> *state)
{
    state->i += (_Bits)count;
    state->x = state->c ^ __sobol_point(state->direction_vectors, state->i);
}

template <class _Bits>
__BC_RANDOM void curand_init(const _Bits *directions, unsigned long long offset, __sobol_state<_Bits> *state)
{
    for (unsigned __i = 0; __i < 8 * sizeof(_Bits); __i++)
        state->direction_vectors[__i] = directions[__i];
    state->i = state->c = 0;
    skipahead(offset, state);
}

/* From one index to the next, the Gray code changes only where the lowest zero is. */
template <class _Bits> __BC_RANDOM _Bits curand(__sobol_state<_Bits> *state)
{
    _Bits __point = state->x, __highest = ~(_Bits(-1) >> 1);
    state->x ^= state->direction_vectors[__builtin_ctzll(_Bits(~state->i++ | __highest))];
    return __point;
}

#define __BC_SOBOL_DISTRIBUTIONS(T, f, suffix) \
    template <class _Bits> __BC_RANDOM T curand_uniform##suffix(__sobol_state<_Bits> *state) \
    { return __sobol_uniform##suffix(curand(state)); } \
    template <class _Bits> __BC_RANDOM T curand_normal##suffix(__sobol_state<_Bits> *state) \
    { return __sobol_normal##suffix(curand(state)); } \
    template <class _Bits> __BC_RANDOM T curand_log_normal##suffix(__sobol_state<_Bits> *state, T mean, T deviation) \
    { return exp##f(mean + deviation * curand_normal##suffix(state)); }
__BC_SOBOL_DISTRIBUTIONS(float, f, )
__BC_SOBOL_DISTRIBUTIONS(double, , _double)

/* The other methods take several values for each count, which a quasi-random sequence does not allow. */
template <class _Bits> unsigned curand_poisson(__sobol_state<_Bits> *state, double mean) = delete;
