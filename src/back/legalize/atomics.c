/* Atomics that the hardware lacks become compare-and-swap loops, and those on private memory plain accesses.
 * Adding an f32 to global memory gets a second path, for the rare addends with which denormals could show. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/fold.h"

#include <math.h>

static IrInst *as_type(IrBuilder *b, IrType type, IrInst *value)
{
    return ir_convert(b, IR_BITCAST, type, value);
}

/* CUDA's addition of floats in global memory takes denormals for zero and gives none, whereas AMD's keeps them. */
static bool flushes_denormals(const IrInst *atomic)
{
    IrType space = ir_arg(atomic, 0)->type;
    return atomic->as.memory.atomic == IR_ATOMIC_FADD && atomic->type == IR_F32 &&
           (space == IR_PTR_GLOBAL || space == IR_PTR);
}

/* A generic pointer's high word names its space. */
static IrInst *is_outside_shared(IrBuilder *b, IrInst *pointer)
{
    IrInst *start = ir_convert(b, IR_SPACECAST, IR_PTR, ir_const(b->fn, IR_PTR_SHARED, 0));
    IrInst *window = expand_high(b, as_type(b, IR_I64, start));
    return ir_compare(b, IR_NOT_EQUAL, expand_high(b, as_type(b, IR_I64, pointer)), window);
}

static IrInst *flushed(IrBuilder *b, IrInst *x)
{
    IrInst *is_denormal = ir_build(b, IR_FCLASS, IR_I1, 2, (IrInst *[]){x, ir_const(b->fn, IR_I32, IR_CLASS_DENORMAL)});
    return ir_select(b, is_denormal, ir_binary(b, IR_COPYSIGN, ir_float(b->fn, IR_F32, 0), x), x);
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
    if (flushes_denormals(atomic)) {
        step = flushed(b, old);
        return flushed(b, ir_binary(b, IR_FADD, step, flushed(b, operand)));
    }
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
    IrInst *found = ir_atomic(&b, IR_ATOMIC_CAS, atomic->as.memory.scope, cell.address, wanted, expected);
    ir_set_arg(expected, 1, found);
    ir_branch(&b, ir_compare(&b, IR_NOT_EQUAL, found, expected), loop, tail);

    b = ir_builder_before(atomic);
    ir_replace(atomic, read_cell(&b, cell, found, atomic->type));
}

/* Beside an addend this large a denormal is lost in rounding, and no sum is one, so the hardware's result is right. */
static const double least_plain_addend = 0x1p-100;

/* Adds a tiny value, mostly zero, and returns the old one. It swaps only if memory would change, so zeros never retry.
 * Its two edges lead to `tail`. */
static IrInst *add_tiny(IrBuilder *b, const IrInst *atomic, IrBlock *tail)
{
    IrBlock *loop = ir_add_block(b->fn, b->block), *swap = ir_add_block(b->fn, loop);
    IrInst *address = ir_arg(atomic, 0);
    IrInst *first = ir_atomic(b, IR_ATOMIC_ADD, atomic->as.memory.scope, address, ir_const(b->fn, IR_I32, 0), NULL);
    ir_jump(b, loop);

    b->block = loop;
    IrInst *seen = expand_phi(loop, first, first, b->loc), *old = as_type(b, IR_F32, seen);
    IrInst *wanted = as_type(b, IR_I32, updated_value(b, atomic, old));
    ir_branch(b, ir_compare(b, IR_NOT_EQUAL, wanted, seen), swap, tail);

    b->block = swap;
    IrInst *found = ir_atomic(b, IR_ATOMIC_CAS, atomic->as.memory.scope, address, wanted, seen);
    ir_set_arg(seen, 1, found);
    ir_branch(b, ir_compare(b, IR_NOT_EQUAL, found, seen), loop, tail);
    return old;
}

static void add_path_for_tiny(IrInst *atomic)
{
    IrBlock *head = atomic->block, *plain = ir_split_block(atomic), *tail = ir_split_block(atomic->next);
    IrBlock *careful = ir_add_block(head->func, plain);
    IrBuilder b = ir_builder_at_end(head, atomic->loc);
    IrInst *size = ir_unary(&b, IR_FABS, ir_arg(atomic, 1));
    IrInst *is_tiny = ir_compare(&b, IR_LESS, size, ir_float(b.fn, IR_F32, least_plain_addend));
    if (ir_arg(atomic, 0)->type == IR_PTR)
        is_tiny = ir_binary(&b, IR_AND, is_tiny, is_outside_shared(&b, ir_arg(atomic, 0)));
    ir_branch(&b, is_tiny, careful, plain);

    b.block = plain;
    ir_jump(&b, tail);
    b.block = careful;
    IrInst *old = add_tiny(&b, atomic, tail);
    if (!atomic->uses)
        return;
    IrInst *result = ir_phi(tail, IR_F32, atomic->loc);
    ir_replace_uses(atomic, result);
    for (uint32_t i = 0; i < tail->preds.count; i++)
        ir_add_arg(b.fn, result, tail->preds.items[i] == plain ? atomic : old);
}

static bool may_add_tiny(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC || !flushes_denormals(inst))
        return false;
    const IrInst *addend = ir_arg(inst, 1);
    return addend->op != IR_CONST || fabs(ir_float_value(IR_F32, addend->as.bits)) < least_plain_addend;
}

/* Memory that the host shares may lie across PCIe, which has only these three atomics. */
bool legal_atomic_crosses_any_bus(const IrInst *atomic)
{
    IrAtomic kind = atomic->as.memory.atomic;
    return kind == IR_ATOMIC_ADD || kind == IR_ATOMIC_SWAP || kind == IR_ATOMIC_CAS;
}

bool legal_atomic_is_expanded(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC)
        return false;
    IrType space = ir_arg(inst, 0)->type;
    if (inst->as.memory.scope == IR_SCOPE_SYSTEM && space != IR_PTR_SHARED && !legal_atomic_crosses_any_bus(inst))
        return true;
    return space == IR_PTR_PRIVATE || ir_type_bits(inst->type) < 32 ||
           (inst->type == IR_F64 && inst->as.memory.atomic == IR_ATOMIC_FADD);
}

bool legalize_atomics(IrFunc *fn, const PassContext *context)
{
    IrInstVec atomics = expand_collect(fn, context->scratch, legal_atomic_is_expanded);
    for (uint32_t i = atomics.count; i--;) {
        if (ir_arg(atomics.items[i], 0)->type == IR_PTR_PRIVATE)
            expand_private(atomics.items[i]);
        else
            expand_loop(atomics.items[i]);
    }
    IrInstVec additions = expand_collect(fn, context->scratch, may_add_tiny);
    for (uint32_t i = additions.count; i--;)
        add_path_for_tiny(additions.items[i]);
    return atomics.count || additions.count;
}
