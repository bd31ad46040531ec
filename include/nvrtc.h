/* NVRTC: compiles CUDA source while the program runs, for cuModuleLoadData. Link with -lnvrtc. */
#ifndef __NVRTC_H__
#define __NVRTC_H__
#include <stdlib.h>

typedef struct _nvrtcProgram *nvrtcProgram;

typedef enum {
    NVRTC_SUCCESS,
    NVRTC_ERROR_OUT_OF_MEMORY,
    NVRTC_ERROR_PROGRAM_CREATION_FAILURE,
    NVRTC_ERROR_INVALID_INPUT,
    NVRTC_ERROR_INVALID_PROGRAM,
    NVRTC_ERROR_INVALID_OPTION,
    NVRTC_ERROR_COMPILATION,
    NVRTC_ERROR_BUILTIN_OPERATION_FAILURE,
    NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
    NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
    NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
    NVRTC_ERROR_INTERNAL_ERROR,
    NVRTC_ERROR_TIME_FILE_WRITE_FAILED
} nvrtcResult;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

/* The texts are copied. #include finds each header by the name in the same place of `includeNames`. */
nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name, int numHeaders,
                               const char *const *headers, const char *const *includeNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog);
nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options);

/* A kernel such as "scale<float>" or a variable such as "&table". Its symbol lasts as long as the program. */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char *name_expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char *name_expression, const char **lowered_name);

/* The CUBIN is AMD machine code, and the PTX is the same as text. The size of a text counts its terminator. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#if defined __cplusplus && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* The type as source text, for a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result)
{
    char *name = result ? abi::__cxa_demangle(type.name(), 0, 0, 0) : 0;
    if (!name)
        return result ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_ERROR_INVALID_INPUT;
    *result = name;
    free(name);
    return NVRTC_SUCCESS;
}

/* typeid would drop a qualifier or a reference, but not from a template's argument. */
template <class T> struct __barracuda_named_type {};

template <class T> nvrtcResult nvrtcGetTypeName(std::string *result)
{
    nvrtcResult status = nvrtcGetTypeName(typeid(__barracuda_named_type<T>), result);
    if (status == NVRTC_SUCCESS)
        *result = result->substr(result->find('<') + 1, result->rfind('>') - result->find('<') - 1);
    return status;
}
#endif
#endif
