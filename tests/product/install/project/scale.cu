#include "scale.h"

__device__ int offset = 100;

#ifdef __CUDA_ARCH__
#include "factor.h"

__device__ int scale(int value)
{
    return FACTOR * value;
}
#endif
