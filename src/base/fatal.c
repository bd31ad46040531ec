/* The two ways in which the compiler ends without a diagnostic: a bug of its own, and no memory. */
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_INTERNAL_ERROR = 70, STATUS_OUT_OF_MEMORY = 71 };

/* Global, because an assertion deep in a helper has no state to reach them through. */
static THREAD_LOCAL const char *running_pass, *running_function;

void internal_error_context(const char *pass, const char *function)
{
    running_pass = pass;
    running_function = function;
}

void internal_error(const char *format, ...)
{
    fputs("barracuda: internal error", stderr);
    if (running_pass)
        fprintf(stderr, " in pass '%s'", running_pass);
    if (running_function)
        fprintf(stderr, " on function '%s'", running_function);
    fputs(": ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(STATUS_INTERNAL_ERROR);
}

void out_of_memory(void)
{
    fputs("barracuda: error: out of memory\n", stderr);
    exit(STATUS_OUT_OF_MEMORY);
}
