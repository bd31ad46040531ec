/* A unit is found by its opening bytes, wherever it lies, so objects and archives need no parser. Its layout:
 *
 *     MAGIC, the image symbol's tag, a newline, the text's hash, a newline, the text, a zero byte */
#include "host/relocatable.h"
#include "base/file.h"
#include "middle/ir/link.h"
#include "middle/ir/text.h"
#include "middle/ir/verify.h"

#include <errno.h>
#include <inttypes.h>

/* This file's own object holds the magic too, but no hexadecimal digits after it. */
#define MAGIC "\177barracuda device code "
#define SYMBOL_PREFIX "__barracuda_device_link_"
enum { MAGIC_LENGTH = sizeof MAGIC - 1, HASH_DIGITS = 16, HEADER_LENGTH = MAGIC_LENGTH + 2 * (HASH_DIGITS + 1) };

static const char *tag_of(const RelocatableUnit *unit)
{
    return unit->image_symbol + strlen(SYMBOL_PREFIX);
}

static const char *header_of(Arena *arena, const RelocatableUnit *unit)
{
    return arena_printf(arena, MAGIC "%s\n%016" PRIx64 "\n", tag_of(unit), hash_text(1, unit->text));
}

RelocatableUnit relocatable_export(Host *host, const IrModule *module, const char *input)
{
    Buffer text = {.arena = host->arena};
    ir_print_module(&text, module, host->diags->sources);
    /* One file may be compiled twice into a program, with other macros but the same device code. */
    uint64_t tag = hash_text(hash_text(1, buffer_text(&text)), input);
    TextVec flags = host->macros;
    for (uint32_t i = 0; i < flags.count; i++)
        tag = hash_text(tag, flags.items[i]);
    return (RelocatableUnit){arena_printf(host->arena, SYMBOL_PREFIX "%016" PRIx64, tag), buffer_text(&text), input,
                             false};
}

const char *relocatable_name(Arena *arena, const RelocatableUnit *unit, const char *name, IrLinkage linkage)
{
    return linkage == IR_LINK_INTERNAL ? arena_printf(arena, "%s.%s", name, tag_of(unit)) : name;
}

static void embed_text(Buffer *assembly, const char *text)
{
    buffer_puts(assembly, "\t.ascii \"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n')
            buffer_puts(assembly, "\\n\"\n\t.ascii \"");
        else if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            buffer_printf(assembly, "\\%03o", *c);
        else
            buffer_putc(assembly, (char)*c);
    }
    buffer_puts(assembly, "\"\n");
}

void relocatable_embed(Buffer *assembly, const RelocatableUnit *unit)
{
    buffer_puts(assembly, "\t.pushsection .barracuda.ir,\"e\",%progbits\n");
    embed_text(assembly, header_of(assembly->arena, unit));
    embed_text(assembly, unit->text);
    buffer_puts(assembly, "\t.byte 0\n\t.popsection\n");
}

void relocatable_append(Buffer *bytes, const RelocatableUnit *unit)
{
    buffer_puts(bytes, header_of(bytes->arena, unit));
    buffer_append(bytes, unit->text, strlen(unit->text) + 1);
}

static void add_unit(Arena *arena, RelocatableUnits *units, RelocatableUnit unit)
{
    for (uint32_t i = 0; i < units->count; i++) {
        if (!strcmp(units->items[i].image_symbol, unit.image_symbol)) {
            units->items[i].is_from_archive &= unit.is_from_archive;
            return;
        }
    }
    VEC_PUSH(arena, units, unit);
}

bool relocatable_find(Host *host, const char *path, const char *bytes, size_t size, RelocatableUnits *units)
{
    for (const char *at = bytes, *end = bytes + size; (at = memchr(at, MAGIC[0], (size_t)(end - at))); at++) {
        if (strncmp(at, MAGIC, MAGIC_LENGTH) != 0 || strspn(at + MAGIC_LENGTH, "0123456789abcdef") != HASH_DIGITS)
            continue;
        size_t length = strlen(at), skipped = MIN(length, (size_t)HEADER_LENGTH);
        RelocatableUnit unit = {arena_printf(host->arena, SYMBOL_PREFIX "%.*s", HASH_DIGITS, at + MAGIC_LENGTH),
                                arena_text(host->arena, at + skipped, length - skipped), path,
                                !strncmp(bytes, "!<arch>\n", 8)};
        if (strncmp(at, header_of(host->arena, &unit), HEADER_LENGTH) != 0) {
            diag_error(host->diags, 0, "the device code in '%s' is damaged", path);
            return false;
        }
        add_unit(host->arena, units, unit);
    }
    return true;
}

bool relocatable_collect(Host *host, const char *path, RelocatableUnits *units)
{
    Arena scratch = {0};
    size_t size = 0;
    const char *bytes = file_read(&scratch, path, &size);
    if (!bytes)
        diag_error(host->diags, 0, "cannot read '%s': %s", path, strerror(errno));
    else if (!strncmp(bytes, "!<thin>\n", 8))
        diag_warning(host->diags, 0, "'%s' is a thin archive, so any device code in its members is not linked", path);
    bool is_read = bytes && relocatable_find(host, path, bytes, size, units);
    arena_free(&scratch);
    return is_read;
}

static IrModule *read_unit(Host *host, const RelocatableUnit *unit, Arena *arena)
{
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    SourceFile *file = sources_add(host->diags->sources, unit->origin, unit->text, (uint32_t)strlen(unit->text));
    file->is_stand_in = true;
    if (!ir_parse(module, file, host->diags))
        return NULL;
    Arena scratch = {0};
    const char *fault = ir_verify_module(module, &scratch);
    if (fault)
        diag_error(host->diags, 0, "the device code in '%s' is invalid: %s", unit->origin, fault);
    arena_free(&scratch);
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        IrFunc *fn = module->funcs.items[i];
        fn->name = fn->is_kernel ? relocatable_name(arena, unit, fn->name, fn->linkage) : fn->name;
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        global->name = relocatable_name(arena, unit, global->name, global->linkage);
    }
    return fault ? NULL : module;
}

bool relocatable_link(Host *host, RelocatableUnits units, IrModule *module)
{
    IrLinkInput *inputs = ARENA_ARRAY(host->arena, IrLinkInput, units.count);
    for (uint32_t i = 0; i < units.count; i++) {
        const RelocatableUnit *unit = &units.items[i];
        inputs[i] = (IrLinkInput){read_unit(host, unit, module->arena), unit->origin, unit->is_from_archive};
        if (!inputs[i].module)
            return false;
    }
    return ir_link(module, inputs, units.count, host->diags);
}
