// GNU's older designators, long ranges of cases, the address of a compound literal, and an empty flexible member.
//! buffer out i64 20 values 0
//! launch run grid=1 block=4 out
//! check out
struct Pair { int a, b; };
struct Flexible { int count; int items[]; };
__device__ Flexible none = {.count = 5, .items = {}};

__device__ int size_class(long x)
{
    switch (x) {
    case -(1l << 40) ... -1: return 1;
    case 0 ... 9: return 2;
    case 10 ... 1l << 40: return 3;
    default: return 4;
    }
}

__device__ int sum(const Pair *pair) { return pair->a * 10 + pair->b; }

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    long edges[] = {-(1l << 40), 9, 1l << 40, (1l << 40) + 1};
    out += 5 * t;
    Pair pair = {a : t, b : t ? 2 : 3};
    *out++ = size_class(edges[t]), *out++ = sum(&pair), *out++ = sum(&(Pair){t, 7});
    *out++ = none.count, *out++ = __alignof__(void);
}
