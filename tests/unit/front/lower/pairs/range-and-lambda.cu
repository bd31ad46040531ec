// A grid-stride range, a view and a capturing lambda, against a plain loop.
#ifdef EXPANDED
__global__ void scale(float *data, int count, float factor, float offset)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x; i < count; i += step)
        data[i] = data[i] * factor + offset;
}
#else
struct GridRange {
    struct Iterator {
        int index, step;
        __device__ int operator*() const { return index; }
        __device__ void operator++() { index += step; }
        __device__ bool operator!=(int end) const { return index < end; }
    };
    int count;
    __device__ Iterator begin() const { return {int(blockIdx.x * blockDim.x + threadIdx.x), int(gridDim.x * blockDim.x)}; }
    __device__ int end() const { return count; }
};

template <class T> struct View {
    T *data;
    int count;
    __device__ T &operator[](int i) const { return data[i]; }
};

template <class T, class Function> __device__ void transform(View<T> view, Function &&function)
{
    for (int i : GridRange{view.count})
        view[i] = function(view[i]);
}

__global__ void scale(float *data, int count, float factor, float offset)
{
    transform(View<float>{data, count}, [&, offset](auto x) { return x * factor + offset; });
}
#endif
