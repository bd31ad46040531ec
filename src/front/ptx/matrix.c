/* PTX instructions on matrices that a warp holds together. Programs rely on which lane holds which element, and AMD's
 * matrix instructions arrange them otherwise, so these move words between lanes and multiply in each.
 *
 * Four neighbouring lanes, a quad, share one row of A, of the sum, or of an 8 x 8 matrix; or one column of B. */
#include "front/ptx/ptx.h"

enum { QUAD = 4, SUMS = 4, ROW_BYTES = 16 };

typedef enum { HALF, BFLOAT, TENSOR_FLOAT, SIGNED_BYTE, UNSIGNED_BYTE } Factor;

typedef struct {
    IrInst *quad, *place; /* this lane's quad, and its place in that */
} Lane;

static Lane this_lane(Emitter *e)
{
    IrInst *lane = ir_build(&e->b, IR_LANE_ID, IR_I32, 0, NULL);
    return (Lane){emit_binary_const(e, IR_LSHR, lane, 2), emit_binary_const(e, IR_AND, lane, QUAD - 1)};
}

static IrInst *scaled(Emitter *e, IrInst *value, uint32_t factor, uint32_t addend)
{
    return emit_binary_const(e, IR_ADD, emit_binary_const(e, IR_MUL, value, factor), addend);
}

static const PtxOperand *registers_of(Ptx *p, uint32_t index, uint32_t count)
{
    const PtxOperand *operand = ptx_operand(p, index);
    bool is_vector = operand->kind == PTX_VECTOR;
    if ((is_vector ? operand->parts.count : 1) != count)
        ptx_fail(p, "its operand %u needs %u registers", index + 1, count);
    return is_vector ? operand->parts.items : operand;
}

static void take_whole_warp(Ptx *p)
{
    if (!ptx_has(p, "sync") || !ptx_has(p, "aligned"))
        ptx_fail(p, "it needs .sync and .aligned");
}

/* Loads. */

/* `offset` bytes into the row whose address `lane` gave. */
static IrInst *load_from_row(Emitter *e, IrType type, IrInst *address, IrInst *lane, IrInst *offset)
{
    IrInst *row = ptx_coerce(e, ir_binary(&e->b, IR_SHUFFLE, address, lane), IR_PTR_SHARED);
    return ptx_coerce(e, ir_load(&e->b, type, emit_binary(e, IR_PTRADD, row, offset, 0), ir_type_bytes(type)), IR_I32);
}

static IrInst *load_transposed(Emitter *e, IrInst *address, Lane lane, uint32_t first_row)
{
    IrInst *halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] =
            load_from_row(e, IR_I16, address, scaled(e, lane.place, 2, first_row + i), scaled(e, lane.quad, 2, 0));
    return emit_binary(e, IR_OR, halves[0], emit_binary_const(e, IR_SHL, halves[1], 16), 0);
}

static void translate_load(Ptx *p, uint32_t detail)
{
    Emitter *e = p->e;
    int size = ptx_choose(p, "x1 x2 x4");
    (void)detail;
    take_whole_warp(p);
    if (size < 0 || !ptx_has(p, "m8n8") || !ptx_has(p, "b16"))
        ptx_fail(p, "it needs .m8n8, .b16 and a number of matrices");
    bool transposes = ptx_has(p, "trans");
    const PtxOperand *results = registers_of(p, 0, 1u << size);
    IrInst *given = ptx_address(p, 1, ptx_has(p, "shared shared::cta") ? IR_PTR_SHARED : IR_PTR, ROW_BYTES).address;
    IrInst *address = ptx_coerce(e, emit_convert(e, IR_SPACECAST, IR_PTR_SHARED, given), IR_I32);
    Lane lane = this_lane(e);
    ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    for (uint32_t i = 0; i < 1u << size; i++) {
        IrInst *word =
            transposes ? load_transposed(e, address, lane, 8 * i)
                       : load_from_row(e, IR_I32, address, scaled(e, lane.quad, 1, 8 * i), scaled(e, lane.place, 4, 0));
        ptx_write_operand(p, &results[i], word, false);
    }
    ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
}

/* Products. */

static uint32_t factors_in_word(Factor factor)
{
    return factor == TENSOR_FLOAT ? 1 : factor < TENSOR_FLOAT ? 2 : 4;
}

static IrInst *float_in(Emitter *e, Factor factor, IrInst *word, uint32_t index)
{
    if (factor == HALF)
        return ptx_widen_half(e, word, index);
    if (factor == BFLOAT && !index)
        return ptx_coerce(e, emit_binary_const(e, IR_SHL, word, 16), IR_F32);
    return ptx_coerce(e, emit_binary_const(e, IR_AND, word, factor == BFLOAT ? 0xffff0000 : 0xffffe000), IR_F32);
}

static IrInst *add_products(Emitter *e, Factor factor, IrInst *a, IrInst *b, IrInst *sum)
{
    if (factor >= SIGNED_BYTE)
        return ir_ternary(&e->b, factor == SIGNED_BYTE ? IR_SDOT4 : IR_UDOT4, a, b, sum);
    for (uint32_t i = 0; i < factors_in_word(factor); i++) {
        IrInst *x = float_in(e, factor, a, i);
        sum = ir_ternary(&e->b, IR_FMA, x, float_in(e, factor, b, i), sum);
    }
    return sum;
}

/* One register of B, and the two of A that cover the same part of the inner dimension. A lane's sums are those of two
 * neighbouring columns, in its quad's row and in the row eight further down. */
static void multiply_slice(Ptx *p, Factor factor, const PtxOperand *a, const PtxOperand *b, IrInst **sums)
{
    Emitter *e = p->e;
    Lane lane = this_lane(e);
    for (uint32_t place = 0; place < QUAD; place++) {
        IrInst *rows[2], *columns[2];
        for (uint32_t i = 0; i < 2; i++) {
            IrInst *source = scaled(e, lane.quad, QUAD, place);
            rows[i] = ir_binary(&e->b, IR_SHUFFLE, ptx_read_operand(p, &a[i], IR_I32), source);
            source = scaled(e, lane.place, 2 * QUAD, i * QUAD + place);
            columns[i] = ir_binary(&e->b, IR_SHUFFLE, ptx_read_operand(p, b, IR_I32), source);
        }
        for (uint32_t i = 0; i < SUMS; i++)
            sums[i] = add_products(e, factor, rows[i / 2], columns[i % 2], sums[i]);
    }
}

/* The types come in the order of the operands. Gives the factors', and IR_I16 for sums that are halves. */
static Factor take_types(Ptx *p, IrType *sum_type)
{
    static const IrType sum_types[] = {IR_I16, IR_F32, IR_I32};
    int result = ptx_choose(p, "f16 f32 s32"), factor = ptx_choose(p, "f16 bf16 tf32 s8 u8");
    bool suits = factor == HALF ? result < 2 : result == (factor >= SIGNED_BYTE ? 2 : 1);
    if (result < 0 || factor < 0 || !suits || ptx_choose(p, "f16 bf16 tf32 s8 u8") != factor ||
        ptx_choose(p, "f16 f32 s32") != result)
        ptx_fail(p, "these types are not supported");
    *sum_type = sum_types[result];
    return (Factor)factor;
}

static void translate_product(Ptx *p, uint32_t detail)
{
    Emitter *e = p->e;
    IrType type;
    Factor factor = take_types(p, &type);
    int shape = ptx_choose(p, "m16n8k4 m16n8k8 m16n8k16 m16n8k32");
    uint32_t slices = shape < 0 ? 0 : (1u << shape) / factors_in_word(factor), count = type == IR_I16 ? 2 : SUMS;
    (void)detail;
    take_whole_warp(p);
    if (slices < 1 || slices > 2 || ptx_choose(p, "row col") != 0 || !ptx_has(p, "col"))
        ptx_fail(p, "this shape or layout is not supported");
    const PtxOperand *results = registers_of(p, 0, count), *a = registers_of(p, 1, 2 * slices);
    const PtxOperand *b = registers_of(p, 2, slices), *addends = registers_of(p, 3, count);
    IrInst *sums[SUMS];
    for (uint32_t i = 0; i < SUMS; i++)
        sums[i] = type == IR_I16 ? ptx_widen_half(e, ptx_read_operand(p, &addends[i / 2], IR_I32), i % 2)
                                 : ptx_read_operand(p, &addends[i], type);
    for (size_t i = 0; i < slices; i++)
        multiply_slice(p, factor, &a[2 * i], &b[i], sums);
    for (size_t i = 0; type == IR_I16 && i < count; i++) {
        IrInst *low = ptx_narrow_half(e, sums[2 * i], 0);
        sums[i] = emit_binary(e, IR_OR, low, ptx_narrow_half(e, sums[2 * i + 1], 1), 0);
    }
    for (uint32_t i = 0; i < count; i++)
        ptx_write_operand(p, &results[i], sums[i], false);
}

bool ptx_matrix(Ptx *p, const char *name)
{
    static const PtxInstruction instructions[] = {{"ldmatrix", translate_load, 0}, {"mma", translate_product, 0}};
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
