/* wmma.c - wmma.load, wmma.mma and wmma.store. PTX leaves their layout open, so they take that of mma, as on NVIDIA. */
#include "front/ptx/matrix.h"

#define WIDE_SHAPES "m16n16k16 m32n8k16 m8n32k16"

/* A matrix in memory. Its lines are the columns of B, and the rows of any other. */
typedef struct {
    Element element;
    IrInst *start, *stride;
    bool has_contiguous_lines;
} Stored;

static const char *shapes_for(Element factor)
{
    switch (factor.bits) {
    case 1: return "m8n8k128";
    case 4: return "m8n8k32";
    case 32: return "m16n16k8";
    case 64: return "m8n8k4";
    default: return WIDE_SHAPES;
    }
}

/* A factor of halves has eight registers in every shape, and so repeats itself. */
static unsigned factor_registers(MatrixShape shape, Element element, unsigned lines)
{
    return element.kind == PTX_HALF ? MOST_FACTOR_REGISTERS : lines / LINES * slices_of(shape, element);
}

static Stored take_stored(Ptx *p, uint32_t address_index, Element element, bool lines_are_columns, unsigned lines,
                          unsigned line_length)
{
    Stored stored = {.element = element, .has_contiguous_lines = ptx_require(p, "row col") == lines_are_columns};
    stored.start = ptx_address(p, address_index, ptx_space(p), 1).address;
    if (p->operands.count > 2)
        stored.stride = ptx_read(p, 2, IR_I32);
    else
        stored.stride = ptx_word(p, stored.has_contiguous_lines ? line_length : lines);
    return stored;
}

/* Other lanes may have just written what this one reads, or may have read what it writes. */
static Lane start_access(Ptx *p)
{
    Lane lane = matrix_lane(p, IR_TILE_LANE);
    ir_build(&p->e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    return lane;
}

static IrInst *advance(Ptx *p, const Stored *stored, IrInst *address, IrInst *elements)
{
    unsigned bits = stored->element.bits;
    IrInst *index = ptx_coerce(p->e, elements, ir_int_type(ir_type_bits(address->type)));
    IrInst *offset =
        bits < 8 ? ptx_binary_const(p, IR_UDIV, index, 8 / bits) : ptx_binary_const(p, IR_MUL, index, bits / 8);
    return ptx_binary(p, IR_PTRADD, address, offset);
}

/* In two steps, so that neighbours in memory are seen to be so. */
static IrInst *address_of(Ptx *p, const Stored *stored, IrInst *line, IrInst *position)
{
    if (!stored->has_contiguous_lines)
        SWAP(IrInst *, line, position);
    return advance(p, stored, advance(p, stored, stored->start, ptx_binary(p, IR_MUL, line, stored->stride)), position);
}

/* The elements of a line from `position` on, as many as fill a register. */
static IrInst *load_word(Ptx *p, const Stored *stored, IrInst *line, IrInst *position)
{
    IrBuilder *b = &p->e->b;
    unsigned bits = stored->element.bits, count = elements_in_word(stored->element);
    IrType type = word_type_of(stored->element);
    if (stored->has_contiguous_lines || count == 1)
        return ir_load(b, type, address_of(p, stored, line, position), ir_type_bytes(type));
    IrInst *word = ptx_word(p, 0);
    for (unsigned i = 0; i < count; i++) {
        IrInst *address = address_of(p, stored, line, ptx_binary_const(p, IR_ADD, position, i));
        IrInst *element = ptx_coerce(p->e, ir_load(b, ir_int_type(bits), address, bits / 8), IR_I32);
        word = ptx_binary(p, IR_OR, ptx_binary_const(p, IR_SHL, element, (uint64_t)i * bits), word);
    }
    return word;
}

static void load_factor(Ptx *p, bool is_b)
{
    Element element = matrix_take_element(p);
    MatrixShape shape = matrix_take_shape(p, shapes_for(element));
    unsigned lines = is_b ? shape.n : shape.m, groups = lines / LINES, slices = slices_of(shape, element);
    unsigned count = factor_registers(shape, element, lines), per_word = elements_in_word(element);
    Stored stored = take_stored(p, 1, element, is_b, lines, shape.k);
    if ((element.bits < 8 && !stored.has_contiguous_lines) || (element.bits == 32 && element.kind != PTX_TF32))
        ptx_fail(p, "this type, or this layout of it, is not supported");
    const PtxOperand *registers = ptx_elements(p, 0, count);
    Lane lane = start_access(p);
    IrInst *words[MOST_FACTOR_REGISTERS] = {0};
    for (unsigned i = 0; i < groups * slices; i++) {
        unsigned group = is_b ? i / slices : i % groups, slice = is_b ? i % slices : i / groups;
        IrInst *line = matrix_scaled(p, lane.quad, 1, group * LINES);
        IrInst *position = matrix_scaled(p, lane.place, per_word, slice * QUAD * per_word);
        words[i] = load_word(p, &stored, line, position);
    }
    for (unsigned i = 0; i < count; i++)
        ptx_write_operand(p, &registers[i], words[i % (groups * slices)], false);
}

static void store_word(Ptx *p, const Stored *stored, IrInst *line, IrInst *position, IrInst *word)
{
    unsigned bits = stored->element.bits;
    for (unsigned i = 0; i < elements_in_word(stored->element); i++) {
        IrInst *address = address_of(p, stored, line, ptx_binary_const(p, IR_ADD, position, i));
        IrInst *element = i ? ptx_binary_const(p, IR_LSHR, word, bits) : word;
        ir_store(&p->e->b, address, ptx_coerce(p->e, element, ir_int_type(bits)), bits / 8);
    }
}

static void move_sums(Ptx *p, bool is_load)
{
    Element element = matrix_take_element(p);
    if (element.bits < 16 || element.kind == PTX_BFLOAT || element.kind == PTX_TF32)
        ptx_fail(p, "this type is not supported");
    MatrixShape shape = matrix_take_shape(p, WIDE_SHAPES " m16n16k8 m8n8k4 m8n8k32 m8n8k128");
    unsigned per_word = elements_in_word(element), row_groups = shape.m / LINES;
    Stored stored = take_stored(p, is_load, element, false, shape.m, shape.n);
    if (!is_load && stored.start->type == IR_PTR_CONSTANT)
        ptx_fail(p, "constant memory cannot be written");
    const PtxOperand *registers = ptx_elements(p, !is_load, sums_of(shape) / per_word);
    Lane lane = start_access(p);
    for (unsigned i = 0; i < sums_of(shape); i += per_word) {
        unsigned tile = i / 2;
        IrInst *row = matrix_scaled(p, lane.quad, 1, tile % row_groups * LINES);
        IrInst *column = matrix_scaled(p, lane.place, 2, tile / row_groups * LINES + i % 2);
        if (is_load)
            ptx_write_operand(p, &registers[i / per_word], load_word(p, &stored, row, column), false);
        else
            store_word(p, &stored, row, column, ptx_read_operand(p, &registers[i / per_word], word_type_of(element)));
    }
}

/* Of halves, only the types of D and C are named. The layouts were dealt with by the loads. */
static void multiply(Ptx *p)
{
    Product product = {.d = matrix_take_element(p)};
    product.c = matrix_take_element(p);
    product.a = product.b = (Element){PTX_HALF, 16, false};
    if (product.c.kind != PTX_HALF && !(product.c.kind == PTX_FLOAT && product.c.bits == 32)) {
        product.a = product.c;
        product.b = matrix_take_element(p);
        product.c = matrix_take_element(p);
    }
    matrix_take_options(p, &product);
    MatrixShape shape = product.shape = matrix_take_shape(p, shapes_for(product.a));
    ptx_require(p, "row col");
    ptx_require(p, "row col");
    matrix_multiply(p, &product, factor_registers(shape, product.a, shape.m),
                    factor_registers(shape, product.b, shape.n));
}

void matrix_translate_wmma(Ptx *p)
{
    enum { LOAD, STORE, MULTIPLY };
    enum { A, B, C };
    unsigned action = ptx_require(p, "load store mma");
    if (action == MULTIPLY) {
        multiply(p);
        return;
    }
    unsigned matrix = ptx_require(p, action == LOAD ? "a b c" : "d");
    if (action == STORE || matrix == C)
        move_sums(p, action == LOAD);
    else
        load_factor(p, matrix == B);
    ir_build(&p->e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
}
