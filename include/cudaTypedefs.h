/* cudaTypedefs.h - types for the driver calls that libraries look up with cuGetProcAddress. */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H
#include "cuda.h"

typedef __typeof__(cuGetProcAddress) *PFN_cuGetProcAddress, *PFN_cuGetProcAddress_v12000;
typedef __typeof__(cuTensorMapEncodeTiled) *PFN_cuTensorMapEncodeTiled, *PFN_cuTensorMapEncodeTiled_v12000;
typedef __typeof__(cuTensorMapEncodeIm2col) *PFN_cuTensorMapEncodeIm2col, *PFN_cuTensorMapEncodeIm2col_v12000;
#endif
