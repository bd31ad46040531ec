// Stored as bundle.hsaco (two processors), lines.hsaco (-lineinfo), stored.ir (-O0 -lineinfo), and by -c and -dc.
__constant__ int factor = 3;
__device__ int launches;

__device__ __noinline__ int scaled(int x) { return x * factor; }

extern "C" __global__ void scale(int *values)
{
    values[threadIdx.x] = scaled(values[threadIdx.x]);
    if (threadIdx.x == 0)
        launches++;
}

int main()
{
    int values[4] = {1, 2, 3, 4}, count = 0, *copy;
    cudaMalloc(&copy, sizeof values);
    cudaMemcpy(copy, values, sizeof values, cudaMemcpyHostToDevice);
    scale<<<1, 4>>>(copy);
    cudaMemcpy(values, copy, sizeof values, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&count, launches, sizeof count);
    return values[0] != 3 || values[3] != 12 || count != 1;
}
