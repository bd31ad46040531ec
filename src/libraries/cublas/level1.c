/* level1.c - routines on vectors. As in the reference BLAS, a count below 1 is no error, and a step may be 0. */
#include "libraries/cublas/blas.h"
#include "libraries/cublas/rotations.h"

static bool is_floating(cudaDataType type)
{
    return type_has_kernels(type_widened(type));
}

/* `execution` is the type that the caller expects the arithmetic in. */
static Call begin_on_vectors(cublasHandle_t handle, Given x, Given y, cudaDataType execution)
{
    Call call = call_begin(handle);
    call_support(&call, is_floating(x.type) && y.type == x.type && execution == type_widened(x.type));
    return call;
}

static Matrix vector_of(Given given, int64_t count)
{
    Matrix vector = matrix_of_vector(given.base, given.type, count, given.leading);
    vector.is_conjugated = given.operation == CUBLAS_OP_C;
    return vector;
}

/* What an update multiplies by: alpha, or a cosine and a sine, or the five parameters of rotm. */
typedef struct {
    const void *first;
    cudaDataType first_type;
    const void *second;
    cudaDataType second_type;
} Factors;

static void take_factors(Call *call, UpdateJob *job, Factors factors)
{
    if (job->kind == UPDATE_COPY || job->kind == UPDATE_SWAP)
        return;
    job->factors[0] = call_scalar(call, factors.first, factors.first_type);
    if (job->kind == UPDATE_ROTATE)
        job->factors[1] = call_scalar(call, factors.second, factors.second_type);
    for (size_t i = 1; i < COUNT_OF(job->factors) && job->kind == UPDATE_TRANSFORM && factors.first; i++)
        job->factors[i] =
            call_scalar(call, (const char *)factors.first + i * type_size(factors.first_type), factors.first_type);
}

static cublasStatus_t update(cublasHandle_t handle, UpdateKind kind, int64_t count, Given x, Given y, Factors factors,
                             cudaDataType execution)
{
    Call call = begin_on_vectors(handle, x, y, execution);
    UpdateJob job = {kind, count, vector_of(x, count), .y = vector_of(y, count)};
    call_support(&call, kind == UPDATE_ROTATE
                            ? factors.first_type == x.type || factors.first_type == type_made_real(x.type)
                            : factors.first_type == execution || factors.first_type == type_made_real(execution));
    if (count > 0 && (kind != UPDATE_SCALE || x.leading > 0)) {
        take_factors(&call, &job, factors);
        call_launch(&call, typed_kernel(KERNEL_update, execution), grid_over(count), &job);
    }
    return blas_end(&call);
}

static cublasStatus_t reduce(cublasHandle_t handle, ReduceKind kind, int64_t count, Given x, Given y, void *result,
                             cudaDataType result_type, cudaDataType execution)
{
    enum { TERMS_PER_THREAD = 4 };
    Call call = begin_on_vectors(handle, x, y, execution);
    call_support(&call,
                 kind >= REDUCE_LARGEST || result_type == (kind == REDUCE_DOT ? x.type : type_made_real(x.type)));
    if (count < 0 || (kind != REDUCE_DOT && x.leading <= 0))
        count = 0;
    Grid grid = grid_over(pieces_in(count, TERMS_PER_THREAD));
    grid.blocks = MIN(grid.blocks, MAX_PARTIALS);
    void *place = call_place_for(&call, result, type_size(result_type));
    ReduceJob job = {kind,
                     count,
                     grid.blocks,
                     vector_of(x, count),
                     vector_of(y, count),
                     matrix_of_vector(place, result_type, 1, 1),
                     call_scratch(&call, grid.blocks, sizeof(Partial))};
    call_launch(&call, typed_kernel(KERNEL_reduce_blocks, execution), grid, &job);
    call_launch(&call, KERNEL_reduce_partials, grid_over(1), &job);
    call_deliver(&call, result, place, type_size(result_type));
    return blas_end(&call);
}

static cublasStatus_t find_rotation(cublasHandle_t handle, RotationJob job, bool is_transform)
{
    Call call = call_begin(handle);
    call_require(&call, job.a && job.b && job.c && job.s && (job.parameters || !is_transform));
    if (call.handle.has_scalars_on_device)
        call_launch(&call, KERNEL_make_rotation, (Grid){1, 1, 1}, &job);
    else if (!call.outcome)
        make_rotation(job);
    return blas_end(&call);
}

/* clang-format off */
#define X(type, operation) ((Given){x, type, incx, operation, 0, false})
#define Y(type) ((Given){y, type, incy, CUBLAS_OP_N, 0, false})
#define ONLY_X(type) X(type, CUBLAS_OP_N), X(type, CUBLAS_OP_N)
#define X_AND_Y(x_type, y_type) X(x_type, CUBLAS_OP_N), Y(y_type)
#define FACTOR(address, type) ((Factors){address, type, NULL, type})
#define INDEX_TYPE(I) (sizeof(I) == sizeof(int64_t) ? CUDA_R_64I : CUDA_R_32I)

#define SCALE(name, T, type, Factor, factor_type, I, W)      \
    ROUTINE(name, W, I n, const Factor *alpha, T *x, I incx) \
    { return update(handle, UPDATE_SCALE, n, ONLY_X(type), FACTOR(alpha, factor_type), type); }
#define ROTATE(name, T, type, R, Sine, sine_type, I, W)                                                              \
    ROUTINE(name, W, I n, T *x, I incx, T *y, I incy, const R *c, const Sine *s)                                     \
    { return update(handle, UPDATE_ROTATE, n, X_AND_Y(type, type), (Factors){c, type_made_real(type), s, sine_type}, \
                    type); }
#define DOT(name, T, type, operation, I, W)                                  \
    ROUTINE(name, W, I n, const T *x, I incx, const T *y, I incy, T *result) \
    { return reduce(handle, REDUCE_DOT, n, X(type, operation), Y(type), result, type, type); }
#define MEASURE(name, kind, T, type, Result, result_type, I, W) \
    ROUTINE(name, W, I n, const T *x, I incx, Result *result)   \
    { return reduce(handle, kind, n, ONLY_X(type), result, result_type, type); }

/* Q starts the names of those that measure T and give R, and N the names of those that give an index. */
#define FOR_ANY(P, Q, N, T, R, I, W)                                                                           \
    ROUTINE(P##axpy, W, I n, const T *alpha, const T *x, I incx, T *y, I incy)                                 \
    { return update(handle, UPDATE_AXPY, n, X_AND_Y(TYPE_##P, TYPE_##P), FACTOR(alpha, TYPE_##P), TYPE_##P); } \
    ROUTINE(P##copy, W, I n, const T *x, I incx, T *y, I incy)                                                 \
    { return update(handle, UPDATE_COPY, n, X_AND_Y(TYPE_##P, TYPE_##P), FACTOR(NULL, TYPE_##P), TYPE_##P); }  \
    ROUTINE(P##swap, W, I n, T *x, I incx, T *y, I incy)                                                       \
    { return update(handle, UPDATE_SWAP, n, X_AND_Y(TYPE_##P, TYPE_##P), FACTOR(NULL, TYPE_##P), TYPE_##P); }  \
    SCALE(P##scal, T, TYPE_##P, T, TYPE_##P, I, W)                                                             \
    ROTATE(P##rot, T, TYPE_##P, R, T, TYPE_##P, I, W)                                                          \
    MEASURE(Q##asum, REDUCE_MAGNITUDES, T, TYPE_##P, R, type_made_real(TYPE_##P), I, W)                        \
    MEASURE(Q##nrm2, REDUCE_NORM, T, TYPE_##P, R, type_made_real(TYPE_##P), I, W)                              \
    MEASURE(N##amax, REDUCE_LARGEST, T, TYPE_##P, I, INDEX_TYPE(I), I, W)                                      \
    MEASURE(N##amin, REDUCE_SMALLEST, T, TYPE_##P, I, INDEX_TYPE(I), I, W)

#define FOR_REAL(P, T, I, W)                                             \
    DOT(P##dot, T, TYPE_##P, CUBLAS_OP_N, I, W)                          \
    ROUTINE(P##rotm, W, I n, T *x, I incx, T *y, I incy, const T *param) \
    { return update(handle, UPDATE_TRANSFORM, n, X_AND_Y(TYPE_##P, TYPE_##P), FACTOR(param, TYPE_##P), TYPE_##P); }

/* Q starts the names of those that take a real factor. */
#define FOR_COMPLEX(P, Q, T, R, I, W)                              \
    DOT(P##dotu, T, TYPE_##P, CUBLAS_OP_N, I, W)                   \
    DOT(P##dotc, T, TYPE_##P, CUBLAS_OP_C, I, W)                   \
    SCALE(Q##scal, T, TYPE_##P, R, type_made_real(TYPE_##P), I, W) \
    ROTATE(Q##rot, T, TYPE_##P, R, R, type_made_real(TYPE_##P), I, W)

#define EX_X(Void, I) I n, Void *x, cudaDataType xType, I incx
#define EX_Y(Void, I) Void *y, cudaDataType yType, I incy
#define EX_RESULT void *result, cudaDataType resultType, cudaDataType executionType
#define EX_DOT(name, operation, I, W)                                       \
    EXTENSION(name, W, EX_X(const void, I), EX_Y(const void, I), EX_RESULT) \
    { return reduce(handle, REDUCE_DOT, n, X(xType, operation), Y(yType), result, resultType, executionType); }
#define EX_MEASURE(name, kind, I, W)                   \
    EXTENSION(name, W, EX_X(const void, I), EX_RESULT) \
    { return reduce(handle, kind, n, ONLY_X(xType), result, resultType, executionType); }
#define EX_FIND(name, kind, I, W)                      \
    EXTENSION(name, W, EX_X(const void, I), I *result) \
    { return reduce(handle, kind, n, ONLY_X(xType), result, INDEX_TYPE(I), type_widened(xType)); }
#define EX_MOVE(name, kind, Void, I, W)              \
    EXTENSION(name, W, EX_X(Void, I), EX_Y(void, I)) \
    { return update(handle, kind, n, X_AND_Y(xType, yType), FACTOR(NULL, type_widened(xType)), type_widened(xType)); }

#define FOR_WIDTH(I, W)                                                                                             \
    FOR_ANY(S, S, Is, float, float, I, W)                                                                           \
    FOR_ANY(D, D, Id, double, double, I, W)                                                                         \
    FOR_ANY(C, Sc, Ic, cuComplex, float, I, W)                                                                      \
    FOR_ANY(Z, Dz, Iz, cuDoubleComplex, double, I, W)                                                               \
    FOR_REAL(S, float, I, W)                                                                                        \
    FOR_REAL(D, double, I, W)                                                                                       \
    FOR_COMPLEX(C, Cs, cuComplex, float, I, W)                                                                      \
    FOR_COMPLEX(Z, Zd, cuDoubleComplex, double, I, W)                                                               \
    EX_DOT(DotEx, CUBLAS_OP_N, I, W)                                                                                \
    EX_DOT(DotcEx, CUBLAS_OP_C, I, W)                                                                               \
    EX_MEASURE(AsumEx, REDUCE_MAGNITUDES, I, W)                                                                     \
    EX_MEASURE(Nrm2Ex, REDUCE_NORM, I, W)                                                                           \
    EX_FIND(IamaxEx, REDUCE_LARGEST, I, W)                                                                          \
    EX_FIND(IaminEx, REDUCE_SMALLEST, I, W)                                                                         \
    EX_MOVE(CopyEx, UPDATE_COPY, const void, I, W)                                                                  \
    EX_MOVE(SwapEx, UPDATE_SWAP, void, I, W)                                                                        \
    EXTENSION(AxpyEx, W, I n, const void *alpha, cudaDataType alphaType, const void *x, cudaDataType xType, I incx, \
              EX_Y(void, I), cudaDataType executionType)                                                            \
    { return update(handle, UPDATE_AXPY, n, X_AND_Y(xType, yType), FACTOR(alpha, alphaType), executionType); }      \
    EXTENSION(ScalEx, W, I n, const void *alpha, cudaDataType alphaType, void *x, cudaDataType xType, I incx,       \
              cudaDataType executionType)                                                                           \
    { return update(handle, UPDATE_SCALE, n, ONLY_X(xType), FACTOR(alpha, alphaType), executionType); }             \
    EXTENSION(RotEx, W, EX_X(void, I), EX_Y(void, I), const void *c, const void *s, cudaDataType csType,            \
              cudaDataType executionType)                                                                           \
    { return update(handle, UPDATE_ROTATE, n, X_AND_Y(xType, yType), (Factors){c, csType, s, csType}, executionType); }
FOR_WIDTH(int, )
FOR_WIDTH(int64_t, _64)

#define ROTG(P, T, R)                          \
    ROUTINE(P##rotg, , T *a, T *b, R *c, T *s) \
    { return find_rotation(handle, (RotationJob){TYPE_##P, a, b, c, s, NULL}, false); }
#define ROTMG(P, T)                                                 \
    ROUTINE(P##rotmg, , T *d1, T *d2, T *x1, const T *y1, T *param) \
    { return find_rotation(handle, (RotationJob){TYPE_##P, d1, d2, x1, (T *)y1, param}, true); }
ROTG(S, float, float)
ROTG(D, double, double)
ROTG(C, cuComplex, float)
ROTG(Z, cuDoubleComplex, double)
ROTMG(S, float)
ROTMG(D, double)
