/* cuda_device_runtime_api.h - under -rdc=true, device code has these calls without including anything. */
#include "cuda_runtime_api.h"
