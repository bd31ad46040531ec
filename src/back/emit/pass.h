/* pass.h - the passes after register allocation, and what they share. driver/passes.def has their order. */
#ifndef BARRACUDA_EMIT_PASS_H
#define BARRACUDA_EMIT_PASS_H
#include "back/audit/audit.h"
#include "back/emit/emit.h"

typedef struct {
    const EmitModule *module;
    const Processor *processor;
    Arena *scratch; /* lasts through all the passes of one function */
    Arena *lasting; /* as long as the module */
    EmitFunction *function;
    EmitCode rewritten; /* a pass that adds instructions builds the new code here */
} Emitter;

typedef void EmitPass(Emitter *emitter);

EmitPass emit_expand;
EmitPass emit_masks;
EmitPass emit_shrink;
EmitPass emit_pair;
EmitPass emit_waits;
EmitPass emit_hazards;
EmitPass emit_clauses;
EmitPass emit_delays;
EmitPass emit_far_branches;
EmitPass emit_assemble;

/* The last step of emit_expand: hands the notes of the fences that are left to real instructions, and drops them. */
void emit_attach_notes(Emitter *emitter);
/* Puts events in front of the instruction, if it can carry them. Returns those that it did not take. */
HsacoNote *emit_offer_notes(EmitInst *inst, HsacoNote *notes);
/* Overwrites the text at `offset`, or extends it if that is its end. */
void emit_write(const Processor *processor, Buffer *text, size_t offset, const IsaInst *inst);
/* Once every function is assembled: fills in the module's object, without the symbols that nothing leads to. */
void emit_link(EmitModule *module, Arena *scratch);
/* After that. A finding of the audit is an internal error. */
void emit_verify(const EmitModule *module, Arena *scratch);
AuditInput emit_audit_input(const EmitModule *module, uint32_t index, Arena *arena); /* of that function */

/* The entries that make up the instruction at `inst`: two for a dual issue. */
static inline unsigned emit_span(const EmitInst *inst)
{
    return inst->isa.is_dual ? 2 : 1;
}

/* The instruction at `inst` in the shape that isa/codec.h takes. */
static inline const IsaInst *emit_gather(const EmitInst *inst, IsaInst pair[2])
{
    if (!inst->isa.is_dual)
        return &inst->isa;
    pair[0] = inst[0].isa;
    pair[1] = inst[1].isa;
    return pair;
}

/* In bytes: 0 for a label. */
uint32_t emit_size(Generation generation, const EmitInst *inst);

static inline bool emit_has(const EmitInst *inst, uint32_t properties)
{
    return inst->kind == EMIT_INST && isa_has(inst->isa.op, properties);
}

/* These append to `rewritten`. The result is valid until the next call. */
EmitInst *rewrite_keep(Emitter *emitter, const EmitInst *inst);
EmitInst *rewrite_add(Emitter *emitter, SourceLoc loc, IsaInst inst);
void rewrite_add_label(Emitter *emitter, uint32_t label);
/* Makes `rewritten` the function's code. */
void rewrite_finish(Emitter *emitter);

static inline IsaInst with_immediate(IsaOp op, int32_t imm)
{
    return (IsaInst){.op = (uint16_t)op, .imm = imm};
}

/* reg = reg op constant */
static inline IsaInst scalar_update(IsaOp op, uint32_t reg, uint32_t constant)
{
    return (IsaInst){.op = (uint16_t)op,
                     .dst = {operand_sgpr(reg, 1)},
                     .src = {operand_sgpr(reg, 1), operand_constant(constant, 1)}};
}

/* Holds the place of a fixup: it is no inline constant. */
enum { FIXUP_PLACEHOLDER = 0x7fffffff };
#endif
