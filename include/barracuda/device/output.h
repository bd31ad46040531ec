/* printf and assert in device code. The variable arguments of a call are a block that holds each, promoted, at its
 * natural alignment. The host does the formatting. */
#ifndef __BARRACUDA_DEVICE_OUTPUT_H__
#define __BARRACUDA_DEVICE_OUTPUT_H__
#include <barracuda/common/output_format.h>

extern "C" {
inline __device__ __barracuda_output_header *__barracuda_output;
}

/* A record is made twice: first without `to`, to learn its size. */
struct __barracuda_record_maker {
    char *to;
    unsigned size;
    const char *arguments;
    int argument_count;
};

static inline __device__ bool __barracuda_is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

/* The buffer starts as zeros, which terminate and pad the text. */
static inline __device__ void __barracuda_put_text(__barracuda_record_maker &maker, const char *text, unsigned limit)
{
    unsigned length = 0;
    for (; length < limit && text[length]; length++)
        if (maker.to)
            maker.to[maker.size + length] = text[length];
    maker.size += (length + 8) & ~7u;
}

static inline __device__ long long __barracuda_take_argument(__barracuda_record_maker &maker, bool is_wide)
{
    const char *at = maker.arguments + (is_wide ? (unsigned long)maker.arguments & 4 : 0);
    maker.arguments = at + (is_wide ? 8 : 4);
    maker.argument_count++;
    return is_wide ? *(const long long *)at : *(const int *)at;
}

static inline __device__ void __barracuda_put_number(__barracuda_record_maker &maker, long long value)
{
    if (maker.to)
        *(long long *)(maker.to + maker.size) = value;
    maker.size += 8;
}

/* A width or a precision. */
static inline __device__ unsigned __barracuda_read_field(__barracuda_record_maker &maker, const char *&format)
{
    unsigned value = 0;
    if (*format == '*') {
        format++;
        value = (unsigned)__barracuda_take_argument(maker, false);
        __barracuda_put_number(maker, (int)value);
        return value;
    }
    for (; *format >= '0' && *format <= '9'; format++)
        value = value * 10 + (unsigned)(*format - '0');
    return value;
}

/* `format` starts after the percent sign, and ends after the letter. */
static inline __device__ void __barracuda_put_conversion(__barracuda_record_maker &maker, const char *&format)
{
    unsigned precision = ~0u;
    bool is_long = false;
    while (__barracuda_is_among(*format, "-+ #0"))
        format++;
    __barracuda_read_field(maker, format);
    if (*format == '.')
        precision = __barracuda_read_field(maker, ++format);
    for (; __barracuda_is_among(*format, "hljztL"); format++)
        is_long = *format != 'h';
    char letter = *format;
    format += letter != 0;
    bool is_integer = __barracuda_is_among(letter, "diouxXc");
    if (!is_integer && !__barracuda_is_among(letter, "aAeEfFgGps"))
        return;
    long long value = __barracuda_take_argument(maker, !is_integer || (is_long && letter != 'c'));
    if (letter == 's')
        __barracuda_put_text(maker, value ? (const char *)value : "(null)", precision);
    else
        __barracuda_put_number(maker, value);
}

/* Without a place to write to, it only measures. Gives the record's size, under the number of arguments used. */
static __noinline__ __device__ unsigned long long __barracuda_make_record(char *to, const char *format, const void *arguments)
{
    __barracuda_record_maker maker = {to, sizeof(__barracuda_output_record), (const char *)arguments, 0};
    __barracuda_put_text(maker, format, ~0u);
    for (const char *at = format; *at;)
        if (*at++ == '%' && arguments)
            __barracuda_put_conversion(maker, at);
    return (unsigned long long)maker.argument_count << 32 | maker.size;
}

/* Gives the number of arguments used, or -1 if there is no format. */
static __noinline__ __device__ int __barracuda_print(const char *format, const void *arguments, unsigned is_error)
{
    __builtin_lock_free();
    __barracuda_output_header *header = __barracuda_output;
    if (!format || !header)
        return -1;
    unsigned long long measures = __barracuda_make_record(0, format, arguments), size = (unsigned)measures;
    unsigned long long start = __builtin_atomic_add(&header->reserved, size, 2);
    if (start + size <= header->capacity) {
        char *to = (char *)(header + 1) + start;
        __barracuda_make_record(to, format, arguments);
        volatile __barracuda_output_record *record = (__barracuda_output_record *)to;
        record->is_error = is_error;
        __builtin_fence(2);
        record->size = (unsigned)size;
    }
    return (int)(measures >> 32);
}

extern "C" inline __device__ int vprintf(const char *format, void *arguments)
{
    __builtin_lock_free();
    return __barracuda_print(format, arguments, 0);
}

extern "C" inline __device__ int printf(const char *format, ...)
{
    __builtin_lock_free();
    return __barracuda_print(format, __builtin_va_arguments(), 0);
}

extern "C" inline __noinline__ __device__ void __assert_fail(const char *text, const char *file, unsigned line,
                                                             const char *function)
{
    struct {
        const char *file;
        unsigned line;
        const char *function;
        unsigned block[3], thread[3];
        const char *text;
    } arguments = {file,
                   line,
                   function,
                   {__builtin_block_id(0), __builtin_block_id(1), __builtin_block_id(2)},
                   {__builtin_thread_id(0), __builtin_thread_id(1), __builtin_thread_id(2)},
                   text};
    __barracuda_print("%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", &arguments, 1);
    if (__barracuda_output)
        *(volatile unsigned long long *)&__barracuda_output->assertion_failed = 1;
    __builtin_fence(2);
    __builtin_trap();
}

/* The system call of the PTX ABI, which some libraries declare and call themselves. */
extern "C" inline __device__ void __assertfail(const void *text, const void *file, unsigned line, const void *function,
                                               size_t)
{
    __assert_fail((const char *)text, (const char *)file, line, (const char *)function);
}
#endif
