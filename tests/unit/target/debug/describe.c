/* Shows and checks a code object's debug information, for the shell tests. FILE may be a bundle, or hold one.
 *
 *     describe notes PROCESSOR FILE       each note and variable, after the user's line number
 *     describe frames PROCESSOR FILE      each instruction's address and frames, as llvm-symbolizer prints them
 *     describe text PROCESSOR FILE        each distinct frame with its source text
 *     describe audit PROCESSOR FILE PLAIN what must hold of any object; PLAIN is the same without -lineinfo */
#include "base/file.h"
#include "target/hsaco/bundle.h"
#include "target/hsaco/debug.h"
#include "target/isa/codec.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Hsaco code;
    DebugInfo info;
    IsaDecoder decoder;
    const uint8_t *text;
    uint64_t text_size;
} Object;

typedef void Visitor(const Object *object, uint64_t address, const IsaInst *inst);

static void require(bool condition, uint64_t address, const char *fault)
{
    if (condition)
        return;
    fprintf(stderr, "0x%" PRIx64 ": %s\n", address, fault);
    _Exit(1);
}

static void open_object(Object *object, const char *processor, const char *path)
{
    Arena arena = {0};
    BundleMember file = {0}, chosen;
    const char *bytes = file.bytes = file_read(&arena, path, &file.size);
    require(bytes, 0, "the file cannot be read");
    for (size_t at = 0; at + sizeof(BundleHeader) < file.size; at++) {
        if (!memcmp(bytes + at, BUNDLE_MAGIC "\1\0\0", 12)) {
            file = (BundleMember){bytes + at, bundle_size(bytes + at)};
            break;
        }
    }
    const char *fault = bundle_choose(file, processor_named(processor), &chosen);
    fault = fault ? fault : hsaco_read(&object->code, chosen.bytes, chosen.size);
    fault = fault ? fault : debug_read(&object->info, &object->code);
    require(!fault, 0, fault);
    require(object->code.processor == processor_named(processor), 0, "the object is for another processor");
    isa_decoder_init(&object->decoder, object->code.processor);
    object->text = hsaco_find_section(&object->code, ".text", &object->text_size);
    arena_free(&arena);
}

static void each_instruction(const Object *object, Visitor *visit)
{
    for (uint32_t i = 0; i < object->info.function_count; i++) {
        const DebugFunction *function = &object->info.functions[i];
        const uint8_t *code = object->text + (function->address - object->info.functions->address);
        for (size_t at = 0, size; at < function->size; at += size) {
            IsaInst inst[2];
            size = isa_decode(&object->decoder, code + at, function->size - at, inst);
            require(size, function->address + at, "no instruction starts here");
            visit(object, function->address + at, inst);
        }
    }
}

static void print_value(const char *name, DebugValue value)
{
    if (value.holder == DEBUG_IN_NUMBER)
        printf(" %s 0x%" PRIx32, name, value.number);
    else if (value.holder == DEBUG_IN_TABLE)
        printf(" %s %d,%d,..,%d", name, value.table[0], value.table[1], value.table[WAVE_LANES - 1]);
    else if (value.holder != DEBUG_NOWHERE)
        printf(" %s in %s", name,
               value.holder == DEBUG_IN_SGPR   ? "sgpr"
               : value.holder == DEBUG_IN_VGPR ? "vgpr"
                                               : "vgpr/4");
}

static void print_note(const DebugNote *note)
{
    static const char *const kinds[DEBUG_KIND_COUNT] = {"plain",     "volatile", "atomic",  "copy",  "speculative",
                                                        "spill",     "reload",   "frame",   "fence", "barrier",
                                                        "warp_sync", "vote",     "shuffle", "rejoin"};
    static const char *const scopes[DEBUG_SCOPE_COUNT] = {"block", "device", "system"};
    printf("%" PRIu32 ": %s", note->frame ? debug_user_frame(note->frame)->line : 0, kinds[note->kind]);
    if (note->kind == DEBUG_ATOMIC || note->kind == DEBUG_FENCE)
        printf(" %s", scopes[note->scope]);
    if (debug_is_access(note->kind))
        printf(" %" PRIu32 "+%" PRIu32 " align %" PRIu32, note->offset, note->size, note->alignment);
    if (note->variable)
        printf(" in %s", note->variable->name);
    print_value("mask", note->mask);
    print_value("source", note->source);
    puts(note->rejoin && note->kind != DEBUG_REJOIN ? " rejoins" : "");
}

static void print_notes(const DebugInfo *info)
{
    static const char *const spaces[DEBUG_SPACE_COUNT] = {"shared", "dynamic", "local", "device"};
    for (uint32_t i = 0; i < info->note_count; i++)
        print_note(&info->notes[i]);
    for (const DebugVariable *variable = info->variables; variable < info->variables + info->variable_count;
         variable++) {
        printf("%" PRIu32 ": %s %s of %" PRIu64, variable->frame ? debug_user_frame(variable->frame)->line : 0,
               spaces[variable->space], variable->name, variable->size);
        if (variable->space == DEBUG_SHARED || variable->space == DEBUG_LOCAL)
            printf(" at %" PRIu64, variable->offset);
        putchar('\n');
    }
}

static void print_frames(const Object *object, uint64_t address, const IsaInst *inst)
{
    (void)inst;
    printf("0x%" PRIx64 "\n", address);
    for (const DebugFrame *frame = debug_frame_at(&object->info, address); frame; frame = frame->caller)
        printf("%s\n%s:%" PRIu32 ":%" PRIu32 "\n", frame->function, frame->path, frame->line, frame->column);
    putchar('\n');
}

static void print_chain(const DebugFrame *frame)
{
    for (; frame; frame = frame->caller)
        printf("%s%s%s:%" PRIu32 " ", frame->function, frame->is_library ? "@library/" : "@", path_name(frame->path),
               frame->line);
}

static void print_text(const DebugInfo *info)
{
    for (uint32_t i = 0; i < info->frame_count; i++) {
        DebugFrame frame = info->frames[i];
        print_chain(&frame);
        printf("%" PRIu32 "|%s\n", frame.column, frame.text);
    }
}

static void audit_instruction(const Object *object, uint64_t address, const IsaInst *inst)
{
    const DebugFrame *frame = debug_frame_at(&object->info, address);
    require(frame && frame->line && *frame->text, address, "the instruction has no line");
    while (frame->caller)
        frame = frame->caller;
    require(!strcmp(frame->function, debug_function_at(&object->info, address)->name), address,
            "its outermost frame is not its function");
    uint32_t count, accesses = 0, barriers = 0;
    const DebugNote *notes = debug_notes_at(&object->info, address, &count);
    for (uint32_t i = 0; i < count; i++) {
        accesses += debug_is_access(notes[i].kind);
        barriers += notes[i].kind == DEBUG_BARRIER;
        require(notes[i].frame || notes[i].kind == DEBUG_REJOIN, address, "a note has no line");
        require(!notes[i].is_after || !isa_has(inst->op, ISA_BRANCHES | ISA_WRITES_EXEC), address,
                "an event follows a change of lanes");
    }
    require(accesses || !isa_has(inst->op, ISA_ACCESSES_MEMORY) || isa_info(inst->op)->unit == UNIT_SMEM, address,
            "the access has no note");
    require(barriers == (inst->op == ISA_s_barrier || inst->op == ISA_s_barrier_signal), address,
            "a barrier and its note are apart");
}

static void audit(const Object *object, const Object *plain)
{
    const DebugInfo *info = &object->info;
    bool keeps_a_mask = false;
    require(info->is_present && !plain->info.is_present, 0, "only -lineinfo should give debug information");
    each_instruction(object, audit_instruction);
    for (uint32_t i = 0; i < info->note_count; i++)
        keeps_a_mask |= info->notes[i].mask.holder > DEBUG_IN_NUMBER;
    for (uint32_t i = 0; i < object->code.definition_count; i++) {
        const HsacoDefinition *symbol = &object->code.definitions[i];
        bool is_described =
            symbol->is_function ? debug_function_at(info, symbol->address) != NULL : hsaco_is_descriptor(symbol);
        for (uint32_t k = 0; k < info->variable_count; k++)
            is_described |= info->variables[k].space == DEBUG_DEVICE && info->variables[k].offset == symbol->address &&
                            info->variables[k].size == symbol->size;
        require(is_described, symbol->address, "a symbol is not described");
    }
    require(keeps_a_mask ||
                (object->text_size == plain->text_size && !memcmp(object->text, plain->text, object->text_size)),
            0, "the instructions differ");
}

int main(int count, char **arguments)
{
    static Object object, plain;
    require(count >= 4, 0, "usage: describe notes|frames|text|audit PROCESSOR FILE [PLAIN]");
    open_object(&object, arguments[2], arguments[3]);
    if (count > 4) {
        open_object(&plain, arguments[2], arguments[4]);
        audit(&object, &plain);
    } else if (!strcmp(arguments[1], "notes")) {
        print_notes(&object.info);
    } else if (!strcmp(arguments[1], "frames")) {
        each_instruction(&object, print_frames);
    } else {
        print_text(&object.info);
    }
    return 0;
}
