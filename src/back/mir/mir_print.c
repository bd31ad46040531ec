/* Machine IR as text, for reading only. Virtual registers start with a percent sign. */
#include "back/mir/mir.h"
#include "target/isa/codec.h"

#include <inttypes.h>

void mir_print_register(Buffer *out, Operand operand)
{
    char text[ISA_MAX_TEXT];
    uint32_t number = operand.reg - FIRST_VIRTUAL;
    char bank = operand.kind == OPERAND_SGPR ? 's' : 'v';
    if (!mir_is_virtual(operand)) {
        isa_print_operand(operand, ISA_B32, text);
        buffer_puts(out, text);
    } else if (operand.width == 1) {
        buffer_printf(out, "%%%c%u", bank, number);
    } else {
        buffer_printf(out, "%%%c[%u:%u]", bank, number, number + operand.width - 1);
    }
}

static bool print_operands(Buffer *out, const char *before, const Operand *operands, size_t count)
{
    bool any = false;
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        if (!operand->kind)
            continue;
        const char *bar = operand->modifiers & MODIFIER_ABS ? "|" : "";
        buffer_printf(out, "%s%s%s", any ? ", " : before, operand->modifiers & MODIFIER_NEG ? "-" : "", bar);
        if (operand->kind == OPERAND_CONSTANT)
            buffer_printf(out, "%#" PRIx64, operand->bits);
        else
            mir_print_register(out, *operand);
        buffer_puts(out, bar);
        any = true;
    }
    return any;
}

void mir_print_inst(Buffer *out, const MirFunc *fn, const MirInst *inst)
{
    static const char *const pseudo_names[] = {
        [MIR_COPY] = "copy",       [MIR_UNDEF] = "undef",   [MIR_ADDRESS] = "address", [MIR_FENCE] = "fence",
        [MIR_BARRIER] = "barrier", [MIR_ORDER] = "order",   [MIR_CALL] = "call",       [MIR_JUMP] = "jump",
        [MIR_BRANCH] = "branch",   [MIR_RETURN] = "return", [MIR_TRAP] = "trap",       [MIR_PHI] = "phi",
        [MIR_SPILL] = "spill",     [MIR_RELOAD] = "reload"};
    if (print_operands(out, "", inst->isa.dst, COUNT_OF(inst->isa.dst)))
        buffer_puts(out, " = ");
    buffer_puts(out, inst->kind ? pseudo_names[inst->kind] : isa_name(inst->isa.op, fn->processor->generation));
    print_operands(out, " ", inst->isa.src, COUNT_OF(inst->isa.src));
    if (inst->isa.imm)
        buffer_printf(out, " offset:%d", inst->isa.imm);
    if (inst->target)
        buffer_printf(out, " b%u", inst->target->index);
}

void mir_print_label(Buffer *out, const MirBlock *block)
{
    buffer_printf(out, "b%u:", block->index);
    for (uint32_t i = 0; i < block->succs.count; i++)
        buffer_printf(out, "%s b%u", i ? "," : " ->", block->succs.items[i]->index);
}

void mir_print(Buffer *out, const MirFunc *fn)
{
    buffer_printf(out, "%s:", fn->source->name);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirBlock *block = fn->blocks.items[b];
        buffer_puts(out, "\n  ");
        mir_print_label(out, block);
        for (uint32_t i = 0; i < block->insts.count; i++) {
            buffer_puts(out, "\n    ");
            mir_print_inst(out, fn, block->insts.items[i]);
        }
    }
    buffer_putc(out, '\n');
}
