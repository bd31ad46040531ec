// GCC's builtins, as constants and in running code.
//! buffer out i64 192 values 0
//! launch run grid=1 block=3 out
//! check out
#include <alloca.h>
static_assert(__builtin_bswap32(0x01020304) == 0x04030201 && __builtin_bswap64(1) == 1ul << 56, "");
static_assert(__builtin_ffsll(1ll << 40) == 41 && __builtin_parity(7) && __builtin_clrsb(-1) == 31, "");
static_assert(__builtin_mul_overflow_p(1l << 32, 1l << 31, 0l) && !__builtin_mul_overflow_p(1l << 32, 1l << 31, 0ul), "");
static_assert(__builtin_strlen("four") == 4 && __builtin_strcmp("a", "b") < 0 && !__builtin_memcmp("ab", "ac", 1), "");
static_assert(__builtin_signbit(-0.0) && __builtin_isinf_sign(-__builtin_infl()) < 0 && __builtin_isnan(__builtin_nanl("")), "");
static_assert(__builtin_fabsl(-1e4000L) == 1e4000L && __builtin_sinf(1) == 0x1.aed548p-1f && __builtin_abs(-3) == 3, "");
static_assert(__builtin_pow(2, 10) == 1024 && __builtin_lround(2.5) == 3 && __atomic_always_lock_free(4, 0), "");

__device__ int line(int n = __builtin_LINE()) { return n; }
__device__ char caller(const char *name = __builtin_FUNCTION()) { return *name; }

template <class R, class A, class B> __device__ long long overflows(A a, B b)
{
    R sum, difference, product;
    int flags = __builtin_add_overflow(a, b, &sum) + 2 * __builtin_sub_overflow(a, b, &difference) +
                4 * __builtin_mul_overflow(a, b, &product);
    return ((unsigned long long)sum * 31 + (unsigned long long)difference * 7 + (unsigned long long)product) * 8 + flags;
}

// Each block must last until the function returns, whether it is in the frame or not.
__device__ int chain(int count, int size)
{
    struct Link { Link *next; int value; } *first = nullptr;
    for (int i = 0; i < count; i++) {
        Link *link = (Link *)alloca(size);
        *link = {first, i + 1 + int((unsigned long)link % 16)};
        first = link;
    }
    int digits = 0;
    for (; first; first = first->next)
        digits = digits * 10 + first->value;
    return digits;
}

__global__ void run(long long *out)
{
    int t = threadIdx.x, small = t * 100 - 100;
    long large = (t - 1) * 0x7fffffff12345678;
    out += 64 * t;
    *out++ = __builtin_bswap16(0x1234 + t), *out++ = __builtin_bswap32(0x12345678 + t), *out++ = __builtin_bswap64(large);
    *out++ = __builtin_ffs(small), *out++ = __builtin_parityl(large), *out++ = __builtin_clrsbll(small);
    *out++ = overflows<int>(small, 0x7fffffff), *out++ = overflows<unsigned>(small, 1u), *out++ = overflows<signed char>(small, 30);
    *out++ = overflows<long>(large, large), *out++ = overflows<unsigned long>(large, -2), *out++ = overflows<int>(large, ~0ul);
    *out++ = overflows<__int128>((__int128)large << 64, 2), *out++ = overflows<int>(-0x7fffffff - 1, t - 1);

    double x = t == 0 ? -0.0 : t == 1 ? 1e-310 : -__builtin_huge_val();
    *out++ = !!__builtin_signbit(x), *out++ = __builtin_fpclassify(1, 2, 3, 4, 5, x), *out++ = __builtin_isinf_sign(x);
    *out++ = __builtin_isgreater(x, 0.f) + 2 * __builtin_islessgreater(x, 0.) + 4 * __builtin_isunordered(x - x, 0.);
    long double whole;
    *out++ = __builtin_modfl(t + 0.25L, &whole) * 8, *out++ = whole, *out++ = __builtin_fabsl(small);
    *out++ = __builtin_expf(t) * 100, *out++ = __builtin_cosl(t) * 100, *out++ = __builtin_powi(2, t - 1) * 4;
    *out++ = __builtin_labs(large), *out++ = __builtin_expect_with_probability(t, 0, 0.5);

    char text[16] = "abcabd";
    __builtin_prefetch(text);
    *out++ = __builtin_strlen(text + t), *out++ = __builtin_strcmp(text + t, "bcabd") > 0;
    *out++ = __builtin_memcmp(text, text + 3, t + 1) < 0, *out++ = (char *)__builtin_memchr(text, 'b' + t, 6) - text;
    __builtin_memmove(text + t, text + 1, 4);
    *out++ = __builtin_bit_cast(long long, *(char(*)[8])text);
    *out++ = line() - __LINE__, *out++ = caller(), *out++ = !__builtin_strcmp(__builtin_FILE(), __FILE__);
    *out++ = __builtin_bit_cast(int, __builtin_nanf("0x123")), *out++ = __builtin_bit_cast(long, __builtin_nan("7"));
    *out++ = __builtin_classify_type(x) * 100 + __builtin_classify_type(text) * 10 + __builtin_classify_type(*text);
    *out++ = chain(4, 16 + 90 * t);
}
