/* passes.h - the passes over machine IR. driver/passes.def gives their order, and says what each does. */
#ifndef BARRACUDA_AMDGPU_PASSES_H
#define BARRACUDA_AMDGPU_PASSES_H
#include "back/mir/mir.h"

/* Nothing taken from `scratch` outlives the pass. */
typedef void MachinePass(MirFunc *fn, Arena *scratch);

/* Fills an empty function from its source, which is legal IR (see legalize.h). */
MachinePass mir_select;
MachinePass mir_remove_dead;
MachinePass mir_pair_shared;
MachinePass mir_hoist;
MachinePass mir_rematerialise;
MachinePass mir_schedule;
MachinePass mir_lower_phis;
MachinePass mir_pair_vector;
/* A lane's VGPRs matter only where that lane goes, so they are allocated on the graph that lanes follow. */
MachinePass mir_allocate_vgprs;
/* From here on, the graph is the one that the wave follows. */
MachinePass mir_linearize;
MachinePass mir_allocate_sgprs;
MachinePass mir_finish_frame;

/* From pair_vector.c: whether an instruction might be half of a dual issue, and two such the halves of one. */
bool mir_has_dual_form(const MirInst *inst);
bool mir_can_pair(const MirInst *a, const MirInst *b);
#endif
