// What the programs of captures.awk share.
#include <string>
#include <type_traits>
#include <vector>

typedef unsigned long long Hash;
typedef short Spaced __attribute__((aligned(16)));
enum class Colour : unsigned char {};

struct Mixed {
    char c;
    double d;
    short s;
    __host__ __device__ int sum() const { return c + s; }
};

template <class T, int N> struct Box {
    T items[N];
};

struct Empty {
    __host__ __device__ int value() const { return 7; }
};

struct alignas(32) Aligned {
    int x;
};

struct Counted {
    int x;
    char copies = 0;
    explicit Counted(int x) : x(x) {}
    __host__ __device__ Counted(const Counted &other) : x(other.x), copies(other.copies + 1) {}
    __host__ __device__ ~Counted() {}
};

class Object {
  protected:
    char tag = 3;
    double wide = 4;
    __host__ __device__ int get() const { return tag * 2; }
};

template <class T> __host__ __device__ Hash mix(Hash hash, T value)
{
    return hash * 1000003 + Hash(value);
}

template <class T> T *managed(int count = 1)
{
    T *objects;
    cudaMallocManaged(&objects, count * sizeof(T));
    return new (objects) T;
}

static int *table, runs, faults;

// A closure's size, and the padding at its end, decide where `after` is.
template <class F> struct Followed : F {
    char after;
};

template <class F> __global__ void call(Followed<F> f, Hash *out)
{
    f(0);
    *out += f.after;
}

template <class F> void call_on_host(F &f, std::true_type) { f(0); }
template <class F> void call_on_host(F &, std::false_type) {}

template <class F, class OnHost> void run(Hash *out, F f, Hash wanted, OnHost on_host, int line = __builtin_LINE())
{
    *out = ~wanted;
    call<<<1, 1>>>(Followed<F>{f, 9}, out);
    bool is_right = cudaDeviceSynchronize() == cudaSuccess && (*out -= 9) == wanted;
    call_on_host(f, on_host);
    runs++;
    if (!is_right || *out != wanted)
        faults++, printf("line %d is wrong\n", line);
}

static Hash *start()
{
    table = managed<int>(128);
    for (int i = 0; i < 128; i++)
        table[i] = i * i;
    return managed<Hash>();
}

static void finish()
{
    puts(runs && !faults ? "all agree" : "some differ");
}
