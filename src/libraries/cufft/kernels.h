/* kernels.h - the kernel of a step, which NVRTC compiles when a plan first needs it. */
#ifndef BARRACUDA_CUFFT_KERNELS_H
#define BARRACUDA_CUFFT_KERNELS_H
#include "libraries/common/call.h"
#include "libraries/cufft/steps.h"

typedef struct {
    Kernels *kernels; /* of one kernel. It lasts as long as the process, and other plans with the same step share it */
    Grid grid;
} StepKernel;

StepKernel kernel_for(Call *call, const Problem *problem, const Step *step);
#endif
