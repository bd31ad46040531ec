/* memcpy and memset become the widest accesses that fit: in a straight line if the size is small, or else in loops. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/known.h"

enum { WIDEST = 16, MAX_STRAIGHT_ACCESSES = 16, ACCESSES_PER_TRIP = 4, LOADS_IN_FLIGHT = 8 };

typedef struct {
    IrBuilder b;
    const IrInst *inst;
    IrInst *to, *from; /* `from` is NULL for a memset */
    IrInst *word;      /* a memset's byte, four times over */
    uint32_t align;
} Copy;

static uint32_t widest_access(const Copy *copy, uint64_t bytes_left, uint32_t align)
{
    uint32_t width = WIDEST;
    while (width > bytes_left || !expand_access_fits(copy->to->type, width, align) ||
           (copy->from && !expand_access_fits(copy->from->type, width, align)))
        width /= 2;
    return width;
}

static IrInst *repeat_byte(IrBuilder *b, IrInst *byte)
{
    if (byte->op == IR_CONST)
        return ir_const(b->fn, IR_I32, byte->as.bits * 0x01010101);
    return ir_binary_const(b, IR_MUL, ir_convert(b, IR_ZEXT, IR_I32, byte), 0x01010101);
}

static IrInst *fetch(Copy *copy, uint32_t width, IrInst *from, uint32_t offset, uint32_t align)
{
    IrType type = expand_type_of_size(width);
    IrInst *word = copy->word;
    if (from) {
        IrInst *load = ir_load(&copy->b, type, expand_offset(&copy->b, from, offset), align);
        load->flags |= copy->inst->flags & IR_VOLATILE;
        load->purpose = copy->inst->purpose;
        return load;
    }
    if (width <= 4)
        return ir_convert(&copy->b, IR_TRUNC, type, word);
    return ir_build(&copy->b, IR_PACK, type, width / 4, (IrInst *[]){word, word, word, word});
}

static IrInst *advance(Copy *copy, IrInst *address, IrInst *start)
{
    if (!address || ir_is_const(start, 0))
        return address;
    IrType type = ir_int_type(ir_type_bits(address->type));
    IrInst *sum =
        ir_binary(&copy->b, IR_PTRADD, address, ir_convert(&copy->b, type == IR_I64 ? IR_ZEXT : IR_TRUNC, type, start));
    sum->flags |= IR_IN_BOUNDS;
    return sum;
}

/* Moves `size` bytes from `start` on, which keeps the addresses aligned to `align`. Loads go ahead of stores. */
static void emit_straight(Copy *copy, IrInst *start, uint32_t size, uint32_t align)
{
    if (!size)
        return;
    IrInst *to = advance(copy, copy->to, start), *from = advance(copy, copy->from, start);
    for (uint32_t loaded = 0, stored = 0; stored < size;) {
        IrInst *values[LOADS_IN_FLIGHT];
        uint32_t count = 0;
        while (count < LOADS_IN_FLIGHT && loaded < size) {
            uint32_t here = expand_align_at(align, loaded), width = widest_access(copy, size - loaded, here);
            values[count++] = fetch(copy, width, from, loaded, here);
            loaded += width;
        }
        for (uint32_t i = 0; i < count; stored += ir_type_bytes(values[i++]->type)) {
            IrInst *store =
                ir_store(&copy->b, expand_offset(&copy->b, to, stored), values[i], expand_align_at(align, stored));
            store->flags |= copy->inst->flags & IR_VOLATILE;
            store->purpose = copy->inst->purpose;
        }
    }
}

/* Moves the bytes from `start` to `end`, which are multiples of `step`. */
static void emit_loop(Copy *copy, IrInst *start, IrInst *end, uint32_t step)
{
    IrBuilder *b = &copy->b, after = *b;
    IrBlock *head = b->block, *tail = after.block = ir_split_block(b->before), *body = ir_add_block(b->fn, head);
    *b = ir_builder_at_end(head, b->loc);
    if (end->op == IR_CONST)
        ir_jump(b, body);
    else
        ir_branch(b, ir_compare(b, IR_LESS, start, end), body, tail);

    b->block = body;
    IrInst *offset = expand_phi(body, start, start, b->loc);
    emit_straight(copy, offset, step, expand_align_at(copy->align, step));
    IrInst *next = ir_binary_const(b, IR_ADD, offset, step);
    next->flags |= IR_NO_UNSIGNED_WRAP;
    ir_set_arg(offset, 1, next);
    ir_branch(b, ir_compare(b, IR_LESS, next, end), body, tail);
    *b = after;
}

static void emit_constant_size(Copy *copy, uint64_t size)
{
    IrFunc *fn = copy->b.fn;
    IrType counter = size > INT32_MAX ? IR_I64 : IR_I32;
    uint64_t width = widest_access(copy, WIDEST, copy->align), step = width * ACCESSES_PER_TRIP;
    uint64_t looped = size > width * MAX_STRAIGHT_ACCESSES ? size - size % step : 0;
    if (looped)
        emit_loop(copy, ir_const(fn, counter, 0), ir_const(fn, counter, looped), (uint32_t)step);
    emit_straight(copy, ir_const(fn, counter, looped), (uint32_t)(size - looped), expand_align_at(copy->align, looped));
}

/* A loop of wide accesses, and one for the rest in the largest unit that divides the size. */
static void emit_variable_size(Copy *copy, IrFacts *facts, IrInst *size)
{
    uint32_t width = widest_access(copy, WIDEST, copy->align);
    uint32_t unit = (uint32_t)1 << MIN(ir_low_zeros(facts, size), trailing_zeros(width));
    if (ir_fits_unsigned(facts, size, 31) || ir_type_bits(copy->to->type) == 32 ||
        (copy->from && ir_type_bits(copy->from->type) == 32))
        size = expand_low(&copy->b, size);
    IrInst *wide_end = unit == width ? size : ir_binary_const(&copy->b, IR_AND, size, -(uint64_t)width);
    emit_loop(copy, ir_const(copy->b.fn, size->type, 0), wide_end, width);
    if (unit != width)
        emit_loop(copy, wide_end, size, unit);
}

static bool is_copy(const IrInst *inst)
{
    return inst->op == IR_MEMCPY || inst->op == IR_MEMSET;
}

bool legalize_copies(IrFunc *fn, const PassContext *context)
{
    IrInstVec copies = expand_collect(fn, context->scratch, is_copy);
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    for (uint32_t i = copies.count; i--;) {
        IrInst *inst = copies.items[i], *size = ir_arg(inst, 2);
        Copy copy = {ir_builder_before(inst), inst, ir_arg(inst, 0), .align = inst->as.memory.align};
        if (inst->op == IR_MEMCPY)
            copy.from = ir_arg(inst, 1);
        else
            copy.word = repeat_byte(&copy.b, ir_arg(inst, 1));
        if (size->op == IR_CONST)
            emit_constant_size(&copy, size->as.bits);
        else
            emit_variable_size(&copy, &facts, size);
        ir_remove(inst);
    }
    return copies.count;
}
