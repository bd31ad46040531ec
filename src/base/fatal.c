/* The two ways in which the compiler ends without a diagnostic: a bug of its own, and no memory. */
#include "base/fatal.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    jmp_buf jump;
    Fatal *fatal;
} Catcher;

/* Global, because an assertion deep in a helper has no state to reach them through. */
static THREAD_LOCAL const char *running_pass, *running_function;
static THREAD_LOCAL Catcher *catcher;

void fatal_catch(void (*work)(void *context), void *context, Fatal *fatal)
{
    Catcher own = {.fatal = fatal};
    fatal->kind = FATAL_NONE;
    fatal->message[0] = '\0';
    catcher = &own;
    if (!setjmp(own.jump))
        work(context);
    catcher = NULL;
}

void internal_error_context(const char *pass, const char *function)
{
    running_pass = pass;
    running_function = function;
}

PRINTF_LIKE(1, 0) static void say_list(const char *format, va_list arguments)
{
    if (!catcher) {
        vfprintf(stderr, format, arguments);
        return;
    }
    char *message = catcher->fatal->message;
    vsnprintf(message + strlen(message), sizeof catcher->fatal->message - strlen(message), format, arguments);
}

PRINTF_LIKE(1, 2) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

NO_RETURN static void end(FatalKind kind)
{
    if (!catcher)
        exit(kind);
    catcher->fatal->kind = kind;
    longjmp(catcher->jump, 1);
}

void internal_error(const char *format, ...)
{
    say("barracuda: internal error");
    if (running_pass)
        say(" in pass '%s'", running_pass);
    if (running_function)
        say(" on function '%s'", running_function);
    say(": ");
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    say("\n");
    end(FATAL_INTERNAL_ERROR);
}

void out_of_memory(void)
{
    say("barracuda: error: out of memory\n");
    end(FATAL_OUT_OF_MEMORY);
}
