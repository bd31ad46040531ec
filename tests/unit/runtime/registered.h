/* registered.h - kernels.cu as a whole program has it: registered, and known by the addresses of host objects. */
#ifndef BARRACUDA_TESTS_RUNTIME_REGISTERED_H
#define BARRACUDA_TESTS_RUNTIME_REGISTERED_H
#include "barracuda/registration.h"
#include "tests/unit/runtime/fixture.h"

#define OK(call) FAILS(call, cudaSuccess)
#define FAILS(call, error) check_error((int)(call), (int)(error), __FILE__, __LINE__)
#define LINE(count) ((dim3){(count), 1, 1})

extern int counter, table[4], shared_total;

void register_kernels(void);
const void *stub(const char *kernel);
cudaError_t launch_one(const char *kernel, cudaStream_t stream, void *first, void *second);
int *pinned_words(size_t count);
bool check_error(int got, int want, const char *file, int line);
#endif
