// Destructors run on jumps backwards, out of switches and statement expressions, and for conditional temporaries.
//! buffer out i64 56 values 0
//! launch run grid=1 block=4 out
//! check out
typedef unsigned long long Log;
struct Mark {
    Log *log;
    int id;
    __device__ Mark(Log &l, int i) : log(&l), id(i) { *log = *log * 31 + id; }
    __device__ Mark(const Mark &other) : Mark(*other.log, other.id + 1) {}
    __device__ ~Mark() { *log = *log * 31 + id + 15; }
    __device__ explicit operator bool() const { return id & 1; }
};
struct Borrow { const Mark &first, &second; };
struct Slot {
    Log *log = nullptr;
    int id = 0;
    __device__ ~Slot() { *log = *log * 31 + id; }
};

__device__ int by_value(Mark m, const Mark &r) { return m.id + r.id; }
__device__ Mark make(Log &log, int x) { return x & 1 ? Mark(log, 1) : Mark(log, 2); }
__device__ int with_default(int x, const Mark &m) { return x + m.id; }

__device__ void backwards(Log &log, int n)
{
    Mark outer(log, 1);
again:
    Mark inner(log, 2);
    {
        Mark deep(log, 3);
        if (n-- > 1)
            goto again;
        if (!n)
            goto done;
    }
    log++;
done:;
}

__device__ int through_switch(Log &log, int x)
{
    for (int i = 0; i < 3; i++) {
        Mark pass(log, 1);
        switch (Mark chosen(log, (x + i) & 3); chosen.id) {
        case 0: {
            Mark m(log, 5);
            continue;
        }
        case 1: {
            Mark m(log, 6);
            break;
        }
        case 2: return Mark(log, 7).id;
        default: Mark last(log, 8);
        }
    }
    return 0;
}

__device__ int leaves_expression(Log &log, int x)
{
    Mark outer(log, 1);
    return 10 + ({
        Mark inner(log, 2);
        if (x & 1)
            return -1;
        inner.id + x;
    });
}

__global__ void run(long long *out)
{
    int t = threadIdx.x, n = t;
    Log *o = (Log *)out + t * 14;
    backwards(o[0], t);
    o[2] = through_switch(o[1], t);
    o[4] = leaves_expression(o[3], t);
    for (int i = 0; i < 4; i++)
        (i + t) % 3 == 0 || Mark(o[5], i).id > 1 || Mark(o[5], 9);
    while (Mark m{o[6], n-- > 0 ? 3 : 4})
        if (n == 1)
            continue;
    do
        o[7]++;
    while (Mark(o[7], n++ < 1));
    {
        Borrow kept{Mark(o[8], 1), make(o[8], t)};
        const int &part = Mark(o[8], 4).id;
        o[8] += part + kept.second.id;
    }
    {
        Mark named(o[9], 1);
        by_value(named, named), o[9]++;
        by_value(make(o[10], t), named);
    }
    {
        Slot grid[2][3];
        for (int i = 0; i < 6; i++)
            grid[i / 3][i % 3].log = o + 11, grid[i / 3][i % 3].id = i + t;
    }
    make(o[12], t);
    (void)(t & 2 ? Mark(o[13], 1) : make(o[13], t));
}
