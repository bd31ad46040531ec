/* statement.c - an asm statement: ties its operands to the C++ around it, and has its text translated.
 *
 * Most operands become registers. Those with the constraints "n" and "C" become part of the text, as they do in nvcc,
 * so `ld.v%1.f32` with "n"(4) is `ld.v4.f32`. */
#include "front/ptx/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { WIDE_PARTS = 2, PART_BYTES = 8 };

/* A 128-bit integer, which is held as two halves. */
static bool is_wide(const AsmOperand *operand)
{
    return !strcmp(operand->constraint + strspn(operand->constraint, "=+&"), "q") &&
           type_is_int128(operand->value->type);
}

static IrType constraint_type(Ptx *p, const char *constraint)
{
    static const IrType types[] = {IR_I16, IR_I32, IR_I64, IR_F32, IR_F64};
    int kind = ptx_position(constraint + strspn(constraint, "=+&"), "h r l f d");
    if (kind < 0)
        ptx_fail(p, "the constraint \"%s\" is not supported", constraint);
    return types[kind];
}

/* Programs use their inputs as scratch registers, which nvcc allows. */
static PtxOperand in_own_register(Ptx *p, IrInst *value)
{
    PtxOperand operand = ptx_new_register(p, value->type);
    ptx_write_operand(p, &operand, value, false);
    return operand;
}

static PtxOperand wide_operand(Ptx *p, Place place, bool is_read)
{
    PtxOperand vector = {.kind = PTX_VECTOR};
    for (int64_t i = 0; i < WIDE_PARTS; i++) {
        Place half = place_offset(p->e, place, i * PART_BYTES);
        PtxOperand part = is_read ? in_own_register(p, ir_load(&p->e->b, IR_I64, half.address, half.align))
                                  : ptx_new_register(p, IR_I64);
        VEC_PUSH(p->e->arena, &vector.parts, part);
    }
    return vector;
}

static PtxOperand output_operand(Ptx *p, const AsmOperand *output, Place place)
{
    const Type *type = output->value->type;
    bool is_read = strchr(output->constraint, '+');
    if (is_wide(output))
        return wide_operand(p, place, is_read);
    IrType wanted = constraint_type(p, output->constraint);
    PtxOperand operand = ptx_new_register(p, wanted == IR_I64 && ir_type_of(type) == IR_PTR ? IR_PTR : wanted);
    if (is_read)
        ptx_write_operand(p, &operand, load_place(p->e, place, type), is_signed(type));
    return operand;
}

static void store_output(Ptx *p, const AsmOperand *output, const PtxOperand *operand, Place place)
{
    const Type *type = output->value->type;
    if (!is_wide(output)) {
        store_place(p->e, place, type, ptx_read_operand(p, operand, ir_type_of(type)));
        return;
    }
    for (int64_t i = 0; i < WIDE_PARTS; i++) {
        Place half = place_offset(p->e, place, i * PART_BYTES);
        ir_store(&p->e->b, half.address, ptx_read_operand(p, &operand->parts.items[i], IR_I64), half.align);
    }
}

static PtxOperand input_operand(Ptx *p, const AsmOperand *input, uint32_t output_count)
{
    Emitter *e = p->e;
    if (is_wide(input))
        return wide_operand(p, lower_readable(e, input->value), true);
    bool has_sign = is_signed(input->value->type);
    IrInst *value = lower_value(e, input->value);
    unsigned long tied =
        isdigit((unsigned char)input->constraint[0]) ? strtoul(input->constraint, NULL, 10) : output_count;
    if (tied < output_count) {
        ptx_write_operand(p, &p->arguments.items[tied], value, has_sign);
        return p->arguments.items[tied];
    }
    IrType wanted = constraint_type(p, input->constraint);
    return in_own_register(p, ir_is_int(value->type) && ir_is_int(wanted) ? emit_resize(e, value, wanted, has_sign)
                                                                          : value);
}

/* Operands that are text. */

static const char *number_text(Ptx *p, const Expr *value)
{
    const Expr *constant = consteval_scalar(p->e->lowering->unit, value, NULL);
    if (!constant || constant->kind != EXPR_INTEGER)
        ptx_fail(p, "an operand with the constraint \"n\" must be an integer constant");
    const IrInst *number = emit_resize(p->e, lower_value(p->e, constant), IR_I64, is_signed(constant->type));
    return arena_printf(p->e->arena, "%" PRId64, ir_signed_value(number));
}

static const char *array_text(Ptx *p, const Expr *value)
{
    while (value->kind == EXPR_CAST)
        value = value->operands[0];
    if (value->kind == EXPR_STRING)
        return value->as.bytes;
    if (value->kind != EXPR_VARIABLE || value->type->kind != TYPE_ARRAY || layout_size(value->type->target) != 1 ||
        !consteval_variable(p->e->lowering->unit, value->as.variable, NULL))
        ptx_fail(p, "an operand with the constraint \"C\" must name a constant array of characters");
    const ConstObject *array = value->as.variable->constant;
    return array->bytes ? arena_text(p->e->arena, (const char *)array->bytes, array->size) : "";
}

/* NULL for an operand that is a register. */
static const char *operand_text(Ptx *p, const AsmOperand *operand)
{
    if (!strcmp(operand->constraint, "n"))
        return number_text(p, operand->value);
    return strcmp(operand->constraint, "C") ? NULL : array_text(p, operand->value);
}

/* With `texts` in place of their operands, a percent sign in place of two, and in place of `%=` a number that no other
 * statement of the function has, for making labels. */
static const char *filled_in(Ptx *p, const char *text, const char **texts)
{
    const IrFunc *fn = p->e->b.fn;
    Buffer filled = {.arena = p->e->arena};
    for (const char *percent; (percent = strchr(text, '%'));) {
        char *end = NULL;
        unsigned long index = isdigit((unsigned char)percent[1]) ? strtoul(percent + 1, &end, 10) : 0;
        buffer_append(&filled, text, (size_t)(percent - text));
        if (end && index < p->arguments.count && texts[index]) {
            buffer_puts(&filled, texts[index]);
            text = end;
        } else if (percent[1] == '=') {
            buffer_printf(&filled, "%u", fn->value_ids + fn->block_ids);
            text = percent + 2;
        } else {
            buffer_putc(&filled, '%');
            text = percent + 1 + (percent[1] == '%');
        }
    }
    buffer_puts(&filled, text);
    return buffer_text(&filled);
}

static void translate(Ptx *p, const Assembly *assembly)
{
    Emitter *e = p->e;
    SourceLoc loc = e->b.loc;
    Place *outputs = ARENA_ARRAY(e->arena, Place, assembly->output_count);
    const char **texts = ARENA_ARRAY(e->arena, const char *, assembly->operands.count);
    for (uint32_t i = 0; i < assembly->operands.count; i++) {
        const AsmOperand *operand = &assembly->operands.items[i];
        const Type *type = operand->value->type;
        PtxOperand argument = {.kind = PTX_SINK};
        if ((lives_in_memory(type) && !is_wide(operand)) || type->kind == TYPE_VOID)
            ptx_fail(p, "an operand must be a scalar, not '%s'", type_text(e->arena, type));
        if (i < assembly->output_count) {
            outputs[i] = lower_place(e, operand->value);
            argument = output_operand(p, operand, outputs[i]);
        } else if (!(texts[i] = operand_text(p, operand))) {
            argument = input_operand(p, operand, assembly->output_count);
        }
        VEC_PUSH(e->arena, &p->arguments, argument);
    }
    e->b.loc = loc;
    if (assembly->clobbers_memory)
        ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    p->next = filled_in(p, assembly->text, texts);
    ptx_scan_statements(p);
    for (uint32_t i = 0; i < assembly->output_count; i++)
        store_output(p, &assembly->operands.items[i], &p->arguments.items[i], outputs[i]);
}

static void try_to_translate(Ptx *p, const Assembly *assembly)
{
    if (!setjmp(p->on_error))
        translate(p, assembly);
}

void lower_assembly(Emitter *e, const Assembly *assembly)
{
    const Cleanup *outer = e->cleanups;
    Ptx p = {.e = e};
    try_to_translate(&p, assembly);
    end_scope(e, outer);
}
