/* Linked into each test of the libraries, so that the program has code for one processor, as a user's would. */
#include <cuda_runtime.h>

__global__ void negate(float *value) { *value = -*value; }

void negate_on_device(float *value) { negate<<<1, 1>>>(value); }
