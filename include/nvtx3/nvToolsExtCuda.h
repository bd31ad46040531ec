/* nvToolsExtCuda.h - where version 3 of NVTX keeps it. */
#include "../nvToolsExtCuda.h"
