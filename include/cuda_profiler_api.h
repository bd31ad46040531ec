/* cuda_profiler_api.h - marks for an outside profiler. There is none to tell, so these only start the device. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__
#include "barracuda/common/api.h"
#include "driver_types.h"

__BC_API_BEGIN
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
__BC_API_END
#endif
