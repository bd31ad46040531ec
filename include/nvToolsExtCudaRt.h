/* nvToolsExtCudaRt.h - part of nvToolsExt.h. */
#include "nvToolsExt.h"
