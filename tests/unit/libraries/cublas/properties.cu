/* Every routine of cuBLAS in S, D, C and Z, on random sizes, steps and options, against its definition in long double. */
//! flags -lcublas
#include "../property.cuh"

#include <cublasLt.h>
#include <cublasXt.h>
#include <cuda_fp8.h>

static cublasHandle_t handle;

/* Calls the routine for the current type. */
#define OF_FOUR(s, d, c, z, ...)                                                                               \
    (is_complex() ? (is_double() ? cublas##z(handle, __VA_ARGS__) : cublas##c(handle, __VA_ARGS__))            \
                  : (is_double() ? cublas##d(handle, __VA_ARGS__) : cublas##s(handle, __VA_ARGS__)))
#define EITHER(real, complex, ...) OF_FOUR(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define TYPED(name, ...) EITHER(name, name, __VA_ARGS__)
#define REAL(name, ...) OF_FOUR(S##name, D##name, S##name, D##name, __VA_ARGS__)

static Stored vector_of(const Dense &value, int step)
{
    int count = value.rows;
    return Stored(value, count * std::abs(step), step, [=](int i, int) { return (step < 0 ? i + 1 - count : i) * step; });
}

static Stored vector_of(const Dense &value)
{
    return vector_of(value, (1 + choose(3)) * (choose(3) ? 1 : -1));
}

static cublasOperation_t choose_operation()
{
    return cublasOperation_t(choose(3));
}

static void choose_pointer_mode()
{
    CALL(cublasSetPointerMode(handle, cublasPointerMode_t(choose(2))));
}

enum Storage { FULL, BAND, PACKED };
enum Kind { TRIANGULAR, SYMMETRIC, HERMITIAN };

/* A square matrix of which one half is stored. A triangle's diagonal is heavy, so that solving loses little. */
struct Half {
    int n, k;
    cublasFillMode_t fill = cublasFillMode_t(choose(2));
    cublasDiagType_t diagonal;
    Storage storage;
    int leading;
    Stored stored;

    Half(int n, Kind kind, Storage storage = FULL)
        : n(n), k(storage == BAND ? choose_size(n + 1) : n), diagonal(cublasDiagType_t(kind == TRIANGULAR && choose(2))),
          storage(storage), leading((storage == BAND ? k + 1 : std::max(n, 1)) + choose(3)),
          stored(choose_value(kind), size_t(leading) * n, leading, [this](int i, int j) { return place(i, j); })
    {
        for (int i = 0; i < n && kind == HERMITIAN; i++)
            stored.set(place(i, i), stored.value(i, i) + Number(0, 5));
    }

    long place(int i, int j) const
    {
        int distance = fill == CUBLAS_FILL_MODE_UPPER ? j - i : i - j;
        if (distance < (diagonal == CUBLAS_DIAG_UNIT) || distance > k)
            return -1;
        if (storage == PACKED)
            return fill == CUBLAS_FILL_MODE_UPPER ? i + j * (j + 1) / 2 : i + (2 * n - j - 1) * j / 2;
        return (storage == FULL ? i : i - j + (fill == CUBLAS_FILL_MODE_UPPER ? k : 0)) + j * leading;
    }

    Dense choose_value(Kind kind) const
    {
        Dense half = dense_of(n, n, [&](int i, int j) { return place(i, j) < 0 ? 0 : choose_number(); });
        return dense_of(n, n, [&](int i, int j) -> Number {
            if (kind == TRIANGULAR && i == j)
                return diagonal == CUBLAS_DIAG_UNIT ? 1 : half(i, j) + Number(std::copysign(2.0L, half(i, j).real()));
            if (kind == TRIANGULAR)
                return half(i, j) / Number(1 << std::ilogb(n));
            if (i == j)
                return kind == HERMITIAN ? half(i, j).real() : half(i, j);
            return half(i, j) + (kind == HERMITIAN ? conj(half(j, i)) : half(j, i));
        });
    }
};

struct Table : Memory {
    Table(std::initializer_list<void *> addresses) : Memory(addresses.size() * sizeof(void *))
    {
        std::memcpy(address, addresses.begin(), size);
    }
};

static void updates()
{
    int n = choose_size(600);
    Stored x = vector_of(choose_dense(n, 1)), y = vector_of(choose_dense(n, 1));
    Factor alpha, cosine(real_type()), real(real_type());
    choose_pointer_mode();
    CALL(TYPED(axpy, n, alpha, x, x.leading, y, y.leading));
    REQUIRE(y.holds(alpha * x.value + y.value, tolerance_for(1)));
    Dense a = x.value, b = y.read();
    CALL(TYPED(swap_64, n, x, x.leading, y, y.leading));
    REQUIRE(x.holds(b) && y.holds(a));
    CALL(TYPED(rot, n, y, y.leading, x, x.leading, cosine, alpha));
    REQUIRE(y.holds(cosine * a + alpha * b, tolerance_for(2)) && x.holds(cosine * b + -conj(alpha.value) * a, tolerance_for(2)));
    a = x.read(), b = y.read();
    CALL(OF_FOUR(Srot, Drot, Csrot, Zdrot, n, x, x.leading, y, y.leading, cosine, real));
    REQUIRE(x.holds(cosine * a + real * b, tolerance_for(4)));
    CALL(TYPED(copy_v2, n, x, x.leading, y, y.leading));
    REQUIRE(y.holds(a = x.read()));
    CALL(TYPED(scal, n, alpha, x, x.leading));
    CALL(OF_FOUR(Sscal, Dscal, Csscal, Zdscal, n, real, x, x.leading));
    REQUIRE(x.holds(x.leading > 0 ? alpha * (real * a) : a, tolerance_for(4)));
}

static void reductions()
{
    int n = choose_size(2500), largest = n > 0, smallest = n > 0;
    Stored x = vector_of(choose_dense(n, 1), 1 + choose(3)), y = vector_of(choose_dense(n, 1));
    Stored dot(Dense(1, 1));
    Numbers measure(1, real_type());
    Memory index(8);
    long double sum = 0;
    auto size_at = [&](int place) { return std::fabs(x.value(place - 1).real()) + std::fabs(x.value(place - 1).imag()); };
    for (int place = 1; place <= n; place++) {
        sum += size_at(place);
        largest = size_at(place) > size_at(largest) ? place : largest;
        smallest = size_at(place) < size_at(smallest) ? place : smallest;
    }
    choose_pointer_mode();
    CALL(EITHER(dot, dotu, n, x, x.leading, y, y.leading, dot));
    REQUIRE(dot.holds(after(1, x.value) * y.value, tolerance_for(n / 16)));
    CALL(EITHER(dot, dotc, n, x, x.leading, y, y.leading, dot));
    REQUIRE(dot.holds(after(2, x.value) * y.value, tolerance_for(n / 16)));
    CALL(OF_FOUR(Sasum, Dasum, Scasum, Dzasum, n, x, x.leading, measure) || cudaDeviceSynchronize());
    REQUIRE(abs(measure[0] - sum) <= tolerance_for(n));
    CALL(OF_FOUR(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, x, x.leading, measure) || cudaDeviceSynchronize());
    REQUIRE(abs(measure[0] - sqrt((after(2, x.value) * x.value)(0))) <= tolerance_for(n / 16));
    CALL(OF_FOUR(Isamax, Idamax, Icamax, Izamax, n, x, x.leading, index));
    REQUIRE(index.at<int>(0) == largest);
    CALL(OF_FOUR(Isamin_64, Idamin_64, Icamin_64, Izamin_64, n, x, x.leading, index));
    REQUIRE(index.at<int64_t>(0) == smallest);
}

/* A rotation, once found and applied to its own pair, makes the second zero and keeps the length. */
static void rotations()
{
    Factor a, b, sine, cosine(real_type()), x(a.value, type), y(b.value, type);
    choose_pointer_mode();
    CALL(TYPED(rotg, a, b, cosine, sine) || TYPED(rot, 1, x, 1, y, 1, cosine, sine) || cudaDeviceSynchronize());
    REQUIRE(abs(y[0]) <= tolerance_for(1) && abs(x[0] - a[0]) <= tolerance_for(1));
    REQUIRE(std::fabs(norm(a[0]) - norm(a.value) - norm(b.value)) <= tolerance_for(4));
    if (is_complex())
        return;
    Factor d1(std::ldexp(1 + choose(9), choose(120) - 60), type), d2(std::ldexp(1 + choose(9), choose(120) - 60), type);
    Factor x1, y1, first(x1.value, type), second(y1.value, type);
    Numbers parameters(5);
    CALL(REAL(rotmg, d1, d2, x1, y1, parameters) || REAL(rotm, 1, first, 1, second, 1, parameters) || cudaDeviceSynchronize());
    long double length = abs(sqrt(d1.value * norm(x1.value) + d2.value * norm(y1.value))), slack = length * tolerance_for(1);
    REQUIRE(abs(sqrt(d2[0]) * second[0]) <= slack && abs(sqrt(d1[0]) * (first[0] - x1[0])) <= slack);
    REQUIRE(std::fabs(abs(sqrt(d1[0]) * x1[0]) - length) <= slack);
}

static void general_times_vector()
{
    int m = choose_size(70), n = choose_size(70), below = choose_size(m), above = choose_size(n), leading = below + above + 1 + choose(2);
    cublasOperation_t operation = choose_operation();
    Layout in_band = [=](int i, int j) { return i - j > below || j - i > above ? -1 : above + i - j + j * leading; };
    Stored band(dense_of(m, n, [&](int i, int j) { return in_band(i, j) < 0 ? 0 : choose_number(); }), leading * n, leading, in_band);
    Stored a(choose_dense(m, n)), x = vector_of(choose_dense(operation ? m : n, 1)), y = vector_of(choose_dense(operation ? n : m, 1));
    Stored other = vector_of(y.value, y.leading);
    Factor alpha, beta;
    auto wanted = [&](const Stored &matrix, const Dense &old) {
        return m && n ? alpha * (after(operation, matrix.value) * x.value) + beta * old : old;
    };
    choose_pointer_mode();
    CALL(TYPED(gemv, operation, m, n, alpha, a, a.leading, x, x.leading, beta, y, y.leading));
    REQUIRE(y.holds(wanted(a, y.value), tolerance_for(m + n)));
    Dense old = y.read();
    CALL(TYPED(gbmv, operation, m, n, below, above, alpha, band, leading, x, x.leading, beta, y, y.leading));
    REQUIRE(y.holds(wanted(band, old), tolerance_for(m + n)));
    old = y.read();
    CALL(TYPED(gemvBatched, operation, m, n, alpha, Table{a, a}, a.leading, Table{x, x}, x.leading, beta, Table{y, other}, y.leading, 2));
    REQUIRE(y.holds(wanted(a, old), tolerance_for(m + n)) && other.holds(wanted(a, other.value), tolerance_for(m + n)));

    Stored xs(choose_dense(x.value.rows, 3)), ys(choose_dense(y.value.rows, 3));
    CALL(TYPED(gemvStridedBatched, operation, m, n, alpha, a, a.leading, 0, xs, 1, xs.leading, beta, ys, 1, ys.leading, 3));
    REQUIRE(ys.holds(m && n ? alpha * (after(operation, a.value) * xs.value) + beta * ys.value : ys.value, tolerance_for(m + n)));
}

static void half_times_vector()
{
    int n = choose_size(50);
    Half full(n, HERMITIAN), symmetric(n, SYMMETRIC), band(n, HERMITIAN, BAND), packed(n, HERMITIAN, PACKED);
    for (Half *a : {&full, &symmetric, &band, &packed}) {
        Stored x = vector_of(choose_dense(n, 1)), y = vector_of(choose_dense(n, 1));
        Factor alpha, beta;
        if (a == &full)
            CALL(EITHER(symv, hemv, a->fill, n, alpha, a->stored, a->leading, x, x.leading, beta, y, y.leading));
        else if (a == &symmetric)
            CALL(TYPED(symv, a->fill, n, alpha, a->stored, a->leading, x, x.leading, beta, y, y.leading));
        else if (a == &band)
            CALL(EITHER(sbmv, hbmv, a->fill, n, a->k, alpha, a->stored, a->leading, x, x.leading, beta, y, y.leading));
        else
            CALL(EITHER(spmv, hpmv, a->fill, n, alpha, a->stored, x, x.leading, beta, y, y.leading));
        REQUIRE(y.holds(alpha * (a->stored.value * x.value) + beta * y.value, tolerance_for(n)));
    }
}

/* Solving undoes multiplying. */
static void triangle_and_vector()
{
    for (Storage storage : {FULL, BAND, PACKED}) {
        int n = choose_size(storage == FULL ? 150 : 75);
        Half a(n, TRIANGULAR, storage);
        Stored x = vector_of(choose_dense(n, 1));
        cublasOperation_t operation = choose_operation();
#define BY_STORAGE(action)                                                                                             \
    (storage == FULL   ? TYPED(tr##action, a.fill, operation, a.diagonal, n, a.stored, a.leading, x, x.leading)       \
     : storage == BAND ? TYPED(tb##action, a.fill, operation, a.diagonal, n, a.k, a.stored, a.leading, x, x.leading)  \
                       : TYPED(tp##action, a.fill, operation, a.diagonal, n, a.stored, x, x.leading))
        CALL(BY_STORAGE(mv));
        REQUIRE(x.holds(after(operation, a.stored.value) * x.value, tolerance_for(8)));
        CALL(BY_STORAGE(sv));
        REQUIRE(x.holds(x.value, tolerance_for(8)) && a.stored.is_untouched());
    }
}

static void rank_updates()
{
    int m = choose_size(40), n = choose_size(40), turn = 1 + choose(2);
    Stored a(choose_dense(m, n)), left = vector_of(choose_dense(m, 1)), x = vector_of(choose_dense(n, 1)), y = vector_of(choose_dense(n, 1));
    Factor alpha(choose_number(), type), real(choose_number(real_type()), real_type());
    choose_pointer_mode();
    CALL(turn == 1 ? EITHER(ger, geru, m, n, alpha, left, left.leading, y, y.leading, a, a.leading)
                   : EITHER(ger, gerc, m, n, alpha, left, left.leading, y, y.leading, a, a.leading));
    REQUIRE(a.holds(a.value + alpha * (left.value * after(turn, y.value)), tolerance_for(1)));

    Half symmetric(n, SYMMETRIC), full(n, HERMITIAN), packed(n, HERMITIAN, PACKED);
    auto both = [&](const Half &half, const Factor &first, int mirror) {
        Dense cross = alpha * (x.value * after(mirror, y.value));
        return half.stored.holds(half.stored.value + first * (x.value * after(mirror, x.value)) + cross + after(mirror, cross), tolerance_for(4));
    };
    CALL(TYPED(syr, symmetric.fill, n, alpha, x, x.leading, symmetric.stored, symmetric.leading));
    CALL(TYPED(syr2, symmetric.fill, n, alpha, x, x.leading, y, y.leading, symmetric.stored, symmetric.leading));
    CALL(EITHER(syr, her, full.fill, n, real, x, x.leading, full.stored, full.leading));
    CALL(EITHER(syr2, her2, full.fill, n, alpha, x, x.leading, y, y.leading, full.stored, full.leading));
    CALL(EITHER(spr, hpr, packed.fill, n, real, x, x.leading, packed.stored));
    CALL(EITHER(spr2, hpr2, packed.fill, n, alpha, x, x.leading, y, y.leading, packed.stored));
    REQUIRE(both(symmetric, alpha, 1) && both(full, real, 2) && both(packed, real, 2));
}

static void repacking()
{
    int n = choose_size(30), leading = n + 1;
    Half packed(n, SYMMETRIC, PACKED);
    Stored full(Dense(n, n), leading * n, leading, [&](int i, int j) { return packed.place(i, j) < 0 ? -1 : i + j * leading; });
    Stored again(Dense(n, n), packed.stored.count - 1, 0, packed.stored.layout);
    CALL(TYPED(tpttr, packed.fill, n, packed.stored, full, leading) || TYPED(trttp, packed.fill, n, full, leading, again));
    REQUIRE(full.holds(packed.stored.value) && again.holds(packed.stored.value));
}

static void general_products()
{
    int m = choose_size(80), n = choose_size(70), k = choose_size(40);
    cublasOperation_t of_a = choose_operation(), of_b = choose_operation();
    Dense left = choose_dense(m, k), right = choose_dense(k, n);
    Stored a(after(of_a, left)), b(after(of_b, right)), c(choose_dense(m, n)), first(c.value), second(choose_dense(m, n), first.leading);
    Factor alpha, beta;
    Dense product = alpha * (left * right);
    choose_pointer_mode();
    CALL(TYPED(gemm, of_a, of_b, m, n, k, alpha, a, a.leading, b, b.leading, beta, c, c.leading));
    REQUIRE(c.holds(product + beta * c.value, tolerance_for(k)));
    CALL(cublasGemmBatchedEx(handle, of_a, of_b, m, n, k, alpha, Table{a, a}, type, a.leading, Table{b, b}, type, b.leading, beta,
                             Table{first, second}, type, first.leading, 2, type, CUBLAS_GEMM_ALGO3));
    REQUIRE(first.holds(product + beta * first.value, tolerance_for(k)) && second.holds(product + beta * second.value, tolerance_for(k)));
}

/* Deep and thin, so that some tiles take scratch memory, and there are more of those than one call could hold. */
static void products_by_tiles()
{
    bool is_deep = type == CUDA_R_32F;
    int m = is_deep ? 2 : choose_size(40), n = is_deep ? 2 : choose_size(40), k = is_deep ? 40000 : choose_size(50), device = 0;
    cublasOperation_t of_a = choose_operation(), of_b = choose_operation();
    Dense left = choose_dense(m, k), right = choose_dense(k, n);
    Stored a(after(of_a, left)), b(after(of_b, right)), c(choose_dense(m, n));
    Factor alpha, beta;
    cublasXtHandle_t handle;
    CALL(cublasXtCreate(&handle) || cublasXtDeviceSelect(handle, 1, &device) || cublasXtSetBlockDim(handle, is_deep ? 2048 : 17));
    REQUIRE(cublasXtSgemm(handle, of_a, of_b, m, n, k, alpha, a, 0, b, b.leading, beta, c, c.leading) == CUBLAS_STATUS_INVALID_VALUE);
    CALL(OF_FOUR(XtSgemm, XtDgemm, XtCgemm, XtZgemm, of_a, of_b, m, n, k, alpha, a, a.leading, b, b.leading, beta, c, c.leading));
    REQUIRE(c.holds(alpha * (left * right) + beta * c.value, tolerance_for(std::min(k, 500))) && !cublasXtDestroy(handle));
}

/* Small whole numbers and scales that are powers of two keep all exact, until the result is narrowed. */
static void fp8_products()
{
    int m = 1 + choose(40), n = 1 + choose(40), k = 1 + choose(40);
    Memory a(m * k), b(k * n), c(m * n * 2), d(m * n), numbers(5 * sizeof(float));
    float *scales = numbers, one = 1, largest = 0;
    for (int i = 0; i < m * k; i++)
        a.at<__nv_fp8_e4m3>(i) = __nv_fp8_e4m3(float(choose(15) - 7));
    for (int i = 0; i < k * n; i++)
        b.at<__nv_fp8_e5m2>(i) = __nv_fp8_e5m2(float(choose(15) - 7));
    for (int i = 0; i < m * n; i++)
        c.at<__half>(i) = choose(100);
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t of_a, of_b, of_c, of_d;
    const cublasOperation_t turned = CUBLAS_OP_T;
    CALL(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    CALL(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, &turned, sizeof turned));
    for (int i = 0; i < 5; i++) {
        float *address = &(scales[i] = std::ldexp(1, i < 4 ? choose(4) - 2 : 30));
        CALL(cublasLtMatmulDescSetAttribute(&product, cublasLtMatmulDescAttributes_t(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER + i), &address, sizeof address));
    }
    CALL(cublasLtMatrixLayoutInit(&of_a, CUDA_R_8F_E4M3, k, m, k) || cublasLtMatrixLayoutInit(&of_b, CUDA_R_8F_E5M2, k, n, k));
    CALL(cublasLtMatrixLayoutInit(&of_c, CUDA_R_16F, m, n, m) || cublasLtMatrixLayoutInit(&of_d, CUDA_R_8F_E4M3, m, n, m));
    CALL(cublasLtMatmul(cublasLtHandle_t(handle), &product, &one, a, &of_a, b, &of_b, &one, c, &of_c, d, &of_d, nullptr, nullptr, 0, nullptr));
    const __nv_fp8_e4m3 *left = a, *results = &d.at<__nv_fp8_e4m3>(0);
    const __nv_fp8_e5m2 *right = b;
    for (int i = 0; i < m * n; i++) {
        float sum = scales[2] * float(c.at<__half>(i));
        for (int j = 0; j < k; j++)
            sum += scales[0] * float(left[i % m * k + j]) * scales[1] * float(right[i / m * k + j]);
        largest = std::fmax(largest, std::fabs(sum));
        REQUIRE(float(results[i]) == float(__nv_fp8_e4m3(sum * scales[3])));
    }
    REQUIRE(scales[4] == largest);
}

static void elementwise_products()
{
    int m = choose_size(40), n = choose_size(40);
    cublasOperation_t of_a = choose_operation(), of_b = choose_operation();
    cublasSideMode_t side = cublasSideMode_t(choose(2));
    Dense left = choose_dense(m, n), right = choose_dense(m, n);
    Stored a(after(of_a, left)), b(after(of_b, right)), c(Dense(m, n)), x = vector_of(choose_dense(side ? n : m, 1));
    Factor alpha, beta;
    CALL(TYPED(geam, of_a, of_b, m, n, alpha, a, a.leading, beta, b, b.leading, c, c.leading));
    REQUIRE(c.holds(alpha * left + beta * right, tolerance_for(2)));
    Dense sum = c.read();
    CALL(TYPED(dgmm, side, m, n, c, c.leading, x, x.leading, c, c.leading));
    REQUIRE(c.holds(dense_of(m, n, [&](int i, int j) { return sum(i, j) * x.value(side ? j : i); }), tolerance_for(2)));
}

static void half_times_matrix()
{
    int m = choose_size(45), n = choose_size(45);
    for (Kind kind : {SYMMETRIC, HERMITIAN}) {
        cublasSideMode_t side = cublasSideMode_t(choose(2));
        Half a(side ? n : m, kind);
        Stored b(choose_dense(m, n)), c(choose_dense(m, n));
        Factor alpha, beta;
        CALL(kind == SYMMETRIC ? TYPED(symm, side, a.fill, m, n, alpha, a.stored, a.leading, b, b.leading, beta, c, c.leading)
                               : EITHER(symm, hemm, side, a.fill, m, n, alpha, a.stored, a.leading, b, b.leading, beta, c, c.leading));
        REQUIRE(c.holds(alpha * (side ? b.value * a.stored.value : a.stored.value * b.value) + beta * c.value, tolerance_for(m + n)));
    }
}

static void updates_of_a_half()
{
    int n = choose_size(75), k = choose_size(12), mirror = 1 + choose(2);
    cublasOperation_t operation = cublasOperation_t(choose(2) * mirror);
    Dense left = choose_dense(n, k), right = choose_dense(n, k);
    Stored a(after(operation, left)), b(after(operation, right));
    Factor alpha, keeping(mirror == 2 ? real_type() : type), beta(keeping.of);
    Half c(n, Kind(mirror));
    Dense square = left * after(mirror, left), cross = alpha * (left * after(mirror, right));
#define UPDATE(name, ...) \
    (mirror == 1 ? TYPED(sy##name, c.fill, operation, n, k, __VA_ARGS__, beta, c.stored, c.leading) \
                 : EITHER(sy##name, he##name, c.fill, operation, n, k, __VA_ARGS__, beta, c.stored, c.leading))
    choose_pointer_mode();
    CALL(UPDATE(rk, keeping, a, a.leading));
    REQUIRE(c.stored.holds(keeping * square + beta * c.stored.value, tolerance_for(k)));
    Dense old = c.stored.read();
    CALL(UPDATE(r2k, alpha, a, a.leading, b, b.leading));
    REQUIRE(c.stored.holds(cross + after(mirror, cross) + beta * old, tolerance_for(2 * k)));
    Dense wanted = cross + beta * c.stored.read();
    for (int i = 0; i < n && mirror == 2; i++)
        wanted(i, i).imag(0);
    CALL(UPDATE(rkx, alpha, a, a.leading, b, b.leading));
    REQUIRE(c.stored.holds(wanted, tolerance_for(2 * k)));
}

static void triangle_and_matrix()
{
    cublasSideMode_t side = cublasSideMode_t(choose(2));
    cublasOperation_t operation = choose_operation();
    int order = choose_size(140), other = choose_size(9), m = side ? other : order, n = side ? order : other;
    Half a(order, TRIANGULAR);
    Stored x(choose_dense(m, n)), b(Dense(m, n), x.leading), second(Dense(m, n), x.leading);
    Factor alpha, beta;
    Dense triangle = after(operation, a.stored.value), product = alpha * (side ? x.value * triangle : triangle * x.value);
    choose_pointer_mode();
    for (Stored *c : {&b, &second, &x}) {
        CALL(TYPED(trmm, side, a.fill, operation, a.diagonal, m, n, alpha, a.stored, a.leading, x, x.leading, *c, x.leading));
        REQUIRE(c->holds(product, tolerance_for(8)));
    }
    CALL(TYPED(trsm, side, a.fill, operation, a.diagonal, m, n, beta, a.stored, a.leading, x, x.leading));
    CALL(TYPED(trsmBatched, side, a.fill, operation, a.diagonal, m, n, beta, Table{a.stored, a.stored}, a.leading, Table{b, second}, x.leading, 2));
    for (Stored *c : {&b, &second, &x})
        REQUIRE(c->holds(beta * (alpha * x.value), tolerance_for(8)));
}

static Dense identity(int n)
{
    return dense_of(n, n, [](int i, int j) { return Number(i == j); });
}

/* One heavy element in each row and column, anywhere: well conditioned, but only with pivoting. */
static Dense choose_regular(int m, int n)
{
    Dense a = choose_dense(m, n);
    int shift = choose(m + 1);
    for (int j = 0; j < n && m; j++)
        a((j + shift) % m, j) += 2 * n;
    return a;
}

static void lu_factors()
{
    int n = choose_size(choose(4) ? 20 : 70), columns = choose_size(5), status = -9;
    cublasOperation_t operation = choose_operation();
    Dense x = choose_dense(n, columns);
    Stored singular(Dense(n, n)), a(choose_regular(n, n), singular.leading), b(after(operation, a.value) * x), inverse(Dense(n, n));
    Memory pivots(2 * n * sizeof(int)), info(2 * sizeof(int));
    if (n <= 32) {
        CALL(TYPED(matinvBatched, n, Table{a}, a.leading, Table{inverse}, inverse.leading, info, 1));
        REQUIRE(is_near(a.value * inverse.read(), identity(n), tolerance_for(n)) && a.is_untouched() && info.at<int>(0) == 0);
    }
    CALL(TYPED(getrfBatched, n, Table{a, singular}, a.leading, pivots, info, 2));
    REQUIRE(info.at<int>(0) == 0 && info.at<int>(1) == (n > 0) && singular.is_untouched());
    Dense both = a.read(), exchanged = a.value;
    for (int i = 0; i < n; i++)
        for (int j = 0, pivot = pivots.at<int>(i) - 1; j < n; j++)
            std::swap(exchanged(i, j), exchanged(pivot, j));
    Dense lower = identity(n) + dense_of(n, n, [&](int i, int j) { return i > j ? both(i, j) : 0; });
    REQUIRE(is_near(lower * dense_of(n, n, [&](int i, int j) { return i <= j ? both(i, j) : 0; }), exchanged, tolerance_for(4 * n)));
    REQUIRE(is_near(lower, Dense(n, n), 1) && a.holds(both));
    CALL(TYPED(getrsBatched, operation, n, columns, Table{a}, a.leading, pivots, Table{b}, b.leading, &status, 1));
    REQUIRE(status == 0 && b.holds(x, tolerance_for(n)));
    CALL(TYPED(getriBatched, n, Table{a}, a.leading, pivots, Table{inverse}, inverse.leading, info, 1));
    REQUIRE(is_near(a.value * inverse.read(), identity(n), tolerance_for(n)));
}

static void qr_factors()
{
    int m = choose_size(40), n = choose_size(24), columns = choose_size(4), status = -9;
    Stored a(choose_regular(m, n)), scales(Dense(std::min(m, n), 1)), again(a.value), b(choose_dense(m, columns));
    Memory info(sizeof(int));
    CALL(TYPED(geqrfBatched, m, n, Table{a}, a.leading, Table{scales}, &status, 1));
    Dense both = a.read(), product = dense_of(m, n, [&](int i, int j) { return i <= j ? both(i, j) : 0; });
    for (int step = std::min(m, n); step--;) {
        Dense v = dense_of(m, 1, [&](int i, int) { return i > step ? both(i, step) : Number(i == step); });
        product = product + -scales[step] * (v * (after(2, v) * product));
    }
    REQUIRE(status == 0 && is_near(product, a.value, tolerance_for(4 * (m + n))));
    cublasStatus_t result = TYPED(gelsBatched, CUBLAS_OP_N, m, n, columns, Table{again}, again.leading, Table{b}, b.leading, &status, info, 1);
    if (m < n) {
        REQUIRE(result == CUBLAS_STATUS_NOT_SUPPORTED && again.is_untouched() && b.is_untouched());
        return;
    }
    Dense solved = b.read(), x = dense_of(n, columns, [&](int i, int j) { return solved(i, j); });
    Dense slope = after(2, a.value) * (a.value * x + Number(-1) * b.value);
    REQUIRE(!result && info.at<int>(0) == 0 && is_near(slope, Dense(n, columns), tolerance_for(4 * (m + n))));
}

static void bad_arguments_write_nothing()
{
    const cublasOperation_t N = CUBLAS_OP_N;
    const cublasFillMode_t U = CUBLAS_FILL_MODE_UPPER, neither = CUBLAS_FILL_MODE_FULL;
    const cublasDiagType_t unit = CUBLAS_DIAG_UNIT;
    const cublasSideMode_t L = CUBLAS_SIDE_LEFT;
    Stored a(choose_dense(4, 4), 4), b(choose_dense(4, 4), 4);
    Factor two(2, type);
    Table table{a};
    int status = 0;
    const cublasStatus_t results[] = {
        TYPED(axpy, 4, nullptr, b, 1, a, 1),
        EITHER(dot, dotc, 4, a, 1, b, 1, nullptr),
        TYPED(rotg, a, b, nullptr, a),
        TYPED(gemv, cublasOperation_t(3), 4, 4, two, b, 4, b, 1, two, a, 1),
        TYPED(gemv, N, 4, 4, two, b, 4, b, 1, two, a, 0),
        TYPED(gbmv, N, 4, 4, 2, 2, two, b, 4, b, 1, two, a, 1),
        TYPED(gbmv, N, 4, 4, -1, 2, two, b, 4, b, 1, two, a, 1),
        TYPED(gemvStridedBatched, N, 4, 4, two, b, 4, 0, b, 1, 0, two, a, 1, 0, -1),
        TYPED(symv, neither, 4, two, b, 4, b, 1, two, a, 1),
        EITHER(sbmv, hbmv, U, 4, -1, two, b, 4, b, 1, two, a, 1),
        EITHER(spmv, hpmv, U, -1, two, b, b, 1, two, a, 1),
        EITHER(ger, gerc, 4, 4, two, b, 1, b, 1, a, 3),
        EITHER(syr2, her2, U, 4, two, b, 1, b, 0, a, 4),
        TYPED(trmv, U, N, cublasDiagType_t(2), 4, b, 4, a, 1),
        TYPED(tbsv, U, N, unit, 4, 3, b, 3, a, 1),
        TYPED(tpsv, U, cublasOperation_t(3), unit, 4, b, a, 1),
        TYPED(gemm, N, N, 4, 4, 4, two, b, 4, b, 4, nullptr, a, 4),
        TYPED(gemm, N, N, 4, 4, 4, two, b, 4, b, 4, two, nullptr, 4),
        TYPED(symm, cublasSideMode_t(2), U, 4, 4, two, b, 4, b, 4, two, a, 4),
        TYPED(syrk, U, N, 4, -1, two, b, 4, two, a, 4),
        EITHER(syr2k, her2k, U, N, 4, 4, two, b, 4, b, 3, two, a, 4),
        TYPED(trmm, L, U, N, unit, 4, 4, two, b, 4, b, 4, a, 3),
        TYPED(trsm, L, neither, N, unit, 4, 4, two, b, 4, a, 4),
        TYPED(trsmBatched, L, U, N, unit, 4, 4, two, table, 4, table, 4, -1),
        TYPED(dgmm, L, 4, -1, b, 4, b, 1, a, 4),
        TYPED(trttp, U, 4, b, 3, a),
        TYPED(getrfBatched, 4, table, 3, b, b, 1),
        TYPED(matinvBatched, 33, table, 33, table, 33, b, 1),
        TYPED(getrsBatched, N, 4, 1, table, 4, nullptr, table, 3, &status, 1),
    };
    for (const cublasStatus_t &result : results)
        if (result != CUBLAS_STATUS_INVALID_VALUE)
            require(false, int(&result - results), "this row of the table is not refused");
    REQUIRE(status == -8 && a.is_untouched() && b.is_untouched());
    REQUIRE(cublasCherk(handle, U, CUBLAS_OP_T, 1, 1, two, b, 1, two, a, 1) == CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(cublasDtrsm_64(nullptr, L, U, N, unit, 1, 1, two, b, 1, a, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
    REQUIRE(cublasSetWorkspace(handle, static_cast<char *>(a.address) + 8, 8) == CUBLAS_STATUS_INVALID_VALUE);
    const int64_t vast = 1ll << 40;
    REQUIRE(TYPED(symm_64, L, U, vast, 1, two, b, vast, b, vast, two, a, vast) == CUBLAS_STATUS_ALLOC_FAILED);
    REQUIRE(a.is_untouched());
}

/* These take scratch memory: from the workspace, if there is one, and otherwise by nodes of the graph. */
static void capture()
{
    const int n = 20;
    Half a(n, TRIANGULAR);
    Stored x(choose_dense(n, 1)), dot(Dense(1, 1));
    Memory workspace(4096);
    cudaStream_t stream;
    Dense wanted = x.value;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    CALL(cublasSetStream(handle, stream) || cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    if (is_double())
        CALL(cublasSetWorkspace(handle, workspace, workspace.size));
    auto work = [&] {
        CALL(TYPED(trmv, a.fill, CUBLAS_OP_N, a.diagonal, n, a.stored, a.leading, x, 1));
        CALL(EITHER(dot, dotc, n, x, 1, x, 1, dot));
    };
    capture_and_run_twice(stream, work, [&] {
        REQUIRE(x.holds(wanted, tolerance_for(8)));
        wanted = a.stored.value * wanted;
    });
    REQUIRE(x.holds(wanted, tolerance_for(32)) && dot.holds(after(2, wanted) * wanted, tolerance_for(2000)));
    CALL(cublasSetStream(handle, nullptr) || cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    cudaStreamDestroy(stream);
}

int main()
{
    if (cublasCreate(&handle))
        return 1;
    RUN(updates, 16);
    RUN(reductions, 12);
    RUN(rotations, 64);
    RUN(general_times_vector, 16);
    RUN(half_times_vector, 12);
    RUN(triangle_and_vector, 16);
    RUN(rank_updates, 12);
    RUN(repacking, 8);
    RUN(general_products, 16);
    RUN(products_by_tiles, 8);
    RUN(fp8_products, 4);
    RUN(elementwise_products, 12);
    RUN(half_times_matrix, 8);
    RUN(updates_of_a_half, 16);
    RUN(triangle_and_matrix, 16);
    RUN(lu_factors, 12);
    RUN(qr_factors, 16);
    RUN(capture, 4);
    RUN(bad_arguments_write_nothing, 4);
    return cublasDestroy(handle);
}
