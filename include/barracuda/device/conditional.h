/* conditional.h - steering a graph from a kernel. A handle is the address of its value, with a flag in the lowest bit. */
#pragma once
#include <driver_types.h>

extern "C" __BC_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value)
{
    *(volatile unsigned *)(handle & ~1ull) = value;
}
