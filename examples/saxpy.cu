// y = a * x + y. The extern "C" is optional: the loader also finds a kernel by its source name.
extern "C" __global__ void saxpy(int count, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] = a * x[i] + y[i];
}
