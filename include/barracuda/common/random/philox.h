/* philox.h - the generator of Salmon and others' "Parallel random numbers: as easy as 1, 2, 3" (2011). */
#pragma once
#include <barracuda/common/random/random.h>

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; /* the words of `output` that are used up */
    __BC_KEPT_VALUES
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__BC_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
#pragma unroll
    for (int __round = 0; __round < 10; __round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long __a = 0xd2511f53ull * counter.x, __b = 0xcd9e8d57ull * counter.z;
        counter = make_uint4((unsigned)(__b >> 32) ^ counter.y ^ key.x, (unsigned)__b,
                             (unsigned)(__a >> 32) ^ counter.w ^ key.y, (unsigned)__a);
    }
    return counter;
}

__BC_RANDOM void __philox_advance(curandStatePhilox4_32_10 *state, unsigned long long low, unsigned long long high)
{
    unsigned long long __low = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + low;
    unsigned long long __high = ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + high + (__low < low);
    state->ctr = make_uint4((unsigned)__low, (unsigned)(__low >> 32), (unsigned)__high, (unsigned)(__high >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

__BC_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    unsigned __used = state->STATE + (unsigned)(count % 4);
    state->STATE = __used % 4;
    __philox_advance(state, count / 4 + __used / 4, 0);
}

__BC_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    __philox_advance(state, 0, count);
}

__BC_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                             curandStatePhilox4_32_10 *state)
{
    *state = curandStatePhilox4_32_10();
    state->key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    state->STATE = (unsigned)(offset % 4);
    __philox_advance(state, offset / 4, sequence);
}

__BC_RANDOM unsigned curand(curandStatePhilox4_32_10 *state)
{
    uint4 __words = state->output;
    unsigned __index = state->STATE;
    state->STATE = (__index + 1) % 4;
    if (__index == 3)
        __philox_advance(state, 1, 0);
    return __index < 2 ? (__index ? __words.y : __words.x) : __index == 2 ? __words.z : __words.w;
}

__BC_RANDOM uint4 curand4(curandStatePhilox4_32_10 *state)
{
    uint4 __a = state->output;
    __philox_advance(state, 1, 0);
    uint4 __b = state->output;
    switch (state->STATE) {
    case 1: return make_uint4(__a.y, __a.z, __a.w, __b.x);
    case 2: return make_uint4(__a.z, __a.w, __b.x, __b.y);
    case 3: return make_uint4(__a.w, __b.x, __b.y, __b.z);
    default: return __a;
    }
}
