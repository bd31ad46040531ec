/* clauses.c - marks runs of loads with s_clause, so that other waves do not come between them and the cache sees
 * them together. It runs after the waits are placed: a load that needs an earlier one has a wait before it. */
#include "back/emit/pass.h"

enum { MAX_CLAUSE = 32 }; /* longer ones have an erratum */

typedef enum { CLAUSE_NONE, CLAUSE_SCALAR, CLAUSE_VECTOR, CLAUSE_FLAT } ClauseKind;

static ClauseKind clause_kind(const EmitInst *inst)
{
    if (!emit_has(inst, ISA_LOADS))
        return CLAUSE_NONE;
    switch (isa_info(inst->isa.op)->format) {
    case FORMAT_SMEM: return CLAUSE_SCALAR;
    case FORMAT_GLOBAL:
    case FORMAT_SCRATCH: return CLAUSE_VECTOR;
    case FORMAT_FLAT: return CLAUSE_FLAT;
    default: return CLAUSE_NONE;
    }
}

void emit_clauses(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    for (uint32_t start = 0, end; start < code->count; start = end) {
        ClauseKind kind = clause_kind(&code->items[start]);
        end = start + 1;
        while (kind != CLAUSE_NONE && end < MIN(code->count, start + MAX_CLAUSE) &&
               clause_kind(&code->items[end]) == kind)
            end++;
        if (end - start > 1)
            rewrite_add(emitter, code->items[start].loc, with_immediate(ISA_s_clause, (int32_t)(end - start - 1)));
        for (uint32_t i = start; i < end; i++)
            rewrite_keep(emitter, &code->items[i]);
    }
    rewrite_finish(emitter);
}
