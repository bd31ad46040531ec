/* waits.h - finds the loops that may be waiting for another thread.
 *
 * A *poll* reads what another thread may write at any moment: it is a volatile load, an atomic whose result is used,
 * or a call that is marked volatile. A *wait* is a loop whose end hangs on a poll inside it:
 *
 *     while (atomicCAS(lock, 0, 1)) {}                                        a wait
 *     do seen = old, old = atomicCAS(p, seen, f(seen)); while (old != seen);  not one: it repeats only after a change
 *     for (i = 0; i < n; i++) out[atomicAdd(count, 1)] = i;                   not one: its end does not hang on the
 * poll
 *
 * In doubt a loop counts as a wait, which costs a little time and is never wrong. */
#ifndef BARRACUDA_IR_WAITS_H
#define BARRACUDA_IR_WAITS_H
#include "middle/ir/alias.h"
#include "middle/ir/loops.h"

/* All need other lanes to get a turn in the end. They differ in how soon that is likely to help. */
typedef enum {
    IR_NO_WAIT,
    IR_WAIT_SPINS,    /* it watches one place */
    IR_WAIT_SEARCHES, /* it moves on by itself, as in probing a hash table or taking work from a counter */
    IR_WAIT_UNLOCKS   /* it waits for locks that it also frees, so its own lanes end each other's waits */
} IrWaitKind;

typedef struct {
    IrWaitKind kind;
    IrInstVec polls; /* those on which its end hangs */
    IrInstVec locks; /* those among them that look like taking a lock */
} IrWait;

bool ir_polls(const IrInst *inst);
/* By the loop's index. */
IrWait *ir_find_waits(IrAliases *aliases, const IrDominators *dominators, const IrLoops *loops);
/* Whether there is any. Nothing is known of a cycle with several entries, so in a function that polls it counts as one.
 */
bool ir_has_wait(const IrFunc *fn, Arena *scratch);
/* Whether the instruction looks like freeing the lock that `poll` takes. Only speed may depend on this guess. */
bool ir_frees_lock(const IrInst *inst, const IrInst *poll);
#endif
