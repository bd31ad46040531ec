/* assemble.c - finished code to bytes, with its branches resolved and its fixups and source lines recorded. */
#include "back/emit/pass.h"
#include "target/isa/codec.h"

/* An instruction that names a label, which may come later. */
typedef struct {
    EmitInst *inst;
    uint32_t offset, origin; /* its own, and where its distance counts from */
} LabelUse;

typedef struct {
    EmitModule *module;
    Arena *scratch;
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

/* Overwrites the text at `offset`, or extends it if that is its end. */
static void write_instruction(HsacoInput *object, size_t offset, const IsaInst *inst)
{
    Generation generation = object->processor->generation;
    const char *broken = isa_broken_rule(object->processor, inst);
    if (broken) {
        char text[ISA_MAX_TEXT];
        isa_print(generation, inst, text);
        internal_error("cannot encode '%s': %s", text, broken);
    }
    uint32_t words[ISA_MAX_WORDS];
    size_t size = sizeof *words * isa_encode(generation, inst, words);
    if (offset == object->text.size)
        buffer_extend(&object->text, size);
    for (size_t i = 0; i < size; i++)
        object->text.data[offset + i] = (char)(words[i / 4] >> 8 * (i % 4));
}

static void assemble_instruction(Assembler *assembler, EmitInst *inst)
{
    EmitModule *module = assembler->module;
    HsacoInput *object = &module->object;
    uint32_t offset = (uint32_t)object->text.size;
    IsaInst pair[2];
    if (!module->lines.count || VEC_LAST(&module->lines).loc != inst->loc)
        VEC_PUSH(module->arena, &module->lines, ((EmitLine){offset, inst->loc}));
    if (object->debug)
        hsaco_describe(object->debug, (HsacoMark){offset, inst->loc, inst->notes});
    write_instruction(object, offset, emit_gather(inst, pair));
    if (inst->isa.op == ISA_s_getpc_b64)
        assembler->after_getpc = offset + 4;
    if (emit_has(inst, ISA_BRANCHES))
        VEC_PUSH(assembler->scratch, &assembler->label_uses, ((LabelUse){inst, offset, offset + 4}));
    else if (inst->fixup == FIXUP_LABEL_LOW)
        VEC_PUSH(assembler->scratch, &assembler->label_uses, ((LabelUse){inst, offset, assembler->after_getpc}));
    else if (inst->fixup != FIXUP_NONE)
        VEC_PUSH(module->arena, &object->fixups,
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
    write_instruction(&assembler->module->object, use.offset, &use.inst->isa);
}

/* The earlier passes left the code in scratch memory, and a listing needs it later. */
static void keep_code(EmitCode *code, Arena *arena)
{
    code->items = arena_copy(arena, code->items, code->count * sizeof *code->items);
    code->capacity = code->count;
}

void emit_assemble(Emitter *emitter)
{
    EmitModule *module = emitter->module;
    EmitFunction *function = emitter->function;
    Arena *scratch = emitter->scratch;
    keep_code(&function->code, module->arena);
    HsacoInput *object = &module->object;
    Assembler assembler = {module, scratch, .label_offsets = ARENA_ARRAY(scratch, uint32_t, function->label_count)};
    while (function->is_kernel && object->text.size % HSACO_ENTRY_ALIGNMENT)
        write_instruction(object, object->text.size, &(IsaInst){.op = ISA_s_nop});
    uint32_t start = (uint32_t)object->text.size;
    for (uint32_t i = 0; i < function->code.count; i += emit_span(&function->code.items[i])) {
        EmitInst *inst = &function->code.items[i];
        if (inst->kind == EMIT_LABEL)
            assembler.label_offsets[inst->label] = (uint32_t)object->text.size;
        else
            assemble_instruction(&assembler, inst);
    }
    for (uint32_t i = 0; i < assembler.label_uses.count; i++)
        resolve(&assembler, assembler.label_uses.items[i]);
    VEC_PUSH(module->arena, &object->functions,
             ((HsacoFunction){function->name, start, (uint32_t)object->text.size - start}));
}
