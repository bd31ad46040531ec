/* spiller.h - keeps the number of values in registers down to a target, by letting some wait in memory.
 *
 * The spiller walks the blocks in order, and knows at each point which words (see demand.h) are in registers. When it
 * needs room, it evicts the one whose next use is furthest away (Belady's rule, as Braun and Hack apply it to SSA).
 * Each stay of a value in registers then gets new virtual registers, which splits its live range:
 *
 *     %v1 = load              %v7 = load;  spill %v7
 *     ...               =>    ...
 *     use %v1;  use %v1       %v8 = reload;  use %v8;  use %v8
 *
 * A value is stored only if memory lacks it, and a constant is made again instead of being stored. */
#ifndef BARRACUDA_AMDGPU_SPILLER_H
#define BARRACUDA_AMDGPU_SPILLER_H
#include "back/regalloc/demand.h"

typedef struct {
    uint32_t slots; /* in dwords */
    /* If the function takes notes, by virtual register: a new one that stands for it, or 0 if it has been in memory. */
    uint32_t *heirs;
} SpillResult;

/* Aims to leave `slack` registers of the capacity free. It replaces the blocks' lists, and changes only the register
 * numbers of the instructions in them. */
SpillResult mir_spill(MirFunc *fn, const Demand *demand, uint32_t slack, Arena *arena);

/* The rest is what the spiller's own files share. */

/* A word that is in a register. */
typedef struct {
    uint32_t word, stay, next_use;
    bool is_dirty; /* memory lacks its value */
    bool is_early; /* it was reloaded ahead of a use that has not come yet */
} Held;
typedef VEC(Held) HeldVec;

/* Some words of a bundle, for as long as they remain in the same registers. Stays that must agree are united. */
typedef struct {
    const Bundle *bundle;
    uint32_t parent;
    uint32_t low, high; /* the offsets in the bundle that it covers */
    uint32_t first;     /* the new register of offset 0 */
} Stay;
enum { NO_STAY = 0 };

typedef struct {
    uint32_t position;                         /* one more than its index in `held`, or 0 */
    uint32_t carried;                          /* see demand_next_use */
    uint32_t mark, holders, branching_holders; /* for spill_edges.c */
    bool is_reloaded;                          /* anywhere, from memory */
} WordState;

typedef struct {
    HeldVec at_entry, at_exit;
    bool has_entry;
    MirInstVec old;
    uint32_t body_count; /* of the old instructions, those before the final branches */
} BlockState;

typedef struct {
    MirFunc *fn;
    const Demand *demand;
    Arena *arena;
    uint32_t slack;
    WordState *words;
    BlockState *blocks;
    VEC(Stay) stays;
    uint32_t last_mark;
    /* Where it is working. */
    const MirBlock *block;
    MirBuilder out;
    HeldVec held;
    uint32_t point, early_words;
} Spiller;

/* spill.c. A word whose next use is at the current point, or before it, is never evicted. */
Held *spill_find(const Spiller *s, uint32_t word);
uint32_t spill_capacity(const Spiller *s, uint32_t point);
void spill_make_room(Spiller *s, uint32_t wanted, uint32_t capacity);
void spill_store(Spiller *s, uint32_t word);
/* Loads those of `count` neighbouring words that are not held. */
void spill_reload(Spiller *s, uint32_t first, uint32_t count);
/* Goes on at the end of `block`'s new list, with `held` in registers. */
void spill_move_to(Spiller *s, MirBlock *block, HeldVec held);

/* spill_edges.c */
HeldVec spill_choose_entry(Spiller *s, const MirBlock *block);
void spill_prepare_loops(Spiller *s);

/* stays.c */
uint32_t stay_new(Spiller *s, uint32_t word);
/* Either may be NO_STAY. Returns the union. */
uint32_t stay_unite(Spiller *s, uint32_t a, uint32_t b);
/* An operand for words in that stay, with a provisional number that stays_finish replaces. */
Operand stay_operand(Spiller *s, uint32_t stay, uint32_t word, unsigned width);
SpillResult stays_finish(Spiller *s);
#endif
