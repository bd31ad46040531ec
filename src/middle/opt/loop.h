/* loop.h - what the loop passes share: a regular shape for loops, and their counters. */
#ifndef BARRACUDA_OPT_LOOP_H
#define BARRACUDA_OPT_LOOP_H
#include "middle/ir/loops.h"

typedef struct {
    IrDominators dominators;
    IrLoops loops;
    bool changed;
} LoopNest;

/* A phi in the header that moves by the same amount in each iteration. */
typedef struct {
    IrInst *start, *step, *next;
    bool subtracts;
} Counter;

/* Finds the loops, after giving each a preheader and a single latch. */
LoopNest loop_prepare(IrFunc *fn, Arena *scratch);
/* The index of an edge that leaves the loop from this block, or -1. */
int loop_exit_index(const IrLoops *loops, const IrLoop *loop, const IrBlock *block);
/* The last block that runs whenever the loop is entered: those that dominate it are the others. */
IrBlock *loop_last_certain_block(const LoopNest *nest, const IrLoop *loop);
bool loop_find_counter(const IrLoops *loops, const IrLoop *loop, const IrInst *phi, Counter *counter);
/* Whether any of its instructions passes the test. */
bool loop_has(const IrLoop *loop, bool (*test)(const IrInst *));
/* By id, whether lanes may hold different values: a guess from the flow of data alone, in which the only uniform phis
 * are those of loops. Nothing but speed may depend on it. */
bool *loop_guess_divergence(const IrFunc *fn, const IrLoops *loops, Arena *scratch);
/* The sum of opt_cost. */
uint32_t loop_cost(const IrLoop *loop);

static inline bool loop_is_invariant(const IrLoops *loops, const IrLoop *loop, const IrInst *value)
{
    return !ir_loop_contains(loops, loop, value->block);
}
#endif
