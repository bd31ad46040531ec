// Checks for the whole programs here. Each prints what is wrong, and main returns `failures`.
#include <cstdio>

static int failures;

#define EXPECT(condition) \
    ((condition) ? (void)0 : (void)(failures++, std::printf("line %d: %s\n", __LINE__, #condition)))
#define OK(call) EXPECT((call) == cudaSuccess)

template <class T> T *managed(size_t count)
{
    T *memory = nullptr;
    OK(cudaMallocManaged(&memory, count * sizeof(T)));
    return memory;
}
