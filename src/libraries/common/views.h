/* views.h - facts about element types, and the making of operands on the host. */
#ifndef BARRACUDA_LIBRARIES_VIEWS_H
#define BARRACUDA_LIBRARIES_VIEWS_H
#include "base/base.h"
#include "libraries/common/operands.h"

/* 0 for a type that no library knows. */
size_t type_size(cudaDataType type);
bool type_is_complex(cudaDataType type);
/* That of a real part. */
cudaDataType type_made_real(cudaDataType type);
/* The type that arithmetic is done in: float for the narrower real ones, and otherwise the type itself. */
cudaDataType type_widened(cudaDataType type);
/* Whether it is float or double, real or complex. */
bool type_has_kernels(cudaDataType type);
/* `first` is the name of a row of TYPED_KERNELS. */
int typed_kernel(int first, cudaDataType type);

Scalar scalar_at(const void *address, cudaDataType type, bool is_on_device);
Scalar scalar_of(double value);
/* False for any scalar on the device. */
bool scalar_is(Scalar scalar, double value);

/* One column. With a negative step, the first element is the last in memory. */
Matrix matrix_of_vector(const void *base, cudaDataType type, int64_t count, int64_t step);
Matrix matrix_transposed(Matrix matrix);
/* The part that starts at this element. */
Matrix matrix_from(Matrix matrix, int64_t row, int64_t column);

/* cuBLAS and cuSPARSE number these alike. */
enum { OPERATION_NONE, OPERATION_TRANSPOSE, OPERATION_CONJUGATE_TRANSPOSE };
Matrix matrix_after(Matrix matrix, int operation);

/* How many pieces of this size cover the count. */
static inline int64_t pieces_in(int64_t count, int64_t piece)
{
    return count / piece + (count % piece > 0);
}

/* For counts, which are not negative. It stops at INT64_MAX, which is more than any memory or grid holds. */
static inline int64_t capped_product(int64_t a, int64_t b)
{
    if (a <= 0 || b <= 0)
        return 0;
    return a > INT64_MAX / b ? INT64_MAX : a * b;
}
#endif
