/* matrix.h - where the elements of a WMMA are, for the interpreter and the translator.
 *
 * Lane r, and on GFX12 also lane r + 16, holds row r of A and column r of the others. */
#ifndef BARRACUDA_SIM_MATRIX_H
#define BARRACUDA_SIM_MATRIX_H
#include "sim/floating.h"
#include "sim/wave.h"

enum { SIDE = 16, SUMS_PER_LANE = 8 };
typedef enum { ELEMENT_F32, ELEMENT_I32, ELEMENT_F16, ELEMENT_BF16, ELEMENT_BYTE } Element;

typedef struct {
    Element factor, sum;
    bool is_gfx12;
    unsigned first, pitch; /* of a lane's sums, in bits */
} MatrixLayout;

MatrixLayout matrix_layout(const Wave *wave, const IsaInst *inst);

/* How many bits into a lane's registers its sum `e` starts. */
static inline unsigned matrix_offset(MatrixLayout layout, unsigned e)
{
    return layout.first + e * layout.pitch;
}

/* The lane that holds the row of A for that sum. */
static inline unsigned matrix_holder(MatrixLayout layout, unsigned lane, unsigned e)
{
    unsigned half = lane / SIDE;
    return half * SIDE + (layout.is_gfx12 ? 8 * half + e : 2 * e + half);
}
#endif
