// A function's one returned local is built in its result, and a generic lambda copies only what it uses.
//! buffer out i64 18 values 0
//! launch run grid=1 block=1 out
//! check out
struct Counted {
    long long *log;
    const Counted *self;
    __device__ Counted(long long *l) : log(l), self(this) { *log = *log * 10 + 1; }
    __device__ Counted(const Counted &other) : log(other.log), self(this) { *log = *log * 10 + 2; }
    __device__ ~Counted() { *log = *log * 10 + 3; }
};

__device__ Counted one(long long *log, bool is_early)
{
    Counted before(log), result(log);
    if (is_early)
        return result;
    Counted after(log);
    return result;
}
__device__ Counted constant(long long *log) { const Counted result(log); return result; }
__device__ Counted either(long long *log, bool is_first)
{
    Counted first(log), second(log);
    if (is_first)
        return first;
    return second;
}
__device__ Counted parameter(Counted result) { return result; }
template <class T> __device__ auto deduced(long long *log) { T result = constant(log); return result; }

struct Maker { long long *log; __device__ operator Counted() const { return Counted(log); } };
struct Taker { __device__ Taker(Counted) {} };
struct Heir : Taker { using Taker::Taker; };

__device__ void lambdas(long long *out)
{
    Counted c(out), i(out + 1), x(out + 2), used(out + 3);
    auto f = [=](auto n) {
        long long sum = sizeof c + sizeof(decltype(i));
        for (int i = 0; i < n; i++)
            sum += i;
        {
            const auto *y = &n, &x = n;
            int used = *y + x;
            sum += used + [](int c) { return c; }(2);
        }
        return sum + (used.self == &used);
    };
    out[4] = f(4) + sizeof f;
    auto twice = [](auto a) { return a + a; };
    int (*whole)(int) = twice;
    double (*real)(double) = twice;
    int (*again)(int) = twice;
    long long (*by_value)(Counted) = [](Counted k) -> long long { return k.self == &k; };
    out[5] = whole(3) + real(0.25) * 200 + (again == whole) * 1000;
    out[6] = by_value(Counted(out + 7));
}

__global__ void run(long long *out)
{
    { Counted c = one(out, true); out[1] = c.self == &c; }
    one(out + 2, false);
    constant(out + 3);
    either(out + 4, true);
    parameter(Counted(out + 5));
    deduced<Counted>(out + 6);
    Heir{Counted(out + 7)};
    lambdas(out + 8);
    Counted direct(Maker{out + 16}), braced{Maker{out + 17}};
}
