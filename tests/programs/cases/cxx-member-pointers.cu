// Pointers to members: null values, conversions between bases, virtual functions, tables and template arguments.
//! buffer out i64 80 values 0
//! launch run grid=1 block=4 out
//! check out
struct Left {
    int a;
    __device__ int get(int x) const { return a + x; }
    __device__ virtual int kind(int x) const { return 100 + x; }
};
struct Right {
    int b, c;
    __device__ int twice(int x) const { return 2 * b + x; }
    __device__ virtual int side(int x) const { return 200 + x + c; }
};
struct Both : Left, Right {
    int d;
    __device__ int side(int x) const override { return 300 + x + d; }
};
struct Holder {
    int before;
    int Right::*fields[2];
    int (Right::*method)(int) const;
};
using Method = int (Both::*)(int) const;

__device__ Method methods[] = {&Left::get, &Right::twice, &Left::kind, &Right::side, nullptr};
__device__ int Both::*fields[] = {&Both::a, &Both::b, &Both::c, &Both::d, nullptr};
__device__ Holder empty;

template <int Right::*Field, int (Right::*Call)(int) const> __device__ int apply(const Right &r)
{
    return (r.*Call)(r.*Field);
}
__device__ Method choose(int t) { return t & 1 ? Method(&Right::twice) : Method(&Left::get); }

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    long long *o = out + t * 20;
    Both both;
    both.a = 1 + t, both.b = 20, both.c = 30, both.d = 40;
    *o++ = (both.*methods[t])(5);
    *o++ = both.*fields[t];
    *o++ = methods[t + 1] ? 1 : 0;
    *o++ = fields[t + 1] == nullptr;
    *o++ = ((&both)->*choose(t))(7);
    *o++ = choose(t) == methods[1];
    *o++ = methods[t] != Method(&Right::side);

    int Right::*maybe = t & 1 ? &Right::c : nullptr;
    int Both::*widened = maybe;
    *o++ = widened ? both.*widened : -1;
    *o++ = static_cast<int Right::*>(widened) == maybe;
    int (Right::*none)(int) const = nullptr;
    *o++ = Method(none) == methods[t + 1];

    Holder local = {}, many[3] = {};
    *o++ = !local.fields[t & 1] + 2 * !many[t % 3].fields[1] + 4 * !empty.fields[t & 1] + 8 * !local.method;
    both.*fields[t] += 1000;
    *o++ = both.a + 3 * both.b + 5 * both.c + 7 * both.d;
    *o++ = apply<&Right::b, &Right::side>(both);
    *o++ = sizeof(Method) * 100 + sizeof maybe;
}
