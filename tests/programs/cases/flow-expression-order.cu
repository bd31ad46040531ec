// Assignments as values, compound operators on narrow types and bit-fields, and C++17's order of evaluation.
//! buffer out i64 80 values 0
//! launch run grid=1 block=4 out
//! check out
#include <stdarg.h>
struct Flags { int low : 3; unsigned high : 4; bool on : 1; };
enum Small : unsigned char { NONE, MOST = 250 };

__device__ int note(int &log, int x) { return log = log * 10 + x, x; }
__device__ int *slot(int &log, int *p) { return note(log, 1), p; }
__device__ double total(const char *kinds, ...)
{
    va_list list;
    va_start(list, kinds);
    double sum = 0;
    for (; *kinds; kinds++)
        sum = sum * 2 + (*kinds == 'i' ? va_arg(list, int) : *kinds == 'l' ? va_arg(list, long) : va_arg(list, double));
    va_end(list);
    return sum;
}

__global__ void run(long long *out)
{
    int t = threadIdx.x, log = 0, x = t, y = 5, cells[4] = {};
    long long *o = out + t * 20;
    *slot(log, &x) = note(log, 2);
    *slot(log, &y) += note(log, 3);
    slot(log, cells)[note(log, 2)] = note(log, 4) << note(log, 1);
    *o++ = log;
    *o++ = x * 1000 + y * 100 + cells[2];

    Flags f = {};
    *o++ = f.low = t + 3;
    *o++ = int(f.high -= t + 1) * 10;
    *o++ = f.low++ * 100 + (t & 1 ? int(f.high) : f.on);
    *o++ = ++f.high + (f.on = t & 2);
    unsigned char narrow = 200;
    signed char tiny = 100;
    *o++ = (narrow += 30 * t) * 1000 + (tiny *= 1.5f - t / 2);
    bool flag = t & 1;
    flag += 2, flag ^= t >> 1;
    *o++ = flag;
    ++(t & 1 ? x : y) *= 3;
    (x += 1, y) -= 2;
    *o++ = x * 100 + y;
    *o++ = (Small)(MOST + t) + (t ? 0.5 : 1) * 4;

    long double extended = t + 0.25L;
    extended *= 4;
    *o++ = (long long)extended;
    struct Odd { char bytes[12]; } odd[5], *p = odd + 4;
    p -= (unsigned)t;
    *o++ = odd - p;
    *o++ = (long long)total("idlid", (char)t, 1.5f, -3L, true, 0.25) * 4;
    *o++ = (1ULL << 40 >> (char)t) + (1 << (long long)t);
}
