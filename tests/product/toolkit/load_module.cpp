// Loads the kernel `which` from a module file in each way that the driver API offers, and prints the __CUDA_ARCH__ that
// it ran with, its ptxVersion and the device's capability. A .ptx file is handled as programs do: as a C string.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>

#define CHECK(call) ((call) == CUDA_SUCCESS ? (void)0 : (puts("failed: " #call), exit(1)))

static char image[1 << 20];

int main(int, char **argv)
{
    CUcontext context;
    CUmodule modules[3];
    CUdeviceptr out;
    fread(image, 1, sizeof image - 1, fopen(argv[1], "rb"));
    const char *data = strstr(argv[1], ".ptx") ? strdup(image) : image;
    char log[8] = "stale";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER};
    void *values[] = {(void *)sizeof log, log};
    CHECK(cuInit(0));
    CHECK(cuCtxCreate(&context, 0, 0));
    CHECK(cuMemAlloc(&out, sizeof(int)));
    CHECK(cuModuleLoad(&modules[0], argv[1]));
    CHECK(cuModuleLoadData(&modules[1], data));
    CHECK(cuModuleLoadDataEx(&modules[2], data, 2, options, values));
    for (CUmodule module : modules) {
        CUfunction which;
        int architecture, version, major, minor;
        void *arguments[] = {&out};
        CHECK(cuMemsetD32(out, 0, 1));
        CHECK(cuModuleGetFunction(&which, module, "_Z5whichPi"));
        CHECK(cuLaunchKernel(which, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
        CHECK(cuMemcpyDtoH(&architecture, out, sizeof(int)));
        CHECK(cuFuncGetAttribute(&version, CU_FUNC_ATTRIBUTE_PTX_VERSION, which));
        CHECK(cuDeviceComputeCapability(&major, &minor, 0));
        printf("%d %d %d.%d\n", architecture, version, major, minor);
    }
    return *log || values[0];
}
