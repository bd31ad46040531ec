// Lanes that add the same amount to one place each get a value of their own, in a loop that they leave at different times.
//! buffer wide u64 1 values 4294967000
//! buffer left i32 1 values 0
//! buffer ups u64 105 values 0
//! buffer downs i32 70 values 0
//! launch count grid=1 block=70 wide left ups downs u64:3000000000
//! check wide
//! check left
//! check ups sorted
//! check downs sorted
__global__ void count(unsigned long long *wide, int *left, unsigned long long *ups, int *downs, unsigned long long step)
{
    __shared__ int stock, taken;
    if (threadIdx.x == 0) {
        stock = 1000;
        taken = 0;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < 105; i += blockDim.x) {
        ups[i] = atomicAdd(wide, step);
        atomicAdd(&taken, 1);
    }
    downs[threadIdx.x] = atomicSub(&stock, 3);
    __syncthreads();
    if (threadIdx.x == 0)
        *left = stock * 1000 + taken;
}
