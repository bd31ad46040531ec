// -ftz=true leaves bfloat16 alone, so the device must agree with the host, which flushes nothing.
#include <cmath>
#include <cstdio>
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;
enum { CASES = 4096, EXACT = 22, APPROXIMATE = 13 };

// Mostly denormals and their neighbours, and the large values that make denormals matter or come about.
__host__ __device__ bf16 operand(unsigned seed)
{
    const unsigned short exponents[] = {0, 0, 0, 1, 2, 9, 63, 64, 120, 127, 132, 133, 134, 253, 254, 255};
    seed = (seed * 0x9e3779b9 ^ seed * 0x9e3779b9 >> 15) * 0x85ebca6b;
    const unsigned fraction = seed >> 8 & 7 ? seed >> 12 & 0x7f : 0;
    return __ushort_as_bfloat16((seed >> 27 & 1) << 15 | exponents[seed >> 28] << 7 | fraction);
}

__host__ __device__ int bits(bf16 x) { return __hisnan(x) ? -1 : __bfloat16_as_ushort(x); }

#ifdef __CUDA_ARCH__
#define FUNCTION(name, on_host) bits(h##name(a))
#else
#define FUNCTION(name, on_host) bits(__double2bfloat16(on_host(double(float(a)))))
#endif

__host__ __device__ void compute(int index, int *results)
{
    const bf16 a = operand(3 * index), b = operand(3 * index + 1), c = operand(3 * index + 2);
    const unsigned joined = unsigned(__bfloat16_as_ushort(a)) << 16 | __bfloat16_as_ushort(b);
    float fine;
    memcpy(&fine, &joined, sizeof fine);
    const int all[EXACT + APPROXIMATE] = {
        bits(a + b), bits(a - b), bits(a * b), bits(__hfma(a, b, c)), bits(__hfma_relu(a, b, c)), bits(__hadd_sat(a, b)),
        bits(__hmin(a, b)), bits(__hmax(a, b)), a < b, a == b, __hgeu(a, b), __bfloat162int_ru(a), __bfloat162short_rd(a),
        bits(__float2bfloat16_ru(fine)), bits(__float2bfloat16_rd(fine)), bits(__float2bfloat16_rz(fine)),
        __half_as_ushort(__float2half_rd(fine == fine ? fine : 0)), bits(__double2bfloat16((index - 2048) * 0x1.01p-137)),
        FUNCTION(ceil, ceil), FUNCTION(floor, floor), FUNCTION(trunc, trunc), FUNCTION(rint, rint),
        bits(a / b), FUNCTION(rcp, 1 /), FUNCTION(sqrt, sqrt), FUNCTION(rsqrt, 1 / sqrt), FUNCTION(log, log),
        FUNCTION(log2, log2), FUNCTION(log10, log10), FUNCTION(exp, exp), FUNCTION(exp2, exp2), FUNCTION(exp10, exp10),
        FUNCTION(sin, sin), FUNCTION(cos, cos), FUNCTION(tanh, tanh)};
    memcpy(results, all, sizeof all);
}

__managed__ int from_device[CASES][EXACT + APPROXIMATE];

__global__ void compute_all()
{
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    compute(index, from_device[index]);
}

int main()
{
    compute_all<<<CASES / 64, 64>>>();
    int failures = cudaDeviceSynchronize();
    for (int index = 0; index < CASES; index++) {
        int expected[EXACT + APPROXIMATE];
        compute(index, expected);
        for (int i = 0; i < EXACT + APPROXIMATE; i++)
            if (llabs((long long)from_device[index][i] - expected[i]) > (i >= EXACT) && failures++ < 20)
                printf("result %d of %x and %x is %x, not %x\n", i, bits(operand(3 * index)), bits(operand(3 * index + 1)),
                       from_device[index][i], expected[i]);
    }
    if (!failures)
        puts("all agree");
}
