#include "check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_REPORTS_PER_TEST = 10 };

static int failed_checks, failed_tests;
static const char *skip_remedy;

void check_begin(void)
{
    failed_checks = 0;
    skip_remedy = NULL;
}

void check_end(const char *name)
{
    if (skip_remedy && !failed_checks)
        printf("skip %s: %s\n", name, skip_remedy);
    else
        printf("%s %s\n", failed_checks ? "FAIL" : "ok", name);
    failed_tests += failed_checks > 0;
    fflush(stdout);
}

void check_skip(const char *remedy)
{
    skip_remedy = remedy;
}

int check_status(void)
{
    return failed_tests > 0;
}

bool check_that(bool condition, const char *file, int line, const char *format, ...)
{
    if (condition || ++failed_checks > MOST_REPORTS_PER_TEST)
        return condition;
    va_list arguments;
    va_start(arguments, format);
    printf("  %s:%d: ", file, line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    return false;
}

bool check_equal(uint64_t got, uint64_t want, const char *file, int line, const char *expression)
{
    return check_that(got == want, file, line, "%s is %#" PRIx64 ", not %#" PRIx64, expression, got, want);
}

bool check_text(const char *got, const char *want, const char *file, int line)
{
    return check_that(got && !strcmp(got, want), file, line, "got \"%s\", not \"%s\"", got ? got : "(null)", want);
}

uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)(random_next(state) % bound);
}
