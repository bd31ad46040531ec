// link_files PTX ARCHIVE: links them, and runs the kernel k.
#include <cuda.h>

int main(int, char **argv)
{
    CUlinkState state;
    CUmodule module;
    CUfunction kernel;
    void *image;
    return cudaFree(nullptr) || cuLinkCreate(0, nullptr, nullptr, &state) ||
           cuLinkAddFile(state, CU_JIT_INPUT_PTX, "/no/such/file", 0, nullptr, nullptr) != CUDA_ERROR_FILE_NOT_FOUND ||
           cuLinkAddFile(state, CU_JIT_INPUT_PTX, argv[1], 0, nullptr, nullptr) ||
           cuLinkAddFile(state, CU_JIT_INPUT_LIBRARY, argv[2], 0, nullptr, nullptr) ||
           cuLinkComplete(state, &image, nullptr) || cuModuleLoadData(&module, image) || cuLinkDestroy(state) ||
           cuModuleGetFunction(&kernel, module, "k") ||
           cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) || cuCtxSynchronize();
}
