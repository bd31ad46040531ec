#include "sim/sanitizer/clock.h"

#include <stdlib.h>

enum { DIGIT_BITS = 4, CHILDREN = 1 << DIGIT_BITS };

/* A leaf is one block's. */
struct Clock {
    uint32_t references;
    bool is_leaf;
    union {
        Clock *children[CHILDREN];
        uint32_t times[CLOCK_EVERY_WAVE + 1];
    } as;
};

unsigned clock_height(uint64_t block_count)
{
    return (bit_length(block_count - 1) + DIGIT_BITS - 1) / DIGIT_BITS;
}

static unsigned digit(uint32_t block, unsigned level)
{
    return block >> DIGIT_BITS * (level - 1) & (CHILDREN - 1);
}

uint32_t clock_time(const Clock *clock, unsigned height, uint32_t block, unsigned wave)
{
    for (; clock && height; height--)
        clock = clock->as.children[digit(block, height)];
    return clock ? MAX(clock->as.times[wave], clock->as.times[CLOCK_EVERY_WAVE]) : 0;
}

Clock *clock_retain(Clock *clock)
{
    if (clock)
        clock->references++;
    return clock;
}

void clock_release(void *clock)
{
    Clock *node = clock;
    if (!node || --node->references)
        return;
    for (unsigned i = 0; !node->is_leaf && i < CHILDREN; i++)
        clock_release(node->as.children[i]);
    free(node);
}

/* Makes the node one that nothing else shares, so that it may change. */
static Clock *own(Clock **link, bool is_leaf)
{
    Clock *shared = *link;
    if (shared && shared->references == 1)
        return shared;
    Clock *node = calloc(1, sizeof *node);
    if (!node)
        return NULL;
    if (shared) {
        node->as = shared->as;
        shared->references--;
    }
    node->references = 1;
    node->is_leaf = is_leaf;
    for (unsigned i = 0; !is_leaf && i < CHILDREN; i++)
        clock_retain(node->as.children[i]);
    return *link = node;
}

bool clock_advance(Clock **clock, unsigned height, uint32_t block, unsigned wave, uint32_t time)
{
    Clock *node = own(clock, !height);
    if (node && height)
        return clock_advance(&node->as.children[digit(block, height)], height - 1, block, wave, time);
    if (node)
        node->as.times[wave] = MAX(node->as.times[wave], time);
    return node != NULL;
}

static bool covers(const Clock *clock, const Clock *other, uint64_t *work)
{
    if (!other || clock == other)
        return true;
    if (!clock)
        return false;
    bool is_covered = true;
    ++*work;
    for (unsigned i = 0; clock->is_leaf && i <= CLOCK_EVERY_WAVE; i++)
        is_covered &= clock->as.times[i] >= other->as.times[i];
    for (unsigned i = 0; !clock->is_leaf && is_covered && i < CHILDREN; i++)
        is_covered = covers(clock->as.children[i], other->as.children[i], work);
    return is_covered;
}

/* Taking the other's node whenever it will do keeps the trees shared. */
bool clock_join(Clock **clock, Clock *other, uint64_t *work)
{
    if (!other || *clock == other)
        return true;
    if (covers(other, *clock, work)) {
        clock_release(*clock);
        *clock = clock_retain(other);
        return true;
    }
    if (covers(*clock, other, work))
        return true;
    Clock *node = own(clock, other->is_leaf);
    bool is_joined = node != NULL;
    for (unsigned i = 0; is_joined && other->is_leaf && i <= CLOCK_EVERY_WAVE; i++)
        node->as.times[i] = MAX(node->as.times[i], other->as.times[i]);
    for (unsigned i = 0; is_joined && !other->is_leaf && i < CHILDREN; i++)
        is_joined = clock_join(&node->as.children[i], other->as.children[i], work);
    return is_joined;
}
