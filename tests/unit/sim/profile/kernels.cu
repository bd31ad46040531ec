// What test_profile.sh derives counts for. It finds lines by their text.
extern "C" {
__global__ void copy(const float *in, float *out, int stride)
{
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
    float value = in[i];
    out[i] = value;
}

#define TRANSPOSE_HEAD(width)           \
    __shared__ float tile[32][width]; \
    int x = threadIdx.x, y = threadIdx.y, left = 32 * blockIdx.x, top = 32 * blockIdx.y

__global__ void transpose(const float *in, float *out, int n)
{
    TRANSPOSE_HEAD(32);
    tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    out[(left + y) * n + top + x] = tile[x][y];
}

__global__ void transpose_padded(const float *in, float *out, int n)
{
    TRANSPOSE_HEAD(33);
    tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    out[(left + y) * n + top + x] = tile[x][y];
}

// The two loads become one instruction.
__global__ void paired(int *out)
{
    extern __shared__ int words[];
    int near = words[2 * threadIdx.x];
    int far = words[2 * threadIdx.x + 65];
    out[threadIdx.x] = near ^ far;
}

__noinline__ __device__ void mark(int *place)
{
    *place = 1; // "é\	☃
}

__global__ void some_lanes(int *out)
{
    if (threadIdx.x % 4 == 0)
        mark(out + threadIdx.x);
}

__global__ void all_lanes(int *out)
{
    mark(out + threadIdx.x);
}

__global__ void crowded(volatile int *data)
{
    int kept[40];
#pragma unroll
    for (int i = 0; i < 40; i++)
        kept[i] = data[i];
#pragma unroll
    for (int i = 0; i < 40; i++)
        data[i] = kept[i];
}

__global__ void wait_for(volatile int *flag)
{
    while (!*flag)
        __nanosleep(100);
}
}
