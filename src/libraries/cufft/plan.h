/* plan.h - what the many ways to ask cuFFT for a plan come down to. */
#ifndef BARRACUDA_CUFFT_PLAN_H
#define BARRACUDA_CUFFT_PLAN_H
#include "libraries/cufft/steps.h"

#include <cufft.h>

/* A Problem, or why the arguments describe none. */
typedef struct {
    cufftResult fault;
    cufftType type;
    Problem problem;
} Request;

/* `work_size` may be NULL. */
cufftResult plan_make(cufftHandle handle, Request request, size_t *work_size);
cufftResult plan_create_and_make(cufftHandle *handle, Request request);
cufftResult plan_measure(Request request, size_t *work_size);
/* The same, for a handle that must exist. */
cufftResult plan_measure_for(cufftHandle handle, Request request, size_t *work_size);
#endif
