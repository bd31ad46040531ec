/* matrix.h - matrices that a warp holds together, in the layout that PTX gives them.
 *
 * Four neighbouring lanes are a quad. A register of a factor holds, across the warp, 8 lines (rows of A or columns of
 * B), one to a quad, and a slice of four words along the inner dimension, one to each place in the quad. The sums come
 * in tiles of 8 by 8, of which a lane holds two neighbours in its quad's row:
 *
 *     lane        0    1    2    3    4    5  ...
 *     factor     0,0  0,1  0,2  0,3  1,0  1,1       line, word
 *     sums       0,0  0,2  0,4  0,6  1,0  1,2       row, first column
 *
 * Larger matrices take more registers. They go down the matrix before they go across. */
#ifndef BARRACUDA_PTX_MATRIX_H
#define BARRACUDA_PTX_MATRIX_H
#include "front/ptx/ptx.h"

enum { QUAD = 4, LINES = 8, MOST_FACTOR_REGISTERS = 8, MOST_SUMS = 8 };

typedef struct {
    PtxKind kind;
    unsigned bits;
    bool is_signed;
} Element;

/* A is m by k, and B is k by n. */
typedef struct {
    unsigned m, n, k;
} MatrixShape;

typedef struct {
    IrInst *quad, *place;
} Lane;

/* D = A B + C. */
typedef struct {
    MatrixShape shape;
    Element a, b, c, d;
    bool saturates;
    IrOp bit_op; /* what multiplies single bits */
    PtxRounding rounding;
    /* A sparse A holds half of its elements. The metadata says which, in the lanes that `selector` chooses. */
    bool is_sparse;
    IrInst *metadata;
    unsigned selector;
} Product;

/* A "word" of doubles is one double. */
static inline IrType word_type_of(Element element)
{
    return element.bits == 64 ? IR_F64 : IR_I32;
}

static inline unsigned elements_in_word(Element element)
{
    return element.bits == 64 ? 1 : 32 / element.bits;
}

static inline unsigned slices_of(MatrixShape shape, Element element)
{
    return shape.k / elements_in_word(element) / QUAD;
}

static inline unsigned sums_of(MatrixShape shape)
{
    return 2 * (shape.m / LINES) * (shape.n / LINES);
}

/* matrix.c */
/* `source` is IR_TILE_LANE for an address, and otherwise IR_LANE_ID. */
Lane matrix_lane(Ptx *p, IrOp source);
/* value * factor + addend */
IrInst *matrix_scaled(Ptx *p, IrInst *value, uint32_t factor, uint32_t addend);
/* Takes one of the shapes, which are spelled as modifiers. */
MatrixShape matrix_take_shape(Ptx *p, const char *shapes);
Element matrix_take_element(Ptx *p);

/* mma.c */
/* Takes the modifiers that go with the product's types, and checks those. */
void matrix_take_options(Ptx *p, Product *product);
/* Reads operands 1 to 3 and writes operand 0. A factor's operand may have more registers than its shape needs. */
void matrix_multiply(Ptx *p, const Product *product, unsigned a_registers, unsigned b_registers);
void matrix_translate_mma(Ptx *p);

/* wmma.c */
void matrix_translate_wmma(Ptx *p);
#endif
