/* sites.h - what an instruction does in the program's terms: from its debug notes, or else from its bits. */
#ifndef BARRACUDA_SIM_SANITIZER_SITES_H
#define BARRACUDA_SIM_SANITIZER_SITES_H
#include "sim/observer.h"

typedef enum { STRENGTH_PLAIN, STRENGTH_VOLATILE, STRENGTH_BLOCK_ATOMIC, STRENGTH_ATOMIC } Strength;

enum { SITE_BITS = 16, MAX_SITES = 1 << SITE_BITS };

/* One access in the source, or several neighbouring ones on one line. */
typedef struct {
    uint64_t pc, image_base;
    const DebugFrame *frame;       /* these two may be NULL */
    const DebugVariable *variable; /* that the address is derived from */
    uint32_t number;               /* for shadow memory to name it by; 0 if they have run out */
    uint32_t part, offset, size, alignment;
    Strength strength;
    bool has_lines;         /* without them, much of the rest is a cautious guess */
    bool is_copy;           /* it may read bytes that the program never uses */
    bool is_word_round;     /* it may be the library's way to update half of a word */
    bool is_in_kernel;      /* and not in a called function */
    bool is_exchange;       /* an atomic that makes no use of the old value */
    bool commutes;          /* an atomic whose order among its like leaves no trace in memory */
    bool may_be_for_system; /* its scope may include the host */
} Site;

typedef struct Instruction {
    struct Instruction *next;
    const Image *image;
    const DebugNote *notes;
    uint32_t note_count, site_count;
    bool has_events_before, has_events_after;
    bool is_barrier, is_loop_end, reads_clock;
    bool may_be_fence; /* in code without notes */
    Site sites[];
} Instruction;

typedef struct {
    Instruction *instructions;
    const Site *numbered[MAX_SITES];
    uint32_t count, cursor;
} Sites;

/* NULL without memory. It lasts as long as its image. */
const Instruction *sites_describe(Sites *sites, const Wave *wave, const Step *step, const Image *image);
bool sites_share_line(const Site *first, const Site *second);
/* With NULL, for the code that is in no image. */
void sites_forget(Sites *sites, const Image *image);
#endif
