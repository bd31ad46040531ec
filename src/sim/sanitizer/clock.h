/* clock.h - a vector clock over a launch: for each block and wave, the time before which its accesses are known.
 *
 * A launch may have millions of blocks, and each may learn from all before it. So a clock is a tree that shares its
 * unchanged parts with the clocks that it was made from, and joining two costs only as much as they differ.
 * NULL is the clock that knows nothing. All the clocks of a launch have one `height`. */
#ifndef BARRACUDA_SIM_SANITIZER_CLOCK_H
#define BARRACUDA_SIM_SANITIZER_CLOCK_H
#include "base/base.h"

typedef struct Clock Clock;

/* In place of a wave's index. */
enum { CLOCK_EVERY_WAVE = 32 };

unsigned clock_height(uint64_t block_count);
uint32_t clock_time(const Clock *clock, unsigned height, uint32_t block, unsigned wave);
/* These two fail without memory, and leave a valid clock. No time ever goes back. */
bool clock_advance(Clock **clock, unsigned height, uint32_t block, unsigned wave, uint32_t time);
/* Adds to `*work` the nodes that it compared. */
bool clock_join(Clock **clock, Clock *other, uint64_t *work);
Clock *clock_retain(Clock *clock);
void clock_release(void *clock);
#endif
