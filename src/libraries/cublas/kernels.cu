/* kernels.cu - the device half of cuBLAS. barracuda compiles it, and the library embeds the result. */
#include "factors.cuh"
#include "fp8.cuh"
#include "gemm.cuh"
#include "level1.cuh"
#include "level2.cuh"

#define KERNEL(name, ...) DEFINE_KERNEL(cublas_##name, __VA_ARGS__)
#include "kernels.def"
