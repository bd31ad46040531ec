/* uniformity.h - which values may differ between the lanes that compute them together.
 *
 * A value is divergent if it is a thread's or lane's id, an atomic, a call's result, a parameter of a function other
 * than a kernel, or a load from private or generic memory; if it depends on a divergent value, though a ballot, a
 * first_lane and a shuffle from a uniform lane never do; or if it is a phi where lanes that a divergent branch parted
 * can arrive by different edges. A loop is divergent if lanes may leave it in different iterations. Outside it, each
 * lane sees what was computed in its own last iteration, so that counts as divergent, as do the phis at the loop's
 * exits.
 *
 * The graph must have the form and the order of legalize.h, which says when lanes run together. */
#ifndef BARRACUDA_IR_UNIFORMITY_H
#define BARRACUDA_IR_UNIFORMITY_H
#include "middle/ir/loops.h"

typedef struct {
    IrDominators dominators;
    IrLoops loops;
    bool *is_loop_divergent; /* by the loop's index */
} IrUniformity;

/* Sets or clears IR_DIVERGENT on every value. */
IrUniformity ir_find_divergence(IrFunc *fn, Arena *scratch);
/* The same, where the values that `is_apart` picks by their ids are divergent too. */
IrUniformity ir_find_divergence_from(IrFunc *fn, const bool *is_apart, Arena *scratch);
/* Does the first, and adds the phis through which uniform values and i1 values must leave divergent loops. */
void ir_close_divergent_loops(IrFunc *fn, Arena *scratch);
/* Whether a use lies beyond a divergent loop, and so needs a phi that it lacks. */
bool ir_use_needs_exit_phi(const IrUniformity *uniformity, const IrUse *use);
#endif
