#include "tests/unit/runtime/registered.h"

int counter, table[4], shared_total = 100;

static const char *const kernels[] = {"add",         "append",        "spin",           "geometry", "reverse",
                                      "narrow",      "use_variables", "recurse",        "trap",     "insist",
                                      "print_forms", "print_thread",  "add_to_managed", "absent"};

void register_kernels(void)
{
    const void *image = kernels_for("gfx1100").bytes;
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        __barracudaRegisterKernel(image, (const void *)&kernels[i], kernels[i]);
    __barracudaRegisterVariable(image, &counter, "counter");
    __barracudaRegisterVariable(image, table, "table");
    __barracudaRegisterManaged(image, &shared_total, "shared_total", sizeof shared_total);
}

const void *stub(const char *kernel)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (!strcmp(kernels[i], kernel))
            return (const void *)&kernels[i];
    return NULL;
}

cudaError_t launch_one(const char *kernel, cudaStream_t stream, void *first, void *second)
{
    return cudaLaunchKernel(stub(kernel), LINE(1), LINE(1), (void *[]){first, second}, 0, stream);
}

int *pinned_words(size_t count)
{
    void *address;
    ASSERT(!cudaMallocHost(&address, count * sizeof(int)));
    return memset(address, 0, count * sizeof(int));
}

bool check_error(int got, int want, const char *file, int line)
{
    return check_that(got == want, file, line, "got %s, not %s", cudaGetErrorName((cudaError_t)got),
                      cudaGetErrorName((cudaError_t)want));
}
