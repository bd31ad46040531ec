/* NVRTC as a guest: whatever fails, its host goes on, with nothing leaked and nothing changed.
 * The linker sends the allocator's calls here, to be counted or refused. */
#include "libraries/nvrtc/session.h"
#include "tests/support/check.h"

#include <cuda.h>
#include <fenv.h>
#include <nvrtc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);

static long live_blocks, requests, refused_request;

static bool is_refused(void)
{
    return __atomic_add_fetch(&requests, 1, __ATOMIC_RELAXED) == refused_request;
}

static void *counted(void *block)
{
    __atomic_add_fetch(&live_blocks, block != NULL, __ATOMIC_RELAXED);
    return block;
}

void *__wrap_malloc(size_t size)
{
    return is_refused() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_refused() ? NULL : counted(__real_calloc(count, size));
}

char *__wrap_strdup(const char *text)
{
    char *copy = __wrap_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void __wrap_free(void *block)
{
    __atomic_sub_fetch(&live_blocks, block != NULL, __ATOMIC_RELAXED);
    __real_free(block);
}

static const char source[] = "#include \"a.h\"\n"
                             "template <class T> __global__ void k(T *p) { for (int i = 0; i < p[1]; i++) *p += "
                             "sinf(*p) * THIRD; printf(\"%f\", *p); }";

typedef struct {
    nvrtcResult result;
    size_t size;
    char image[1 << 17];
} Output;

static void compile(const char *text, const char *option, Output *output)
{
    const char *header = "#define THIRD (0.1f / 0.3f)", *name = "a.h";
    nvrtcProgram program = NULL;
    output->size = 0;
    if (!(output->result = nvrtcCreateProgram(&program, text, NULL, 1, &header, &name)) &&
        !(output->result = nvrtcAddNameExpression(program, "k<float>")) &&
        !(output->result = nvrtcCompileProgram(program, option != NULL, &option)) &&
        !nvrtcGetCUBINSize(program, &output->size) && CHECK(output->size <= sizeof output->image))
        nvrtcGetCUBIN(program, output->image);
    nvrtcDestroyProgram(&program);
}

static Output usual, other;

static bool is_as_usual(const Output *output)
{
    return !output->result && output->size == usual.size && !memcmp(output->image, usual.image, usual.size);
}

static void test_each_lack_of_memory_is_a_status(void)
{
    long before = live_blocks;
    requests = 0;
    compile(source, NULL, &usual);
    CHECK(!usual.result && usual.size && requests > 20);
    for (long count = requests; refused_request++ < count;) {
        requests = 0;
        compile(source, NULL, &other);
        CHECK_EQ(other.result, NVRTC_ERROR_OUT_OF_MEMORY);
        CHECK_EQ(live_blocks, before);
    }
    refused_request = 0;
}

static CUresult link_other(void)
{
    CUlinkState state = NULL;
    void *image;
    CUresult result = cuLinkCreate(0, NULL, NULL, &state);
    for (int i = 0; i < 2 && !result; i++)
        result = cuLinkAddData(state, CU_JIT_INPUT_CUBIN, other.image, other.size, NULL, 0, NULL, NULL);
    if (!result)
        result = cuLinkComplete(state, &image, NULL);
    cuLinkDestroy(state);
    return result;
}

static void test_the_linker_too(void)
{
    long before = live_blocks;
    compile(source, "-dc", &other);
    requests = 0;
    CHECK_EQ(link_other(), CUDA_SUCCESS);
    for (long count = requests; refused_request++ < count;) {
        requests = 0;
        CHECK_EQ(link_other(), CUDA_ERROR_OUT_OF_MEMORY);
        CHECK_EQ(live_blocks, before);
    }
    refused_request = 0;
}

static void test_mistakes_and_limits_leak_nothing(void)
{
    enum { DEPTH = 100000 };
    static char deep[DEPTH + 32] = "__device__ int x = ";
    memset(deep + strlen(deep), '(', DEPTH);
    const char *texts[] = {
        deep,
        "template <class T> __global__ void k(T *p) { *p = unknown; }",
        "template <class T> __global__ void k(T *p) { __shared__ T s[99999]; s[int(*p)] = 1; *p = s[9]; }",
        "template <int N> struct S : S<N + 1> {}; __device__ S<0> s;",
        "#include __FILE__",
        "__global__ void another() {}"};
    long before = live_blocks;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        compile(texts[i], NULL, &other);
        CHECK_EQ(other.result, NVRTC_ERROR_COMPILATION);
    }
    compile(source, "--nonsense", &other);
    CHECK_EQ(other.result, NVRTC_ERROR_INVALID_OPTION);
    CHECK_EQ(live_blocks, before);
}

static void break_an_invariant(Driver *driver, void *context)
{
    Arena forgotten = {0};
    arena_alloc(&forgotten, 1 << 20);
    diag_warning(driver->diags, 0, "first");
    internal_error("%s", (const char *)context);
}

static void test_an_internal_error_is_a_log(void)
{
    long before = live_blocks;
    char *log;
    CHECK_EQ(session_run(break_an_invariant, "second", &log), SESSION_INTERNAL_ERROR);
    CHECK_TEXT(log, "barracuda: warning: first\nbarracuda: internal error: second\n");
    free(log);
    CHECK_EQ(live_blocks, before);
}

static void test_the_hosts_settings_neither_count_nor_change(void)
{
    setenv("NVCC_APPEND_FLAGS", "--nonsense", 1);
    fesetround(FE_TOWARDZERO);
    compile(source, NULL, &other);
    CHECK(is_as_usual(&other) && fegetround() == FE_TOWARDZERO);
    fesetround(FE_TONEAREST);
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    sigset_t before, after;
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    compile(source, NULL, &other);
    pthread_sigmask(SIG_BLOCK, NULL, &after);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        CHECK(signal(signals[i], SIG_DFL) == SIG_DFL &&
              sigismember(&before, signals[i]) == sigismember(&after, signals[i]));
}

static void *compile_often(void *output)
{
    for (int i = 0; i < 8 && (!i || is_as_usual(output)); i++)
        compile(source, NULL, output);
    return NULL;
}

static void test_threads_with_small_stacks_agree(void)
{
    static Output outputs[4];
    pthread_t threads[COUNT_OF(outputs)];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        CHECK(!pthread_create(&threads[i], &attributes, compile_often, &outputs[i]));
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        CHECK(!pthread_join(threads[i], NULL) && is_as_usual(&outputs[i]));
    pthread_attr_destroy(&attributes);
}

int main(void)
{
    RUN(test_each_lack_of_memory_is_a_status);
    RUN(test_the_linker_too);
    RUN(test_mistakes_and_limits_leak_nothing);
    RUN(test_an_internal_error_is_a_log);
    RUN(test_the_hosts_settings_neither_count_nor_change);
    RUN(test_threads_with_small_stacks_agree);
    return check_status();
}
