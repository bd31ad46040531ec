// Two profiles in one page: the reset ends the first, and a fault cuts the last launch short.
__global__ void scale(float *values, int rounds)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = values[i];
    for (int round = 0; round < rounds; round++)
        x = x * x + 0.25f;
    values[i] = x;
}

__global__ void scatter(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * 32 % 65536] = i;
}

__global__ void trap()
{
    __trap();
}

int main()
{
    void *memory;
    cudaMalloc(&memory, 4 * 65536);
    scale<<<96, 256>>>((float *)memory, 4);
    scatter<<<512, 256>>>((int *)memory);
    cudaDeviceReset();
    trap<<<1, 1>>>();
    return cudaDeviceSynchronize() == cudaSuccess;
}
