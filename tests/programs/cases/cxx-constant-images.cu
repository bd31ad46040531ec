// The evaluator's pointers, bit-fields, unions, switches and lambdas, and the data that it leaves for a kernel.
//! buffer out i64 80 values 0
//! launch run grid=1 block=4 out
//! check out
struct Bits { int a : 5; unsigned b : 11; long long c : 40; bool d : 1; };
struct View {
    const int *first, *last;
    constexpr __device__ int size() const { return last - first; }
    constexpr __device__ const int *begin() const { return first; }
    constexpr __device__ const int *end() const { return last; }
};
struct Base { int b; };
struct Other { int o; };
struct Derived : Base, Other { int d; };
union Number { int whole; float real; };
template <int N> struct Sorted {
    int values[N];
    constexpr __device__ Sorted(int seed) : values{}
    {
        for (int &v : values)
            v = seed = (seed * 75 + 74) % 257;
        auto exchange = [](int &x, int &y) { int kept = x; x = y, y = kept; };
        for (int *p = values + 1; p != values + N; ++p)
            for (int *q = p; q > values && q[-1] > *q; --q)
                exchange(q[-1], *q);
    }
};

constexpr __device__ int duff(int n)
{
    int sum = 0, rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0:
        do {
            sum = sum * 2 + 1;
        case 2:
            if (sum > 100)
                continue;
        case 1: sum += 3;
        } while (--rounds > 0);
    }
    return sum;
}
constexpr __device__ Bits wrap(int x)
{
    Bits bits = {};
    bits.a = x, bits.b = -x, bits.c = -3LL * x, bits.d = x;
    bits.a += 20, ++bits.b;
    return bits;
}
constexpr __device__ int length(const char *s) { return *s ? 1 + length(s + 1) : 0; }
constexpr __device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
constexpr __device__ int sum(View view)
{
    int total = 0;
    for (int v : view)
        total += v;
    return total;
}
constexpr __device__ long long spin(int n)
{
    long long total = 0;
    for (int i = 0; i < n; i++) {
        int square = i % 1000 * (i % 1000);
        total += square;
    }
    return total;
}
constexpr __device__ int call(int (*f)(int, int), int Derived::*m, Derived d) { return f(d.*m, 18); }

__device__ const int primes[] = {2, 3, 5, 7, 11, 13};
__device__ View views[] = {{primes, primes + 2}, {primes + 1, primes + 6}, {&primes[3], &primes[4]}, {}};
__device__ Derived derived = {{1}, {2}, 3};
__device__ Other *other = &derived;
__device__ Bits bits[] = {wrap(1), wrap(13), wrap(-7), wrap(0)};
__device__ Number numbers[] = {{5}, {}};
__device__ int duffs[] = {duff(7), duff(8), duff(9), duff(40)};
__device__ float floats[] = {1 / 3.0f, 16777217, (float)0x7fffffffffffffffLL, 0.1f + 0.2f};
__device__ int (*operation)(int, int) = gcd;
__constant__ Sorted<24> sorted(1);

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    long long *o = out + t * 20;
    constexpr int local[] = {1, 2, 3, 4};
    constexpr long long spun = spin(20000);
    static_assert(length("wave\0front") == 4 && call(gcd, &Derived::o, {{1}, {12}, 3}) == 6, "");
    static_assert(-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && (unsigned char)300 == 44 && 0u - 1 > 0, "");
    *o++ = sum(views[t]) * 10 + views[t].size();
    *o++ = other->o * 100 + ((char *)other - (char *)&derived);
    *o++ = bits[t].a * 10000 + bits[t].b + bits[t].d;
    *o++ = bits[t].c;
    *o++ = numbers[t & 1].whole;
    *o++ = duffs[t];
    *o++ = duff(t + 7);
    *o++ = (long long)(floats[t] * (t == 2 ? 1e-9 : 1e9));
    *o++ = operation(12 * t, 18);
    *o++ = sorted.values[t * 7];
    *o++ = sum({local, local + t}) + spun;
    const char *const words[] = {"one", "three", "", "eleven"};
    *o++ = length(words[t]);
    int changed[40] = {9, 8, 7, 6, 5};
    changed[t] += 10;
    *o++ = changed[0] + changed[3] * 100 + changed[39 - t];
}
