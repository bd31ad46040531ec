/* surface_functions.h - part of cuda_runtime.h. */
#include "cuda_runtime.h"
