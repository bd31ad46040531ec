/* descriptors.c - making, changing and reading the descriptions of vectors and matrices. */
#include "libraries/cusparse/sparse.h"

#include <stdlib.h>

static cusparseStatus_t status_of(bool is_valid)
{
    return is_valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

cusparseStatus_t sparse_describe(void *descriptor, const void *value, size_t size)
{
    if (!descriptor)
        return CUSPARSE_STATUS_INVALID_VALUE;
    void *copy = malloc(size);
    if (!copy)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    memcpy(copy, value, size);
    memcpy(descriptor, (const void *)&copy, sizeof copy);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t sparse_forget(const void *descriptor)
{
    free((void *)descriptor);
    return CUSPARSE_STATUS_SUCCESS;
}

static bool has_arrays(Sparse a)
{
    bool needs_lines = a.is_compressed ? a.line_count > 0 : a.entry_count > 0 && a.line_count > 1;
    return (a.lines.base || !needs_lines) && (a.places.base || !a.entry_count);
}

/* Measuring may come before the arrays are allocated. */
SparseOperand take_sparse(Call *call, const SparseOperand *given, int operation)
{
    SparseOperand a = given ? *given : (SparseOperand){0};
    call_require(call, given && (unsigned)operation <= OPERATION_CONJUGATE_TRANSPOSE);
    call_require(call, call->is_measuring || (has_arrays(a.view) && (a.view.values.base || !a.view.entry_count)));
    a.view.is_by_columns ^= operation != OPERATION_NONE;
    a.view.values.is_conjugated = operation == OPERATION_CONJUGATE_TRANSPOSE;
    if (a.batch_count == 1)
        a.view.lines.batch_step = a.view.places.batch_step = a.view.values.batch_step = 0;
    return a;
}

DenseOperand take_dense(Call *call, const DenseOperand *given, int operation)
{
    DenseOperand a = given ? *given : (DenseOperand){0};
    call_require(call, given && (unsigned)operation <= OPERATION_CONJUGATE_TRANSPOSE);
    call_require(call, call->is_measuring || a.view.base || !a.rows || !a.columns);
    a.view = matrix_after(a.view, operation);
    if (operation != OPERATION_NONE)
        SWAP(int64_t, a.rows, a.columns);
    if (a.batch_count == 1)
        a.view.batch_step = 0;
    return a;
}

Sparse take_arrays(Call *call, Sparse shape, const int *lines, const int *places, cusparseIndexBase_t base)
{
    shape.lines = narrow_indices(lines, (int)base);
    shape.places = narrow_indices(places, (int)base);
    call_require(call, shape.line_count >= 0 && shape.place_count >= 0 && shape.entry_count >= 0 &&
                           (unsigned)base <= CUSPARSE_INDEX_BASE_ONE && (call->is_measuring || has_arrays(shape)));
    return shape;
}

/* A sparse matrix, as its creator gives it. */
typedef struct {
    cusparseFormat_t format;
    int64_t rows, columns, entry_count;
    const void *lines, *places, *values;
    cusparseIndexType_t line_type, place_type;
    cusparseIndexBase_t base;
    cudaDataType type;
} Fields;

static bool is_index_type(cusparseIndexType_t type)
{
    return type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I;
}

static Indices indices_of(const void *base, cusparseIndexType_t type, cusparseIndexBase_t origin)
{
    return (Indices){(void *)base, 0, (int)origin, type == CUSPARSE_INDEX_64I};
}

static cusparseStatus_t create_sparse(void *descriptor, Fields given)
{
    bool is_by_columns = given.format == CUSPARSE_FORMAT_CSC;
    SparseOperand a = {{is_by_columns ? given.columns : given.rows, is_by_columns ? given.rows : given.columns,
                        given.entry_count, indices_of(given.lines, given.line_type, given.base),
                        indices_of(given.places, given.place_type, given.base),
                        matrix_of_vector(given.values, given.type, given.entry_count, 1),
                        given.format != CUSPARSE_FORMAT_COO, is_by_columns},
                       .batch_count = 1};
    if (given.line_type == CUSPARSE_INDEX_16U || given.place_type == CUSPARSE_INDEX_16U || !type_size(given.type))
        return CUSPARSE_STATUS_NOT_SUPPORTED;
    if (given.rows < 0 || given.columns < 0 || given.entry_count < 0 ||
        given.entry_count > capped_product(given.rows, given.columns) || !is_index_type(given.line_type) ||
        !is_index_type(given.place_type) || (unsigned)given.base > CUSPARSE_INDEX_BASE_ONE)
        return CUSPARSE_STATUS_INVALID_VALUE;
    return sparse_describe(descriptor, &a, sizeof a);
}

static cusparseStatus_t create_dense(void *descriptor, int64_t rows, int64_t columns, int64_t leading,
                                     const void *values, cudaDataType type, cusparseOrder_t order)
{
    bool is_by_rows = order == CUSPARSE_ORDER_ROW;
    DenseOperand a = {matrix_after((Matrix){values, 0, 1, leading, .type = type}, is_by_rows), rows, columns, 1, order};
    if (!type_size(type))
        return CUSPARSE_STATUS_NOT_SUPPORTED;
    if (rows < 0 || columns < 0 || leading < (is_by_rows ? columns : rows) ||
        (!is_by_rows && order != CUSPARSE_ORDER_COL))
        return CUSPARSE_STATUS_INVALID_VALUE;
    return sparse_describe(descriptor, &a, sizeof a);
}

static cusparseFormat_t format_of(const SparseOperand *a)
{
    if (!a->view.is_compressed)
        return CUSPARSE_FORMAT_COO;
    return a->view.is_by_columns ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
}

static cusparseIndexType_t index_type_of(Indices indices)
{
    return indices.is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

/* Readers may leave out what they do not want. */
#define TELL(place, value) ((place) ? (void)(*(place) = (value)) : (void)0)

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t descr, int64_t *rows, int64_t *cols, int64_t *nnz)
{
    if (descr) {
        TELL(rows, rows_of(descr->view));
        TELL(cols, columns_of(descr->view));
        TELL(nnz, descr->view.entry_count);
    }
    return status_of(descr);
}

static cusparseStatus_t read_sparse(const SparseOperand *a, cusparseFormat_t format, int64_t *rows, int64_t *columns,
                                    int64_t *entry_count, const void **lines, const void **places, const void **values,
                                    cusparseIndexType_t *line_type, cusparseIndexType_t *place_type,
                                    cusparseIndexBase_t *base, cudaDataType *type)
{
    if (!a || format_of(a) != format)
        return CUSPARSE_STATUS_INVALID_VALUE;
    TELL(lines, a->view.lines.base);
    TELL(places, a->view.places.base);
    TELL(values, a->view.values.base);
    TELL(line_type, index_type_of(a->view.lines));
    TELL(place_type, index_type_of(a->view.places));
    TELL(base, (cusparseIndexBase_t)a->view.places.origin);
    TELL(type, a->view.values.type);
    return cusparseSpMatGetSize(a, rows, columns, entry_count);
}

static cusparseStatus_t read_dense(const DenseOperand *a, int64_t *rows, int64_t *columns, int64_t *leading,
                                   const void **values, cudaDataType *type, cusparseOrder_t *order)
{
    if (a) {
        TELL(rows, a->rows);
        TELL(columns, a->columns);
        TELL(leading, a->order == CUSPARSE_ORDER_ROW ? a->view.row_step : a->view.column_step);
        TELL(values, a->view.base);
        TELL(type, a->view.type);
        TELL(order, a->order);
    }
    return status_of(a);
}

static cusparseStatus_t set_pointers(SparseOperand *a, cusparseFormat_t format, void *lines, void *places, void *values)
{
    if (!a || format_of(a) != format)
        return CUSPARSE_STATUS_INVALID_VALUE;
    a->view.lines.base = lines;
    a->view.places.base = places;
    a->view.values.base = values;
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t set_batch(SparseOperand *a, cusparseFormat_t format, int count, int64_t line_step,
                                  int64_t entry_step)
{
    if (!a || format_of(a) != format || count < 1 || line_step < 0 || entry_step < 0)
        return CUSPARSE_STATUS_INVALID_VALUE;
    a->batch_count = count;
    a->view.lines.batch_step = line_step;
    a->view.places.batch_step = a->view.values.batch_step = entry_step;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t descr, int count, int64_t offsetsStride,
                                            int64_t entriesStride)
{
    return set_batch(descr, CUSPARSE_FORMAT_CSR, count, offsetsStride, entriesStride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t descr, int count, int64_t stride)
{
    return set_batch(descr, CUSPARSE_FORMAT_COO, count, stride, stride);
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t descr, int count, int64_t stride)
{
    if (!descr || count < 1 || stride < 0)
        return CUSPARSE_STATUS_INVALID_VALUE;
    descr->batch_count = count;
    descr->view.batch_step = stride;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t descr, int *count, int64_t *stride)
{
    if (descr) {
        TELL(count, descr->batch_count);
        TELL(stride, descr->view.batch_step);
    }
    return status_of(descr);
}

/* Both attributes are 0 or 1, and of the size of an int. */
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t descr, cusparseSpMatAttribute_t attribute,
                                           const void *data, size_t size)
{
    if (!descr || (unsigned)attribute > CUSPARSE_SPMAT_DIAG_TYPE || !data || size != sizeof(unsigned) ||
        *(const unsigned *)data > 1)
        return CUSPARSE_STATUS_INVALID_VALUE;
    memcpy(attribute == CUSPARSE_SPMAT_FILL_MODE ? (void *)&descr->fill : &descr->diagonal, data, size);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t descr, cusparseSpMatAttribute_t attribute,
                                           void *data, size_t size)
{
    if (!descr || (unsigned)attribute > CUSPARSE_SPMAT_DIAG_TYPE || !data || size != sizeof(unsigned))
        return CUSPARSE_STATUS_INVALID_VALUE;
    memcpy(data, attribute == CUSPARSE_SPMAT_FILL_MODE ? (const void *)&descr->fill : &descr->diagonal, size);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descr)
{
    return sparse_describe(descr, &(struct cusparseMatDescr){0}, sizeof **descr);
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descr)
{
    return sparse_forget(descr);
}

/* clang-format off */
#define OUT(pointer) ((const void **)(pointer))
#define ASSIGN(is_valid, place, value) { if (is_valid) (place) = (value); return status_of(is_valid); }

#define COMPRESSED(Format, format, Const, Void)                                                                      \
    cusparseStatus_t cusparseCreate##Const##Format(cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols, \
        int64_t nnz, Void *offsets, Void *indices, Void *values, cusparseIndexType_t offsetType,                     \
        cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type)                                  \
    { return create_sparse(descr, (Fields){format, rows, cols, nnz, offsets, indices, values, offsetType, indexType, \
                                           base, type}); }                                                           \
    cusparseStatus_t cusparse##Const##Format##Get(cusparse##Const##SpMatDescr_t descr, int64_t *rows, int64_t *cols, \
        int64_t *nnz, Void **offsets, Void **indices, Void **values, cusparseIndexType_t *offsetType,                \
        cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type)                               \
    { return read_sparse(descr, format, rows, cols, nnz, OUT(offsets), OUT(indices), OUT(values), offsetType,        \
                         indexType, base, type); }

#define DESCRIPTORS(Const, Void)                                                                                      \
    COMPRESSED(Csr, CUSPARSE_FORMAT_CSR, Const, Void)                                                                 \
    COMPRESSED(Csc, CUSPARSE_FORMAT_CSC, Const, Void)                                                                 \
    cusparseStatus_t cusparseCreate##Const##Coo(cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols,     \
        int64_t nnz, Void *rowIndices, Void *colIndices, Void *values, cusparseIndexType_t indexType,                 \
        cusparseIndexBase_t base, cudaDataType type)                                                                  \
    { return create_sparse(descr, (Fields){CUSPARSE_FORMAT_COO, rows, cols, nnz, rowIndices, colIndices, values,      \
                                           indexType, indexType, base, type}); }                                      \
    cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t descr, int64_t *rows, int64_t *cols,       \
        int64_t *nnz, Void **rowIndices, Void **colIndices, Void **values, cusparseIndexType_t *indexType,            \
        cusparseIndexBase_t *base, cudaDataType *type)                                                                \
    { return read_sparse(descr, CUSPARSE_FORMAT_COO, rows, cols, nnz, OUT(rowIndices), OUT(colIndices), OUT(values),  \
                         NULL, indexType, base, type); }                                                              \
    cusparseStatus_t cusparseCreate##Const##SpVec(cusparse##Const##SpVecDescr_t *descr, int64_t size, int64_t nnz,    \
        Void *indices, Void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type)      \
    { return create_sparse(descr, (Fields){CUSPARSE_FORMAT_COO, 1, size, nnz, NULL, indices, values, indexType,       \
                                           indexType, base, type}); }                                                 \
    cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t descr, int64_t *size, int64_t *nnz,      \
        Void **indices, Void **values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type) \
    { return read_sparse(AS_SPARSE(descr), CUSPARSE_FORMAT_COO, NULL, size, nnz, NULL, OUT(indices), OUT(values),     \
                         NULL, indexType, base, type); }                                                              \
    cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t *descr, int64_t rows, int64_t cols,   \
        int64_t ld, Void *values, cudaDataType type, cusparseOrder_t order)                                           \
    { return create_dense(descr, rows, cols, ld, values, type, order); }                                              \
    cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t descr, int64_t *rows, int64_t *cols,     \
        int64_t *ld, Void **values, cudaDataType *type, cusparseOrder_t *order)                                       \
    { return read_dense(descr, rows, cols, ld, OUT(values), type, order); }                                           \
    cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *descr, int64_t size, Void *values,   \
        cudaDataType type)                                                                                            \
    { return create_dense(descr, size, 1, size, values, type, CUSPARSE_ORDER_COL); }                                  \
    cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t descr, int64_t *size, Void **values,     \
        cudaDataType *type)                                                                                           \
    { return read_dense(AS_DENSE(descr), size, NULL, NULL, OUT(values), type, NULL); }
DESCRIPTORS(, void)
DESCRIPTORS(Const, const void)

#define VALUES(Kind, Operand, field)                                                                            \
    cusparseStatus_t cusparseDestroy##Kind(cusparseConst##Kind##Descr_t descr) { return sparse_forget(descr); } \
    cusparseStatus_t cusparse##Kind##SetValues(cusparse##Kind##Descr_t descr, void *values)                     \
    ASSIGN(descr, ((Operand *)(void *)descr)->field, values)                                                    \
    cusparseStatus_t cusparseConst##Kind##GetValues(cusparseConst##Kind##Descr_t descr, const void **values)    \
    ASSIGN(descr && values, *values, ((const Operand *)(const void *)descr)->field)                             \
    cusparseStatus_t cusparse##Kind##GetValues(cusparse##Kind##Descr_t descr, void **values)                    \
    { return cusparseConst##Kind##GetValues(descr, OUT(values)); }
VALUES(SpVec, SparseOperand, view.values.base)
VALUES(SpMat, SparseOperand, view.values.base)
VALUES(DnVec, DenseOperand, view.base)
VALUES(DnMat, DenseOperand, view.base)

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices, void *values)
{ return set_pointers(descr, CUSPARSE_FORMAT_CSR, offsets, indices, values); }
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices, void *values)
{ return set_pointers(descr, CUSPARSE_FORMAT_CSC, offsets, indices, values); }
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t descr, void *rowIndices, void *colIndices, void *values)
{ return set_pointers(descr, CUSPARSE_FORMAT_COO, rowIndices, colIndices, values); }

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t descr, cusparseFormat_t *format)
ASSIGN(descr && format, *format, format_of(descr))
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t descr, int *count)
ASSIGN(descr && count, *count, descr->batch_count)
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t descr, cusparseIndexBase_t *base)
ASSIGN(descr && base, *base, (cusparseIndexBase_t)descr->view.places.origin)
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t descr, cusparseIndexBase_t *base)
{ return cusparseSpMatGetIndexBase(AS_SPARSE(descr), base); }

#define PROPERTY(Name, Type, field, last)                                                          \
    Type cusparseGetMat##Name(cusparseMatDescr_t descr) { return descr ? descr->field : (Type)0; } \
    cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t descr, Type value)                    \
    ASSIGN(descr && (unsigned)value <= (last), descr->field, value)
PROPERTY(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
PROPERTY(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
PROPERTY(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
PROPERTY(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
