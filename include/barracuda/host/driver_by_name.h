/* driver_by_name.h - lets dlopen("libcuda.so.1") reach the runtime that the program links. CCCL calls the driver so.
 *
 * That runtime is usually static, so no file could be opened for it, and the machine's own would be NVIDIA's. These
 * stand in for the three calls, in a file that includes <dlfcn.h> and then <cuda.h>. Any other library opens as usual. */
#ifndef __BARRACUDA_DRIVER_BY_NAME_H__
#define __BARRACUDA_DRIVER_BY_NAME_H__
#include <string.h>

/* It is null in a program that links no runtime. Its address serves as the library's handle. */
#ifdef __cplusplus
extern "C"
#endif
void *__barracudaFindDriverCall(const char *symbol) __attribute__((weak));
#define __BC_DRIVER_HANDLE ((void *)(uintptr_t)__barracudaFindDriverCall)

static __inline__ void *__barracuda_dlopen(const char *file, int mode)
{
    if (__BC_DRIVER_HANDLE && file && (!strcmp(file, "libcuda.so.1") || !strcmp(file, "libcuda.so")))
        return __BC_DRIVER_HANDLE;
    return dlopen(file, mode);
}

static __inline__ void *__barracuda_dlsym(void *handle, const char *symbol)
{
    return handle && handle == __BC_DRIVER_HANDLE ? __barracudaFindDriverCall(symbol) : dlsym(handle, symbol);
}

static __inline__ int __barracuda_dlclose(void *handle)
{
    return handle && handle == __BC_DRIVER_HANDLE ? 0 : dlclose(handle);
}

#define dlopen __barracuda_dlopen
#define dlsym __barracuda_dlsym
#define dlclose __barracuda_dlclose
#endif
