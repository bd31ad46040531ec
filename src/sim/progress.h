/* progress.h - one line on a terminal that says how far a long launch has come. A file or a pipe never gets it.
 *
 * Times are in milliseconds. The threads of a launch may count and update at once. */
#ifndef BARRACUDA_SIM_PROGRESS_H
#define BARRACUDA_SIM_PROGRESS_H
#include "base/base.h"

enum { PROGRESS_DELAY = 1000, PROGRESS_INTERVAL = 250 };

typedef struct {
    int descriptor;
    uint64_t start, block_count;
    /* These are atomic. */
    uint64_t due, ended_blocks;
    bool is_shown;
} Progress;

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };
uint64_t host_nanoseconds(void);

Progress progress_start(int descriptor, uint64_t block_count, uint64_t now);
void progress_count_blocks(Progress *progress, uint64_t count);
void progress_update(Progress *progress, uint64_t now);
/* Wipes the line, if there is one. */
void progress_end(const Progress *progress);
#endif
