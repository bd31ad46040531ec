/* The IR printer. It also has to show broken IR, for the verifier's messages. */
#include "middle/ir/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The places that `at` directives have numbered. */
typedef struct {
    Arena arena;
    Map by_loc, by_line;
    uint32_t count, current;
} Places;

typedef struct {
    uint32_t number, line_length;
} Place;

typedef struct {
    Buffer *out;
    Places *places; /* set if the text carries line information */
    Sources *sources;
    SourcePosition position; /* that of the last `line` directive */
    const IrFunc *fn;
    uint32_t *value_numbers, *block_numbers; /* by id */
} Printer;

static void print_string(Buffer *out, const char *text)
{
    buffer_putc(out, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            buffer_printf(out, "\\%02x", *c);
        else
            buffer_putc(out, (char)*c);
    }
    buffer_putc(out, '"');
}

static void print_symbol(Buffer *out, const char *name)
{
    const char *end = name;
    while (ir_is_name_character(*end))
        end++;
    buffer_putc(out, '@');
    if (*end || !*name)
        print_string(out, name);
    else
        buffer_puts(out, name);
}

static void print_word(Buffer *out, const char *const *names, uint32_t index)
{
    for (; index && *names; index--)
        names++;
    buffer_printf(out, " %s", *names && **names ? *names : "?");
}

/* Starts the directive that defines a new place. */
static Place *start_place(Printer *p, const char *indent)
{
    Place *place = ARENA_NEW(&p->places->arena, Place);
    place->number = p->places->current = p->places->count++;
    buffer_printf(p->out, "%sat %u = ", indent, place->number);
    return place;
}

static Place *define_line(Printer *p, SourcePosition position, const char *indent)
{
    void **slot = map_slot(&p->places->arena, &p->places->by_line, POINTER_KEY(position.line_text));
    if (*slot)
        return *slot;
    Place *place = *slot = start_place(p, indent);
    place->line_length = source_line_length(position);
    print_string(p->out, position.path);
    buffer_printf(p->out, " %u ", position.line);
    print_string(p->out, arena_text(&p->places->arena, position.line_text, place->line_length));
    buffer_puts(p->out, position.file->is_library ? " library\n" : "\n");
    return place;
}

static Place *define_place(Printer *p, SourceLoc loc, const char *indent)
{
    Place *place = map_get(&p->places->by_loc, loc);
    const SourceInlining *inlining = sources_inlining(p->sources, loc);
    if (place)
        return place;
    if (inlining) {
        const Place *call = define_place(p, inlining->call, indent), *inner = define_place(p, inlining->inner, indent);
        place = start_place(p, indent);
        buffer_printf(p->out, "%u in ", inner->number);
        print_string(p->out, inlining->function);
        buffer_printf(p->out, " from %u\n", call->number);
    } else {
        SourcePosition position = sources_position(p->sources, loc);
        const Place *line = define_line(p, position, indent);
        place = start_place(p, indent);
        buffer_printf(p->out, "%u + %u\n", line->number, MIN(position.column - 1, line->line_length));
    }
    return *map_slot(&p->places->arena, &p->places->by_loc, loc) = place;
}

static void print_at_directive(Printer *p, SourceLoc loc, const char *indent)
{
    uint32_t number = define_place(p, loc, indent)->number;
    if (number != p->places->current)
        buffer_printf(p->out, "%sat %u\n", indent, number);
    p->places->current = number;
}

static void print_line_directive(Printer *p, SourceLoc loc, const char *indent)
{
    if (p->places && loc)
        print_at_directive(p, loc, indent);
    if (!p->sources || p->places)
        return;
    SourcePosition position = sources_position(p->sources, loc);
    bool is_same_file = position.file && p->position.path && !strcmp(position.path, p->position.path);
    if (!position.file || (is_same_file && position.line == p->position.line))
        return;
    buffer_printf(p->out, "%sline %u", indent, position.line);
    if (!is_same_file) {
        buffer_putc(p->out, ' ');
        print_string(p->out, position.path);
    }
    buffer_putc(p->out, '\n');
    p->position = position;
}

/* The shortest decimal that reads back as the same value, or else the bits. */
static void print_float(Buffer *out, IrType type, uint64_t bits)
{
    double value = type == IR_F32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
    char text[32];
    for (int digits = 6; isfinite(value) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (type == IR_F32 ? float_to_bits(strtof(text, NULL)) == bits : double_to_bits(strtod(text, NULL)) == bits) {
            buffer_printf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
            return;
        }
    }
    buffer_printf(out, "0x%" PRIx64, bits);
}

static void print_constant(Buffer *out, const IrInst *constant)
{
    uint64_t bits = constant->as.bits;
    int64_t value = constant->type == IR_I1 ? (int64_t)bits : ir_signed_value(constant);
    if (ir_is_float(constant->type))
        print_float(out, constant->type, bits);
    else if (ir_is_pointer(constant->type) && value == (ir_type_bits(constant->type) == 32 ? -1 : 0))
        buffer_puts(out, "null");
    else if (value > -(1 << 20) && value < 1 << 20)
        buffer_printf(out, "%" PRId64, value);
    else
        buffer_printf(out, "0x%" PRIx64, bits);
}

/* A constant of any type but `implied` names its type. */
static void print_value(const Printer *p, const IrInst *value, IrType implied)
{
    if ((value->op == IR_CONST || value->op == IR_UNDEF) && value->type != implied)
        buffer_printf(p->out, "%s ", ir_type_names[value->type]);
    switch (value->op) {
    case IR_CONST: print_constant(p->out, value); break;
    case IR_UNDEF: buffer_puts(p->out, "undef"); break;
    case IR_GLOBAL: print_symbol(p->out, value->as.global->name); break;
    case IR_FUNC: print_symbol(p->out, value->as.func->name); break;
    case IR_PARAM: buffer_printf(p->out, "%%%u", value->as.index); break;
    default:
        if (value->block && value->block->func == p->fn && value->id < p->fn->value_ids)
            buffer_printf(p->out, "%%%u", p->value_numbers[value->id]);
        else
            buffer_printf(p->out, "<removed %s>", ir_ops[value->op].name);
    }
}

static void print_label(const Printer *p, const IrBlockVec *blocks, uint32_t index)
{
    if (index < blocks->count && blocks->items[index]->id < p->fn->block_ids)
        buffer_printf(p->out, "b%u", p->block_numbers[blocks->items[index]->id]);
    else
        buffer_puts(p->out, "<no block>");
}

static void print_operands(const Printer *p, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        buffer_puts(p->out, i ? ", " : " ");
        if (inst->op == IR_PHI) {
            print_label(p, &inst->block->preds, i);
            buffer_puts(p->out, ": ");
        }
        print_value(p, ir_arg(inst, i), inst->type);
    }
    for (uint32_t i = 0; ir_op_is(inst, OP_TERMINATES) && i < inst->block->succs.count; i++) {
        buffer_puts(p->out, i ? ", " : " -> ");
        print_label(p, &inst->block->succs, i);
    }
}

static void print_attribute(Buffer *out, const IrInst *inst)
{
    switch (inst->op) {
    case IR_ICMP:
    case IR_FCMP:
    case IR_REDUCE: break;
    case IR_ALLOCA: buffer_printf(out, " size %u align %u", inst->as.slot.size, inst->as.slot.align); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
    case IR_MEMCPY:
    case IR_MEMSET:
    case IR_FENCE:
        if (inst->as.memory.align)
            buffer_printf(out, " align %u", inst->as.memory.align);
        if (inst->op == IR_ATOMIC || inst->op == IR_FENCE || inst->as.memory.scope || inst->as.memory.order) {
            buffer_puts(out, " scope");
            print_word(out, ir_scope_names, inst->as.memory.scope);
        }
        if (inst->as.memory.order) {
            buffer_puts(out, " order");
            print_word(out, ir_order_names, inst->as.memory.order);
        }
        break;
    default:
        if (inst->as.bits)
            buffer_printf(out, " index %u", inst->as.index);
    }
}

static void print_inst(const Printer *p, const IrInst *inst)
{
    if (inst->type != IR_VOID) {
        print_value(p, inst, inst->type);
        buffer_printf(p->out, " = %s %s", ir_ops[inst->op].name, ir_type_names[inst->type]);
    } else {
        buffer_puts(p->out, ir_ops[inst->op].name);
    }
    if (inst->op == IR_ICMP || inst->op == IR_FCMP)
        print_word(p->out, inst->op == IR_ICMP ? ir_icmp_names : ir_fcmp_names, inst->as.predicate);
    if (inst->op == IR_ATOMIC)
        print_word(p->out, ir_atomic_names, inst->as.memory.atomic);
    if (inst->op == IR_REDUCE)
        print_word(p->out, ir_atomic_names, inst->as.index);
    print_operands(p, inst);
    print_attribute(p->out, inst);
    for (uint32_t flags = inst->flags; flags; flags &= flags - 1)
        print_word(p->out, ir_flag_names, trailing_zeros(flags));
}

static void print_debug_facts(Buffer *out, const IrInst *inst)
{
    const IrDetail *detail = ir_detail(inst);
    if (inst->purpose) {
        buffer_puts(out, " for");
        print_word(out, ir_purpose_names, inst->purpose);
    }
    if (detail && detail->name) {
        buffer_puts(out, " source ");
        print_string(out, detail->name);
    }
}

static void number_function(Printer *p, const IrFunc *fn, Arena *scratch)
{
    uint32_t values = fn->params.count, blocks = 0;
    p->fn = fn;
    p->value_numbers = ARENA_ARRAY(scratch, uint32_t, fn->value_ids);
    p->block_numbers = ARENA_ARRAY(scratch, uint32_t, fn->block_ids);
    IR_EACH_BLOCK(block, fn) {
        if (block->id < fn->block_ids)
            p->block_numbers[block->id] = blocks++;
        IR_EACH_INST(inst, block)
            if (inst->type != IR_VOID && inst->id < fn->value_ids)
                p->value_numbers[inst->id] = values++;
    }
}

static void print_source_name(Buffer *out, const char *name, const char *source_name)
{
    if (!source_name || !strcmp(name, source_name))
        return;
    buffer_puts(out, " source ");
    print_string(out, source_name);
}

static void print_param(Buffer *out, const IrParam *param)
{
    IrType type = param->value->type;
    buffer_printf(out, "%s %%%u%s%s", ir_type_names[type], param->value->as.index,
                  param->is_restrict ? " restrict" : "", param->is_aggregate ? " aggregate" : "");
    if (param->size != ir_type_bytes(type) || param->align != ir_type_bytes(type))
        buffer_printf(out, " size %u align %u", param->size, param->align);
    if (param->value->flags & IR_DIVERGENT)
        buffer_puts(out, " divergent");
}

void ir_print_signature(Buffer *out, const IrFunc *fn)
{
    buffer_printf(out, "%s %s ", fn->is_kernel ? "kernel" : "func", ir_type_names[fn->result]);
    print_symbol(out, fn->name);
    buffer_putc(out, '(');
    for (uint32_t i = 0; i < fn->params.count; i++) {
        buffer_puts(out, i ? ", " : "");
        print_param(out, &fn->params.items[i]);
    }
    buffer_putc(out, ')');
    if (fn->linkage != IR_LINK_INTERNAL)
        print_word(out, ir_linkage_names, fn->linkage);
    if (fn->inlining != IR_INLINE_AUTO)
        print_word(out, ir_inlining_names, fn->inlining);
    if (fn->is_lock_free)
        buffer_puts(out, " lock_free");
    if (fn->max_threads)
        buffer_printf(out, " max_threads %u", fn->max_threads);
    if (fn->min_blocks)
        buffer_printf(out, " min_blocks %u", fn->min_blocks);
    print_source_name(out, fn->name, fn->source_name);
}

static void print_heading(const Printer *p, const IrBlock *block)
{
    buffer_printf(p->out, "b%u:", p->block_numbers[block->id]);
    if (block->unroll == IR_UNROLL_FULL)
        buffer_puts(p->out, " unroll full");
    else if (block->unroll != IR_UNROLL_AUTO)
        buffer_printf(p->out, " unroll %u", block->unroll);
}

static void print_block(Printer *p, const IrBlock *block)
{
    print_heading(p, block);
    buffer_putc(p->out, '\n');
    IR_EACH_INST(inst, block) {
        print_line_directive(p, inst->loc, "    ");
        buffer_puts(p->out, "    ");
        print_inst(p, inst);
        if (p->places)
            print_debug_facts(p->out, inst);
        buffer_putc(p->out, '\n');
    }
}

static void print_func(Printer *p, const IrFunc *fn)
{
    Arena scratch = {0};
    number_function(p, fn, &scratch);
    print_line_directive(p, fn->loc, "");
    ir_print_signature(p->out, fn);
    buffer_puts(p->out, fn->first ? " {\n" : "\n");
    IR_EACH_BLOCK(block, fn)
        print_block(p, block);
    buffer_puts(p->out, fn->first ? "}\n" : "");
    arena_free(&scratch);
}

static void print_initial_value(Buffer *out, const IrGlobal *global)
{
    static const char digits[] = "0123456789abcdef";
    uint64_t size = global->bytes ? global->size : 0;
    while (size && !global->bytes[size - 1])
        size--;
    buffer_puts(out, size ? " bytes \"" : "");
    for (uint64_t i = 0; i < size; i++) {
        buffer_putc(out, digits[global->bytes[i] >> 4]);
        buffer_putc(out, digits[global->bytes[i] & 15]);
    }
    buffer_puts(out, size ? "\"" : "");
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        buffer_printf(out, " pointer %" PRIu64 " ", pointer->offset);
        print_symbol(out, pointer->global ? pointer->global->name : pointer->func->name);
        buffer_printf(out, " %" PRId64, pointer->addend);
    }
}

static void print_global(Printer *p, const IrGlobal *global)
{
    Buffer *out = p->out;
    print_line_directive(p, global->loc, "");
    buffer_printf(out, "variable %s ", ir_type_names[global->pointer_type]);
    print_symbol(out, global->name);
    buffer_printf(out, " size %" PRIu64 " align %u", global->size, global->align);
    if (global->linkage != IR_LINK_INTERNAL)
        print_word(out, ir_linkage_names, global->linkage);
    buffer_printf(out, "%s%s%s", global->is_declaration ? " declared" : "", global->is_immutable ? " immutable" : "",
                  global->is_host_visible ? " visible" : "");
    if (global->is_in_bank)
        buffer_puts(out, " bank");
    print_source_name(out, global->name, global->source_name);
    print_initial_value(out, global);
    buffer_putc(out, '\n');
}

void ir_print_module(Buffer *out, const IrModule *module, Sources *sources)
{
    Places places = {0};
    Printer p = {.out = out, .sources = sources, .places = sources && module->has_line_info ? &places : NULL};
    buffer_printf(out, "ir %d%s\n%s", IR_TEXT_VERSION, p.places ? " lineinfo" : "", module->globals.count ? "\n" : "");
    for (uint32_t i = 0; i < module->globals.count; i++)
        print_global(&p, module->globals.items[i]);
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        buffer_putc(out, '\n');
        print_func(&p, module->funcs.items[i]);
    }
    arena_free(&places.arena);
}

void ir_print_func(Buffer *out, const IrFunc *fn, Sources *sources)
{
    Printer p = {.out = out, .sources = sources};
    print_func(&p, fn);
}

void ir_print_inst(Buffer *out, const IrInst *inst)
{
    Arena scratch = {0};
    Printer p = {.out = out};
    number_function(&p, inst->block->func, &scratch);
    print_inst(&p, inst);
    arena_free(&scratch);
}

static Printer numbered_printer(Buffer *out, const IrNumbering *numbering)
{
    return (Printer){
        .out = out, .fn = numbering->fn, .value_numbers = numbering->values, .block_numbers = numbering->blocks};
}

void ir_print_numbered_label(Buffer *out, const IrNumbering *numbering, const IrBlock *block)
{
    Printer p = numbered_printer(out, numbering);
    print_heading(&p, block);
}

void ir_print_numbered_inst(Buffer *out, const IrNumbering *numbering, const IrInst *inst)
{
    Printer p = numbered_printer(out, numbering);
    print_inst(&p, inst);
}

void ir_print_numbered_value(Buffer *out, const IrNumbering *numbering, const IrInst *value)
{
    Printer p = numbered_printer(out, numbering);
    print_value(&p, value, IR_VOID);
}
