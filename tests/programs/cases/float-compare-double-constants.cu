// Doubles compared with constants, at those constants, one step to either side of them, and at the special values.
//! buffer out i64 96 values 0
//! launch run grid=1 block=96 out
//! check out
#define ORDERS(x, c) (x < c | (x <= c) << 1 | (x == c) << 2 | (x > c) << 3 | !(x >= c) << 4 | (x < c || x > c) << 5)

__global__ void run(long long *out)
{
    const unsigned long long centres[] = {0,
                                          0x0010000000000000,
                                          0x3fb999999999999a,
                                          0x3ff0000000000000,
                                          0x3ff0000100000000,
                                          0x4004000000000000,
                                          0x7ff0000000000000,
                                          0x7ff8000000000000};
    const long long steps[] = {0, 1, -1, 1LL << 32, -(1LL << 32), 0xffffffff};
    unsigned t = threadIdx.x;
    unsigned long long bits = (centres[t % 8] + steps[t / 16]) ^ (unsigned long long)(t / 8 % 2) << 63;
    double x;
    memcpy(&x, &bits, sizeof x);
    const double size = __builtin_fabs(x), infinity = __builtin_inf();
    const int orders[] = {ORDERS(x, 0.0),  ORDERS(x, 0x1p-1022), ORDERS(x, 0.1),      ORDERS(x, -0.1),
                          ORDERS(x, 1.0),  ORDERS(x, -2.5),      ORDERS(size, 1.0),   ORDERS(size, infinity),
                          ORDERS(-x, 2.5), ORDERS(x, -infinity)};
    for (int order : orders)
        out[t] = out[t] << 6 | order;
}
