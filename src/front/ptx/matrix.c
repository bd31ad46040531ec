/* matrix.c - what the matrix instructions share, and those that only move elements: ldmatrix and movmatrix. */
#include "front/ptx/matrix.h"

#include <stdlib.h>

enum { ROW_BYTES = 16 };

Lane matrix_lane(Ptx *p, IrOp source)
{
    IrInst *lane = ir_build(&p->e->b, source, IR_I32, 0, NULL);
    return (Lane){ptx_binary_const(p, IR_LSHR, lane, 2), ptx_binary_const(p, IR_AND, lane, QUAD - 1)};
}

IrInst *matrix_scaled(Ptx *p, IrInst *value, uint32_t factor, uint32_t addend)
{
    return ptx_binary_const(p, IR_ADD, ptx_binary_const(p, IR_MUL, value, factor), addend);
}

MatrixShape matrix_take_shape(Ptx *p, const char *shapes)
{
    const char *text = shapes;
    for (unsigned position = ptx_require(p, shapes); position; position--)
        text = strchr(text, ' ') + 1;
    unsigned sizes[3];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char *end;
        sizes[i] = (unsigned)strtoul(text + 1, &end, 10);
        text = end;
    }
    return (MatrixShape){sizes[0], sizes[1], sizes[2]};
}

Element matrix_take_element(Ptx *p)
{
    static const Element elements[] = {{PTX_HALF, 16, false},   {PTX_BFLOAT, 16, false}, {PTX_TF32, 32, false},
                                       {PTX_FLOAT, 32, false},  {PTX_FLOAT, 64, false},  {PTX_INTEGER, 32, true},
                                       {PTX_INTEGER, 8, true},  {PTX_INTEGER, 8, false}, {PTX_INTEGER, 4, true},
                                       {PTX_INTEGER, 4, false}, {PTX_INTEGER, 1, false}};
    int choice = ptx_choose(p, "f16 bf16 tf32 f32 f64 s32 s8 u8 s4 u4 b1");
    if (choice < 0)
        ptx_fail(p, "these types are not supported");
    return elements[choice];
}

/* ldmatrix. */

/* `offset` bytes into the row whose address `lane` gave. */
static IrInst *load_from_row(Ptx *p, IrType type, IrInst *address, IrInst *lane, IrInst *offset)
{
    Emitter *e = p->e;
    IrInst *row = ptx_coerce(e, ir_binary(&e->b, IR_SHUFFLE, address, lane), IR_PTR_SHARED);
    return ptx_coerce(e, ir_load(&e->b, type, ptx_binary(p, IR_PTRADD, row, offset), ir_type_bytes(type)), IR_I32);
}

static IrInst *load_word(Ptx *p, IrInst *address, Lane lane, uint32_t first_row)
{
    IrInst *row = matrix_scaled(p, lane.quad, 1, first_row);
    return load_from_row(p, IR_I32, address, row, matrix_scaled(p, lane.place, 4, 0));
}

static IrInst *load_transposed(Ptx *p, IrInst *address, Lane lane, uint32_t first_row)
{
    IrInst *halves[2], *offset = matrix_scaled(p, lane.quad, 2, 0);
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = load_from_row(p, IR_I16, address, matrix_scaled(p, lane.place, 2, first_row + i), offset);
    return ptx_binary(p, IR_OR, halves[0], ptx_binary_const(p, IR_SHL, halves[1], 16));
}

static void translate_load(Ptx *p)
{
    Emitter *e = p->e;
    uint32_t count = 1u << ptx_require(p, "x1 x2 x4");
    ptx_require(p, "m8n8");
    ptx_require(p, "b16");
    bool transposes = ptx_has(p, "trans");
    const PtxOperand *results = ptx_elements(p, 0, count);
    IrInst *given = ptx_address(p, 1, ptx_has(p, "shared shared::cta") ? IR_PTR_SHARED : IR_PTR, ROW_BYTES).address;
    IrInst *address = ptx_coerce(e, emit_convert(e, IR_SPACECAST, IR_PTR_SHARED, given), IR_I32);
    Lane lane = matrix_lane(p, IR_TILE_LANE);
    ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *word =
            transposes ? load_transposed(p, address, lane, LINES * i) : load_word(p, address, lane, LINES * i);
        ptx_write_operand(p, &results[i], word, false);
    }
    ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
}

static void translate_transpose(Ptx *p)
{
    ptx_require(p, "m8n8");
    ptx_require(p, "trans");
    ptx_require(p, "b16");
    ir_build(&p->e->b, IR_CONVERGE, IR_VOID, 0, NULL);
    ptx_write(p, PTX_CALL(p, "__ptx_movmatrix", ptx_read(p, 1, IR_I32)));
}

bool ptx_matrix(Ptx *p)
{
    static const PtxInstruction instructions[] = {{"ldmatrix", translate_load},
                                                  {"movmatrix", translate_transpose},
                                                  {"mma", matrix_translate_mma},
                                                  {"wmma", matrix_translate_wmma}};
    if (!ptx_is(p, "ldmatrix movmatrix mma wmma"))
        return false;
    /* Each needs the whole warp at once. Older PTX leaves .aligned to be understood. */
    ptx_require(p, "sync");
    ptx_has(p, "aligned");
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
