/* job.h - what the host and the kernels of cuFFT agree on. For C and for CUDA. */
#ifndef BARRACUDA_CUFFT_JOB_H
#define BARRACUDA_CUFFT_JOB_H

/* How a line lies in memory. Half a line is enough if the other half mirrors it, as in the transform of a real one. */
typedef enum { FORM_COMPLEX, FORM_REAL, FORM_HALF } Form;

typedef struct {
    const void *input;
    void *output;
    const void *filter;
    int sign; /* 1 forward, -1 inverse */
} TransformJob;
#endif
