/* passes.h - the passes over machine IR, in the order that they run after selection.
 * Nothing taken from `scratch` outlives a pass. */
#ifndef BARRACUDA_AMDGPU_PASSES_H
#define BARRACUDA_AMDGPU_PASSES_H
#include "back/mir/mir.h"

/* Removes what selection emitted and then folded into its users. */
void mir_remove_dead(MirFunc *fn, Arena *scratch);
/* Joins two accesses to shared memory from one base into one instruction. */
void mir_pair_shared(MirFunc *fn, Arena *scratch);
/* Takes the constants and moves that selection made out of loops. */
void mir_hoist(MirFunc *fn, Arena *scratch);
/* Moves loads up, within blocks and within the registers that occupancy allows. */
void mir_schedule(MirFunc *fn, Arena *scratch);
/* Brings together vector instructions that could issue as one. */
void mir_pair_vector(MirFunc *fn, Arena *scratch);
/* A lane's VGPRs matter only where that lane goes, so they are allocated on the graph that lanes follow. */
void mir_allocate_vgprs(MirFunc *fn, Arena *scratch);
/* Turns divergent branches into changes of EXEC, and the graph into the one that the wave follows. */
void mir_linearize(MirFunc *fn, Arena *scratch);
void mir_allocate_sgprs(MirFunc *fn, Arena *scratch);
/* Adds what needs the frame's final size: the stack pointer around calls, saved registers, far offsets. */
void mir_finish_frame(MirFunc *fn, Arena *scratch);

/* The finished function, for emission. An instruction's serial is its place in `fn`, counted from 1. */
EmitFunction mir_output(const MirFunc *fn, Arena *arena);
#endif
