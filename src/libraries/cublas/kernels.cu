/* kernels.cu - the device half of the library. barracuda compiles it, and the library embeds the result. */
#include "products.cuh"
#include "triangles.cuh"
#include "vectors.cuh"

#define KERNEL(name, Job, ...)                                                                                         \
    extern "C" __global__ void __launch_bounds__(BLAS_THREADS) blas_##name(const Job job)                              \
    {                                                                                                                  \
        __VA_ARGS__(job);                                                                                              \
    }
#include "kernels.def"
