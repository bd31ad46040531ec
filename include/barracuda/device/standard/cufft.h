/* cufft.h - the types that kernels share with host code that calls cuFFT. barracuda does not provide that library. */
#pragma once
#include <cuComplex.h>
#include <stdint.h>

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef int cufftHandle;
