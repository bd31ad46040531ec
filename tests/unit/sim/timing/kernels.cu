// Kernels whose limit is plain from their text.

extern "C" __global__ void copy(float4 *out, const float4 *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

extern "C" __global__ void gather(float *out, const float *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = in[i * 32 % 65536];
    out[i] = value;
}

extern "C" __global__ void compute(float *out, int rounds)
{
    float x = threadIdx.x;
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 64; i++)
            x = fmaf(x, x, 0.25f);
    out[threadIdx.x] = x;
}

extern "C" __global__ void conflict(unsigned *out, int rounds)
{
    __shared__ unsigned words[1024];
    for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x)
        words[i] = i;
    __syncthreads();
    unsigned at = threadIdx.x % 32 * 32;
    for (int round = 0; round < rounds; round++)
        at = words[at];
    out[threadIdx.x] = at;
}

// `next` holds zeros. Each load needs the one before, and comes from a line that all the waves want at about one time.
extern "C" __global__ void chase(unsigned *out, const unsigned *next, int rounds)
{
    unsigned at = threadIdx.x % 32;
    for (int round = 0; round < rounds; round++)
        at += 32 + next[at];
    out[threadIdx.x] = at;
}

extern "C" __global__ void count(float *total)
{
    atomicAdd(total, threadIdx.x);
}

extern "C" __global__ void lopsided(float *out, int busy_block, int rounds)
{
    float x = threadIdx.x;
    for (int round = 0; blockIdx.x == busy_block && round < rounds; round++)
        x = fmaf(x, x, 0.25f);
    out[threadIdx.x] = x;
}

// Floats first and doubles after, with barriers throughout, and waves that leave early.
extern "C" __global__ void phases(double *out, int rounds)
{
    float x = threadIdx.x;
    for (int round = 0; round < rounds; round++) {
        x = fmaf(x, x, 0.25f);
        __syncthreads();
    }
    double y = x;
    for (int round = 0; threadIdx.x < 96 && round < rounds; round++)
        y = fma(fma(y, y, 0.25), y, 0.25);
    out[threadIdx.x] = y;
}

// Reads the same `count` items again and again.
extern "C" __global__ void laps(float *out, const float4 *in, unsigned count, int laps)
{
    float sum = 0;
    for (int lap = 0; lap < laps; lap++)
        for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
            sum += in[i].x * in[i].y + in[i].z * in[i].w;
    out[threadIdx.x] = sum;
}
