/* cuda_occupancy.h - kept for programs that include it. Its calculator models NVIDIA's GPUs, and is not provided: ask
 * cudaOccupancyMaxActiveBlocksPerMultiprocessor instead. */
#pragma once
#include <limits.h>
#include <stddef.h>
#include <string.h>
