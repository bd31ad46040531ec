/* Emits an ALU instruction for any sources, by first moving to registers those that it cannot take.
 *
 * Scalar values reach a vector instruction over the constant bus, which carries two of them, a literal included. No
 * instruction has room for more than one literal.
 *
 *     v_fma_f32 v0, s1, s2, s3    =>    v_mov_b32 v9, s1;  v_fma_f32 v0, v9, s2, s3
 */
#include "back/select/selector.h"

enum { MOST_SOURCES = 3 };

typedef struct {
    Operand values[MOST_SOURCES];
    unsigned count, room;
    bool has_literal;
} ConstantBus;

static ConstantBus empty_bus(IsaOp op)
{
    if (isa_info(op)->unit == UNIT_SALU)
        return (ConstantBus){.room = MOST_SOURCES};
    bool reads_vcc = isa_info(op)->src_count > MOST_SOURCES;
    return (ConstantBus){.room = isa_has(op, ISA_ONE_SCALAR) || reads_vcc ? 1 : 2};
}

/* Puts a source on the bus, if it needs a place there. Returns false if it must move to a register instead. */
static bool board(ConstantBus *bus, IsaOp op, unsigned index, Operand source)
{
    IsaType type = isa_info(op)->src[index];
    bool is_constant = source.kind == OPERAND_CONSTANT;
    if (source.kind == OPERAND_NONE || source.kind == OPERAND_VGPR)
        return true;
    if (isa_type(type)->place == PLACE_VECTOR || (is_constant && type == ISA_MASK))
        return false;
    if (is_constant && isa_is_inline(op, index, source.bits))
        return true;
    if (is_constant && !isa_fits_literal(op, index, source.bits))
        return false;
    for (unsigned i = 0; i < bus->count; i++)
        if (operands_equal(bus->values[i], source))
            return true;
    if (bus->count == bus->room || (is_constant && bus->has_literal))
        return false;
    bus->values[bus->count++] = source;
    bus->has_literal |= is_constant;
    return true;
}

bool sel_sources_fit(IsaOp op, Operand x, Operand y, Operand z)
{
    ConstantBus bus = empty_bus(op);
    return board(&bus, op, 2, z) && board(&bus, op, 1, y) && board(&bus, op, 0, x);
}

MirInst *sel_alu_inst(Selector *s, IsaOp op, Operand x, Operand y, Operand z)
{
    const IsaInfo *info = isa_info(op);
    Operand sources[MOST_SOURCES] = {x, y, z};
    ConstantBus bus = empty_bus(op);
    /* Backwards, because a lane mask comes last and cannot move to a VGPR. */
    for (unsigned i = MOST_SOURCES; i-- > 0;) {
        if (board(&bus, op, i, sources[i]))
            continue;
        bool has_room = bus.count < bus.room && isa_type(info->src[i])->place != PLACE_VECTOR;
        sources[i] = sel_in_bank(s, sources[i], has_room ? OPERAND_SGPR : OPERAND_VGPR);
        board(&bus, op, i, sources[i]);
    }

    MirInst *inst = mir_emit(&s->out, op, NO_OPERAND, sources[0], sources[1]);
    inst->isa.src[2] = sources[2];
    if (info->dst_count) {
        const IsaTypeInfo *type = isa_type(info->dst[0]);
        bool is_scalar = info->unit == UNIT_SALU || type->place == PLACE_SCALAR;
        inst->isa.dst[0] =
            mir_new_register(s->fn, is_scalar ? OPERAND_SGPR : OPERAND_VGPR, type->width[s->fn->processor->generation]);
    }
    if (info->dst_count > 1)
        inst->isa.dst[1] = operand_sgpr(SGPR_NULL, 1);
    return inst;
}

Operand sel_alu3(Selector *s, IsaOp op, Operand x, Operand y, Operand z)
{
    return sel_alu_inst(s, op, x, y, z)->isa.dst[0];
}

Operand sel_alu2(Selector *s, IsaOp op, Operand x, Operand y)
{
    return sel_alu3(s, op, x, y, NO_OPERAND);
}

Operand sel_alu1(Selector *s, IsaOp op, Operand x)
{
    return sel_alu3(s, op, x, NO_OPERAND, NO_OPERAND);
}
