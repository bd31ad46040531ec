/* failures.c - the api check: launches and copies that failed, and that the program took no notice of.
 *
 * Each thread's latest failure is held until the runtime says what became of it, or the program ends. */
#include "sim/hooks.h"
#include "sim/sanitizer/checks.h"

#include <stdlib.h>

struct Failure {
    Failure *next;
    pthread_t thread;
    bool is_launch;
    char subject[POSITION_BYTES + 32], text[];
};

/* No one can tell whether a program compares a call's result with cudaSuccess, so that is only a warning. */
static void report(Monitor *monitor, const Failure *failure)
{
    Finding finding = {.check = "api",
                       .kind = failure->is_launch ? "failed launch" : "failed call",
                       .is_warning = !failure->is_launch,
                       .subject = failure->subject};
    findings_report(monitor, &finding, "Nothing came of %s. %s\n  %s", failure->subject, failure->text,
                    failure->is_launch
                        ? "The program went on without asking. Call cudaGetLastError() after each launch."
                        : "The program seems not to have noticed. Check what each call returns.");
}

static void drop(Monitor *monitor, Failure **link, bool is_ignored)
{
    Failure *failure = *link;
    if (is_ignored)
        report(monitor, failure);
    *link = failure->next;
    free(failure);
}

void sanitizer_hold_failure(Monitor *monitor, const char *call, uint64_t descriptor, const char *text)
{
    Failure *failure = monitor->wanted & MONITOR_API ? malloc(sizeof *failure + strlen(text) + 1) : NULL;
    if (!failure)
        return;
    char kernel[POSITION_BYTES];
    monitor_lock(monitor);
    Failure **link = &sanitizer_of(monitor)->failures;
    while (*link)
        link = &(*link)->next;
    *failure = (Failure){.thread = pthread_self(), .is_launch = !call};
    *link = failure;
    position_name_of_kernel(monitor, descriptor, kernel);
    snprintf(failure->subject, sizeof failure->subject, "the %s %s", call ? "call of" : "launch of kernel",
             call ? call : kernel);
    memcpy(failure->text, text, strlen(text) + 1);
    monitor_unlock(monitor);
}

void sanitizer_settle_failure(Monitor *monitor, bool is_ignored)
{
    monitor_lock(monitor);
    for (Failure **link = &sanitizer_of(monitor)->failures; *link;) {
        if (pthread_equal((*link)->thread, pthread_self()))
            drop(monitor, link, is_ignored);
        else
            link = &(*link)->next;
    }
    findings_flush(monitor);
    monitor_unlock(monitor);
}

void failures_drop_all(Monitor *monitor, bool is_ignored)
{
    while (sanitizer_of(monitor)->failures)
        drop(monitor, &sanitizer_of(monitor)->failures, is_ignored);
}
