/* stdarg.h - device code cannot define a function with C variadic arguments, so this has only the type. */
#pragma once

#ifdef __x86_64__
typedef struct { void *__words[3]; } __gnuc_va_list[1];
#else
typedef struct { void *__words[4]; } __gnuc_va_list;
#endif
typedef __gnuc_va_list va_list;
