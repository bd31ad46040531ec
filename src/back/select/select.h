/* select.h - instruction selection: from legal IR (see legalize.h) to machine IR. */
#ifndef BARRACUDA_AMDGPU_SELECT_SELECT_H
#define BARRACUDA_AMDGPU_SELECT_SELECT_H
#include "back/mir/layout.h"
#include "back/mir/mir.h"

/* Fills in `fn`, which has its arena, processor and source. For a kernel, `kernel` gets what the code expects to find
 * at its entry: the arguments and the preloaded registers. */
void mir_select(MirFunc *fn, const Layout *layout, HsacoKernelInput *kernel, Arena *scratch);
#endif
