/* Atomics that the hardware lacks become compare-and-swap loops, and those on private memory plain accesses. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"

static IrInst *as_type(IrBuilder *b, IrType type, IrInst *value)
{
    return ir_convert(b, IR_BITCAST, type, value);
}

/* What the atomic leaves in memory that held `old`. */
static IrInst *updated_value(IrBuilder *b, const IrInst *atomic, IrInst *old)
{
    static const IrOp plain_ops[IR_ATOMIC_COUNT] = {
        [IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_SUB] = IR_SUB,   [IR_ATOMIC_SMIN] = IR_SMIN, [IR_ATOMIC_SMAX] = IR_SMAX,
        [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX, [IR_ATOMIC_AND] = IR_AND,   [IR_ATOMIC_OR] = IR_OR,
        [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_FADD] = IR_FADD};
    IrType bits = ir_int_type(ir_type_bits(old->type));
    IrInst *operand = ir_arg(atomic, 1), *step;
    switch (atomic->as.memory.atomic) {
    case IR_ATOMIC_SWAP: return operand;
    case IR_ATOMIC_CAS:
        step = as_type(b, bits, old);
        return ir_select(b, ir_compare(b, IR_EQUAL, step, as_type(b, bits, ir_arg(atomic, 2))), operand, old);
    case IR_ATOMIC_INC:
        step = ir_binary_const(b, IR_ADD, old, 1);
        return ir_select(b, ir_compare(b, IR_LESS, old, operand), step, ir_const(b->fn, bits, 0));
    case IR_ATOMIC_DEC: return ir_binary(b, IR_UMIN, ir_binary_const(b, IR_SUB, old, 1), operand);
    default: return ir_binary(b, plain_ops[atomic->as.memory.atomic], old, operand);
    }
}

static void expand_private(IrInst *atomic)
{
    IrBuilder b = ir_builder_before(atomic);
    IrInst *old = ir_load(&b, atomic->type, ir_arg(atomic, 0), atomic->as.memory.align);
    ir_store(&b, ir_arg(atomic, 0), updated_value(&b, atomic, old), atomic->as.memory.align);
    ir_replace(atomic, old);
}

/* What the loop swaps. For a narrow atomic that is the word around it, in which it starts at bit `shift`. */
typedef struct {
    IrType type;
    IrInst *address, *shift;
} Cell;

static Cell find_cell(IrBuilder *b, const IrInst *atomic)
{
    IrInst *address = ir_arg(atomic, 0);
    if (ir_type_bits(atomic->type) >= 32)
        return (Cell){ir_int_type(ir_type_bits(atomic->type)), address, NULL};
    IrInst *byte = ir_binary_const(b, IR_AND, as_type(b, ir_int_type(ir_type_bits(address->type)), address), 3);
    IrInst *word = ir_binary(b, IR_PTRADD, address, expand_negate(b, byte));
    return (Cell){IR_I32, word, ir_binary_const(b, IR_SHL, ir_convert(b, IR_TRUNC, IR_I32, byte), 3)};
}

static IrInst *read_cell(IrBuilder *b, Cell cell, IrInst *contents, IrType type)
{
    return cell.shift ? ir_convert(b, IR_TRUNC, type, ir_binary(b, IR_LSHR, contents, cell.shift))
                      : as_type(b, type, contents);
}

static IrInst *write_cell(IrBuilder *b, Cell cell, IrInst *contents, IrInst *old, IrInst *value)
{
    if (!cell.shift)
        return as_type(b, cell.type, value);
    IrInst *change = ir_convert(b, IR_ZEXT, IR_I32, ir_binary(b, IR_XOR, old, value));
    return ir_binary(b, IR_XOR, contents, ir_binary(b, IR_SHL, change, cell.shift));
}

/* The first load is only a guess: the swap fails unless it was right. */
static void expand_loop(IrInst *atomic)
{
    IrBlock *head = atomic->block, *tail = ir_split_block(atomic), *loop = ir_add_block(head->func, head);
    IrBuilder b = ir_builder_at_end(head, atomic->loc);
    Cell cell = find_cell(&b, atomic);
    IrInst *guess = ir_load(&b, cell.type, cell.address, ir_type_bytes(cell.type));
    guess->purpose = IR_FOR_GUESS;
    ir_jump(&b, loop);

    b.block = loop;
    IrInst *expected = expand_phi(loop, guess, guess, b.loc);
    IrInst *old = read_cell(&b, cell, expected, atomic->type);
    IrInst *wanted = write_cell(&b, cell, expected, old, updated_value(&b, atomic, old));
    IrInst *found = ir_build(&b, IR_ATOMIC, cell.type, 3, (IrInst *[]){cell.address, wanted, expected});
    found->as.memory.align = ir_type_bytes(cell.type);
    found->as.memory.atomic = IR_ATOMIC_CAS;
    found->as.memory.scope = atomic->as.memory.scope;
    ir_set_arg(expected, 1, found);
    ir_branch(&b, ir_compare(&b, IR_NOT_EQUAL, found, expected), loop, tail);

    b = ir_builder_before(atomic);
    ir_replace(atomic, read_cell(&b, cell, found, atomic->type));
}

/* Memory that the host shares may lie across PCIe, which has only these three atomics. */
static bool crosses_any_bus(const IrInst *atomic)
{
    IrAtomic kind = atomic->as.memory.atomic;
    return kind == IR_ATOMIC_ADD || kind == IR_ATOMIC_SWAP || kind == IR_ATOMIC_CAS;
}

static bool needs_expansion(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC)
        return false;
    IrType space = ir_arg(inst, 0)->type;
    if (inst->as.memory.scope == IR_SCOPE_SYSTEM && space != IR_PTR_SHARED && !crosses_any_bus(inst))
        return true;
    return space == IR_PTR_PRIVATE || ir_type_bits(inst->type) < 32 ||
           (inst->type == IR_F64 && inst->as.memory.atomic == IR_ATOMIC_FADD);
}

bool legalize_atomics(IrFunc *fn, const PassContext *context)
{
    IrInstVec atomics = expand_collect(fn, context->scratch, needs_expansion);
    for (uint32_t i = atomics.count; i--;) {
        if (ir_arg(atomics.items[i], 0)->type == IR_PTR_PRIVATE)
            expand_private(atomics.items[i]);
        else
            expand_loop(atomics.items[i]);
    }
    return atomics.count;
}
