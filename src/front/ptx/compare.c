/* compare.c - PTX's comparisons and selections. */
#include "front/ptx/ptx.h"

enum { HALF_ONE = 0x3c00, BFLOAT_ONE = 0x3f80 };

uint32_t ptx_predicate(Ptx *p, PtxType type)
{
    static const uint8_t orders[] = {IR_EQUAL,           IR_NOT_EQUAL, IR_LESS,
                                     IR_LESS | IR_EQUAL, IR_GREATER,   IR_GREATER | IR_EQUAL};
    enum { FIRST_INEQUALITY = 2 };
    int choice = ptx_choose(p, "eq ne lt le gt ge");
    if (choice >= 0)
        return orders[choice] | (type.is_signed && choice >= FIRST_INEQUALITY ? IR_SIGNED : 0);
    if (type.kind == PTX_INTEGER && (choice = ptx_choose(p, "lo ls hi hs")) >= 0)
        return orders[FIRST_INEQUALITY + choice];
    if (type.kind != PTX_INTEGER && (choice = ptx_choose(p, "equ neu ltu leu gtu geu")) >= 0)
        return orders[choice] | IR_UNORDERED;
    if (type.kind != PTX_INTEGER && (choice = ptx_choose(p, "num nan")) >= 0)
        return choice ? IR_UNORDERED : IR_NOT_EQUAL | IR_EQUAL;
    ptx_fail(p, "it needs a comparison");
}

static IrInst *read_comparand(Ptx *p, uint32_t index, PtxType type, uint32_t half)
{
    if (type.kind != PTX_HALF && type.kind != PTX_BFLOAT)
        return ptx_unflushed(p, ptx_read(p, index, type.ir));
    IrInst *x = ptx_widen_half(p, type.kind, ptx_read_halves(p, index, type), half);
    return type.kind == PTX_BFLOAT ? ptx_unflushed(p, x) : x;
}

/* A comparison has two outcomes: those of the two halves of a pair, or else one and its opposite. Each is then
 * combined with a last operand, if the instruction says how. Returns the type that was compared. */
static PtxType compare(Ptx *p, IrInst *outcomes[2])
{
    static const IrOp logic_ops[] = {IR_AND, IR_OR, IR_XOR};
    PtxType type = ptx_any_type(p);
    if (type.kind == PTX_PREDICATE || type.kind == PTX_TF32 || type.ir == IR_I8)
        ptx_fail(p, "this type is not supported");
    if (type.ir == IR_F32 || type.kind == PTX_HALF)
        ptx_take_ftz(p);
    uint32_t predicate = ptx_predicate(p, type);
    for (uint32_t i = 0; i < 1u + type.is_pair; i++) {
        IrInst *x = read_comparand(p, 1, type, i);
        outcomes[i] = ir_compare(&p->e->b, predicate, x, read_comparand(p, 2, type, i));
    }
    if (!type.is_pair)
        outcomes[1] = ptx_binary_const(p, IR_XOR, outcomes[0], 1);
    int logic = ptx_choose(p, "and or xor");
    for (uint32_t i = 0; logic >= 0 && i < 2; i++)
        outcomes[i] = ptx_binary(p, logic_ops[logic], outcomes[i], ptx_read(p, 3, IR_I1));
    return type;
}

static void translate_setp(Ptx *p)
{
    IrInst *outcomes[2];
    compare(p, outcomes);
    const PtxOperand *second = ptx_second_result(p);
    if (second)
        ptx_write_operand(p, second, outcomes[1], false);
    ptx_write(p, outcomes[0]);
}

/* True is 1.0 in a floating type, and all ones in an integer. */
static uint64_t bits_of_true(Ptx *p, PtxType type)
{
    switch (type.kind) {
    case PTX_HALF: return HALF_ONE;
    case PTX_BFLOAT: return BFLOAT_ONE;
    case PTX_FLOAT: return ir_float(p->e->b.fn, type.ir, 1)->as.bits;
    default: return UINT64_MAX;
    }
}

static IrInst *bits_if(Ptx *p, IrInst *condition, IrType type, uint64_t bits)
{
    return ir_select(&p->e->b, condition, emit_const(p->e, type, bits), emit_const(p->e, type, 0));
}

static void translate_set(Ptx *p)
{
    IrInst *outcomes[2];
    PtxType result = ptx_any_type(p);
    uint64_t bits = bits_of_true(p, result);
    if (!compare(p, outcomes).is_pair) {
        ptx_write(p, bits_if(p, outcomes[0], result.ir, bits));
        return;
    }
    IrInst *low = bits_if(p, outcomes[0], IR_I32, bits & UINT16_MAX);
    ptx_write(p, ptx_binary(p, IR_OR, low, bits_if(p, outcomes[1], IR_I32, bits << 16)));
}

/* The choices are only moved, so .ftz does not touch them. */
static void write_choice(Ptx *p, IrType type, IrInst *condition)
{
    p->flushes = false;
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    ptx_write(p, ir_select(&p->e->b, condition, x, y));
}

static void translate_selp(Ptx *p)
{
    write_choice(p, ptx_type(p).ir, ptx_read(p, 3, IR_I1));
}

static void translate_slct(Ptx *p)
{
    IrType type = ptx_type(p).ir;
    bool is_by_float = ptx_require(p, "s32 f32");
    if (is_by_float)
        ptx_take_ftz(p);
    IrInst *sign = ptx_unflushed(p, ptx_read(p, 3, is_by_float ? IR_F32 : IR_I32));
    write_choice(p, type, ptx_compare_const(p, IR_GREATER | IR_EQUAL | (is_by_float ? 0 : IR_SIGNED), sign, 0));
}

bool ptx_compare(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"set", translate_set}, {"setp", translate_setp}, {"selp", translate_selp}, {"slct", translate_slct}};
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
