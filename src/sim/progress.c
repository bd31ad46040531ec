/* progress.c - draws the line. It ends with a carriage return, so that whatever else is printed writes over it. */
#include "sim/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 72 };

uint64_t host_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

Progress progress_start(int descriptor, uint64_t block_count, uint64_t now)
{
    return (Progress){descriptor, now, block_count, .due = now + PROGRESS_DELAY};
}

void progress_count_blocks(Progress *progress, uint64_t count)
{
    __atomic_fetch_add(&progress->ended_blocks, count, __ATOMIC_RELAXED);
}

/* A job in the background would write over the shell's prompt. */
static bool is_watched(int descriptor)
{
    pid_t foreground = tcgetpgrp(descriptor);
    return isatty(descriptor) && (foreground <= 0 || foreground == getpgrp());
}

/* Not through stdio, whose lock the host program may hold while it waits for us. */
static bool draw(int descriptor, const char *text)
{
    char line[WIDTH + 2];
    snprintf(line, sizeof line, "%-*.*s\r", WIDTH, WIDTH, text);
    return is_watched(descriptor) && write(descriptor, line, WIDTH + 1) > 0;
}

void progress_update(Progress *progress, uint64_t now)
{
    uint64_t due = __atomic_load_n(&progress->due, __ATOMIC_RELAXED);
    if (now < due || !__atomic_compare_exchange_n(&progress->due, &due, now + PROGRESS_INTERVAL, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        return;
    char text[2 * WIDTH];
    snprintf(text, sizeof text, "barracuda: simulating, %" PRIu64 " of %" PRIu64 " blocks done after %" PRIu64 " s",
             __atomic_load_n(&progress->ended_blocks, __ATOMIC_RELAXED), progress->block_count,
             (now - progress->start) / 1000);
    if (draw(progress->descriptor, text))
        __atomic_store_n(&progress->is_shown, true, __ATOMIC_RELAXED);
}

void progress_end(const Progress *progress)
{
    if (progress->is_shown)
        draw(progress->descriptor, "");
}
