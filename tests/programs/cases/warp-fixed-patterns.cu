// Shuffles whose source lanes are known at compile time, in each pattern that has an instruction of its own.
//! buffer out i32 320 values -1
//! launch patterns grid=1 block=32 out
//! check out
#define ALL 0xffffffffu

__global__ void patterns(int *out)
{
    int t = threadIdx.x, x = 100 + t, *o = out + t * 10;
    o[0] = __shfl_xor_sync(ALL, x, 1);
    o[1] = __shfl_xor_sync(ALL, x, 13);
    o[2] = __shfl_xor_sync(ALL, x, 16);
    o[3] = __shfl_xor_sync(ALL, x, 21);
    o[4] = __shfl_sync(ALL, x, 2, 4);
    o[5] = __shfl_sync(ALL, x, 11, 16);
    o[6] = __shfl_sync(ALL, x, 5, 8);
    o[7] = __shfl_down_sync(ALL, x, 3, 16);
    o[8] = __shfl_up_sync(ALL, x, 1, 4);
    o[9] = __shfl_down_sync(ALL, x, 4);
}
