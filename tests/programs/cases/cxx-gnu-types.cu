// GNU's complex numbers, vectors and modes, wide floats as storage, and the builtins of <stdarg.h>.
//! buffer out i64 96 values 0
//! launch run grid=1 block=2 out
//! check out
typedef int word __attribute__((__mode__(__word__)));
typedef unsigned __attribute__((mode(HI))) half_word;
typedef _Complex float complex_quad __attribute__((mode(TC)));
typedef float float_x4 __attribute__((vector_size(16)));
typedef int int_x4 __attribute__((vector_size(4 * sizeof(int))));

struct Mixed {
    char c;
    __complex__ float z;
    short __attribute__((vector_size(8))) v;
    __float128 q;
    _Complex double w;
};

// As libstdc++ writes it.
struct Complex {
    __complex__ double value;
    __host__ __device__ constexpr Complex(double r = 0, double i = 0) : value{r, i} {}
    __host__ __device__ constexpr Complex(__complex__ float z) : value(z) {}
    __host__ __device__ constexpr double real() const { return __real__ value; }
    __host__ __device__ constexpr double imag() const { return __imag__ value; }
    __host__ __device__ constexpr Complex &operator*=(const Complex &z) { return value *= z.value, *this; }
    __host__ __device__ constexpr Complex &operator/=(const Complex &z) { return value /= z.value, *this; }
};
static_assert((Complex(1, 2) *= Complex(3, 4)).real() == -5 && (Complex(-5, 10) /= Complex(2, 4)).imag() == 2, "");

__device__ int pick(_Complex float) { return 1; }
__device__ int pick(_Complex double) { return 2; }
__device__ int pick(float) { return 3; }
__device__ int pick(int_x4) { return 4; }
__device__ int pick(long) { return 5; }

__device__ long long code(_Complex double z) { return (long long)(__real__ z * 16) * 100000 + (long long)(__imag__ z * 16); }
__device__ __attribute__((noinline)) _Complex float twice(_Complex float z) { return z + z; }

__device__ double rest(int count, __builtin_va_list list)
{
    return count ? __builtin_va_arg(list, long double) : 0;
}

__device__ long long variadic(int count, ...)
{
    __builtin_va_list list, copy;
    __builtin_va_start(list, count);
    long long sum = __builtin_va_arg(list, int);
    __builtin_va_copy(copy, list);
    sum = sum * 10 + __builtin_va_arg(list, double);
    sum = sum * 10 + __builtin_va_arg(copy, double);
    sum = sum * 10 + rest(count, list);
    __builtin_va_end(copy);
    __builtin_va_end(list);
    return sum;
}

__device__ _Complex float table[2] = {{1, 2}, 3};
__device__ unsigned long long quads[4] __attribute__((aligned(16))) = {1, 2, 3, 4};

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    out += 48 * t;
    *out++ = sizeof(word) * 100 + sizeof(half_word) * 10 + (half_word(-1) > 0);
    *out++ = sizeof(complex_quad) * 100 + alignof(complex_quad);
    *out++ = sizeof(Mixed) * 100 + alignof(Mixed);
    *out++ = __builtin_offsetof(Mixed, z) * 100 + __builtin_offsetof(Mixed, v);
    *out++ = sizeof(__builtin_va_list) == sizeof(void *[3]) || sizeof(__builtin_va_list) == sizeof(void *[4]);

    _Complex float a = {1.f + t, 2}, b = 4;
    __imag__ b = -4;
    _Complex double c = a;
    *out++ = code(a + b), *out++ = code(a - b), *out++ = code(a * b), *out++ = code(a / b);
    *out++ = code(2 + a), *out++ = code(2 - a), *out++ = code(2 * a), *out++ = code(16 / b);
    *out++ = code(c + 2), *out++ = code(c - 2), *out++ = code(c * 2), *out++ = code(c / 2);
    *out++ = code(-a), *out++ = code(~a), *out++ = code(twice(a)), *out++ = code(t ? a : 7.0);
    *out++ = (a == c) + 2 * (a != b) + 4 * (a == 1) + 8 * !a + 16 * bool(a - a);
    c *= c, *out++ = code(c);
    c /= a, *out++ = code(c);
    c += 1, c -= b, *out++ = code(c);
    __real__ c += 3, *out++ = code(c);
    _Complex int n = {7, t};
    *out++ = code(n * n - 5);
    *out++ = code(table[t]), *out++ = code(decltype(a){});
    *out++ = pick(a) * 1000 + pick(a * 1.0) * 100 + pick(1.f) * 10 + pick(word());

    float_x4 v = {1, 2, (float)t}, w = v;
    w[3] = v[1] + 5;
    int_x4 bits = (int_x4)w;
    *out++ = v[3] + w[3] * 10 + w[2] * 100, *out++ = bits[0], *out++ = pick(bits);

    __float128 quad;
    __builtin_memcpy(&quad, quads + 2 * t, 16);
    Mixed m = {}, other;
    m.q = quad, other = m;
    unsigned long long words[2];
    __builtin_memcpy(words, &other.q, 16);
    *out++ = words[0] * 10 + words[1];
    *out++ = variadic(3, (char)(1 + t), 2.f, 3.0L);
}
