/* mma.c - matrix products. Dense ones of halves, bfloats and small integers become the IR's `mma`, which runs on WMMA.
 * For the rest, each lane fetches its row and its columns from the others a word at a time, and multiplies for itself.
 */
#include "front/ptx/matrix.h"

enum { MOST_COLUMN_GROUPS = 4 };

typedef struct {
    IrInst *a[MOST_FACTOR_REGISTERS], *b[MOST_FACTOR_REGISTERS], *sums[MOST_SUMS];
    Lane lane;
} Fragments;

static IrInst *from_lane(Ptx *p, IrInst *word, IrInst *lane)
{
    IrBuilder *b = &p->e->b;
    if (word->type == IR_I32)
        return ir_binary(b, IR_SHUFFLE, word, lane);
    IrInst *bits = ptx_coerce(p->e, word, IR_I64), *halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = ir_binary(b, IR_SHUFFLE, ir_extract(b, IR_I32, bits, i), lane);
    return ptx_coerce(p->e, ir_build(b, IR_PACK, IR_I64, 2, halves), word->type);
}

/* The products of two words. */

static IrInst *float_in(Ptx *p, Element element, IrInst *word, uint32_t index)
{
    if (element.kind == PTX_TF32)
        return ptx_coerce(p->e, ptx_binary_const(p, IR_AND, word, 0xffffe000), IR_F32);
    return element.kind == PTX_FLOAT ? word : ptx_widen_half(p, element.kind, word, index);
}

/* The low (0) or high (1) four bits of each byte, as bytes. */
static IrInst *nibbles_in(Ptx *p, Element element, IrInst *word, uint32_t index)
{
    IrInst *nibbles = ptx_binary_const(p, IR_AND, ptx_binary_const(p, IR_LSHR, word, 4 * (uint64_t)index), 0x0f0f0f0f);
    if (!element.is_signed)
        return nibbles;
    IrInst *signs = ptx_binary_const(p, IR_MUL, ptx_binary_const(p, IR_AND, nibbles, 0x08080808), 0xf0 / 0x08);
    return ptx_binary(p, IR_OR, nibbles, signs);
}

static IrInst *add_products(Ptx *p, const Product *product, IrInst *a, IrInst *b, IrInst *sum)
{
    bool a_is_signed = product->a.is_signed, b_is_signed = product->b.is_signed;
    if (product->a.kind != PTX_INTEGER) {
        for (uint32_t i = 0; i < elements_in_word(product->a); i++) {
            IrInst *x = float_in(p, product->a, a, i);
            sum = ptx_fma(p, product->rounding, x, float_in(p, product->b, b, i), sum);
        }
    } else if (product->a.bits == 8) {
        sum = ptx_dot_bytes(p, a, a_is_signed, b, b_is_signed, sum);
    } else if (product->a.bits == 4) {
        for (uint32_t i = 0; i < 2; i++) {
            IrInst *x = nibbles_in(p, product->a, a, i);
            sum = ptx_dot_bytes(p, x, a_is_signed, nibbles_in(p, product->b, b, i), b_is_signed, sum);
        }
    } else {
        sum = ptx_binary(p, IR_ADD, ir_unary(&p->e->b, IR_POPCOUNT, ptx_binary(p, product->bit_op, a, b)), sum);
    }
    return sum;
}

/* Fetching words, which are counted along the inner dimension. */

static unsigned slices_of_a(const Product *product)
{
    return slices_of(product->shape, product->a) >> product->is_sparse;
}

static IrInst *word_of_row(Ptx *p, const Product *product, const Fragments *f, unsigned group, unsigned word)
{
    IrInst *holder = matrix_scaled(p, f->lane.quad, QUAD, word % QUAD);
    return from_lane(p, f->a[word / QUAD * (product->shape.m / LINES) + group], holder);
}

/* `column` counts this lane's own: two in each group of eight. */
static IrInst *word_of_column(Ptx *p, const Product *product, const Fragments *f, unsigned column, unsigned word)
{
    IrInst *holder = matrix_scaled(p, f->lane.place, 2 * QUAD, column % 2 * QUAD + word % QUAD);
    return from_lane(p, f->b[column / 2 * slices_of(product->shape, product->b) + word / QUAD], holder);
}

/* A word of a sparse row stands for two words of a column. Its metadata is a list of 2-bit positions in those: of two
 * halves for floats, and of four bytes for integers. This turns them into selectors for IR_PERMUTE.
 *
 * For floats, a lane describes a slice of both rows of its quad. For integers, it describes a slice of one. */
static IrInst *sparse_selectors(Ptx *p, const Product *product, const Fragments *f, unsigned group, unsigned word)
{
    bool is_integer = product->a.kind == PTX_INTEGER;
    unsigned lanes = slices_of_a(product) << is_integer, slice = word / QUAD;
    unsigned place = product->selector * lanes + (is_integer ? 2 * slice + group : slice);
    IrInst *metadata = from_lane(p, product->metadata, matrix_scaled(p, f->lane.quad, QUAD, place));
    if (is_integer)
        return PTX_CALL(p, "__ptx_sp_bytes", ptx_field(p, metadata, 8, word % QUAD, false));
    return PTX_CALL(p, "__ptx_sp_halves", ptx_field(p, metadata, 4, group * QUAD + word % QUAD, false));
}

static void multiply_words(Ptx *p, const Product *product, Fragments *f, unsigned word)
{
    unsigned row_groups = product->shape.m / LINES, columns = 2 * product->shape.n / LINES;
    IrInst *column_words[2 * MOST_COLUMN_GROUPS][2] = {{0}};
    for (unsigned column = 0; column < columns; column++)
        for (unsigned i = 0; i < 1u + product->is_sparse; i++)
            column_words[column][i] = word_of_column(p, product, f, column, (word << product->is_sparse) + i);
    for (unsigned group = 0; group < row_groups; group++) {
        IrInst *a = word_of_row(p, product, f, group, word);
        IrInst *selectors = product->is_sparse ? sparse_selectors(p, product, f, group, word) : NULL;
        for (unsigned column = 0; column < columns; column++) {
            IrInst *b = column_words[column][0], **sum = &f->sums[2 * (column / 2 * row_groups + group) + column % 2];
            if (selectors)
                b = ir_ternary(&p->e->b, IR_PERMUTE, column_words[column][1], b, selectors);
            *sum = add_products(p, product, a, b, *sum);
        }
    }
}

static void multiply_by_lanes(Ptx *p, const Product *product, Fragments *f)
{
    ir_build(&p->e->b, IR_CONVERGE, IR_VOID, 0, NULL);
    f->lane = matrix_lane(p, IR_LANE_ID);
    for (unsigned word = 0; word < QUAD * slices_of_a(product); word++)
        multiply_words(p, product, f, word);
}

/* Products that WMMA can do. */

static bool runs_on_wmma(const Product *product)
{
    return !product->is_sparse && product->a.bits >= 4 && product->a.bits <= 16;
}

/* Whether the sums stay in pairs of halves throughout. */
static bool sums_halves(const Product *product)
{
    return runs_on_wmma(product) && product->c.kind == PTX_HALF && product->d.kind == PTX_HALF;
}

static IrMatrix kind_of(const Product *product)
{
    static const IrMatrix by_signs[2][2] = {{IR_MATRIX_UNSIGNED, IR_MATRIX_SIGNED_B},
                                            {IR_MATRIX_SIGNED_A, IR_MATRIX_SIGNED}};
    if (product->a.kind == PTX_INTEGER)
        return by_signs[product->a.is_signed][product->b.is_signed];
    if (product->a.kind == PTX_BFLOAT)
        return IR_MATRIX_BFLOAT;
    return sums_halves(product) ? IR_MATRIX_HALF_SUMS : IR_MATRIX_HALF;
}

/* Appends a slice to the arguments of an `mma`. One of nibbles makes two of bytes. */
static uint32_t add_slice(Ptx *p, const Product *product, IrInst *const *slice, IrInst **args, uint32_t count)
{
    bool has_nibbles = product->a.bits == 4;
    for (uint32_t part = 0; part < 1u + has_nibbles; part++) {
        IrInst **words = args + count;
        for (uint32_t i = 0; i < IR_MMA_SLICE_ARGS; i++)
            words[i] = has_nibbles ? nibbles_in(p, i < 2 ? product->a : product->b, slice[i], part) : slice[i];
        count += IR_MMA_SLICE_ARGS;
    }
    return count;
}

/* Adds to the sums of two groups of rows, which may be the same, in one group of columns. */
static void multiply_tile(Ptx *p, const Product *product, Fragments *f, const unsigned *rows, unsigned columns)
{
    IrBuilder *b = &p->e->b;
    unsigned row_groups = product->shape.m / LINES, slices = slices_of(product->shape, product->a);
    unsigned per_group = sums_halves(product) ? 1 : 2;
    IrInst *args[IR_MMA_SUMS + 2 * IR_MMA_SLICE_ARGS], **sums[IR_MMA_SUMS] = {0};
    for (unsigned i = 0; i < 2 * per_group; i++)
        sums[i] = &f->sums[per_group * (columns * row_groups + rows[i / per_group]) + i % per_group];
    for (unsigned slice = 0; slice < slices;) {
        uint32_t count = 0;
        for (; count < IR_MMA_SUMS; count++)
            args[count] = sums[count] ? ptx_coerce(p->e, *sums[count], IR_I32) : ptx_word(p, 0);
        for (; slice < slices && count < COUNT_OF(args); slice++) {
            IrInst *const *a = &f->a[slice * row_groups];
            count = add_slice(p, product, (IrInst *[]){a[rows[0]], a[rows[1]], f->b[columns * slices + slice]}, args,
                              count);
        }
        IrInst *result = ir_build(b, IR_MMA, IR_WORDS4, count, args);
        result->as.index = kind_of(product);
        for (unsigned i = 0; i < (rows[1] - rows[0] + 1) * per_group; i++)
            *sums[i] = ir_extract(b, (*sums[i])->type, result, i);
    }
}

static void multiply_by_tiles(Ptx *p, const Product *product, Fragments *f)
{
    unsigned row_groups = product->shape.m / LINES;
    for (unsigned group = 0; group < row_groups; group += 2)
        for (unsigned columns = 0; columns < product->shape.n / LINES; columns++)
            multiply_tile(p, product, f, (unsigned[]){group, MIN(group + 1, row_groups - 1)}, columns);
}

/* The operands. */

static void read_registers(Ptx *p, uint32_t index, unsigned count, IrType type, IrInst **values)
{
    const PtxOperand *registers = ptx_elements(p, index, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = ptx_read_operand(p, &registers[i], type);
}

/* Halves become floats, which are rounded once at the end. */
static void read_sums(Ptx *p, Element element, unsigned count, IrInst **sums)
{
    IrInst *pairs[MOST_SUMS / 2] = {0};
    if (element.kind != PTX_HALF) {
        read_registers(p, 3, count, element.kind == PTX_FLOAT && element.bits == 32 ? IR_F32 : word_type_of(element),
                       sums);
        return;
    }
    read_registers(p, 3, count / 2, IR_I32, pairs);
    for (unsigned i = 0; i < count; i++)
        sums[i] = ptx_widen_half(p, PTX_HALF, pairs[i / 2], i % 2);
}

static void write_sums(Ptx *p, Element element, unsigned count, IrInst *const *sums)
{
    unsigned step = element.kind == PTX_HALF ? 2 : 1;
    const PtxOperand *registers = ptx_elements(p, 0, count / step);
    for (unsigned i = 0; i < count; i += step) {
        IrInst *value = sums[i];
        if (element.kind == PTX_HALF) {
            value = ptx_narrow_half(p, PTX_HALF, value, 0);
            value = ptx_binary(p, IR_OR, value, ptx_narrow_half(p, PTX_HALF, sums[i + 1], 1));
        }
        ptx_write_operand(p, &registers[i / step], value, false);
    }
}

void matrix_multiply(Ptx *p, const Product *product, unsigned a_registers, unsigned b_registers)
{
    Fragments f = {0};
    IrInst *addends[MOST_SUMS] = {0};
    unsigned count = sums_of(product->shape) >> sums_halves(product);
    Element pairs = {PTX_INTEGER, 32, false};
    read_registers(p, 1, a_registers, word_type_of(product->a), f.a);
    read_registers(p, 2, b_registers, word_type_of(product->b), f.b);
    read_sums(p, sums_halves(product) ? pairs : product->c, count, addends);
    /* The products alone cannot overflow, so it is enough to saturate when they meet the addend. */
    for (unsigned i = 0; i < count; i++)
        f.sums[i] = product->saturates ? ptx_word(p, 0) : addends[i];
    if (runs_on_wmma(product))
        multiply_by_tiles(p, product, &f);
    else
        multiply_by_lanes(p, product, &f);
    for (unsigned i = 0; product->saturates && i < count; i++)
        f.sums[i] = PTX_CALL(p, "__ptx_satfinite_add", f.sums[i], addends[i]);
    write_sums(p, sums_halves(product) ? pairs : product->d, count, f.sums);
}

/* The modifiers. */

static bool can_sum(Element sum, Element factor)
{
    switch (factor.kind) {
    case PTX_INTEGER: return factor.bits < 32 && sum.kind == PTX_INTEGER && sum.bits == 32;
    case PTX_FLOAT: return factor.bits == 64 && sum.bits == 64;
    default: return (sum.kind == PTX_FLOAT && sum.bits == 32) || (sum.kind == PTX_HALF && factor.kind == PTX_HALF);
    }
}

void matrix_take_options(Ptx *p, Product *product)
{
    Element a = product->a;
    if (a.kind != product->b.kind || a.bits != product->b.bits || !can_sum(product->c, a) || !can_sum(product->d, a))
        ptx_fail(p, "these types are not supported");
    if (a.bits == 1) {
        product->bit_op = ptx_require(p, "and xor") ? IR_XOR : IR_AND;
        ptx_require(p, "popc");
    } else if (a.kind == PTX_INTEGER) {
        product->saturates = ptx_has(p, "satfinite");
    } else if (a.bits == 64) {
        product->rounding = ptx_rounding(p);
    }
}

static const char *shapes_for(const Product *product)
{
    switch (product->a.bits) {
    case 1: return "m8n8k128 m16n8k128 m16n8k256";
    case 4: return product->is_sparse ? "m16n8k64 m16n8k128" : "m8n8k32 m16n8k32 m16n8k64";
    case 8: return product->is_sparse ? "m16n8k32 m16n8k64" : "m8n8k16 m16n8k16 m16n8k32";
    case 16: return product->is_sparse ? "m16n8k16 m16n8k32" : "m16n8k8 m16n8k16";
    case 32: return product->is_sparse ? "m16n8k8 m16n8k16" : "m16n8k4 m16n8k8";
    default: return "m8n8k4";
    }
}

static void take_metadata(Ptx *p, Product *product)
{
    unsigned choices = QUAD / slices_of_a(product) >> (product->a.kind == PTX_INTEGER);
    product->metadata = ptx_read(p, 4, IR_I32);
    uint64_t selector = ptx_read_constant(p, 5);
    if (selector >= choices)
        ptx_fail(p, "its selector must be below %u", choices);
    product->selector = (unsigned)selector;
}

/* Volta's m8n8k4 of halves is four small products with layouts of their own, which the library knows. */
static void translate_volta(Ptx *p, const Product *product, bool a_is_by_column, bool b_is_by_column)
{
    IrInst *a[2], *b[2], *c[MOST_SUMS / 2], *sums[MOST_SUMS];
    bool widens = product->c.kind != product->d.kind;
    if (widens && product->d.kind == PTX_HALF)
        ptx_fail(p, "these types are not supported");
    ir_build(&p->e->b, IR_CONVERGE, IR_VOID, 0, NULL);
    read_registers(p, 1, COUNT_OF(a), IR_I32, a);
    read_registers(p, 2, COUNT_OF(b), IR_I32, b);
    if (widens)
        read_registers(p, 3, COUNT_OF(c), IR_I32, c);
    else
        read_sums(p, product->c, MOST_SUMS, sums);
    for (unsigned i = 0; i < MOST_SUMS; i++) {
        IrInst *place = PTX_CALL(p, "__ptx_m8n8k4_place", ptx_word(p, i), ptx_word(p, product->d.kind == PTX_HALF));
        IrInst *addend = widens ? PTX_CALL(p, "__ptx_m8n8k4_addend", c[0], c[1], c[2], c[3], place) : sums[i];
        sums[i] = PTX_CALL(p, "__ptx_m8n8k4_sum", a[0], a[1], ptx_word(p, !a_is_by_column), b[0], b[1],
                           ptx_word(p, b_is_by_column), place, addend);
    }
    write_sums(p, product->d, MOST_SUMS, sums);
}

void matrix_translate_mma(Ptx *p)
{
    Product product = {.is_sparse = ptx_has(p, "sp sp::ordered_metadata")};
    product.d = matrix_take_element(p);
    product.a = matrix_take_element(p);
    product.b = matrix_take_element(p);
    product.c = matrix_take_element(p);
    matrix_take_options(p, &product);
    bool a_is_by_column = ptx_require(p, "row col"), b_is_by_column = ptx_require(p, "row col");
    if (product.a.kind == PTX_HALF && !product.is_sparse && ptx_has(p, "m8n8k4")) {
        translate_volta(p, &product, a_is_by_column, b_is_by_column);
        return;
    }
    product.shape = matrix_take_shape(p, shapes_for(&product));
    if (a_is_by_column || !b_is_by_column)
        ptx_fail(p, "it needs .row.col");
    if (product.is_sparse && (product.a.bits == 1 || product.a.bits == 64))
        ptx_fail(p, "these types cannot be sparse");
    if (product.is_sparse)
        take_metadata(p, &product);
    matrix_multiply(p, &product, slices_of_a(&product) * product.shape.m / LINES, slices_of(product.shape, product.b));
}
