// What CUDA or NVIDIA's hardware does at the edges, for constants as for variables.
#include <cmath>
#include <cooperative_groups.h>
#include <cstdio>
#include <curand_kernel.h>
#include <initializer_list>

__managed__ int failures;
#define EXPECT(condition) ((condition) ? 0 : (atomicAdd(&failures, 1), printf("line %d: %s\n", __LINE__, #condition)))

// Evaluates an expression in x twice: once where x can be folded, and once where it cannot.
#define BOTH_WAYS(T, value, expression, expected)         \
    {                                                     \
        const auto f = [](T x) { return expression; };    \
        volatile T variable = value;                      \
        EXPECT(f(value) == (expected));                   \
        EXPECT(f(variable) == (expected));                \
    }

using u64 = unsigned long long;
using u128 = unsigned __int128;

__global__ void shifts(unsigned word)
{
    BOTH_WAYS(int, 32, (1u << x) - 1, ~0u);
    BOTH_WAYS(int, 31, (1u << x) - 1, 0x7fffffff);
    BOTH_WAYS(int, -1, 5u << x, 0);
    BOTH_WAYS(int, 257, 5u >> x, 0);
    BOTH_WAYS(int, 33, -6 >> x, -1);
    BOTH_WAYS(int, 64, (1ull << x) - 1, ~0ull);
    BOTH_WAYS(int, 65, -6ll >> x, -1);
    BOTH_WAYS(int, 127, u64(u128(3) << x >> 64), 1ull << 63);
    BOTH_WAYS(int, 128, u64(u128(3) << x | u128(3) << x >> 64), 0);
    BOTH_WAYS(int, 129, (long long)(__int128(-6) >> x), -1);
    BOTH_WAYS(unsigned, 40, (x <<= x, x), 0);
    // nvcc makes a rotation of a word one instruction, which takes its count modulo 32.
    BOTH_WAYS(int, 36, 0x12345678u << x | 0x12345678u >> (32 - x), 0x23456781);
    BOTH_WAYS(int, -4, (0x12345678u >> x) + (0x12345678u << (32 - x)), 0x23456781);
    BOTH_WAYS(int, 36, 0x12345678u << x | 0x12345678u >> (-x & 31), 0x23456781);
    BOTH_WAYS(int, 0, (0x12345678u << x) + (0x12345678u >> (-x & 31)), 2 * 0x12345678);
    // These only look like rotations.
    BOTH_WAYS(unsigned, 4, x << x | (x + 0x10000000) >> (32 - x), 0x41);
    for (int n = 0; n < 40; n++) {
        const unsigned high = n < 32 ? word << n : 0, low = n >= 1 && n <= 32 ? word >> (32 - n) : 0;
        const unsigned up = word << n, down = word >> (32 - n);
        EXPECT((up ^ down) == (high | low));
    }
}

__global__ void conversions()
{
    BOTH_WAYS(float, NAN, int(x), 0);
    BOTH_WAYS(float, NAN, int(double(x)), INT_MIN);
    BOTH_WAYS(float, NAN, u64(floorf(x)), 1ull << 63);
    BOTH_WAYS(double, -NAN, unsigned(x * 2 + 1), 1u << 31);
    BOTH_WAYS(double, INFINITY, int(x * 0), INT_MIN);
    BOTH_WAYS(double, NAN, int(fmin(x, 7.0)), 7);
    BOTH_WAYS(double, NAN, int(fmin(x, x + 1)), INT_MIN);
    BOTH_WAYS(double, NAN, short(x), 0);
}

__device__ int plain[2];
__device__ const int fixed[2] = {1, 2};
__constant__ int table[3];
__constant__ const int fixed_table[2] = {3, 4};

__device__ __noinline__ int space_of(const int *p) { return __isGlobal(p) + 2 * __isConstant(p) + 4 * __isShared(p); }

__global__ void spaces(int *allocated)
{
    __shared__ int shared;
    EXPECT(space_of(plain + 1) == 1 && space_of(fixed) == 1 && space_of(allocated) == 1 && space_of(&shared) == 4);
    EXPECT(space_of(table) == 2 && space_of(table + 2) == 2 && space_of(fixed_table + 1) == 2);
    EXPECT(__isConstant(table + 1) && !__isGlobal(table) && __isGlobal(plain));
}

__device__ __noinline__ float add_anywhere(float *sum, float addend) { return atomicAdd(sum, addend); }

// Tiny addends take another path than the rest. None may be lost, and each must see a different sum.
__global__ void add_tiny_and_zero(float *sums, int *seen)
{
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    const float unit = 0x1p-101f, addend = id % 3 * unit, old = atomicAdd(sums, addend);
    if (addend)
        EXPECT(atomicExch(&seen[int(old / unit)], 1) == 0);
    if (id == 0) {
        __shared__ float shared;
        shared = sums[1] = 0x1p-140f;
        EXPECT(add_anywhere(&shared, 0x1p-140f) == 0x1p-140f && shared == 0x1p-139f);
        EXPECT(add_anywhere(&sums[1], 0x1p-140f) == 0x1p-140f && *(volatile float *)&sums[1] == 0);
    }
}

__device__ __noinline__ bool grid_is_valid() { return cooperative_groups::this_grid().is_valid(); }
__global__ void ask_grid(bool expected) { EXPECT(grid_is_valid() == expected); }
__global__ void sync_grid() { cooperative_groups::this_grid().sync(); }

// The guide's own example: a weight that rounds up to 1 moves a gather on by a texel.
__global__ void gather(cudaTextureObject_t texture)
{
    EXPECT(tex2Dgather<float4>(texture, 2.498f, 0.5f).w == 1);
    EXPECT(tex2Dgather<float4>(texture, 2.49805f, 0.5f).w == 2);
}

// Counts have the mean as their mean and as their variance, on both sides of each change of method.
__global__ void poisson()
{
    const double means[] = {0.5, 63, 64, 4000, 4001}, mean = means[threadIdx.x];
    constexpr int draws = 256;
    curandStatePhilox4_32_10_t state;
    curand_init(1, threadIdx.x, 0, &state);
    double sum = 0, squares = 0;
    for (int i = 0; i < draws / 4; i++) {
        const uint4 four = curand_poisson4(&state, mean);
        for (unsigned count : {four.x, four.y, four.z, four.w})
            sum += count - mean, squares += (count - mean) * (count - mean);
    }
    EXPECT(fabs(sum) < 3 * sqrt(draws * mean) && fabs(squares / draws / mean - 1) < 0.3);
}

static cudaTextureObject_t ramp()
{
    const float texels[] = {0, 1, 2, 3};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 4, 1, cudaArrayTextureGather);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, sizeof texels, sizeof texels, 1, cudaMemcpyHostToDevice);
    const cudaTextureDesc description = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

int main()
{
    float *sums;
    int *seen;
    cudaMallocManaged(&sums, 2 * sizeof *sums);
    cudaMallocManaged(&seen, 384 * sizeof *seen);
    cudaMemset(sums, 0, 2 * sizeof *sums);
    cudaMemset(seen, 0, 384 * sizeof *seen);
    shifts<<<1, 1>>>(0x9abcdef1);
    conversions<<<1, 1>>>();
    spaces<<<1, 1>>>(seen);
    add_tiny_and_zero<<<4, 96>>>(sums, seen);
    gather<<<1, 1>>>(ramp());
    poisson<<<1, 5>>>();
    bool yes = true;
    void *arguments[] = {&yes};
    cudaLaunchCooperativeKernel((void *)ask_grid, 2, 32, arguments);
    ask_grid<<<2, 32>>>(false);
    const bool passed = cudaDeviceSynchronize() == cudaSuccess && !failures && *sums == 384 * 0x1p-101f;
    sync_grid<<<10000, 32>>>();
    if (passed && cudaDeviceSynchronize() == cudaErrorLaunchFailure)
        puts("all agree");
}
