// Extended lambdas in each kind of function, with each kind of local name around them.
#include <array>
#include <cuda_fp16.h>
#include <functional>
#include <memory>
#include <nvfunctional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

static int checks;

template <class F, class Result> __global__ void call(F f, Result *result)
{
    *result = f(3);
}

// The host's idea of the result's type chooses the kernel.
template <class F> static void expect(double wanted, F f, int line = __builtin_LINE())
{
    decltype(f(3)) *result;
    cudaMallocManaged(&result, sizeof *result);
    call<<<1, 1>>>(f, result);
    if (cudaDeviceSynchronize() != cudaSuccess || double(*result) != wanted)
        printf("line %d: %g, not %g\n", line, double(*result), wanted);
    checks++;
    cudaFree(result);
}

__device__ int shadowed = 1000, only_global = 50;

namespace tools
{
__host__ __device__ int twice(int x) { return 2 * x; }
namespace inner
{
constexpr int five = 5;
}
} // namespace tools

template <int N> struct Constant {
    static constexpr int value = N;
    __host__ __device__ constexpr operator int() const { return N; }
};

static void local_names(int parameter, const int &reference, int array[4])
{
    int shadowed = 1;
    expect(4, [=] __device__(int i) { return i + shadowed; });
    expect(1004, [=] __device__(int i) { return i + shadowed + ::shadowed; });
    {
        int only_global = 7;
        expect(7, [=] __device__(int) { return only_global; });
    }
    expect(50, [=] __device__(int) { return only_global; });
    expect(31, [=] __device__(int) { return parameter + reference + (array != nullptr); });

    // None of these may be captured, as they cannot be copied.
    std::unique_ptr<int> i, x, sum;
    expect(3 + 4 + sizeof(void *), [=] __device__(int i) {
        int sum = 0, y = 4;
        for (int x = 0; x < i; x++)
            sum++;
        int2 pair = {y, 0};
        return sum + pair.x + sizeof x;
    });

    using namespace tools;
    namespace alias = tools::inner;
    using std::is_same;
    expect(11, [] __device__(int i) { return twice(i) + alias::five * is_same<int, decltype(i)>::value; });

    std::vector<short> values(2);
    typedef decltype(values)::value_type Element;
    const int count = 2, twice_count = count * 2;
    constexpr std::array<int, 3> table = {4, 5, 6};
    static const int offset = 100;
    enum { seven = 7 };
    enum class Mode { off, on };
    constexpr Mode mode = Mode::on;
    struct Pair {
        Element a[count];
        __host__ __device__ int total() const { return a[0] + a[1]; }
    };
    expect(4 + 6 + 100 + 7 + 4 + 1, [=] __device__(int i) {
        Pair pair = {{Element(i), 1}};
        static_assert(table.size() == 3 && sizeof(Pair) == twice_count, "");
        return pair.total() + table[i - 1] + offset + seven + Constant<twice_count>::value + (mode == Mode::on);
    });
    expect(4, [] __device__(int) { return Constant<twice_count>::value; });
    expect(5, [count] __device__(int i) { return i + count; });

    auto [whole, fraction] = std::make_tuple(20, 0.5);
    expect(20.5, [=] __device__(int) { return whole + fraction; });
    for (const auto &word : {std::string("four")})
        if (size_t length = word.size(); length > 1)
            while (const int left = int(length--) - 3)
                expect(4, [=] __device__(int) { return left + length; });
    auto tag = Constant<6>();
    expect(6, [=] __device__(int) { return Constant<decltype(tag)::value>::value; });
}

template <class F, class Result, class Parameter> static Parameter parameter_of(Result (F::*)(Parameter) const, F);

static void results()
{
    float scale = 0.5f;
    expect(1.5, [=] __device__(int i) { return i * scale; });
    expect(1.5, [=] __device__(auto i) { return i * scale; });
    expect(1.5, [=] __device__(int i) -> decltype(i * scale) { return i * scale; });
    expect(3, [] __device__(int i) -> char { return i + 256; });
    expect(8, [] __device__(int i) {
        __shared__ int cell;
        cell = 1;
        __syncthreads();
        atomicAdd(&cell, __popc(i));
        return __shfl_sync(1, cell, 0) + __half2float(__float2half(rsqrtf(0.0625f))) + threadIdx.x + blockDim.x;
    });
    expect(7, [] __device__(int i) { return __builtin_assume(i > 0), norm3df(2, i, 6); });
    expect(5, [] __device__(int i) {
        int sum;
        asm("add.s32 %0, %1, 2;" : "=r"(sum) : "r"(i));
        return sum;
    });
    auto stated = [] __device__(int i) -> int { return i; };
    static_assert(std::is_same<decltype(parameter_of(&decltype(stated)::operator(), stated)), int>::value, "");
    static_assert(__nv_is_extended_device_lambda_with_preserved_return_type(const decltype(stated)), "");
    expect(2, [=] __device__(int) {
        return __nv_is_extended_device_lambda_closure_type(decltype(stated)) +
               __nv_is_extended_device_lambda_with_preserved_return_type(decltype(stated)) +
               __nv_is_extended_host_device_lambda_closure_type(decltype(stated));
    });
    expect(3, [=] __device__(int i) {
        int (*pointer)(int) = stated;
        return pointer(i);
    });
}

template <class F> static auto doubled(F f)
{
    return [=] __host__ __device__(int i) { return 2 * f(i); };
}

static void nesting()
{
    int base = 10;
    auto add = [=] __host__ __device__(int i) { return i + base; };
    expect(52, doubled(doubled(add)));
    expect(23, [=] __device__(int i) { return add(add(i)); });
    expect(13, [=] __device__(int i) { return [=] __device__ { return i + base; }(); });
    [&, extra = 5](int argument) {
        using Wide = long;
        [=](char) { expect(18, [=] __device__(int) { return Wide(base) + extra + argument; }); }(0);
    }(3);
    std::function<int(int)> on_host = add;
    checks += on_host(1) == 11;
}

__host__ __device__ static int negated(int x) { return -x; }

static void erased()
{
    std::array<int, 20> large = {0, 10};
    auto use = [=] __host__ __device__(int i) {
        nvstd::function<int(int)> small = [i](int x) { return x + i; }, none = (int (*)(int)) nullptr, f = negated;
        nvstd::function<long(short)> copied = [large](int x) { return large[x]; }, copy = copied;
        swap(small, f);
        copied = nullptr;
        return f(100) + small(1) + copy(1) + 1000 * (none == nullptr && !copied);
    };
    expect(1112, use);
    checks += use(3) == 1112;
}

template <class T> void never_used(T x) { expect(0, [&] __device__(int) { return x; }); }

static void overloaded(int a) { expect(1, [=] __device__(int) { return a; }); }
static void overloaded(long a) { expect(-1, [=] __device__(int) { return -a; }); }
template <class T> static void overloaded(T *) { expect(2, [] __device__(int) { return 2; }); }
template <class T> static void overloaded(T **) { expect(3, [] __device__(int) { return 3; }); }
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> static void enabled(T)
{
    expect(4, [] __device__(int) { return 4; });
}
template <class T, std::enable_if_t<!std::is_integral<T>::value, int> = 0> static void enabled(T)
{
    expect(5, [] __device__(int) { return 5; });
}
template <int N> void special() { expect(N, [] __device__(int) { return N; }); }
template <> void special<2>() { expect(-2, [] __device__(int) { return -2; }); }
template <template <int> class C, class... T> static void with_pack(T... values)
{
    expect(2, [] __device__(int) { return C<sizeof...(values)>::value; });
    (expect(values + 3, [x = int(values)] __device__(int i) { return x + i; }), ...);
}
template <class T> static void branches(T value)
{
    if constexpr (std::is_class<T>::value) {
        constexpr int n = T::value;
        expect(n, [=] __device__(int) { return n; });
    } else {
        expect(value, [=] __device__(int) { return value; });
    }
}
extern "C" void plain_name() try {
    expect(6, [] __device__(int) { return 6; });
} catch (...) {
}

template <class T> class Holder {
    static constexpr int secret = 30;
    T value = 8;
    void hidden() const { expect(38, [*this] __device__(int) { return value + secret; }); }

  public:
    void run() const &;
    static void run(int);
    template <class U> void mixed(U u);
    Holder &operator+=(int n) { return expect(9, [=, *this] __device__(int) { return value + n; }), *this; }
    friend void befriended(Holder h) { expect(8, [=] __device__(int) { return h.value; }); }
};
template <class T> void Holder<T>::run() const & { hidden(); }
template <class T> void Holder<T>::run(int n) { expect(32, [=] __device__(int) { return secret + n; }); }
template <class T> template <class U> void Holder<T>::mixed(U u)
{
    expect(8.5, [=, *this] __device__(int) { return value + u; });
}
template <class T> struct Holder<T *> {
    void run() { expect(sizeof(T), [=] __device__(int) { return sizeof(T); }); }
};

// Here the same lambda is an extended one for the host, and an ordinary one for the device.
__host__ __device__ inline int on_both_sides(int a, int b)
{
    auto f = [=] __host__ __device__(int i) { return b * i + a; };
    auto by_reference = [&] __host__ __device__ { return f(3); };
#ifndef __CUDA_ARCH__
    expect(7, f);
#endif
    return by_reference();
}

constexpr int squared(int x) { return [=] __host__ __device__ { return x * x; }(); }
static_assert(squared(3) == 9, "");

int main()
{
    int array[4], twenty = 20, *pointer = array;
    local_names(10, twenty, array);
    results();
    nesting();
    erased();
    overloaded(1), overloaded(1L), overloaded(pointer), overloaded(&pointer), enabled(1), enabled(1.0);
    special<1>(), special<2>(), with_pack<Constant>(1, 'c'), branches(Constant<4>()), branches(2.5), plain_name();
    Holder<short> holder;
    holder.run(), holder.run(2), holder.mixed(0.5), holder += 1, befriended(holder), Holder<double *>().run();
    expect(on_both_sides(1, 2), [] __device__(int) { return on_both_sides(4, 1); });
    printf("%d checks\n", checks);
}
