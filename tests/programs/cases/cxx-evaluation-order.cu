// Constructors, destructors and side effects happen exactly as often, and in the order, that C++17 says.
//! buffer in i32 4 values 3 1 4 2
//! buffer out i32 116 values -1
//! launch order grid=1 block=4 in out
//! check out
#include <initializer_list>
#include <new>
#include <utility>
struct Log {
    unsigned hash = 0;
    __device__ int add(int n) { hash = hash * 31 + n; return n; }
    __device__ int take() { int h = hash; hash = 0; return h; }
};
struct Noisy {
    Log *log;
    int id;
    __device__ Noisy(Log &l, int n) : log(&l), id(n) { log->add(100 + id); }
    __device__ Noisy(const Noisy &o) : log(o.log), id(o.id + 1) { log->add(200 + id); }
    __device__ Noisy(Noisy &&o) : log(o.log), id(o.id + 2) { log->add(300 + id); }
    __device__ Noisy &operator=(const Noisy &o) { log->add(400 + id * o.id); return *this; }
    __device__ ~Noisy() { log->add(500 + id); }
    __device__ explicit operator bool() const { return id < 5; }
};
struct Pair { Noisy items[2]; int n; };
struct View { const Noisy &item; };
struct Made { Noisy item; __device__ Made(Log &l) : Made(l, l.add(7)) { l.add(8); } __device__ Made(Log &l, int n) : item(l, n) {} };
struct Cell { int v; __device__ void operator+=(int n) { v += n; } };
struct Bits { unsigned low : 3; int high : 5; };
__device__ Noisy pass(Noisy n) { return n; }
__device__ int total(std::initializer_list<Noisy> list) { return list.size() + list.begin()->id; }

__global__ void order(const int *in, int *out)
{
    int x = in[threadIdx.x], *o = out + threadIdx.x * 29, row[8] = {};
    Log log;
    row[log.add(1)] = log.add(x), row[log.add(2)] += log.add(x + 1);
    *o++ = log.take();
    Cell cells[4] = {};
    cells[log.add(1)] += log.add(x);
    row[0] = log.add(1) << log.add(2), *o++ = log.take();
    { Noisy a(log, x), b = pass(Noisy(log, 9)); } *o++ = log.take();
    { Pair p{{{log, x}, {log, 7}}, 1}, q = p, r = std::move(p); q = r; } *o++ = log.take();
    { const Noisy &kept = Noisy(log, x); log.add(kept.id); } *o++ = log.take();
    { View view{Noisy(log, x)}; log.add(1); } *o++ = log.take();
    { const int &id = Noisy(log, x).id; log.add(id); } *o++ = log.take();
    { Noisy a(log, 1); log.add((x & 1 ? a : Noisy(log, 6)).id); } *o++ = log.take();
    x > 2 && Noisy(log, x), *o++ = log.add(1);
    *o++ = log.take();
    for (int i = x; Noisy n{log, i}; i++)
        if (i & 1) continue; else log.add(i);
    *o++ = log.take();
    switch (Noisy n(log, x); n.id) { case 1: { Noisy m(log, 20); break; } case 3 ... 4: log.add(3); default: log.add(4); }
    *o++ = log.take();
    { Made made(log); } *o++ = log.take();
    log.add(total({{log, x}, {log, 2}})); *o++ = log.take();
    { Noisy n(log, x); auto f = [n, m = Noisy(log, 8)] { return n.id + m.id; }; auto g = f; log.add(g()); } *o++ = log.take();
    { Noisy two[2] = {{log, x}, {log, 5}}; auto [a, b] = two; log.add(b.id); } *o++ = log.take();
    for (auto n : {Noisy(log, x), Noisy(log, 1)}) log.add(n.id);
    *o++ = log.take();
    alignas(Noisy) char space[sizeof(Noisy)];
    Noisy *placed = new (space) Noisy(log, x);
    placed->~Noisy(); *o++ = log.take();
    { int i = 0; again: Noisy n(log, i); if (++i < x) goto again; } *o++ = log.take();
    *o++ = ({ Noisy n(log, x); n.id * 2; }) + (x - 1 ?: 40);
    *o++ = log.take();

    Bits bits = {7, 15};
    int before = bits.low++;
    *o++ = before * 100 + (bits.high += x) * 10 + (bits.low += x + 6);
    unsigned char byte = 250;
    bool flag = false;
    byte += x * 3.5f, flag += x - 1;
    *o++ = byte * 10 + flag;
    (x & 1 ? row[6] : row[7]) += 5;
    *o++ = row[6] * 10 + row[7];
    union { int word; unsigned char bytes[4]; };
    word = x * 0x01020304;
    *o++ = bytes[1];
    struct Swap { int a, b; } swap = {x, 9};
    swap = Swap{swap.b, swap.a};
    *o++ = swap.a * 10 + swap.b;
    const int limit = 4;
    auto outer = [=](auto n) mutable { x += n; return [&] { return x++ * limit; }(); };
    *o++ = outer(1);
    *o++ = outer(2.5f) + x;
    *o++ = cells[1].v + row[1] + row[2];
}
