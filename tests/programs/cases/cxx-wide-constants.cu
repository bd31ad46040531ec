// Constants of 128 bits and long doubles in device memory, wide bit-fields, and how bit-fields are promoted.
//! buffer out i64 40 values 0
//! launch run grid=1 block=2 out
//! check out
using I = __int128;
using U = unsigned __int128;
struct Wide { I narrow : 20; U wide : 100; char between; I last : 70; };
struct Narrow { unsigned u : 5; unsigned long l : 32; };
struct Inner { int a, b; };
struct Outer { int first; Inner inner; int list[2]; int last; };

__device__ I integers[] = {-(I(3) << 90), I(~0ull) * 7};
__device__ long double reals[] = {1e4000L / 1e3998L, -0.5L};
__device__ Wide wide = {-5, U(3) << 98, 9, -(I(1) << 68)};

template <I N> __device__ I scaled(int x) { return N * x; }
__device__ long long digest(I x) { return (unsigned long long)(x >> 64) * 1000 + (unsigned long long)x; }

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    out += 20 * t;
    *out++ = digest(integers[t]), *out++ = reals[t] * 4 + 0.25;
    *out++ = digest(scaled<I(5) << 64>(t + 1)), *out++ = digest(scaled<0>(t + 1));
    *out++ = wide.narrow, *out++ = digest(wide.wide), *out++ = digest(wide.last);
    Wide w = {t - 1, U(-1), 3, integers[t]};
    w.wide += 2, w.narrow = w.last >> 60, w.last = -w.last;
    *out++ = w.narrow, *out++ = digest(w.wide), *out++ = w.between, *out++ = digest(w.last);

    Narrow n = {unsigned(t), unsigned(t)};
    *out++ = n.u - 2, *out++ = (unsigned)n.u - 2, *out++ = unsigned{n.u} - 2, *out++ = n.l - 2;
    *out++ = (t ? n.u : n.u) - 2, *out++ = (n.u = 1) - 2, *out++ = static_cast<unsigned long>(n.l) - 2;

    Outer o = {.first = 1, .inner = t + 2, .last = 4};
    *out++ = o.first * 1000 + o.inner.a * 100 + o.inner.b * 10 + o.last;
}
