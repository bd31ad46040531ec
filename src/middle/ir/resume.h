/* resume.h - what it takes to leave a function's graph at one place and come back later: knowing which values must be
 * kept meanwhile, and making their uses read what was kept. */
#ifndef BARRACUDA_IR_RESUME_H
#define BARRACUDA_IR_RESUME_H
#include "middle/ir/ir.h"

/* For each block that `is_asked` picks, the values that are live at its start, apart from its own phis. Only those
 * defined in `sources` count. Both arrays are by block id. */
IrInstVec *ir_live_values(const IrFunc *fn, const IrBlockVec *sources, const bool *is_asked, Arena *scratch);

/* Start one as `IrRestored restored = {.scratch = scratch}`. */
typedef struct {
    Arena *scratch;
    Map variables; /* by the original's id */
    IrInstVec originals;
} IrRestored;

/* From the start of `block` on, `copy` stands for `original`, which another block defines. */
void ir_note_restored(IrRestored *restored, IrInst *original, const IrBlock *block, IrInst *copy);
/* Once the graph is complete, makes each use of an original read whichever ran last, it or a copy. */
void ir_use_restored(const IrRestored *restored);
#endif
