// Kernels of many shapes, some of which must spill or split their values.
namespace bitonic_sort {
#include "../../../programs/cases/kernel-bitonic-sort.cu"
}
namespace histogram {
#include "../../../programs/cases/kernel-histogram.cu"
}
namespace layernorm {
#include "../../../programs/cases/kernel-layernorm.cu"
}
namespace mandelbrot {
#include "../../../programs/cases/kernel-mandelbrot.cu"
}
namespace nbody {
#include "../../../programs/cases/kernel-nbody.cu"
}
namespace reduce {
#include "../../../programs/cases/kernel-reduce.cu"
}
namespace scan {
#include "../../../programs/cases/kernel-scan.cu"
}
namespace sgemm_tiled {
#include "../../../programs/cases/kernel-sgemm-tiled.cu"
}
namespace spmv_csr {
#include "../../../programs/cases/kernel-spmv-csr.cu"
}
namespace stencil_2d {
#include "../../../programs/cases/kernel-stencil-2d.cu"
}
namespace break_continue_return {
#include "../../../programs/cases/flow-break-continue-return.cu"
}
namespace irreducible {
#include "../../../programs/cases/flow-irreducible.cu"
}
namespace recursion {
#include "../../../programs/cases/flow-recursion.cu"
}
namespace swapped_variables {
#include "../../../programs/cases/flow-swapped-variables.cu"
}
namespace divergent_loop {
#include "../../../programs/cases/pressure-divergent-loop.cu"
}
