/* status.c - the text of each thread's latest failure. */
#include "runtime/loader/status.h"

#include <stdarg.h>
#include <stdio.h>

static THREAD_LOCAL char explanation[STATUS_TEXT_BYTES];

void status_explain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation, sizeof explanation, format, arguments);
    va_end(arguments);
}

const char *barracuda_last_error(void)
{
    return explanation;
}
