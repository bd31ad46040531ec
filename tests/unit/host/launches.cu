// Every form of kernel definition and launch. Each launch adds its own bit to `seen`.
#include <type_traits>

__managed__ unsigned long long seen;
__device__ void mark(int bit) { atomicOr(&seen, 1ull << bit); }

__global__ void plain(int bit) { mark(bit); }
void plain(const char *) {}
void __global__ __launch_bounds__(64) no_parameters(void) { mark(1); }
static __global__ void unnamed(size_t, const float *__restrict__, unsigned bit, int[3], void (*)(int), long = 0) { mark(bit); }
extern "C" __global__ void c_linkage(int c_linkage) { mark(c_linkage); }
__global__ void overloaded(int) { mark(4); }
__global__ void overloaded(float) { mark(5); }
namespace {
struct Hidden { int bit; };
__global__ void hidden(Hidden h) { mark(h.bit); }
}
namespace outer::inner {
enum Mode { FAST = 7, SLOW };
enum class Sign : char { MINUS = -1 };
__global__ void declared(int bit);
template <Mode mode, Sign sign> __global__ void by_enum() { mark(mode + 1 + (int)sign); }
}
__global__ void outer::inner::declared(int bit) { mark(bit); }

template <class T> struct Box { T value; };
template <class T, int N = 2> __global__ void generic(T bit) { mark((int)bit + N); }
template <> __global__ void generic<char, 0>(char) { mark(12); }
template <class T> __global__ void generic(Box<T> box, int more, const T *const __restrict__ = 0, T *__restrict__ = 0) { mark(box.value + more); }
template <class... Ts> __global__ void summed(const Ts... parts) { mark((0 + ... + parts)); }
struct Elusive { int value; void operator&() const = delete; template <class T> operator T &() const; };
template <template <class> class Holder, bool, class... Ts>
__global__ void held(Holder<int> box, Elusive more, Ts *const __restrict__... unused) { mark(box.value + more.value + sizeof...(unused)); }
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0> __global__ void chosen(T) { mark(16); }
template <class T, std::enable_if_t<!std::is_integral<T>{}> * = nullptr> __global__ void chosen(T) { mark(17); }
__device__ int eighteen() { return 18; }
template <int (*function)()> __global__ void by_function() { mark(function()); }
__global__ void shaped(int bit)
{
    extern __shared__ int dynamic[];
    dynamic[0] = bit;
    if (gridDim.y == 2 && blockDim.z == 3)
        mark(dynamic[0]);
}

struct Functor {
    const int bit;
    __device__ Functor(float) : bit{(int)threadIdx.x + __popc(1)} {}
    __host__ __device__ Functor(int bit) : bit(bit) {}
    __device__ __forceinline__ void operator()() const { mark(bit); }
};
template <class F> __global__ void call(F f) { f(); }

template <class T> void from_template(T bit) { generic<T, 0><<<1, 1>>>(bit); }
template <class... Ts> __global__ void pack_first(Ts... parts, int last) { mark((last + ... + parts)); }
__device__ int texture[2] = {0, 3};
struct surface { int bit; };
__global__ void own_names(surface s) { mark(s.bit + texture[1]); }
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
template <int N> constexpr int size = N;
static struct Early {
    Early() { generic<<<1, 1>>>(25L); }
} early;

__host__ __device__ int side()
{
#ifdef __CUDA_ARCH__
    return 28;
#else
    return 29;
#endif
}
__device__ constexpr int thirty() { return 30; }
template <class T> __device__ auto doubled(T x) { return __shfl_sync(1, x, 0) * 2; }
__global__ void sides(const int &host_side) { mark(side()), mark(host_side), mark(doubled(15) + 1); }

int main()
{
    plain<<<1, 1>>>(0);
    no_parameters<<<1, 1>>>();
    unnamed<<<1, 1>>>(0, nullptr, 2, nullptr, nullptr);
    ::c_linkage << <1, 1 >> > (3);
    overloaded<<<1, 1>>>(0), overloaded<<<1, 1>>>(0.0f);
    hidden<<<1, 1>>>({6});
    outer::inner::by_enum<outer::inner::FAST, outer::inner::Sign::MINUS><<<1, 1>>>();
    outer::inner::declared<<<1, 1>>>(8);
    generic<<<1, 1>>>(7);
    generic<float, (3 > 2)><<<1, 1>>>(9);
    from_template<unsigned short>(11);
    from_template<char>(0);
    generic<<<1, 1>>>(Box<short>{10}, 3);
    summed<<<1, size<1>>>>(1, 6u, (char)7);
    held<Box, true><<<1, 1>>>(Box<int>{10}, Elusive{3}, (int *)0, (float *)0);
    chosen<<<1, 1>>>(1), chosen<<<1, 1>>>(1.0);
    by_function<eighteen><<<1, 1>>>();
    shaped<<<{1, 2}, dim3(1, 1, 3), sizeof(int), 0>>>(19);
    call<<<1, 1>>>(Functor(20));
    LAUNCH(plain, 21);
    cudaLaunchAttribute cooperative = {cudaLaunchAttributeCooperative, {{1}}};
    cudaLaunchConfig_t config = {1, 1, 0, 0, &cooperative, 1};
    cudaLaunchKernelEx(&config, (void (*)(long))generic<long, 0>, 34.0);
    pack_first<int, char><<<1, 1>>>(1, 2, 29);
    own_names<<<1, 1>>>({30});
    void (*pointers[])(int) = {plain};
    struct { void (*kernel)(int); } holder = {plain}, *address = &holder;
    pointers[0]<<<1, 1>>>(22);
    if (address)
        (*pointers[0])<<<1, 1>>>(23);
    address->kernel<<<1, 1>>>([] { return plain<<<1, 1>>>(24), 25; }());
    int bit = 26;
    void *arguments[] = {&bit};
    cudaLaunchKernel((void *)generic<int, 0>, 1, 1, arguments);
    plain<<<1, 1>>>(thirty());
    int *host_side;
    cudaMallocManaged(&host_side, sizeof(int));
    *host_side = side();
    sides<<<1, 1>>>(*host_side);

    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess || cudaGetLastError() != cudaSuccess || seen != 0x7ffffffff)
        return printf("%s; missing launches: %llx\n", cudaGetErrorString(status), seen ^ 0x7ffffffff), 1;
}
