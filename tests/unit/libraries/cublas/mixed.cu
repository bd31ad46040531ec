/* cuBLAS's mixed types, cublasLt and extreme values, against plain loops on the host. Values are small integers, so most
 * results must be exact. Prints a line for each test, as tests/run.sh expects. */
//! flags -lcublas -lcublasLt
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define REQUIRE(condition) ((condition) ? (void)0 : (void)(failures++, std::printf("  line %d: %s\n", __LINE__, #condition)))
#define CALL(call) REQUIRE((call) == CUBLAS_STATUS_SUCCESS)
#define RUN(...) (failures = 0, __VA_ARGS__, std::printf("%s %s\n", failures ? "FAIL" : "ok", #__VA_ARGS__))

static int failures;
static cublasHandle_t handle;

/* On the device, with a copy on the host that a test turns into the values that it expects. */
template <class T> struct Array {
    std::vector<double> wanted;
    T *device;

    explicit Array(size_t count, bool is_nan = false)
    {
        static unsigned seed = 1;
        for (size_t i = 0; i < count; i++)
            wanted.push_back(is_nan ? NAN : int((seed = seed * 1664525 + 1013904223) >> 16) % 7 - 3);
        cudaMalloc(&device, count * sizeof(T));
        upload();
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(device); }
    double &operator[](size_t index) { return wanted[index]; }

    void upload()
    {
        std::vector<T> values;
        for (double value : wanted)
            values.push_back(T(value));
        CALL(cublasSetVector(int(values.size()), sizeof(T), values.data(), 1, device, 1));
    }

    bool is_right(double tolerance = 0) const
    {
        std::vector<T> got(wanted.size());
        CALL(cublasGetVector(int(got.size()), sizeof(T), device, 1, got.data(), 1));
        for (size_t i = 0; i < got.size(); i++)
            if (!(std::fabs(double(got[i]) - double(T(wanted[i]))) <= tolerance * (1 + std::fabs(wanted[i]))))
                return false;
        return true;
    }
};

static void norms_do_not_overflow_or_vanish()
{
    for (int exponent : {-1060, -700, -482, 0, 478, 1000}) {
        Array<double> x(2);
        double got = 0;
        x[0] = std::ldexp(3, exponent), x[1] = std::ldexp(-4, exponent);
        x.upload();
        REQUIRE(!cublasDnrm2(handle, 2, x.device, 1, &got) && got == std::ldexp(5, exponent));
    }
}

static void scalars_stay_on_the_device_in_a_stream()
{
    Array<__half> x(50), dot(1);
    Array<float> alpha(1);
    cudaStream_t stream;
    alpha[0] = 2;
    alpha.upload();
    cudaStreamCreate(&stream);
    CALL(cublasSetStream(handle, stream));
    CALL(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    CALL(cublasScalEx(handle, 50, alpha.device, CUDA_R_32F, x.device, CUDA_R_16F, 1, CUDA_R_32F));
    CALL(cublasDotEx(handle, 50, x.device, CUDA_R_16F, 1, x.device, CUDA_R_16F, 1, dot.device, CUDA_R_16F, CUDA_R_32F));
    CALL(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    CALL(cublasSetStream(handle, nullptr));
    dot[0] = 0;
    for (double &value : x.wanted)
        value *= 2, dot[0] += value * value;
    REQUIRE(x.is_right() && dot.is_right());
    cudaStreamDestroy(stream);
}

static int place(cublasOperation_t operation, int row, int column, int leading)
{
    return operation == CUBLAS_OP_N ? row + column * leading : column + row * leading;
}

enum { M = 68, N = 20, K = 44, LEADING = 72, STEP = LEADING * LEADING, BATCH = 2 };

template <class T> static double product(Array<T> &a, cublasOperation_t of_a, Array<T> &b, cublasOperation_t of_b, int row, int column, int batch)
{
    double sum = 0;
    for (int i = 0; i < K; i++)
        sum += a[batch * STEP + place(of_a, row, i, LEADING)] * b[batch * STEP + place(of_b, i, column, LEADING)];
    return sum;
}

template <class In, class Out, class Scale> static void gemm(cudaDataType in, cudaDataType out, cublasComputeType_t compute)
{
    for (int turns = 0; turns < 4; turns++) {
        cublasOperation_t of_a = cublasOperation_t(turns & 1), of_b = cublasOperation_t(turns / 2);
        Array<In> a(BATCH * STEP), b(BATCH * STEP);
        Array<Out> c(BATCH * STEP);
        const Scale alpha = Scale(2.0), beta = Scale(-1.0);
        CALL(cublasGemmStridedBatchedEx(handle, of_a, of_b, M, N, K, &alpha, a.device, in, LEADING, STEP, b.device, in, LEADING, STEP, &beta,
                                        c.device, out, LEADING, STEP, BATCH, compute, CUBLAS_GEMM_DEFAULT));
        for (int i = 0; i < BATCH * M * N; i++) {
            double &wanted = c[i / (M * N) * STEP + i / M % N * LEADING + i % M];
            wanted = 2 * product(a, of_a, b, of_b, i % M, i / M % N, i / (M * N)) - wanted;
        }
        REQUIRE(c.is_right());
    }
}

/* Shapes that reach the large tiles and the slices of k, with edges and odd steps. The transposes take turns. */
template <class In, class Out, class Scale> static void gemm_shapes(cudaDataType in, cudaDataType out, cublasComputeType_t compute)
{
    const struct {
        int m, n, k, padding, batch_count;
    } shapes[] = {{128, 101, 132, 4, 48}, {70, 9, 1100, 8, 2}, {33, 66, 600, 1, 1}};
    static int turns = std::getenv("SEED") ? std::atoi(std::getenv("SEED")) / 100 : 0;
    for (auto [m, n, k, padding, batch_count] : shapes) {
        turns++;
        cublasOperation_t of_a = cublasOperation_t(turns & 1), of_b = cublasOperation_t(turns / 2 & 1);
        padding = sizeof(In) == 1 ? 4 : padding;
        int lda = (of_a ? k : m + 3) / 4 * 4 + padding, ldb = (of_b ? n + 3 : k) / 4 * 4 + padding;
        Array<In> a(lda * (of_a ? m : k)), b(ldb * (of_b ? k : n));
        Array<Out> c(batch_count * m * n);
        const Scale alpha = Scale(2.0), beta = Scale(-1.0);
        CALL(cublasGemmStridedBatchedEx(handle, of_a, of_b, m, n, k, &alpha, a.device, in, lda, 0, b.device, in, ldb, 0, &beta, c.device, out, m,
                                        m * n, batch_count, compute, CUBLAS_GEMM_DEFAULT));
        for (int i = 0; i < m * n; i++) {
            double sum = 0;
            for (int j = 0; j < k; j++)
                sum += a[place(of_a, i % m, j, lda)] * b[place(of_b, j, i / m, ldb)];
            for (int batch = 0; batch < batch_count; batch++)
                c[batch * m * n + i] = 2 * sum - c[batch * m * n + i];
        }
        REQUIRE(c.is_right());
    }
}

static void gemm_takes_tables_and_ignores_c_when_beta_is_zero()
{
    Array<float> a(BATCH * STEP), b(BATCH * STEP), c(BATCH * M * N, true);
    float *addresses[] = {a.device + STEP, a.device, b.device + STEP, b.device, c.device + M * N, c.device}, **table;
    const float alpha = 1, beta = 0;
    cudaMalloc(&table, sizeof addresses);
    cudaMemcpy(table, addresses, sizeof addresses, cudaMemcpyHostToDevice);
    CALL(cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &alpha, table, LEADING, table + 2, LEADING, &beta, table + 4, M, BATCH));
    for (int i = 0; i < BATCH * M * N; i++)
        c[i] = product(a, CUBLAS_OP_N, b, CUBLAS_OP_N, i % M, i / M % N, i / (M * N));
    REQUIRE(c.is_right());
    cudaFree(table);
}

static double gelu(double x)
{
    return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
}

template <class T> static void set(cublasLtMatmulDesc_t description, cublasLtMatmulDescAttributes_t attribute, T value)
{
    CALL(cublasLtMatmulDescSetAttribute(description, attribute, &value, sizeof value));
}

template <class T> static void matmul(cudaDataType type, cublasLtEpilogue_t epilogue, double tolerance)
{
    Array<T> a(STEP), b(STEP), c(M * N), d(M * N), bias(M), kept(LEADING * N);
    const float alpha = 0.125f, beta = 1;
    cublasLtHandle_t light;
    cublasLtMatmulDesc_t description;
    cublasLtMatrixLayoutOpaque_t of_a, of_b, of_d;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t choice;
    int choices = 0;
    CALL(cublasLtCreate(&light));
    CALL(cublasLtMatmulDescCreate(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(description, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    set(description, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    set(description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
    set(description, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, kept.device);
    set(description, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(LEADING));
    CALL(cublasLtMatrixLayoutInit(&of_a, type, K, M, LEADING));
    CALL(cublasLtMatrixLayoutInit(&of_b, type, K, N, LEADING));
    CALL(cublasLtMatrixLayoutInit(&of_d, type, M, N, M));
    CALL(cublasLtMatmulPreferenceInit(&preference));
    REQUIRE(!cublasLtMatmulAlgoGetHeuristic(light, description, &of_a, &of_b, &of_d, &of_d, &preference, 1, &choice, &choices) && choices == 1);
    CALL(cublasLtMatmul(light, description, &alpha, a.device, &of_a, b.device, &of_b, &beta, c.device, &of_d, d.device, &of_d, &choice.algo, nullptr, 0, nullptr));
    bool is_backward = (epilogue & CUBLASLT_EPILOGUE_DGELU) == CUBLASLT_EPILOGUE_DGELU;
    for (int i = 0; i < M * N; i++) {
        double x = alpha * product(a, CUBLAS_OP_T, b, CUBLAS_OP_N, i % M, i / M, 0) + c[i] + (epilogue & CUBLASLT_EPILOGUE_BIAS ? bias[i % M] : 0);
        double &input = kept[i % M + i / M * LEADING];
        input = epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS ? x : input;
        d[i] = epilogue & CUBLASLT_EPILOGUE_RELU ? std::fmax(x, 0) : epilogue & CUBLASLT_EPILOGUE_GELU ? gelu(x) : x;
        d[i] *= is_backward ? (gelu(input + 1e-6) - gelu(input - 1e-6)) / 2e-6 : 1;
        if (epilogue == CUBLASLT_EPILOGUE_DGELU_BGRAD)
            bias[i % M] = d[i] + (i < M ? 0 : bias[i % M]);
    }
    int summed = epilogue == CUBLASLT_EPILOGUE_BGRADA ? M : epilogue == CUBLASLT_EPILOGUE_BGRADB ? N : 0;
    for (int i = 0; i < summed * K; i++)
        bias[i / K] = (summed == M ? a : b)[i % K + i / K * LEADING] + (i % K ? bias[i / K] : 0);
    REQUIRE(d.is_right(tolerance) && kept.is_right() && bias.is_right(tolerance));
    CALL(cublasLtMatmulDescDestroy(description));
    CALL(cublasLtDestroy(light));
}

static void bad_calls_give_a_status()
{
    Array<float> a(16);
    const float one = 1;
    cublasLtMatrixLayoutOpaque_t layout;
    REQUIRE(cublasSscal(nullptr, 4, &one, a.device, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
    REQUIRE(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a.device, 3, a.device, 4, &one, a.device, 4) == CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(cublasSgemv(handle, CUBLAS_OP_N, 4, 4, &one, a.device, 4, a.device, 0, &one, a.device, 1) == CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(cublasSgemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a.device, CUDA_R_32F, 2, a.device, CUDA_R_16F, 2, &one, a.device, CUDA_R_32F, 2) == CUBLAS_STATUS_NOT_SUPPORTED);
    CALL(cublasLtMatrixLayoutInit(&layout, CUDA_R_32F, 4, 4, 4));
    REQUIRE(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_LD, &one, sizeof one) == CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(a.is_right());
}

void negate_on_device(float *value);

/* The simulator must become the processor that the program was built for, even though the library launches first. */
static void the_library_and_the_program_share_a_device()
{
    Array<float> x(1);
    const float alpha = 2;
    CALL(cublasSscal(handle, 1, &alpha, x.device, 1));
    negate_on_device(x.device);
    x[0] *= -2;
    REQUIRE(cudaGetLastError() == cudaSuccess && x.is_right());
}

int main()
{
    if (cublasCreate(&handle))
        return 1;
    RUN(the_library_and_the_program_share_a_device());
    RUN(norms_do_not_overflow_or_vanish());
    RUN(scalars_stay_on_the_device_in_a_stream());
    RUN(gemm<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32));
    RUN(gemm<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F));
    RUN(gemm<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F));
    RUN(gemm<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    RUN(gemm<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I));
    RUN(gemm<signed char, float, float>(CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    RUN(gemm_shapes<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    RUN(gemm_shapes<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F));
    RUN(gemm_shapes<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    RUN(gemm_shapes<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I));
    RUN(gemm_takes_tables_and_ignores_c_when_beta_is_zero());
    RUN(matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_RELU_BIAS, 0));
    RUN(matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_GELU, 1e-6));
    RUN(matmul<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_DGELU_BGRAD, 1e-5));
    RUN(matmul<__nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, 1e-2));
    RUN(matmul<__nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BGRADB, 0));
    RUN(matmul<__half>(CUDA_R_16F, CUBLASLT_EPILOGUE_BGRADA, 0));
    RUN(bad_calls_give_a_status());
    return cublasDestroy(handle);
}
