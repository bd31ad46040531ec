/* One SpMV of 30,720 ones, in rows of the length given, for the profiler to count. Prints the first result. */
#include <cstdio>
#include <cstdlib>
#include <cusparse.h>

int main(int, char **arguments)
{
    const int count = 30720, length = std::atoi(arguments[1]), rows = count / length;
    const float one = 1, zero = 0;
    int *offsets, *columns;
    float *ones, *results;
    cudaMallocManaged(&offsets, (rows + 1 + count) * sizeof(int));
    cudaMallocManaged(&ones, (count + rows) * sizeof(float));
    columns = offsets + rows + 1;
    results = ones + count;
    for (int i = 0; i <= rows; i++)
        offsets[i] = i * length;
    for (int i = 0; i < count; i++)
        columns[i] = i % length, ones[i] = 1;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    bool has_failed =
        cusparseCreate(&handle) || cusparseCreateDnVec(&x, length, ones, CUDA_R_32F) ||
        cusparseCreateDnVec(&y, rows, results, CUDA_R_32F) ||
        cusparseCreateCsr(&a, rows, length, count, offsets, columns, ones, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F) ||
        cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, nullptr) ||
        cudaDeviceSynchronize();
    std::printf("%g\n", results[0]);
    return has_failed || cusparseDestroySpMat(a) || cusparseDestroyDnVec(x) || cusparseDestroyDnVec(y) || cusparseDestroy(handle);
}
