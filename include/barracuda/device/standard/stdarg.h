/* stdarg.h - C variadic arguments. A va_list has the host's size, and its first word points to the next argument. */
#pragma once

#ifdef __x86_64__
typedef struct { void *__words[3]; } __gnuc_va_list[1];
#else
typedef struct { void *__words[4]; } __gnuc_va_list;
#endif
typedef __gnuc_va_list va_list;

template <class _T> __device__ __forceinline__ _T __next_argument(void *list)
{
    char *&__next = *(char **)list;
    __next += (0 - (unsigned long)__next) % alignof(_T) + sizeof(_T);
    return *(_T *)(__next - sizeof(_T));
}

#ifdef __x86_64__
#define __va_cursor(list) (list)[0].__words[0]
#else
#define __va_cursor(list) (list).__words[0]
#endif
#define va_start(list, last) (void)(__va_cursor(list) = __builtin_va_arguments())
#define va_arg(list, type) __next_argument<type>(&__va_cursor(list))
#define va_copy(to, from) (void)(__va_cursor(to) = __va_cursor(from))
#define va_end(list) (void)0
