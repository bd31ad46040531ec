// For clangd to read: a little of each part of the device library, and one mistake.
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <curand_kernel.h>
#include <mma.h>
#include <vector>

__constant__ float scale;
__managed__ int total;

__host__ __device__ __forceinline__ float halve(float x) { return fmaxf(x / 2, std::sqrt(x)); }

__global__ void __launch_bounds__(32) kernel(float4 *p, __half *h, cudaTextureObject_t texture)
{
    __shared__ float sums[32];
    sums[threadIdx.x] = halve(p[blockIdx.x * blockDim.x].x) * scale + __expf(rsqrtf(2)) + tex2D<float>(texture, 0, 0);
    __syncthreads();
    atomicAdd(&p->x, __shfl_down_sync(~0U, sums[0], 1) + __half2float(*h * *h));
    atomicMax(&total, min(__popc(__ballot_sync(~0U, true)), warpSize));
    cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block()).sync();
    assert(total);
    printf("%f\n", __bfloat162float(__float2bfloat16(sin(1.0f))));
}

int main()
{
    std::vector<float4> host(1, make_float4(halve(1), 0, 0, 0));
    float4 *p;
    cudaMalloc(&p, sizeof *p);
    kernel<<<dim3(1, max(1, 2)), 32, 0, nullptr>>>(p, nullptr, 0);
    __syncwarp();
    return cudaDeviceSynchronize();
}
