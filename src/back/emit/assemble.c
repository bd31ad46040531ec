/* assemble.c - finished code to bytes, with its branches resolved and its fixups and source lines recorded. */
#include "back/emit/pass.h"
#include "target/isa/codec.h"

/* An instruction that names a label, which may come later. */
typedef struct {
    EmitInst *inst;
    uint32_t offset, origin; /* its own, and where its distance counts from */
} LabelUse;

typedef struct {
    const Emitter *emitter;
    Buffer text;
    uint32_t *label_offsets;
    VEC(LabelUse) label_uses;
    uint32_t after_getpc;
} Assembler;

uint32_t emit_size(Generation generation, const EmitInst *inst)
{
    IsaInst pair[2];
    uint32_t words[ISA_MAX_WORDS];
    return inst->kind == EMIT_LABEL ? 0 : 4 * isa_encode(generation, emit_gather(inst, pair), words);
}

void emit_write(const Processor *processor, Buffer *text, size_t offset, const IsaInst *inst)
{
    const char *broken = isa_broken_rule(processor, inst);
    if (broken) {
        char shown[ISA_MAX_TEXT];
        isa_print(processor->generation, inst, shown);
        internal_error("cannot encode '%s': %s", shown, broken);
    }
    uint32_t words[ISA_MAX_WORDS];
    size_t size = sizeof *words * isa_encode(processor->generation, inst, words);
    if (offset == text->size)
        buffer_extend(text, size);
    for (size_t i = 0; i < size; i++)
        text->data[offset + i] = (char)(words[i / 4] >> 8 * (i % 4));
}

static void assemble_instruction(Assembler *assembler, EmitInst *inst)
{
    const Emitter *emitter = assembler->emitter;
    EmitFunction *function = emitter->function;
    uint32_t offset = (uint32_t)assembler->text.size;
    IsaInst pair[2];
    if (emitter->module->object.debug &&
        (inst->notes || !function->marks.count || VEC_LAST(&function->marks).loc != inst->loc))
        VEC_PUSH(emitter->lasting, &function->marks, ((HsacoMark){offset, inst->loc, inst->notes}));
    emit_write(emitter->processor, &assembler->text, offset, emit_gather(inst, pair));
    if (inst->isa.op == ISA_s_getpc_b64)
        assembler->after_getpc = offset + 4;
    if (emit_has(inst, ISA_BRANCHES))
        VEC_PUSH(emitter->scratch, &assembler->label_uses, ((LabelUse){inst, offset, offset + 4}));
    else if (inst->fixup == FIXUP_LABEL_LOW)
        VEC_PUSH(emitter->scratch, &assembler->label_uses, ((LabelUse){inst, offset, assembler->after_getpc}));
    else if (inst->fixup != FIXUP_NONE)
        VEC_PUSH(emitter->lasting, &function->fixups,
                 ((HsacoFixup){offset + 4, assembler->after_getpc, inst->fixup == FIXUP_SYMBOL_HIGH, inst->symbol,
                               inst->addend}));
}

static void resolve(Assembler *assembler, LabelUse use)
{
    int64_t distance = (int64_t)assembler->label_offsets[use.inst->label] - use.origin;
    if (use.inst->fixup == FIXUP_LABEL_LOW)
        use.inst->isa.src[1].bits = (uint32_t)distance;
    else
        use.inst->isa.imm = (int32_t)(distance / 4);
    emit_write(assembler->emitter->processor, &assembler->text, use.offset, &use.inst->isa);
}

/* The passes have worked in scratch memory. */
static void keep_results(const Emitter *emitter, const Buffer *text)
{
    EmitFunction *function = emitter->function;
    function->bytes = arena_copy(emitter->lasting, text->data, text->size);
    function->size = (uint32_t)text->size;
    uint32_t count = emitter->module->keeps_only_bytes ? 0 : function->code.count;
    function->code =
        (EmitCode){arena_copy(emitter->lasting, function->code.items, count * sizeof(EmitInst)), count, count};
}

void emit_assemble(Emitter *emitter)
{
    const EmitFunction *function = emitter->function;
    Assembler assembler = {emitter, .text.arena = emitter->scratch,
                           .label_offsets = ARENA_ARRAY(emitter->scratch, uint32_t, function->label_count)};
    for (uint32_t i = 0; i < function->code.count; i += emit_span(&function->code.items[i])) {
        EmitInst *inst = &function->code.items[i];
        if (inst->kind == EMIT_LABEL)
            assembler.label_offsets[inst->label] = (uint32_t)assembler.text.size;
        else
            assemble_instruction(&assembler, inst);
    }
    for (uint32_t i = 0; i < assembler.label_uses.count; i++)
        resolve(&assembler, assembler.label_uses.items[i]);
    keep_results(emitter, &assembler.text);
}
