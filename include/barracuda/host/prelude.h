/* prelude.h - read before every CUDA file by the host compiler: what nvcc includes unasked, and what stubs call. */
#pragma once
#pragma GCC system_header
/* nvcc accepts `typedef Box<T> Box;` in a class. */
#if __GNUC__ >= 13 && !defined __clang__
#pragma GCC diagnostic ignored "-Wchanges-meaning"
#endif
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

/* A few bodies of device functions are kept, and may name these. barracuda defines them in the assembly text, where it
 * also sees who reads them. It declares the intrinsics that those bodies call in place of the struct below. */
extern __attribute__((visibility("hidden"))) const uint3 threadIdx __asm__("__barracuda_index"), blockIdx __asm__("__barracuda_index_of_block");
extern __attribute__((visibility("hidden"))) const dim3 blockDim __asm__("__barracuda_index_count"), gridDim __asm__("__barracuda_index_count_of_blocks");
static const int warpSize = 32;

/* The body of every other device function. No compiler inlines the caller of a function that returns twice, so each
 * call of a device function stays to be seen. */
static inline void __barracuda_on_host() __asm__("__barracuda_on_host");
__attribute__((returns_twice, noinline)) static inline void __barracuda_on_host()
{
    fputs("barracuda: a __device__ function was called on the host\n", stderr);
    abort();
}
struct __barracuda_device_functions;

/* What stands between <<< and >>>, under a name that reads well in messages. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
extern "C" int __launch_configuration(dim3, dim3, size_t, cudaStream_t) __asm__("__barracudaPushLaunch_per_thread");
#else
extern "C" int __launch_configuration(dim3, dim3, size_t, cudaStream_t) __asm__("__barracudaPushLaunch");
#endif
extern "C" int __launch_configuration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

/* barracuda adds this table to the assembly text. */
struct __barracuda_kernel { const void *stub; const char *name; };
struct __barracuda_variable { void *shadow; const char *name; size_t managed_size; };
struct __barracuda_table {
    const void *image;
    const __barracuda_kernel *kernels;
    size_t kernel_count;
    const __barracuda_variable *variables;
    size_t variable_count;
};
extern "C" __attribute__((visibility("hidden"))) const __barracuda_table __barracuda_module;

/* This tells barracuda how to ask the compiler not to optimise a stub. */
#ifdef __clang__
struct __barracuda_has_optnone;
#endif

/* A kernel's parameter, as its function type has it and as a launch copies it. g++ would leave __restrict__ in that type. */
template <class T> struct __barracuda_parameter { typedef T type, copied; static const bool is_reference = false; };
template <class T> struct __barracuda_parameter<T &> { typedef T &type, *copied; static const bool is_reference = true; };
template <class T> struct __barracuda_parameter<T *__restrict__> : __barracuda_parameter<T *> {};
template <class T> struct __barracuda_parameter<T *const __restrict__> : __barracuda_parameter<T *> {};

/* The address of a reference is the very pointer that the kernel gets. */
template <size_t Count> __attribute__((noinline)) void __barracuda_launch(const void *stub, size_t *addresses, const bool *is_reference)
{
    void *arguments[Count + 1];
    for (size_t i = 0; i != Count; i++)
        arguments[i] = is_reference[i] ? (void *)&addresses[i] : (void *)addresses[i];
    __barracudaLaunch(stub, arguments);
}

/* An extended lambda is its closure, in a wrapper whose template arguments tell barracuda which it is and what it holds. */
template <unsigned Number, unsigned Kind, class Closure, class Call, class... Captures> struct __barracuda_lambda;
template <class T> struct __barracuda_lambda_kind { static const unsigned value = 0; };
template <class T> struct __barracuda_lambda_kind<const T> : __barracuda_lambda_kind<T> {};
template <unsigned Number, unsigned Kind, class Closure, class Call, class... Captures>
struct __barracuda_lambda_kind<__barracuda_lambda<Number, Kind, Closure, Call, Captures...>> { static const unsigned value = Kind; };
#define __nv_is_extended_device_lambda_closure_type(...) (bool(::__barracuda_lambda_kind<__VA_ARGS__>::value & 1))
#define __nv_is_extended_host_device_lambda_closure_type(...) (bool(::__barracuda_lambda_kind<__VA_ARGS__>::value & 2))
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) (bool(::__barracuda_lambda_kind<__VA_ARGS__>::value & 4))

#ifdef __CUDACC_EXTENDED_LAMBDA__
struct __barracuda_lambda_rules; /* tells barracuda to check each lambda, and not just those that kernels get */
#endif
#if defined __CUDACC_EXTENDED_LAMBDA__ || defined __BARRACUDA_WRAPS_LAMBDAS__
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-lambda-capture"
#else
#pragma GCC diagnostic ignored "-Wignored-attributes"
inline void __builtin_assume(bool) {}
#endif
template <class T, size_t Alignment, size_t Size = sizeof(T)> struct __barracuda_object;
template <class T> T __barracuda_copy(T);

/* Compilers differ on whether a derived class may use the padding at a closure's end. With this member, none does. */
template <class Closure, bool = __is_empty(Closure)> struct __barracuda_padded : Closure {
    alignas(Closure) char __barracuda_end[0];
    constexpr explicit __barracuda_padded(Closure &&closure) : Closure(static_cast<Closure &&>(closure)), __barracuda_end() {}
};
template <class Closure> struct __barracuda_padded<Closure, true> : Closure {
    __barracuda_padded() = default;
    constexpr explicit __barracuda_padded(Closure &&closure) : Closure(static_cast<Closure &&>(closure)) {}
};

/* Libraries take `&F::operator()` apart, so the wrapper has an operator of its own, unless the lambda is generic. */
template <class Closure, class Member> struct __barracuda_call { typedef void type; };
template <class Closure, class Call> struct __barracuda_call<Closure, Call Closure::*> { typedef Call type; };
template <class Closure> __barracuda_call<Closure, decltype(&Closure::operator())> __barracuda_find_call(int);
template <class Closure> __barracuda_call<Closure, void> __barracuda_find_call(long);

template <unsigned Number, unsigned Kind, class Closure, size_t Alignment, size_t Size, class Call, class... Captures>
struct __barracuda_lambda<Number, Kind, __barracuda_object<Closure, Alignment, Size>, Call, Captures...> : __barracuda_padded<Closure> {
    using __barracuda_padded<Closure>::__barracuda_padded;
};
#if __cpp_constexpr >= 201304
#define __BC_CONSTEXPR constexpr
#else
#define __BC_CONSTEXPR
#endif
#define __BC_LAMBDA_WITH(qualifiers) \
    template <unsigned Number, unsigned Kind, class Closure, size_t Alignment, size_t Size, class Result, class... Parameters, class... Captures> \
    struct __barracuda_lambda<Number, Kind, __barracuda_object<Closure, Alignment, Size>, Result(Parameters...) qualifiers, Captures...> \
        : __barracuda_padded<Closure> { \
        using __barracuda_padded<Closure>::__barracuda_padded; \
        __BC_CONSTEXPR Result operator()(Parameters... arguments) qualifiers { return Closure::operator()(static_cast<Parameters &&>(arguments)...); } \
    };
__BC_LAMBDA_WITH()
__BC_LAMBDA_WITH(const)
#ifdef __cpp_noexcept_function_type
__BC_LAMBDA_WITH(noexcept)
__BC_LAMBDA_WITH(const noexcept)
#endif

template <unsigned Number, unsigned Kind, class... Captures, class Closure,
          class Wrapper = __barracuda_lambda<Number, Kind, __barracuda_object<Closure, alignof(Closure)>,
                                             typename decltype(__barracuda_find_call<Closure>(0))::type, Captures...>>
constexpr Wrapper __barracuda_extend(Closure &&closure)
{
    return Wrapper(static_cast<Closure &&>(closure));
}
#endif

namespace {
/* The symbols of these two tell barracuda which instances of kernels there are, and how the compiler lays data out. */
template <unsigned Kernel, class Function, size_t... SizesThenAlignments> struct __barracuda_instance {
    template <Function stub> struct at { static const Function address; };
};
template <unsigned Kernel, class Function, size_t... SizesThenAlignments> template <Function stub>
__attribute__((used)) const Function __barracuda_instance<Kernel, Function, SizesThenAlignments...>::at<stub>::address = stub;

/* All that the stubs of one kernel template with equal parameters can share. */
template <unsigned Kernel, class Function> struct __barracuda_stub;
template <unsigned Kernel, class Result, class... P> struct __barracuda_stub<Kernel, Result (*)(P...)>
    : __barracuda_instance<Kernel, Result (*)(P...), sizeof(typename __barracuda_parameter<P>::copied)...,
                           alignof(typename __barracuda_parameter<P>::copied)...> {
    static void launch(Result (*stub)(P...), size_t *addresses)
    {
        static const bool is_reference[] = {__barracuda_parameter<P>::is_reference..., false};
        __barracuda_launch<sizeof...(P)>((const void *)stub, addresses, is_reference);
    }
};

enum __barracuda_small { __barracuda_smallest };
struct __barracuda_wide { __int128 member; };
template <size_t... Figures> struct __barracuda_rules { static const char mark; };
template <size_t... Figures> __attribute__((used)) const char __barracuda_rules<Figures...>::mark = 1;
template struct __barracuda_rules<alignof(__barracuda_wide), sizeof(__barracuda_small), sizeof(wchar_t), sizeof(long double)>;

/* This runs before the program's own constructors, which may launch kernels. */
__attribute__((constructor(101))) void __barracuda_register()
{
    if (__barracuda_module.image)
        __barracudaRegisterCapability(__barracuda_module.image, __CUDA_ARCH_LIST__ / 10);
    for (size_t i = 0; i < __barracuda_module.kernel_count; i++)
        __barracudaRegisterKernel(__barracuda_module.image, __barracuda_module.kernels[i].stub, __barracuda_module.kernels[i].name);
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
