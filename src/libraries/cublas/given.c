/* given.c - from the ways in which BLAS stores vectors and matrices to the views that kernels take. */
#include "libraries/cublas/blas.h"

static Matrix view_of(Call *call, Given given)
{
    call_require(call, (unsigned)given.operation <= CUBLAS_OP_C);
    return (Matrix){given.base, 0, 1, given.leading, given.batch_step, given.type, given.is_table, false};
}

Matrix take_matrix(Call *call, Given given, int64_t rows, int64_t columns)
{
    int64_t stored_rows = given.operation == CUBLAS_OP_N ? rows : columns;
    call_require(call, rows >= 0 && columns >= 0 && given.leading >= MAX(1, stored_rows));
    return matrix_after(view_of(call, given), (int)given.operation);
}

Matrix take_vector(Call *call, Given given, int64_t count)
{
    Matrix vector = matrix_of_vector(given.base, given.type, count, given.leading);
    call_require(call, count >= 0 && given.leading != 0);
    vector.batch_step = given.batch_step;
    vector.is_table = given.is_table;
    return vector;
}

/* Column j holds the elements from row j - above on. */
Banded take_band(Call *call, Given given, int64_t below, int64_t above)
{
    Banded band = {view_of(call, given), MIN(below, ALL_DIAGONALS), MIN(above, ALL_DIAGONALS), .mirror = MIRROR_NONE};
    if (call_require(call, below >= 0 && above >= 0 && given.leading > band.below + band.above)) {
        band.stored.first = above;
        band.stored.column_step--;
    }
    return banded_after(band, (int)given.operation);
}

/* The columns of an upper triangle have 1, 2, 3 ... elements, and those of a lower one n, n - 1 ... */
static Banded take_packed(Call *call, GivenHalf half, int64_t order)
{
    bool is_upper = half.fill == CUBLAS_FILL_MODE_UPPER;
    Banded packed = banded_triangle(view_of(call, half.given), half.fill, half.diagonal);
    packed.stored.column_step = is_upper ? 1 : MAX(order, 1) - 1;
    packed.column_curve = is_upper ? 1 : -1;
    return packed;
}

Banded take_half(Call *call, GivenHalf half, int64_t order)
{
    cublasOperation_t operation = half.given.operation;
    bool is_upper = half.fill == CUBLAS_FILL_MODE_UPPER;
    Banded banded;
    call_require(call, order >= 0 && (unsigned)half.fill <= CUBLAS_FILL_MODE_UPPER &&
                           (unsigned)half.diagonal <= CUBLAS_DIAG_UNIT && (unsigned)operation <= CUBLAS_OP_C);
    half.given.operation = CUBLAS_OP_N;
    if (half.storage == STORAGE_BAND)
        banded = take_band(call, half.given, is_upper ? 0 : half.diagonals, is_upper ? half.diagonals : 0);
    else if (half.storage == STORAGE_PACKED)
        banded = take_packed(call, half, order);
    else
        banded = banded_triangle(take_matrix(call, half.given, order, order), half.fill, half.diagonal);
    banded.mirror = half.mirror;
    banded.has_unit_diagonal = half.diagonal == CUBLAS_DIAG_UNIT;
    return banded_after(banded, (int)operation);
}

Banded banded_whole(Matrix matrix)
{
    return (Banded){matrix, ALL_DIAGONALS, ALL_DIAGONALS, .mirror = MIRROR_NONE};
}

Banded banded_triangle(Matrix matrix, cublasFillMode_t fill, cublasDiagType_t diagonal)
{
    bool is_upper = fill == CUBLAS_FILL_MODE_UPPER;
    return (Banded){matrix, is_upper ? 0 : ALL_DIAGONALS, is_upper ? ALL_DIAGONALS : 0,
                    .has_unit_diagonal = diagonal == CUBLAS_DIAG_UNIT};
}

Banded banded_after(Banded banded, int operation)
{
    banded.stored = matrix_after(banded.stored, operation);
    if (operation != OPERATION_NONE) {
        SWAP(int64_t, banded.below, banded.above);
        SWAP(int, banded.row_curve, banded.column_curve);
    }
    return banded;
}
