/* clock.h - the count of cycles. The hardware's counter ticks at 100 MHz, so it is scaled to the device's clock rate. */
#pragma once

extern "C" {
inline __device__ unsigned __barracuda_cycles_per_tick = 25; /* the loader sets it */
}

__BC_DEVICE long long clock64()
{
    return (long long)(__builtin_clock() * __builtin_load_invariant(&__barracuda_cycles_per_tick));
}
