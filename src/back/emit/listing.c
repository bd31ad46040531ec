/* listing.c - a finished module as assembly text: its code, kernel descriptors and variables. */
#include "back/emit/pass.h"
#include "target/isa/codec.h"

#include <ctype.h>
#include <inttypes.h>

/* Quoted if it is no identifier. */
static void print_name(Buffer *out, const char *name, const char *suffix)
{
    bool is_plain = !isdigit((unsigned char)name[0]);
    for (const char *c = name; *c; c++)
        is_plain &= isalnum((unsigned char)*c) || *c == '_' || *c == '.';
    buffer_printf(out, is_plain ? "%s%s" : "\"%s%s\"", name, suffix);
}

static void print_around_name(Buffer *out, const char *before, const char *name, const char *suffix, const char *after)
{
    buffer_puts(out, before);
    print_name(out, name, suffix);
    buffer_puts(out, after);
}

static void print_symbol(const EmitListing *listing, HsacoSymbol symbol)
{
    const EmitModule *module = listing->module;
    print_name(listing->out,
               symbol.kind == HSACO_FUNCTION ? module->functions.items[symbol.index].name
                                             : module->object.data.items[symbol.index].name,
               "");
}

static void print_definition(Buffer *out, const char *name, const char *suffix, const char *type, uint64_t size,
                             bool is_exported)
{
    if (is_exported) {
        print_around_name(out, "    .globl ", name, suffix, "\n");
        print_around_name(out, "    .protected ", name, suffix, "\n");
    }
    print_around_name(out, "    .type ", name, suffix, ", @");
    buffer_puts(out, type);
    print_around_name(out, "\n    .size ", name, suffix, ", ");
    buffer_printf(out, "%" PRIu64 "\n", size);
    print_around_name(out, "", name, suffix, ":\n");
}

static void print_instruction(EmitListing *listing, const EmitInst *inst)
{
    Generation generation = listing->module->object.processor->generation;
    IsaInst pair[2];
    char text[ISA_MAX_TEXT];
    isa_print(generation, emit_gather(inst, pair), text);
    bool names_symbol = inst->fixup == FIXUP_SYMBOL_LOW || inst->fixup == FIXUP_SYMBOL_HIGH;
    if (names_symbol || emit_has(inst, ISA_BRANCHES))
        strrchr(text, ' ')[1] = '\0';
    buffer_puts(listing->out, text);
    if (emit_has(inst, ISA_BRANCHES))
        buffer_printf(listing->out, ".L%" PRIu32 "_%" PRIu32, listing->function, inst->label);
    if (names_symbol) {
        /* The relocation counts from the literal itself. Brackets keep a name such as `v1` from meaning a register. */
        buffer_putc(listing->out, '(');
        print_symbol(listing, inst->symbol);
        buffer_printf(listing->out, "@rel32@%s%+" PRId64 ")", inst->fixup == FIXUP_SYMBOL_LOW ? "lo" : "hi",
                      inst->addend + listing->since_getpc + 4);
    }
    listing->since_getpc = inst->isa.op == ISA_s_getpc_b64 ? 0 : listing->since_getpc + emit_size(generation, inst);
}

unsigned emit_print_entry(EmitListing *listing, const EmitInst *inst)
{
    if (inst->kind == EMIT_LABEL)
        buffer_printf(listing->out, ".L%" PRIu32 "_%" PRIu32 ":", listing->function, inst->label);
    else if (inst->kind == EMIT_DRAIN)
        buffer_puts(listing->out, "drain");
    else
        print_instruction(listing, inst);
    return emit_span(inst);
}

/* The innermost place in `loc` that is not in the device library, or 0. */
static SourceLoc users_place(const Sources *sources, SourceLoc loc)
{
    const SourceInlining *inlining = sources_inlining(sources, loc);
    if (!inlining)
        return sources_in_library(sources, loc) ? 0 : loc;
    SourceLoc inner = users_place(sources, inlining->inner);
    return inner ? inner : users_place(sources, inlining->call);
}

static void print_line_change(Buffer *out, Sources *sources, SourceLoc loc, SourcePosition *shown)
{
    SourcePosition position = sources_position(sources, users_place(sources, loc));
    if (!position.file || position.line_text == shown->line_text)
        return;
    buffer_printf(out, "    ; %.*s:%" PRIu32 "\n", (int)strcspn(position.path, "\r\n"), position.path, position.line);
    *shown = position;
}

void emit_print_code(EmitListing *listing)
{
    const EmitCode *code = &listing->module->functions.items[listing->function].code;
    const HsacoDebug *debug = listing->module->object.debug;
    SourcePosition shown = {0};
    for (uint32_t i = 0; i < code->count;) {
        if (debug)
            print_line_change(listing->out, debug->sources, code->items[i].loc, &shown);
        buffer_puts(listing->out, code->items[i].kind == EMIT_LABEL ? "" : "    ");
        i += emit_print_entry(listing, &code->items[i]);
        buffer_putc(listing->out, '\n');
    }
}

static void print_function(EmitListing *listing)
{
    const EmitFunction *function = &listing->module->functions.items[listing->function];
    buffer_puts(listing->out, function->is_kernel ? "\n    .p2align 8\n" : "\n");
    print_definition(listing->out, function->name, "", "function",
                     listing->module->object.functions.items[listing->function].size, function->is_kernel);
    emit_print_code(listing);
}

static void print_descriptor(const EmitListing *listing, const HsacoKernelInput *kernel)
{
    const HsacoInput *object = &listing->module->object;
    const char *name = object->functions.items[kernel->function].name;
    KernelDescriptor descriptor = hsaco_descriptor(object, kernel);
    Buffer *out = listing->out;
    buffer_printf(out, "\n    ; %" PRIu32 " VGPRs, %" PRIu32 " SGPRs\n    .section .rodata\n    .p2align 6\n",
                  kernel->vgprs, kernel->sgprs);
    print_definition(out, name, ".kd", "object", sizeof descriptor, true);
    buffer_printf(out, "    .long %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", 0 ; bytes of LDS, scratch and arguments\n",
                  descriptor.lds_bytes, descriptor.scratch_bytes, descriptor.kernarg_bytes);
    print_around_name(out, "    .quad ", name, "", "@rel64+16\n    .zero 20\n");
    buffer_printf(out,
                  "    .long 0x%" PRIx32 ", 0x%" PRIx32 ", 0x%" PRIx32 " ; RSRC3, RSRC1, RSRC2\n    .long 0x%x, 0\n",
                  descriptor.rsrc3, descriptor.rsrc1, descriptor.rsrc2, descriptor.properties);
}

static void print_bytes(Buffer *out, const uint8_t *bytes, uint64_t size)
{
    if (!bytes)
        buffer_printf(out, "    .zero %" PRIu64 "\n", size);
    for (uint64_t i = 0; bytes && i < size; i++)
        buffer_printf(out, "%s%u%s", i % 16 ? ", " : "    .byte ", bytes[i], i % 16 == 15 || i + 1 == size ? "\n" : "");
}

static const char *section_of(const HsacoData *data)
{
    if (data->pointer_count || (data->is_writable && data->bytes))
        return "data";
    return data->is_writable ? "bss" : "rodata";
}

static void print_data(const EmitListing *listing, const HsacoData *data)
{
    Buffer *out = listing->out;
    const char *section = section_of(data);
    buffer_printf(out, "\n    .section .%s\n    .balign %" PRIu32 "\n", section, MAX(data->alignment, 1));
    print_definition(out, data->name, "", "object", data->size, data->is_exported);
    print_bytes(out, data->bytes, data->size);
    for (const HsacoPointer *pointer = data->pointers; pointer && pointer < data->pointers + data->pointer_count;
         pointer++) {
        print_around_name(out, "    .reloc ", data->name, "", "");
        buffer_printf(out, "+%" PRIu64 ", R_AMDGPU_ABS64, ", pointer->offset);
        print_symbol(listing, pointer->target);
        buffer_printf(out, "%+" PRId64 "\n", pointer->addend);
    }
}

void emit_print(const EmitModule *module, Buffer *out)
{
    EmitListing listing = {.module = module, .out = out};
    const char *processor = module->object.processor->name;
    buffer_printf(out, "; llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=%s -mattr=+real-true16\n    .text\n", processor);
    for (; listing.function < module->functions.count; listing.function++)
        print_function(&listing);
    for (uint32_t i = 0; i < module->object.kernels.count; i++)
        print_descriptor(&listing, &module->object.kernels.items[i]);
    for (uint32_t i = 0; i < module->object.data.count; i++)
        print_data(&listing, &module->object.data.items[i]);
}
