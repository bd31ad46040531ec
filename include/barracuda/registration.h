/* What the host half of a compiled .cu file calls. Objects that were built against these must keep working.
 *
 * `image` is the address of an embedded code object, or of a bundle of them, and `name` is a symbol there. Static
 * initialisers may register in any order; the device is not touched until the program first uses it. */
#ifndef __BARRACUDA_REGISTRATION_H__
#define __BARRACUDA_REGISTRATION_H__
#include "../cuda_runtime_api.h"

__BC_API_BEGIN
/* Where several images register one stub or shadow, the first counts. */
void __barracudaRegisterKernel(const void *image, const void *stub, const char *name);
void __barracudaRegisterVariable(const void *image, const void *shadow, const char *name);
/* The host's variable is the only copy. The device's variable `name` is a pointer, which the runtime aims at it. */
void __barracudaRegisterManaged(const void *image, void *variable, const char *name, size_t size);
/* The compute capability that the image was built for: 86 for sm_86. Libraries that suit any leave it unsaid. */
void __barracudaRegisterCapability(const void *image, int capability);
void __barracudaUnregister(const void *image);

/* k<<<grid, block>>>(x) is (__barracudaPushLaunch(grid, block) ? (void)0 : k(x)), and k's body is __barracudaLaunch. */
int __barracudaPushLaunch(dim3 grid, dim3 block, size_t shared __BC_DEFAULT(0), cudaStream_t stream __BC_DEFAULT(0));
void __barracudaLaunch(const void *stub, void **arguments);

/* dlsym on the driver's library; see host/driver_by_name.h. */
void *__barracudaFindDriverCall(const char *symbol);
__BC_API_END
#endif
