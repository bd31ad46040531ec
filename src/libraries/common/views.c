/* views.c - facts about element types, and the making of operands on the host. */
#include "libraries/common/views.h"

#include "base/half.h"

size_t type_size(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F:
    case CUDA_R_64I:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
    }
}

bool type_is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

cudaDataType type_made_real(cudaDataType type)
{
    switch (type) {
    case CUDA_C_32F: return CUDA_R_32F;
    case CUDA_C_64F: return CUDA_R_64F;
    default: return type;
    }
}

cudaDataType type_widened(cudaDataType type)
{
    return type == CUDA_R_16F || type == CUDA_R_16BF ? CUDA_R_32F : type;
}

bool type_has_kernels(cudaDataType type)
{
    return type == CUDA_R_32F || type == CUDA_R_64F || type_is_complex(type);
}

int typed_kernel(int first, cudaDataType type)
{
    return first + (type_made_real(type) == CUDA_R_64F) + 2 * type_is_complex(type);
}

static double real_at(const void *address, cudaDataType type)
{
    uint64_t bits = 0;
    memcpy(&bits, address, type_size(type));
    switch (type) {
    case CUDA_R_16F: return half_to_double((uint32_t)bits);
    case CUDA_R_16BF: return float_from_bits((uint32_t)bits << 16);
    case CUDA_R_32F: return float_from_bits((uint32_t)bits);
    case CUDA_R_32I: return (double)sign_extend(bits, 32);
    default: return double_from_bits(bits);
    }
}

Scalar scalar_at(const void *address, cudaDataType type, bool is_on_device)
{
    Scalar scalar = {is_on_device ? address : NULL, .type = type};
    cudaDataType part = type_made_real(type);
    if (is_on_device || !address)
        return scalar;
    scalar.real = real_at(address, part);
    if (type != part)
        scalar.imaginary = real_at((const char *)address + type_size(part), part);
    return scalar;
}

Scalar scalar_of(double value)
{
    return (Scalar){.real = value};
}

bool scalar_is(Scalar scalar, double value)
{
    return !scalar.address && scalar.real == value && scalar.imaginary == 0;
}

Matrix matrix_of_vector(const void *base, cudaDataType type, int64_t count, int64_t step)
{
    return (Matrix){base, step < 0 && count > 0 ? (1 - count) * step : 0, step, .type = type};
}

Matrix matrix_transposed(Matrix matrix)
{
    SWAP(int64_t, matrix.row_step, matrix.column_step);
    return matrix;
}

Matrix matrix_from(Matrix matrix, int64_t row, int64_t column)
{
    matrix.first += row * matrix.row_step + column * matrix.column_step;
    return matrix;
}

Matrix matrix_after(Matrix matrix, int operation)
{
    matrix.is_conjugated ^= operation == OPERATION_CONJUGATE_TRANSPOSE;
    return operation == OPERATION_NONE ? matrix : matrix_transposed(matrix);
}
