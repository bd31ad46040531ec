/* What the headers of libcudart put around their declarations. */
#ifndef __BARRACUDA_API_H__
#define __BARRACUDA_API_H__
#include "per_thread.h"

#ifdef __cplusplus
#define __BC_DEFAULT(value) = value
#define __BC_API_BEGIN extern "C" {
#define __BC_API_END }
#else
#define __BC_DEFAULT(value)
#define __BC_API_BEGIN _Pragma("GCC visibility push(default)")
#define __BC_API_END _Pragma("GCC visibility pop")
#endif
#endif
