// A copy through void pointers is as wide as the type that they are cast to.
__device__ void copy(void *to, const void *from)
{
    *(int4 *)to = *(const int4 *)from;
}

__global__ void kernel(char *out, const char *in, int offset)
{
    __shared__ alignas(16) char tile[4096];
    char *own = tile + offset * threadIdx.x;
#ifdef EXPANDED
    *(int4 *)own = *(const int4 *)(in + offset * threadIdx.x);
#else
    copy(own, in + offset * threadIdx.x);
#endif
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x];
}
