// The exact math functions and the rounding intrinsics, bit for bit against the host's library and its rounding modes.
#include <fenv.h>
#include <stdint.h>

enum { CASES = 2048, RESULTS = 160 };
struct Case {
    uint64_t x, y, z;
};
struct Results {
    int count, lines[RESULTS];
    uint64_t bits[RESULTS];
    __host__ __device__ void add(int line, uint64_t value) { lines[count] = line, bits[count++] = value; }
    __host__ __device__ void add_real(int line, double value)
    {
        uint64_t pattern = 1;
        if (value == value)
            memcpy(&pattern, &value, sizeof value);
        add(line, pattern);
    }
};
#define REAL(value) out.add_real(__LINE__, value)
#define WHOLE(value) out.add(__LINE__, (uint64_t)(value))

#ifdef __CUDA_ARCH__
#define IN_MODE(name, suffix, mode, arguments, plain) REAL(name##suffix arguments)
#else
#define IN_MODE(name, suffix, mode, arguments, plain) \
    { fesetround(mode); volatile auto result = plain; fesetround(FE_TONEAREST); REAL(result); }
#endif
#define IN_EACH_MODE(name, arguments, plain) \
    IN_MODE(name, _rn, FE_TONEAREST, arguments, plain); IN_MODE(name, _rz, FE_TOWARDZERO, arguments, plain); \
    IN_MODE(name, _ru, FE_UPWARD, arguments, plain); IN_MODE(name, _rd, FE_DOWNWARD, arguments, plain)

template <class T> __host__ __device__ void functions(T x, T y, int n, Results &out)
{
    int exponent = 0, quotient = 0;
    T whole;
    REAL(round(x));
    REAL(nearbyint(x));
    REAL(modf(x, &whole)), REAL(whole);
    REAL(frexp(x, &exponent)), WHOLE(isfinite(x) ? exponent : 0);
    REAL(logb(x)), WHOLE(isfinite(x) && x != 0 ? ilogb(x) : 0);
    REAL(scalbn(x, n));
    REAL(nextafter(x, y));
    REAL(fdim(x, y));
    REAL(fmod(x, y));
    REAL(remainder(x, y));
    WHOLE(isnan(remquo(x, y, &quotient)) ? 0 : quotient % 8);
    WHOLE(fabs(x) < 0x1p62 ? llround(x) + 3 * lrint(x) / 4 : 0);
    WHOLE(fpclassify(x) + 8 * signbit(x));
}

__host__ __device__ void compute(Case in, Results &out)
{
    volatile double x, y;
    volatile float a, b, c;
    volatile long long n = (long long)in.z >> (in.x & 31);
    double doubles[2];
    float floats[6];
    memcpy(doubles, &in, sizeof doubles), memcpy(floats, &in, sizeof floats);
    x = doubles[0], y = doubles[1], a = floats[1], b = floats[3], c = floats[5];
    out.count = 0;
    functions<double>(x, y, (int)(in.z % 4400) - 2200, out);
    functions<float>(a, b, (int)(in.z % 600) - 300, out);
    IN_EACH_MODE(__fadd, (a, b), a + b);
    IN_EACH_MODE(__fsub, (a, b), a - b);
    IN_EACH_MODE(__fmul, (a, b), a * b);
    IN_EACH_MODE(__fdiv, (a, b), a / b);
    IN_EACH_MODE(__fsqrt, (a), sqrtf(a));
    IN_EACH_MODE(__fmaf, (a, b, c), fmaf(a, b, c));
    volatile double z = in.z & 1 ? -x * y : in.z & 2 ? ldexp(x * y, (int)(in.z >> 56) - 128) : y;
    IN_EACH_MODE(__fma, (x, y, z), fma(x, y, z));
    IN_EACH_MODE(__dadd, (x, y), x + y);
    IN_EACH_MODE(__dmul, (x, y), x * y);
    IN_EACH_MODE(__ddiv, (x, y), x / y);
    IN_EACH_MODE(__dsqrt, (x), sqrt(x));
    IN_EACH_MODE(__double2float, (x), (float)x);
    IN_EACH_MODE(__int2float, ((int)n), (float)(int)n);
    IN_EACH_MODE(__uint2float, ((unsigned)n), (float)(unsigned)n);
    IN_EACH_MODE(__ll2float, (n), (float)n);
    IN_EACH_MODE(__ull2float, (n), (float)(unsigned long long)n);
    IN_EACH_MODE(__ll2double, (n), (double)n);
    IN_EACH_MODE(__ull2double, (n | 1), (double)(unsigned long long)(n | 1));
}

__global__ void kernel(const Case *cases, Results *results)
{
    compute(cases[blockIdx.x * blockDim.x + threadIdx.x], results[blockIdx.x * blockDim.x + threadIdx.x]);
}

/* The high word is read as a float, and the whole as a double. Both are often special, or of moderate size. */
static uint64_t random_operand(uint64_t &state)
{
    static const uint32_t specials[] = {0, 1, 0x000fffff, 0x007fffff, 0x3f000000, 0x3fc00000, 0x3fe00000, 0x3ff80000,
                                        0x40040000, 0x40200000, 0x7f7fffff, 0x7f800000, 0x7fefffff, 0x7ff00000, 0x7fffffff};
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = state ^ state >> 29, sign = bits & 1ull << 63;
    switch (bits >> 8 & 3) {
    case 0: return sign | (uint64_t)specials[(bits >> 16) % 15] << 32 | (bits & 1024 ? 0xffffffff : 0);
    case 1: return sign | (0x3e00000000000000 + (bits & 0x03ffffffffffffff));
    default: return bits;
    }
}

int main()
{
    Case *cases;
    Results *got, wanted;
    cudaMallocManaged(&cases, CASES * sizeof *cases), cudaMallocManaged(&got, CASES * sizeof *got);
    uint64_t state = 1;
    for (int i = 0; i < CASES; i++)
        cases[i] = {random_operand(state), random_operand(state), random_operand(state)};
    kernel<<<CASES / 64, 64>>>(cases, got);
    int failures = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < CASES && failures < 20; i++) {
        compute(cases[i], wanted);
        for (int j = 0; j < wanted.count; j++)
            if (got[i].bits[j] != wanted.bits[j])
                failures += printf("line %d, result %d, of %016lx %016lx %016lx: %016lx, not %016lx\n", wanted.lines[j], j,
                                   cases[i].x, cases[i].y, cases[i].z, got[i].bits[j], wanted.bits[j]) > 0;
    }
    puts(failures ? "some differ" : "all agree");
    return failures != 0;
}
