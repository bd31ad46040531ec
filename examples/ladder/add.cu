// Adds two arrays. Memory is fastest when the 32 lanes of a warp ask for neighbouring addresses at the same moment.
#include "ladder.h"

const int N = 16384, THREADS = 512;

// Each thread takes one stretch of the arrays, as it would on a CPU. So its neighbour is a whole stretch away.
__global__ void add_stretches(const float *a, const float *b, float *sum, int n)
{
    int length = n / THREADS, start = threadIdx.x * length;
    for (int i = start; i < start + length; i++)
        sum[i] = a[i] + b[i];
}

// The threads move through the arrays side by side.
__global__ void add_side_by_side(const float *a, const float *b, float *sum, int n)
{
    for (int i = threadIdx.x; i < n; i += THREADS)
        sum[i] = a[i] + b[i];
}

// The same, with four numbers in each request.
__global__ void add_in_fours(const float4 *a, const float4 *b, float4 *sum, int n)
{
    for (int i = threadIdx.x; i < n / 4; i += THREADS) {
        float4 x = a[i], y = b[i];
        sum[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    }
}

int main()
{
    Array<float> a(N), b(N), sum(N);
    fill(a, 101);
    fill(b, 37);
    auto expected = [&](int i) { return a[i] + b[i]; };

    add_stretches<<<1, THREADS>>>(a, b, sum, N);
    check("add_stretches", sum, expected);
    add_side_by_side<<<1, THREADS>>>(a, b, sum, N);
    check("add_side_by_side", sum, expected);
    add_in_fours<<<1, THREADS>>>((float4 *)a.items, (float4 *)b.items, (float4 *)sum.items, N);
    check("add_in_fours", sum, expected);
}
