/* gnu_builtins.h - those of GCC's builtins that can be written in CUDA. Each is constant where its arguments are.
 * The compiler takes any other `__builtin_NAME` as the library's function NAME. */
#pragma once

#define __BC_GNU constexpr __host__ __device__ __forceinline__

__BC_GNU unsigned short __builtin_bswap16(unsigned short x) noexcept { return x << 8 | x >> 8; }
__BC_GNU unsigned __builtin_bswap32(unsigned x) noexcept
{
    return __builtin_is_constant_evaluated() ? (unsigned)__builtin_bswap16(x) << 16 | __builtin_bswap16(x >> 16)
                                             : __builtin_permute(0, x, 0x00010203);
}
__BC_GNU unsigned long __builtin_bswap64(unsigned long x) noexcept
{
    return (unsigned long)__builtin_bswap32(x) << 32 | __builtin_bswap32(x >> 32);
}
__BC_GNU unsigned __int128 __builtin_bswap128(unsigned __int128 x) noexcept
{
    return (unsigned __int128)__builtin_bswap64(x) << 64 | __builtin_bswap64(x >> 64);
}

/* The carry of a magnitude is worked out apart from its sign, so that one rule serves integers of any three types. */
template <class _Size> struct __signed_size {
    _Size __size;
    bool __is_negative, __is_too_large;

    template <class _T> static __BC_GNU __signed_size __of(_T x) { return {x < 0 ? 0 - (_Size)x : (_Size)x, x < 0, false}; }
    __BC_GNU __signed_size __plus(__signed_size y) const
    {
        if (__is_negative == y.__is_negative)
            return {__size + y.__size, __is_negative, __size + y.__size < __size};
        if (__size < y.__size)
            return {y.__size - __size, y.__is_negative, false};
        return {__size - y.__size, __is_negative, false};
    }
    __BC_GNU __signed_size __minus(__signed_size y) const { return __plus({y.__size, !y.__is_negative, false}); }
    __BC_GNU __signed_size __times(__signed_size y) const
    {
        if constexpr (sizeof(_Size) < 16)
            return {__size * y.__size, __is_negative != y.__is_negative, __builtin_mulhi(__size, y.__size) != 0};
        else
            return {__size * y.__size, __is_negative != y.__is_negative, __size && __size * y.__size / __size != y.__size};
    }
    template <class _R> __BC_GNU bool __overflows(_R *result) const
    {
        _R __wrapped = (_R)(__is_negative ? 0 - __size : __size);
        *result = __wrapped;
        return __is_too_large || __of(__wrapped).__size != __size || (__size && __is_negative != (__wrapped < 0));
    }
};

#define __BC_OVERFLOW(name, operation) \
    template <class _A, class _B, class _R> __BC_GNU bool __builtin_##name##_overflow(_A a, _B b, _R *result) noexcept \
    { \
        typedef __signed_size<decltype(__unsigned_twin(a + b + *result))> _Number; \
        return _Number::__of(a).operation(_Number::__of(b)).__overflows(result); \
    } \
    template <class _A, class _B, class _R> __BC_GNU bool __builtin_##name##_overflow_p(_A a, _B b, _R like) noexcept \
    { return __builtin_##name##_overflow(a, b, &like); }
#define __BC_TYPED_OVERFLOW(T, sign, name, l) \
    __BC_GNU bool __builtin_##sign##name##l##_overflow(T a, T b, T *result) noexcept \
    { return __builtin_##name##_overflow(a, b, result); }
#define __BC_TYPED_OVERFLOWS(T, sign, l) \
    __BC_TYPED_OVERFLOW(T, sign, add, l) __BC_TYPED_OVERFLOW(T, sign, sub, l) __BC_TYPED_OVERFLOW(T, sign, mul, l)

#define __BC_INTEGER_BUILTINS(T, l) \
    unsigned T __unsigned_twin(T); \
    unsigned T __unsigned_twin(unsigned T); \
    __BC_GNU int __builtin_ffs##l(T x) noexcept { return x ? __builtin_ctz##l(x) + 1 : 0; } \
    __BC_GNU int __builtin_parity##l(unsigned T x) noexcept { return __builtin_popcount##l(x) & 1; } \
    __BC_GNU int __builtin_clrsb##l(T x) noexcept { return __builtin_clz##l(x < 0 ? ~x : x) - 1; }

__BC_INTEGER_BUILTINS(int, ) __BC_INTEGER_BUILTINS(long, l) __BC_INTEGER_BUILTINS(long long, ll)
unsigned __int128 __unsigned_twin(__int128);
unsigned __int128 __unsigned_twin(unsigned __int128);
__BC_OVERFLOW(add, __plus) __BC_OVERFLOW(sub, __minus) __BC_OVERFLOW(mul, __times)
__BC_TYPED_OVERFLOWS(int, s, ) __BC_TYPED_OVERFLOWS(long, s, l) __BC_TYPED_OVERFLOWS(long long, s, ll)
__BC_TYPED_OVERFLOWS(unsigned, u, ) __BC_TYPED_OVERFLOWS(unsigned long, u, l)
__BC_TYPED_OVERFLOWS(unsigned long long, u, ll)

__BC_GNU int __builtin_signbitf(float x) noexcept { return __builtin_float_as_uint(x) >> 31; }
__BC_GNU int __builtin_signbitl(long double x) noexcept { return __builtin_double_as_ulong(x) >> 63; }
template <class _T> __BC_GNU int __builtin_signbit(_T x) noexcept
{
    return sizeof x == sizeof(float) ? __builtin_signbitf(x) : __builtin_signbitl(x);
}
template <class _T> __BC_GNU int __builtin_isinf_sign(_T x) noexcept { return __builtin_isinf(x) ? (x < 0 ? -1 : 1) : 0; }
template <class _T>
__BC_GNU int __builtin_fpclassify(int if_nan, int if_infinite, int if_normal, int if_subnormal, int if_zero, _T x) noexcept
{
    if (!__builtin_isfinite(x))
        return __builtin_isnan(x) ? if_nan : if_infinite;
    if (__builtin_isnormal(x))
        return if_normal;
    return x != 0 ? if_subnormal : if_zero;
}

#define __BC_QUIET_COMPARISON(name, condition) \
    template <class _A, class _B> __BC_GNU int __builtin_##name(_A x, _B y) noexcept { return condition; }
__BC_QUIET_COMPARISON(isgreater, x > y) __BC_QUIET_COMPARISON(isgreaterequal, x >= y)
__BC_QUIET_COMPARISON(isless, x < y) __BC_QUIET_COMPARISON(islessequal, x <= y)
__BC_QUIET_COMPARISON(islessgreater, x < y || x > y) __BC_QUIET_COMPARISON(isunordered, x != x || y != y)

#define __BC_FLOAT_BUILTINS(T, f) \
    __BC_GNU T __builtin_powi##f(T x, int n) noexcept \
    { \
        T __power = 1; \
        for (unsigned __left = n < 0 ? 0u - n : n; __left; __left /= 2, x *= x) \
            __power *= __left % 2 ? x : 1; \
        return n < 0 ? 1 / __power : __power; \
    } \
    __BC_GNU int __builtin_finite##f(T x) noexcept { return __builtin_isfinite(x); }
__BC_FLOAT_BUILTINS(float, f) __BC_FLOAT_BUILTINS(double, ) __BC_FLOAT_BUILTINS(long double, l)
__BC_GNU int __builtin_isnanf(float x) noexcept { return __builtin_isnan(x); }
__BC_GNU int __builtin_isinff(float x) noexcept { return __builtin_isinf(x); }

/* CUDA has none of these under their plain names, so programs define their own. */
__BC_GNU unsigned long __builtin_strlen(const char *text) noexcept
{
    unsigned long __length = 0;
    while (text[__length])
        __length++;
    return __length;
}

__BC_GNU int __builtin_strncmp(const char *a, const char *b, unsigned long size) noexcept
{
    for (; size && *a && *a == *b; size--)
        a++, b++;
    return size && *a != *b ? ((unsigned char)*a < (unsigned char)*b ? -1 : 1) : 0;
}

__BC_GNU int __builtin_strcmp(const char *a, const char *b) noexcept { return __builtin_strncmp(a, b, ~0ul); }

__BC_GNU int __builtin_memcmp(const void *a, const void *b, unsigned long size) noexcept
{
    const unsigned char *__x = (const unsigned char *)a, *__y = (const unsigned char *)b;
    for (; size; size--, __x++, __y++)
        if (*__x != *__y)
            return *__x < *__y ? -1 : 1;
    return 0;
}

__BC_GNU void *__builtin_memchr(const void *start, int byte, unsigned long size) noexcept
{
    for (unsigned char *__at = (unsigned char *)start; size; size--, __at++)
        if (*__at == (unsigned char)byte)
            return __at;
    return nullptr;
}

__BC_GNU char *__builtin_strchr(const char *text, int byte) noexcept
{
    return (char *)__builtin_memchr(text, byte, __builtin_strlen(text) + 1);
}

__BC_BOTH void *__builtin_memmove(void *to, const void *from, unsigned long size) noexcept
{
    for (unsigned long __done = 0; __done < size; __done++) {
        unsigned long __at = to < from ? __done : size - 1 - __done;
        ((char *)to)[__at] = ((const char *)from)[__at];
    }
    return to;
}

__BC_BOTH char *__builtin_strcpy(char *to, const char *from) noexcept
{
    return (char *)__builtin_memcpy(to, from, __builtin_strlen(from) + 1);
}

__BC_BOTH void __builtin_abort() noexcept { __builtin_trap(); }
__BC_GNU void __builtin_prefetch(const volatile void *, int = 0, int = 3) noexcept {}
__BC_GNU long __builtin_expect_with_probability(long x, long, double) noexcept { return x; }

__BC_GNU bool __atomic_always_lock_free(unsigned long size, const volatile void *) noexcept
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}
__BC_GNU bool __atomic_is_lock_free(unsigned long size, const volatile void *) noexcept
{
    return __atomic_always_lock_free(size, nullptr);
}
