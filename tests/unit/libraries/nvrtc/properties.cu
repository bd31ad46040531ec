// What NVRTC compiles and cuLink links, run on the device.
//! flags -lnvrtc -lcuda
#define NVRTC_GET_TYPE_NAME 1
#include "../property.cuh"

#include <cuda.h>
#include <nvrtc.h>
#include <string>

using Texts = std::vector<const char *>;

struct Program {
    nvrtcProgram handle;
    nvrtcResult result;

    Program(const std::string &source, Texts options = {}, Texts expressions = {}, Texts names = {}, Texts headers = {})
    {
        CALL(nvrtcCreateProgram(&handle, source.c_str(), "test.cu", int(names.size()), headers.data(), names.data()));
        for (const char *expression : expressions)
            CALL(nvrtcAddNameExpression(handle, expression));
        result = nvrtcCompileProgram(handle, int(options.size()), options.data());
    }

    ~Program()
    {
        CALL(nvrtcDestroyProgram(&handle));
    }

    template <class Size, class Get> std::string fetch(Size get_size, Get get) const
    {
        size_t size;
        CALL(get_size(handle, &size));
        std::string bytes(size, 0);
        CALL(get(handle, bytes.data()));
        return bytes;
    }

    std::string ptx() const
    {
        return fetch(nvrtcGetPTXSize, nvrtcGetPTX);
    }
    std::string cubin() const
    {
        return fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
    }
    bool says(const char *text) const
    {
        return strstr(fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(), text);
    }

    const char *lowered(const char *expression) const
    {
        const char *name = "";
        CALL(nvrtcGetLoweredName(handle, expression, &name));
        return name;
    }
};

/* What the kernel leaves in its one argument, which starts as 1. */
static int outcome(const void *image, const char *name = "k")
{
    Memory memory(16);
    memory.at<int>(0) = 1;
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    void *arguments[] = {&memory.address};
    CALL(cuModuleLoadData(&module, image));
    CALL(cuModuleGetFunction(&kernel, module, name));
    CALL(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    int value = memory.at<int>(0);
    CALL(cuModuleUnload(module));
    return value;
}

static std::string kernel_of(const std::string &value)
{
    return "extern \"C\" __global__ void k(int *p) { *p = " + value + "; }";
}

static int value_of(const std::string &source, Texts options)
{
    Program program(source, options);
    return program.result ? -1 : outcome((choose(2) ? program.ptx() : program.cubin()).data());
}

static void generated_expressions()
{
    std::string text = "unsigned(*p)";
    unsigned wanted = 1;
    for (int count = choose_size(40); count--;) {
        unsigned operand = 1 + choose(1000), kind = choose(3);
        text = "(" + text + "+*^"[kind] + std::to_string(operand) + ")";
        wanted = (const unsigned[]){wanted + operand, wanted * operand, wanted ^ operand}[kind];
    }
    REQUIRE(value_of(kernel_of(text), {choose(2) ? "-G" : "-lineinfo", choose(2) ? "-dc" : "-dw"}) == int(wanted));
}

static void headers_from_memory()
{
    Program program("#include <lib/a.h>\n#include \"lib/a.h\"\n#include <stdint.h>\n" + kernel_of("a + B + C + OWN"),
                    {"--pre-include=c.h"}, {}, {"lib/a.h", "lib/b.h", "c.h", "stdint.h"},
                    {"#pragma once\r\n#include \"b.h\"\r\nconst int a = \\\r\n1;", "#define B 20", "#define C 300",
                     "typedef long long int64_t;\n#define OWN 4000"});
    REQUIRE(!program.result && outcome(program.ptx().data()) == 4321);
}

static void name_expressions()
{
    std::string name;
    CALL(nvrtcGetTypeName<const double>(&name));
    name = "n::k<" + name + ", 1>";
    Program program("#define WIDE float4\nnamespace n { __constant__ int c; template <int N> __device__ int v = N;"
                    "template <class T, int N> __global__ void k(int *p) { *p = sizeof(T) * N; } }"
                    "static __global__ void plain(int *p) { *p = 5; }",
                    {}, {"n::k<WIDE, 3>", name.c_str(), "&plain", "&n::c", "&n::v<7>"});
    REQUIRE(!program.result && !strcmp(program.lowered("&n::c"), "_ZN1n1cE"));
    std::string image = program.cubin();
    REQUIRE(outcome(image.data(), program.lowered("n::k<WIDE, 3>")) == 48);
    REQUIRE(outcome(image.data(), program.lowered(name.c_str())) == 8);
    REQUIRE(outcome(image.data(), program.lowered("&plain")) == 5);
    CUmodule module;
    CUdeviceptr address;
    int value = 0;
    CALL(cuModuleLoadData(&module, image.data()));
    CALL(cuModuleGetGlobal(&address, nullptr, module, program.lowered("&n::v<7>")));
    CALL(cuMemcpyDtoH(&value, address, sizeof value));
    CALL(cuModuleUnload(module));
    const char *lowered = nullptr;
    REQUIRE(value == 7 &&
            nvrtcGetLoweredName(program.handle, "n::c", &lowered) == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    REQUIRE(!lowered &&
            nvrtcAddNameExpression(program.handle, "x") == NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    REQUIRE(Program("", {}, {"absent<1>"}).says("absent"));
}

static void options()
{
    REQUIRE(value_of(kernel_of("max(PAIR) + GONE"), {"-DPAIR=3,4", "-D GONE=9", "-UGONE", "-D", "GONE=10"}) == 14);
    REQUIRE(value_of(kernel_of("__CUDA_ARCH__ + __cplusplus"), {"-arch=sm_75", "--std=c++14"}) == 750 + 201402);
    REQUIRE(!Program("#if defined __GNUC__ || defined __NVCC__ || !__CUDACC_RTC__\n#error\n#endif").result);
    const std::string tiny = kernel_of("__int_as_float(*p) * 2 != 0");
    REQUIRE(value_of(tiny, {"--ftz=false"}) == 1 && value_of(tiny, {"--ftz=true"}) == 0);
    const std::string plain =
        "int g = 6; struct S { int f(); }; int S::f() { return g++; } template <class T> T twice(T x) { return 2 * x; }"
        "extern \"C\" __global__ void k(int *p) { *p = twice(S().f()); }";
    REQUIRE(value_of(plain, {"-default-device"}) == 12 && value_of(plain, {}) == -1);
    REQUIRE(Program(kernel_of("0"), {"-Xptxas=-v"}).says("VGPRs"));
    REQUIRE(Program("", {"--restrict"}).says("--restrict has no effect"));
    REQUIRE(!Program("#warning a", {"-w"}).says("warning"));
    REQUIRE(Program("#warning a", {"--warning-as-error=all-warnings"}).result == NVRTC_ERROR_COMPILATION);
    REQUIRE(Program(kernel_of("0"), {"-fdevice-syntax-only"}).cubin().empty());
    for (const char *option : {"-dlto", "-ftz=maybe", "-std=c++5", "-I", "-o=x", "file.cu", "-Werror=nothing", "-dc=1"})
        REQUIRE(Program("", {option}).result == NVRTC_ERROR_INVALID_OPTION);
}

struct Link {
    char log[256];
    CUjit_option options[2] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[2] = {log, reinterpret_cast<void *>(sizeof log)}, *image = nullptr;
    CUlinkState state;
    CUresult result;

    Link(std::vector<std::string> inputs)
    {
        result = cuLinkCreate(2, options, values, &state);
        for (std::string &input : inputs)
            if (!result)
                result = cuLinkAddData(state, CU_JIT_INPUT_PTX, input.data(), input.size(), "in", 0, nullptr, nullptr);
        if (!result)
            result = cuLinkComplete(state, &image, nullptr);
    }

    ~Link()
    {
        CALL(cuLinkDestroy(state));
    }
};

static void linking()
{
    std::string user =
        Program("__device__ int f(int); extern __device__ int g;" + kernel_of("f(*p) + g"), {"-dc"}).ptx();
    std::string library =
        Program("__device__ int g = 40; __device__ int f(int x) { return x + 1; }", {"-rdc=true"}).cubin();
    std::string finished = Program(kernel_of("9")).ptx();
    REQUIRE(outcome(Link({user, library}).image) == 42);
    REQUIRE(outcome(Link({finished}).image) == 9);
    Program hidden("__device__ int f(int); static __global__ void own(int *p) { *p = f(6); }", {"-dc"}, {"own"});
    REQUIRE(outcome(Link({hidden.ptx(), library}).image, hidden.lowered("own")) == 7);
    Link lacking({user}), mixed({finished, library}), foreign({".version 8.0\n.target sm_80\n"});
    REQUIRE(lacking.result && !lacking.image && strstr(lacking.log, "error"));
    REQUIRE(mixed.result && strstr(mixed.log, "-rdc=true"));
    REQUIRE(foreign.result == CUDA_ERROR_INVALID_PTX &&
            foreign.values[1] == reinterpret_cast<void *>(strlen(foreign.log)));
}

int main()
{
    cudaFree(nullptr);
    RUN(generated_expressions, 20);
    RUN(headers_from_memory, 1);
    RUN(name_expressions, 1);
    RUN(options, 1);
    RUN(linking, 1);
}
