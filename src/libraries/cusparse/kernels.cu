/* kernels.cu - the device half of cuSPARSE. barracuda compiles it, and the library embeds the result. */
#include "conversions.cuh"
#include "products.cuh"
#include "solvers.cuh"
#include "spgemm.cuh"

#define KERNEL(name, ...) DEFINE_KERNEL(cusparse_##name, __VA_ARGS__)
#include "kernels.def"
