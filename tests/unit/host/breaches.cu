// Host code that nvcc refuses. The lines marked ONLY are also tried one at a time.
__global__ void kernel(float *) {}
template <class T> __global__ void generic(T *) {}
__global__ void elsewhere(int);
__global__ void twin(int) {}
void twin(float) {}
int plain(float *a) { return *a += 1; }
__device__ float square(float a) { return a * a; }
__device__ void fill(float *a) { *a = 1; }
__host__ int either(int x) { return x; }
__device__ int either(float x) { return x; }
template <class T> __device__ __forceinline__ T twice(T x) { return x + x; }
template <class T> __device__ auto deduced(T x) { return x; }
__host__ __device__ int both(int x) { return x ? x : __popc(x); }
struct Thing {
    int value;
    Thing() = default;
    __device__ Thing(int x) { value = x; }
    __device__ int get() const { return value; }
    __device__ int operator()(int x) const { return x; }
};
template <class T> int through_template(T thing)
{
    return thing.value +
           thing.get() + // error: 'get' is a __device__ function
           0;
}
__device__ int limit, table[4];

int main(int count, char **)
{
    float *d = nullptr;
    Thing thing{};
    cudaMalloc(&d, 4);
    plain<<<1, 32>>>(d);       /* ONLY 1 */ // error: 'plain' is not a kernel
    kernel(d);                 /* ONLY 2 */ // error: 'kernel' is a kernel, so it must be launched
    *d = square(count);        /* ONLY 3 */ // error: 'square' is a __device__ function
    *d += threadIdx.x;         /* ONLY 4 */ // error: 'threadIdx' exists only in device code
    elsewhere(1);              /* ONLY 5 */ // error: 'elsewhere' is a kernel
    twin<<<1, 1>>>(1.0f);      /* ONLY 6 */ // error: 'twin' is not a kernel
    *d += Thing(count).value;  /* ONLY 7 */ // error: 'Thing' is a __device__ function
    *d += twice(count);        /* ONLY 8 */ // error: 'twice' is a __device__ function
    fill<<<1, 32>>>(d);                     // error: 'fill' is not a kernel
    generic<float>(d);                      // error: 'generic' is a kernel
    twin(1);                                // error: 'twin' is a kernel
    twin(1.0f), twin<<<1, 1>>>(1);
    *d += either(1) + both(count) + through_template(thing);
    *d += either(1.0f);                     // error: 'either' is a __device__ function
    *d += deduced(1);                       // error: 'deduced' is a __device__ function
    *d += thing(2);                         // error: 'operator()' is a __device__ function
    *d += __popc(count);                    // error: '__popc' is a __device__ function
    [&] { *d += ::gridDim.y; }();           // error: 'gridDim' exists only in device code
    limit = 5;                              // warning: 'limit' is on the device
    table[count]++;                         // warning: 'table' is on the device
}
