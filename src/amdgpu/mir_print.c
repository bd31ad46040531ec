/* Machine IR as text, for reading only. Virtual registers start with a percent sign. */
#include "amdgpu/mir.h"

#include <inttypes.h>

static void print_register(Buffer *out, Operand operand)
{
    if (operand.kind == OPERAND_SGPR && operand.reg == SGPR_EXEC) {
        buffer_puts(out, "exec");
        return;
    }
    uint32_t number = mir_is_virtual(operand) ? operand.reg - FIRST_VIRTUAL : operand.reg;
    buffer_printf(out, "%s%c", mir_is_virtual(operand) ? "%" : "", operand.kind == OPERAND_SGPR ? 's' : 'v');
    if (operand.width == 1)
        buffer_printf(out, "%u", number);
    else
        buffer_printf(out, "[%u:%u]", number, number + operand.width - 1);
}

static bool print_operands(Buffer *out, const Operand *operands, size_t count)
{
    bool any = false;
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        if (!operand->kind)
            continue;
        const char *bar = operand->modifiers & MODIFIER_ABS ? "|" : "";
        buffer_printf(out, "%s%s%s", any ? ", " : "", operand->modifiers & MODIFIER_NEG ? "-" : "", bar);
        if (operand->kind == OPERAND_CONSTANT)
            buffer_printf(out, "%#" PRIx64, operand->bits);
        else
            print_register(out, *operand);
        buffer_puts(out, bar);
        any = true;
    }
    return any;
}

static void print_inst(Buffer *out, const MirFunc *fn, const MirInst *inst)
{
    static const char *const pseudo_names[] = {
        [MIR_COPY] = "copy",       [MIR_UNDEF] = "undef",   [MIR_ADDRESS] = "address", [MIR_FENCE] = "fence",
        [MIR_BARRIER] = "barrier", [MIR_ORDER] = "order",   [MIR_CALL] = "call",       [MIR_JUMP] = "jump",
        [MIR_BRANCH] = "branch",   [MIR_RETURN] = "return", [MIR_TRAP] = "trap"};
    buffer_puts(out, "    ");
    if (print_operands(out, inst->isa.dst, COUNT_OF(inst->isa.dst)))
        buffer_puts(out, " = ");
    buffer_printf(out, "%s ",
                  inst->kind ? pseudo_names[inst->kind] : isa_name(inst->isa.op, fn->processor->generation));
    print_operands(out, inst->isa.src, COUNT_OF(inst->isa.src));
    if (inst->isa.imm)
        buffer_printf(out, " offset:%d", inst->isa.imm);
    if (inst->target)
        buffer_printf(out, "b%u", inst->target->index);
    buffer_putc(out, '\n');
}

void mir_print(Buffer *out, const MirFunc *fn)
{
    buffer_printf(out, "%s:\n", fn->source->name);
    for (uint32_t i = 0; i < fn->blocks.count; i++) {
        const MirBlock *block = fn->blocks.items[i];
        buffer_printf(out, "  b%u:", i);
        for (uint32_t s = 0; s < block->succs.count; s++)
            buffer_printf(out, "%s b%u", s ? "," : " ->", block->succs.items[s]->index);
        buffer_putc(out, '\n');
        for (uint32_t n = 0; n < block->insts.count; n++)
            print_inst(out, fn, block->insts.items[n]);
    }
}
