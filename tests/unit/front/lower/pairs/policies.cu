// Template recursion, a fold, a destructor, a bool in a class and structured bindings, against straight code.
#ifdef EXPANDED
__global__ void reduce(const int *in, int *out)
{
    int x = in[threadIdx.x];
    x = (x * 3 + 5) * x + 7;
    x = max(x, __shfl_xor_sync(~0u, x, 4));
    x = max(x, __shfl_xor_sync(~0u, x, 2));
    x = max(x, __shfl_xor_sync(~0u, x, 1));
    if (threadIdx.x % 8 == 0)
        out[threadIdx.x / 8] = x;
}
#else
struct Larger {
    __device__ int operator()(int a, int b) const { return max(a, b); }
};
template <int Distance, class Combine> __device__ int across_lanes(int x, Combine combine)
{
    if constexpr (Distance == 0)
        return x;
    else
        return across_lanes<Distance / 2>(combine(x, __shfl_xor_sync(~0u, x, Distance)), combine);
}
template <int... Coefficients> __device__ int polynomial(int x)
{
    int sum = 0;
    ((sum = sum * x + Coefficients), ...);
    return sum;
}
struct Group { unsigned index; bool is_leader; };
__device__ Group group_of(unsigned thread) { return {thread / 8, thread % 8 == 0}; }
struct Publisher {
    int *out, value;
    __device__ ~Publisher()
    {
        if (auto [index, is_leader] = group_of(threadIdx.x); is_leader)
            out[index] = value;
    }
};

__global__ void reduce(const int *in, int *out)
{
    Publisher result{out, polynomial<3, 5, 7>(in[threadIdx.x])};
    result.value = across_lanes<4>(result.value, Larger());
}
#endif
