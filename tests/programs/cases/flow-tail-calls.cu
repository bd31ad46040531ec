// Recursion that becomes a loop, with arguments that change places, beside recursion that must stay.
//! buffer out i32 160 values -1
//! launch tails grid=1 block=32 out
//! check out
__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

__device__ int collatz(int x, int steps)
{
    if (x == 1)
        return steps;
    if (x % 2)
        return collatz(3 * x + 1, steps + 1);
    return collatz(x / 2, steps + 1);
}

__device__ void add_down(int *sum, int n)
{
    if (n == 0)
        return;
    *sum = *sum * 3 % 1000 + n;
    add_down(sum, n - 1);
}

__device__ int through_local(const int *outer, int n)
{
    int inner = n * 2;
    if (n == 0)
        return *outer + inner;
    return through_local(&inner, n - 1);
}

__device__ int not_last(int n) { return n ? 2 * not_last(n / 2) + 1 : 0; }

__global__ void tails(int *out)
{
    int t = threadIdx.x, *o = out + 5 * t, start = 7;
    o[0] = gcd(t * 6, 60);
    o[1] = collatz(t + 1, 0);
    o[2] = 1;
    add_down(o + 2, t);
    o[3] = through_local(&start, t % 4);
    o[4] = not_last(t);
}
