/* distributions.h - uniform, normal and log-normal values from any of the generators. */
#pragma once
#include <barracuda/common/random/mrg32k3a.h>
#include <barracuda/common/random/philox.h>
#include <barracuda/common/random/xorwow.h>

/* Above 0, and at most 1. */
__BC_RANDOM float _curand_uniform(unsigned bits) { return (float)bits / 4294967296.0f + 0.5f / 4294967296.0f; }
template <class _State> __BC_RANDOM double __finest_uniform(_State *state)
{
    unsigned long long __low = curand(state), __high = curand(state);
    return (double)(__low ^ __high << 21) / 9007199254740992.0 + 0.5 / 9007199254740992.0;
}
__BC_RANDOM double __finest_uniform(curandStateMRG32k3a *state) { return curand_MRG32k3a(state) * 2.3283065498378288e-10; }

template <class _State> __BC_RANDOM float curand_uniform(_State *state) { return _curand_uniform(curand(state)); }
__BC_RANDOM float curand_uniform(curandStateMRG32k3a *state) { return (float)__finest_uniform(state); }
template <class _State> __BC_RANDOM double curand_uniform_double(_State *state) { return __finest_uniform(state); }
__BC_RANDOM double curand_uniform_double(curandStatePhilox4_32_10 *state) { return (curand(state) + 1.0) / 4294967296.0; }

__BC_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    uint4 __bits = curand4(state);
    return make_float4(_curand_uniform(__bits.x), _curand_uniform(__bits.y), _curand_uniform(__bits.z), _curand_uniform(__bits.w));
}

__BC_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    double __first = __finest_uniform(state);
    return make_double2(__first, __finest_uniform(state));
}

/* Box and Muller's transform. `f` ends the names of the math functions, and `suffix` those of cuRAND's.
 * A kept value of the other kind is dropped, and a log-normal one has the parameters of the call that made it. */
#define __BC_NORMAL(T, f, suffix, uniform) \
    template <class _State> __BC_RANDOM T##2 curand_normal2##suffix(_State *state) \
    { \
        T __radius = sqrt##f(-2 * log##f(uniform(state))), __angle = (T)6.283185307179586 * uniform(state); \
        return make_##T##2(__radius * sin##f(__angle), __radius * cos##f(__angle)); \
    } \
    template <class _State> __BC_RANDOM T##2 curand_log_normal2##suffix(_State *state, T mean, T deviation) \
    { \
        T##2 __two = curand_normal2##suffix(state); \
        return make_##T##2(exp##f(mean + deviation * __two.x), exp##f(mean + deviation * __two.y)); \
    } \
    template <class _State> __BC_RANDOM T curand_normal##suffix(_State *state) \
    __BC_ONE_OF_TWO(T, suffix, __kept_normal, curand_normal2##suffix(state)) \
    template <class _State> __BC_RANDOM T curand_log_normal##suffix(_State *state, T mean, T deviation) \
    __BC_ONE_OF_TWO(T, suffix, __kept_log_normal, curand_log_normal2##suffix(state, mean, deviation))
#define __BC_ONE_OF_TWO(T, suffix, kind, draw) \
    { \
        bool __is_kept = state->boxmuller_flag##suffix == kind; \
        state->boxmuller_flag##suffix = __is_kept ? __kept_nothing : kind; \
        if (__is_kept) \
            return state->boxmuller_extra##suffix; \
        T##2 __two = draw; \
        state->boxmuller_extra##suffix = __two.y; \
        return __two.x; \
    }
__BC_NORMAL(float, f, , curand_uniform)
__BC_NORMAL(double, , _double, __finest_uniform)

/* Philox also gives four values at once, which are two pairs. */
#define __BC_TWO_PAIRS(T, draw) \
    { \
        T##2 __first = draw, __second = draw; \
        return make_##T##4(__first.x, __first.y, __second.x, __second.y); \
    }
#define __BC_FOUR_NORMALS(T, suffix) \
    __BC_RANDOM T##4 curand_normal4##suffix(curandStatePhilox4_32_10 *state) \
    __BC_TWO_PAIRS(T, curand_normal2##suffix(state)) \
    __BC_RANDOM T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10 *state, T mean, T deviation) \
    __BC_TWO_PAIRS(T, curand_log_normal2##suffix(state, mean, deviation))
__BC_FOUR_NORMALS(float, )
__BC_FOUR_NORMALS(double, _double)
__BC_RANDOM double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
__BC_TWO_PAIRS(double, curand_uniform2_double(state))
