/* host.h - read before every CUDA file by the host compiler: what nvcc includes unasked, and what stubs call. */
#pragma once
#pragma GCC system_header
#include <assert.h>
#include <cmath>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include <cuda_runtime.h>

#include <barracuda/host/math.h>
#include <barracuda/common/min_max.h>
#include <barracuda/common/extremes.h>
#include <barracuda/registration.h>

/* A few bodies of device functions are kept, and may name these. barracuda declares the functions that they call here. */
static const uint3 threadIdx = {0, 0, 0}, blockIdx = {0, 0, 0};
static constexpr dim3 blockDim, gridDim;
static const int warpSize = 32;
struct __barracuda_device_functions;

/* barracuda adds this table to the assembly text. The kernels are sorted by description. */
struct __barracuda_kernel { const char *description, *name; };
struct __barracuda_variable { void *shadow; const char *name; size_t managed_size; };
struct __barracuda_table {
    const void *image;
    const __barracuda_kernel *kernels;
    size_t kernel_count;
    const __barracuda_variable *variables;
    size_t variable_count;
};
extern "C" __attribute__((visibility("hidden"))) const __barracuda_table __barracuda_module;

/* The spelling of this type, in the assembly text, tells barracuda which instance of which kernel a stub stands for. */
struct __barracuda_mark;
template <unsigned Kernel, class Arguments, class, class Function, class, size_t... Sizes> struct __barracuda_description;

/* A kernel's parameter, as its function type has it and as a launch copies it. */
template <class T> struct __barracuda_parameter {
    typedef T type;
    static const size_t size = sizeof(T);
    const volatile void *address;
    __barracuda_parameter(const volatile T &value) : address(__builtin_addressof(value)) {}
};
template <class T> struct __barracuda_parameter<T &> {
    typedef T &type;
    static const size_t size = sizeof(T *);
    T *pointer;
    const void *address;
    __barracuda_parameter(T &value) : pointer(__builtin_addressof(value)), address(&pointer) {}
};
#define __BC_WITHOUT_RESTRICT(qualifier) \
    template <class T> struct __barracuda_parameter<T *qualifier __restrict__> : __barracuda_parameter<T *> { \
        __barracuda_parameter(T *const __restrict__ &value) : __barracuda_parameter<T *>((T *const &)value) {} \
    };
__BC_WITHOUT_RESTRICT()
__BC_WITHOUT_RESTRICT(const)

template <class... Parameters> inline void __barracuda_launch(const void *stub, const Parameters &...parameters)
{
    void *addresses[] = {(void *)parameters.address..., nullptr};
    __barracudaLaunch(stub, addresses);
}

namespace {
template <class Description> const char *__barracuda_describe() { return __PRETTY_FUNCTION__; }

inline void __barracuda_register_kernel(const char *description, const void *stub)
{
    for (size_t low = 0, high = __barracuda_module.kernel_count; low < high;) {
        const __barracuda_kernel &middle = __barracuda_module.kernels[(low + high) / 2];
        int order = strcmp(middle.description, description);
        if (order == 0)
            return __barracudaRegisterKernel(__barracuda_module.image, stub, middle.name);
        if (order < 0)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
}

/* These run before the program's own constructors, which may launch kernels. */
template <class Description, class Function, Function stub> __attribute__((constructor(101))) void __barracuda_enrol()
{
    __barracuda_register_kernel(__barracuda_describe<Description>(), (const void *)stub);
}

__attribute__((constructor(101))) void __barracuda_register_variables()
{
    for (size_t i = 0; i < __barracuda_module.variable_count; i++) {
        const __barracuda_variable &variable = __barracuda_module.variables[i];
        if (variable.managed_size)
            __barracudaRegisterManaged(__barracuda_module.image, variable.shadow, variable.name, variable.managed_size);
        else
            __barracudaRegisterVariable(__barracuda_module.image, variable.shadow, variable.name);
    }
}

__attribute__((destructor(101))) void __barracuda_unregister()
{
    if (__barracuda_module.image)
        __barracudaUnregister(__barracuda_module.image);
}
}
