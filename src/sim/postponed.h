/* postponed.h - atomic additions that a thread has summed up, and has yet to make.
 *
 * A histogram adds to the same few words again and again. Each of the host's atomics costs as much as a whole vector
 * instruction, and far more when cores contend. So translated code notes the additions that return nothing here, as
 * a GPU leaves them on their way to memory. They are made before anything could tell: an access to their region, any
 * write to global memory, a wait for stores, a fence, or another workgroup's turn. */
#ifndef BARRACUDA_SIM_POSTPONED_H
#define BARRACUDA_SIM_POSTPONED_H
#include "base/base.h"

enum { POSTPONED_SLOTS = 1024 };

/* A zeroed one is empty. A word's slot follows from its address. */
typedef struct {
    const uint8_t *region; /* the bytes of the one that all the words are in; NULL if there are none */
    unsigned count;
    uint16_t used[POSTPONED_SLOTS];
    uint32_t *words[POSTPONED_SLOTS];
    uint32_t sums[POSTPONED_SLOTS];
} Postponed;

/* Returns false if another word has the slot. */
static inline bool postponed_add(Postponed *postponed, uint32_t *word, uint32_t addend)
{
    size_t slot = (uintptr_t)word / sizeof *word % POSTPONED_SLOTS;
    if (!postponed->words[slot]) {
        postponed->words[slot] = word;
        postponed->used[postponed->count++] = (uint16_t)slot;
    }
    if (postponed->words[slot] != word)
        return false;
    postponed->sums[slot] += addend;
    return true;
}

/* It may be NULL. */
static inline void postponed_make(Postponed *postponed)
{
    if (!postponed || !postponed->region)
        return;
    while (postponed->count) {
        size_t slot = postponed->used[--postponed->count];
        __atomic_fetch_add(postponed->words[slot], postponed->sums[slot], __ATOMIC_SEQ_CST);
        postponed->words[slot] = NULL;
        postponed->sums[slot] = 0;
    }
    postponed->region = NULL;
}
#endif
