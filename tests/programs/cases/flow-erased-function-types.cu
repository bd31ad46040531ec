// A function pointer kept as void * and cast back by a tag. Once inlined, the arm that never runs calls a known
// function of another type.
//! buffer out i32 4 values 0
//! launch run grid=1 block=4 out
//! check out
__device__ int twice(int x) { return 2 * x; }
__device__ float sum(float a, float b) { return a + b; }

__device__ int apply(void *function, bool is_unary, int x)
{
    return is_unary ? ((int (*)(int))function)(x) : (int)((float (*)(float, float))function)(x, 100);
}

__global__ void run(int *out)
{
    int t = threadIdx.x, zero = out[t];
    out[t] = apply((void *)twice, !zero, t) + apply((void *)sum, zero, t);
    if (zero)
        out[t] = ((int (*)())twice)();
}
