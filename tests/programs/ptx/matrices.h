// Seeded matrices of small whole numbers, whose products are exact, and plain code that reads their elements.
#pragma once
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

enum Type { b1, u4, s4, u8, s8, f16, bf16, tf32, f32, s32, f64 };

__host__ __device__ constexpr int bits_of(Type type)
{
    constexpr int bits[] = {1, 4, 4, 8, 8, 16, 16, 32, 32, 32, 64};
    return bits[type];
}

// Word `index` of a matrix. Sums of s32 lie near its limits, and wrap or saturate.
__device__ __noinline__ unsigned seeded_word(Type type, unsigned index)
{
    unsigned bits = (index + 1) * 0x9e3779b1;
    bits = (bits ^ bits >> 15) * 0x85ebca6b;
    bits ^= bits >> 13;
    const float low = int(bits % 9) - 4, high = int(bits / 9 % 9) - 4;
    switch (type) {
    case f16: return __half_as_ushort(low) | __half_as_ushort(high) << 16;
    case bf16: return __float_as_uint(low) >> 16 | __float_as_uint(high);
    case tf32:
    case f32: return __float_as_uint(low);
    case s32: return (bits & 1 << 20 ? 0x7fffff00 : 0x80000000) + bits % 256;
    case f64: return index % 2 ? __double2hiint(low) : 0;
    default: return bits;
    }
}

__device__ __noinline__ double element(Type type, const unsigned *words, int index)
{
    const int width = bits_of(type);
    const unsigned top = width < 64 ? words[index * width / 32] << (32 - width - index * width % 32) : 0;
    switch (type) {
    case f16: return __half2float(__ushort_as_half(top >> 16));
    case bf16: return __uint_as_float(top & 0xffff0000);
    case tf32:
    case f32: return __uint_as_float(top);
    case f64: return __hiloint2double(words[2 * index + 1], words[2 * index]);
    case s4:
    case s8:
    case s32: return int(top) >> (32 - width);
    default: return top >> (32 - width);
    }
}

// What the exact `sum` becomes in its type.
__device__ double in_range(Type type, double sum, bool saturates)
{
    if (type != s32)
        return sum;
    return saturates ? fmin(fmax(sum, -0x1p31), 0x1p31 - 1) : int((long long)sum);
}

__device__ __noinline__ void report(const char *label, int right, int checked)
{
    right = __reduce_add_sync(~0u, right), checked = __reduce_add_sync(~0u, checked);
    if (threadIdx.x == 0)
        printf("%s: %d of %d\n", label, right, checked);
}

__global__ void products();

int main()
{
    products<<<1, 32>>>();
    return cudaDeviceSynchronize();
}
