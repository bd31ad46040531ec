/* fixture.h - what the tests of the loader and of the CUDA APIs share. They run on the simulator, unless
 * BARRACUDA_DEVICE=hsa sends them to ROCr, where they leave out page faults, which are final. */
#ifndef BARRACUDA_TESTS_RUNTIME_FIXTURE_H
#define BARRACUDA_TESTS_RUNTIME_FIXTURE_H
#include "base/arena.h"
#include "target/hsaco/bundle.h"
#include "tests/support/check.h"

#include <stdio.h>

void fixture_open(void);
/* Gives what main returns. */
int fixture_close(void);
bool is_through_hsa(void);

/* kernels.cu, compiled for gfx1100 or gfx1200. */
const char *kernels_path(const char *processor);
BundleMember kernels_for(const char *processor);
Arena *fixture_arena(void);

typedef struct {
    FILE *stream, *file;
    int saved;
} Capture;

Capture capture_begin(FILE *stream);
/* Gives what was written since capture_begin. */
const char *capture_end(Capture capture);

/* Lets a `spin` kernel end. */
void raise_flag(int *flag);
#endif
