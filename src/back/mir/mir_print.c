/* Machine IR as text. Virtual registers start with a percent sign, and `off` fills a place that has no operand.
 *
 *     b1: -> b1, b2
 *       %v1 = phi 0, %v2
 *       %v2 = scratch_load_b32 off, off, %s3 offset:8
 *
 * tests/support/mir_text.c reads it back. What an access knows from the IR, such as its scope, is not in the text. */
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

const char *const mir_pseudo_names[MIR_KIND_COUNT] = {
    [MIR_COPY] = "copy",     [MIR_UNDEF] = "undef",   [MIR_ADDRESS] = "address", [MIR_PHI] = "phi",
    [MIR_SPILL] = "spill",   [MIR_RELOAD] = "reload", [MIR_FENCE] = "fence",     [MIR_BARRIER] = "barrier",
    [MIR_ORDER] = "order",   [MIR_CALL] = "call",     [MIR_JUMP] = "jump",       [MIR_BRANCH] = "branch",
    [MIR_RETURN] = "return", [MIR_TRAP] = "trap"};

/* Only neg and abs have signs of their own. */
static void print_operand(Buffer *out, Operand operand)
{
    const char *bar = operand.modifiers & MODIFIER_ABS ? "|" : "";
    unsigned other_modifiers = operand.modifiers & ~(unsigned)(MODIFIER_NEG | MODIFIER_ABS);
    buffer_printf(out, "%s%s", operand.modifiers & MODIFIER_NEG ? "-" : "", bar);
    if (!operand.kind)
        buffer_puts(out, "off");
    else if (operand.kind == OPERAND_CONSTANT)
        buffer_printf(out, "%#" PRIx64 "%s", operand.bits, operand.width > 1 ? "L" : "");
    else
        mir_print_register(out, operand);
    buffer_puts(out, bar);
    if (other_modifiers)
        buffer_printf(out, ".%u", other_modifiers);
}

static void print_operands(Buffer *out, const char *before, const Operand *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_puts(out, i ? ", " : before);
        print_operand(out, operands[i]);
    }
}

static size_t count_present(const Operand *operands, size_t count)
{
    while (count && !operands[count - 1].kind)
        count--;
    return count;
}

static void print_attribute(Buffer *out, const char *name, int64_t value)
{
    if (value)
        buffer_printf(out, " %s:%" PRId64, name, value);
}

void mir_print_inst(Buffer *out, const MirFunc *fn, const MirBlock *block, const MirInst *inst)
{
    const IsaInst *isa = &inst->isa;
    size_t results = count_present(isa->dst, COUNT_OF(isa->dst));
    print_operands(out, "", isa->dst, results);
    buffer_puts(out, results ? " = " : "");
    buffer_puts(out, inst->kind ? mir_pseudo_names[inst->kind] : isa_name(isa->op, fn->processor->generation));
    if (inst->kind == MIR_PHI)
        print_operands(out, " ", inst->incoming, block->preds.count);
    else
        print_operands(out, " ", isa->src, count_present(isa->src, COUNT_OF(isa->src)));
    if (inst->kind == MIR_SPILL || inst->kind == MIR_RELOAD)
        buffer_printf(out, " slot:%d", isa->imm);
    else
        print_attribute(out, "offset", isa->imm);
    print_attribute(out, "clamp", isa->clamp);
    print_attribute(out, "omod", isa->omod);
    print_attribute(out, "lane_mask", inst->kind == MIR_PHI && inst->is_lane_mask);
    if (isa->dpp.kind)
        buffer_printf(out, " %s:%#x", isa->dpp.kind == DPP_16 ? "dpp" : "dpp8", (unsigned)isa->dpp.control);
    if (inst->kind == MIR_ADDRESS)
        buffer_printf(out, " %s:%u", inst->symbol.kind == HSACO_DATA ? "data" : "function", inst->symbol.index);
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
            mir_print_inst(out, fn, block, block->insts.items[i]);
        }
    }
    buffer_putc(out, '\n');
}
