// After one int, each 64-bit argument in the frame straddles two of the loads that fetch them.
//! buffer out i64 32 values 0
//! launch straddle grid=1 block=32 out
//! check out
__device__ __noinline__ long long weigh(int odd, long long a, long long b, long long c, long long d, long long e,
                                        long long f, long long g, long long h, long long i, long long j, long long k,
                                        long long l, long long m, long long n, long long o, long long p, long long q)
{
    return (a << odd) ^ (b << odd) ^ (c << odd) ^ (d << odd) ^ (e << odd) ^ (f << odd) ^ (g << odd) ^ (h << odd) ^
           (i << odd) ^ (j << odd) ^ (k << odd) ^ (l << odd) ^ (m << odd) ^ (n << odd) ^ (o << odd) ^ (p << odd) ^
           (q << odd);
}

__global__ void straddle(long long *out)
{
    long long t = threadIdx.x * 0x100000001LL + 1;
    out[threadIdx.x] = weigh(threadIdx.x % 8, t, t * 3, t * 5, t * 7, t * 11, t * 13, t * 17, t * 19, t * 23, t * 29,
                             t * 31, t * 37, t * 41, t * 43, t * 47, t * 53, t * 59);
}
