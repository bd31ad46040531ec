/* Every use of these parts of CUDA names one of these, so the host compiler can say why it will not compile. */
#ifndef __BARRACUDA_REFUSED_H__
#define __BARRACUDA_REFUSED_H__
#ifndef __CUDA_ARCH__
#define __BC_NO_IPC _Pragma("GCC error \"barracuda does not support sharing between processes (IPC)\"") int

#define cudaIpcMemHandle_t __BC_NO_IPC
#define cudaIpcEventHandle_t __BC_NO_IPC
#define CUipcMemHandle __BC_NO_IPC
#endif
#endif
