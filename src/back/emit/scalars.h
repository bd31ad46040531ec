/* scalars.h - which scalar registers are live at each instruction, once they are all real ones. */
#ifndef BARRACUDA_EMIT_SCALARS_H
#define BARRACUDA_EMIT_SCALARS_H
#include "back/emit/emit.h"
#include "target/isa/registers.h"

/* A bit for each source code below 128. SCC has that of the null register. */
typedef struct {
    uint64_t words[2];
} Scalars;

typedef struct {
    Scalars reads, writes;
} ScalarUse;

/* A call or a return reads them all. */
ScalarUse scalar_use(const EmitInst *inst);
/* By position in the code: those that may be read after that instruction or label, before they are written. */
Scalars *scalars_live_after(Arena *arena, const EmitFunction *function);

static inline bool scalars_have(Scalars set, uint32_t reg)
{
    reg = reg == SGPR_SCC ? SGPR_NULL : reg;
    return reg < 128 && set.words[reg / 64] >> reg % 64 & 1;
}
#endif
