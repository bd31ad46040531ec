/* filter.h - the fixed half of Bluestein's convolution (see steps.h). */
#ifndef BARRACUDA_CUFFT_FILTER_H
#define BARRACUDA_CUFFT_FILTER_H
#include "libraries/common/call.h"
#include "libraries/cufft/steps.h"

/* The transform of the conjugate chirp, over the convolution's length, from cudaMalloc. NULL if the axis needs none. */
void *filter_for(Call *call, const Problem *problem, int axis);
#endif
