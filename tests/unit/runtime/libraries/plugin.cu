// A shared library that uses the device.
__global__ void double_on_device(int *number)
{
    *number *= 2;
}

extern "C" int *make(int value)
{
    int *number = nullptr;
    cudaMalloc(&number, sizeof value);
    cudaMemcpyAsync(number, &value, sizeof value, cudaMemcpyHostToDevice, cudaStreamPerThread);
    return number;
}

// Gives the new value, or the error with a minus sign.
extern "C" int twice(int *number)
{
    int value = 0;
    double_on_device<<<1, 1>>>(number);
    cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost);
    cudaError_t error = cudaGetLastError();
    return error ? -error : value;
}
