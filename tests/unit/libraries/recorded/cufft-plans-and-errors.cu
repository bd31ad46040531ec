// Plans made in steps with a work area of the program's own, and the result of each misuse.
//! flags -lcufft
#include <cstdio>
#include <cufft.h>
#include <vector>

// An array on the device, made from a vector and read back as one.
template <class T> struct Buffer {
    T *data = nullptr;
    size_t size;

    Buffer(const std::vector<T> &values) : size(values.size())
    {
        cudaMalloc(&data, size * sizeof(T));
        cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice);
    }

    explicit Buffer(size_t count) : Buffer(std::vector<T>(count))
    {
    }

    Buffer(const Buffer &) = delete;

    ~Buffer()
    {
        cudaFree(data);
    }

    std::vector<T> read() const
    {
        std::vector<T> values(size);
        cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }
};

#define SHOW(call) printf("%s: %d\n", #call, int(call))

int main()
{
    Buffer<cufftComplex> values(std::vector<cufftComplex>{{1, 0}, {2, 0}, {3, 0}, {4, 0}});
    cufftComplex *data = values.data;
    cufftHandle plan;
    int shape[] = {2, 2, 2, 2};
    SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    SHOW(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
    SHOW(cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
    SHOW(cufftPlan1d(&plan, 4, cufftType(1), 1));
    SHOW(cufftPlan2d(&plan, 4, 0, CUFFT_C2C));
    SHOW(cufftPlanMany(&plan, 4, shape, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));

    size_t bytes = 0;
    void *work;
    SHOW(cufftCreate(&plan));
    SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    SHOW(cufftSetAutoAllocation(plan, 0));
    SHOW(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &bytes));
    SHOW(cufftGetSize(plan, &bytes));
    cudaMalloc(&work, bytes + 1);
    SHOW(cufftSetWorkArea(plan, work));
    SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    SHOW(cufftDestroy(plan));
    SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    SHOW(cufftDestroy(plan));
}
