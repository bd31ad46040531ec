/* cuSPARSE in every format, index type, base and order, on random patterns, against dense matrices in long double. */
//! flags -lcusparse
#include "../property.cuh"

#include <algorithm>
#include <cusparse.h>
#include <numeric>

static cusparseHandle_t handle;
const cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
const cusparseFormat_t CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;
using Ints = std::vector<int>;

#define TYPED(name, ...)                                                                                            \
    (is_complex() ? (is_double() ? cusparseZ##name(handle, __VA_ARGS__) : cusparseC##name(handle, __VA_ARGS__))     \
                  : (is_double() ? cusparseD##name(handle, __VA_ARGS__) : cusparseS##name(handle, __VA_ARGS__)))

static cusparseOperation_t choose_operation()
{
    return cusparseOperation_t(choose(3));
}

static void choose_pointer_mode()
{
    CALL(cusparseSetPointerMode(handle, cusparsePointerMode_t(choose(2))));
}

/* Rows that are empty, thin and full. */
static Dense choose_pattern(int rows, int columns)
{
    Ints shares(rows);
    for (int &share : shares)
        share = choose(3) ? choose(3) * 8 : choose(2) * 100;
    return dense_of(rows, columns, [&](int i, int) { return choose(100) < shares[i] ? choose_number() : 0; });
}

struct IndexArray : Memory {
    bool is_wide;

    explicit IndexArray(const Ints &values, bool is_wide = false) : Memory(values.size() * (is_wide ? 8 : 4)), is_wide(is_wide)
    {
        if (is_wide)
            std::copy(values.begin(), values.end(), static_cast<int64_t *>(address));
        else
            std::copy(values.begin(), values.end(), static_cast<int *>(address));
    }

    cusparseIndexType_t kind() const { return is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I; }
    Ints read() const { return is_wide ? Ints(&at<int64_t>(0), &at<int64_t>(size / 8)) : Ints(&at<int>(0), &at<int>(size / 4)); }
};

/* The arrays of a format, on the host. */
struct Entries {
    Ints offsets, lines, places;
    Dense values;

    Entries(const Dense &pattern, const Dense &from, bool is_by_columns, int base) : offsets{base}
    {
        Dense turned = after(is_by_columns, pattern), source = after(is_by_columns, from);
        for (int line = 0; line < turned.rows; line++) {
            for (int place = 0; place < turned.columns; place++)
                if (turned(line, place) != 0.0L)
                    lines.push_back(line + base), places.push_back(place + base), values.values.push_back(source(line, place));
            offsets.push_back(int(places.size()) + base);
        }
        values.rows = int(places.size());
        values.columns = 1;
    }
};

struct SparseMatrix {
    Dense value;
    cusparseFormat_t format;
    cusparseIndexBase_t base = cusparseIndexBase_t(choose(2));
    Entries entries{value, value, format == CSC, base};
    int count = entries.values.rows;
    IndexArray lines, places;
    Stored values{entries.values};
    cusparseSpMatDescr_t described = nullptr;

    explicit SparseMatrix(const Dense &value, cusparseFormat_t format = cusparseFormat_t(1 + choose(3)), bool is_wide = choose(2))
        : value(value), format(format), lines(format == COO ? entries.lines : entries.offsets, is_wide), places(entries.places, is_wide)
    {
        if (format == COO)
            CALL(cusparseCreateCoo(&described, value.rows, value.columns, count, lines, places, values, lines.kind(), base, type));
        else
            CALL((format == CSR ? cusparseCreateCsr : cusparseCreateCsc)(&described, value.rows, value.columns, count, lines, places, values,
                                                                         lines.kind(), places.kind(), base, type));
    }
    ~SparseMatrix() { cusparseDestroySpMat(described); }
    operator cusparseSpMatDescr_t() const { return described; }

    void erase()
    {
        for (Memory *array : std::initializer_list<Memory *>{&lines, &places})
            std::memset(array->address, 0x55, array->size);
        for (int i = 0; i < count; i++)
            values.set(i, 3);
    }

    /* Whether it has its first pattern, with the wanted values there. */
    bool holds(const Dense &wanted, long double tolerance = 0) const
    {
        return lines.read() == (format == COO ? entries.lines : entries.offsets) && places.read() == entries.places &&
               values.holds(Entries(value, wanted, format == CSC, base).values, tolerance);
    }
};

struct DenseMatrix {
    bool is_by_rows;
    Stored stored;
    cusparseDnMatDescr_t described = nullptr;

    explicit DenseMatrix(const Dense &value, bool is_by_rows = choose(2)) : is_by_rows(is_by_rows), stored(after(is_by_rows, value))
    {
        CALL(cusparseCreateDnMat(&described, value.rows, value.columns, stored.leading, stored, type, is_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    }
    ~DenseMatrix() { cusparseDestroyDnMat(described); }
    operator cusparseDnMatDescr_t() const { return described; }
    bool holds(const Dense &wanted, long double tolerance = 0) const { return stored.holds(after(is_by_rows, wanted), tolerance); }
};

struct DenseVector {
    Stored stored;
    cusparseDnVecDescr_t described = nullptr;

    explicit DenseVector(const Dense &value) : stored(value) { CALL(cusparseCreateDnVec(&described, value.rows, stored, type)); }
    ~DenseVector() { cusparseDestroyDnVec(described); }
    operator cusparseDnVecDescr_t() const { return described; }
};

/* Exactly as large as was asked for, and full of junk. */
struct Buffer : Memory {
    explicit Buffer(size_t bytes) : Memory(bytes + 1) { std::memset(address, 0x7f, size); }
    ~Buffer() { REQUIRE(at<char>(size - 1) == 0x7f); }
};

#define WITH_BUFFER(routine, ...)                             \
    do {                                                      \
        size_t bytes = 0;                                     \
        CALL(routine##_bufferSize(handle, __VA_ARGS__, &bytes)); \
        CALL(routine(handle, __VA_ARGS__, Buffer(bytes)));    \
    } while (0)

static void sparse_vectors()
{
    int size = choose_size(900);
    SparseMatrix row(choose_pattern(1, size), COO);
    DenseVector y(choose_dense(size, 1));
    Stored dot(Dense(1, 1));
    Factor alpha, beta;
    Dense x = after(1, row.value);
    cusparseOperation_t operation = cusparseOperation_t(choose(2) * 2);
    cusparseSpVecDescr_t sparse;
    choose_pointer_mode();
    CALL(cusparseCreateSpVec(&sparse, size, row.count, row.places, row.values, row.places.kind(), row.base, type));
    WITH_BUFFER(cusparseSpVV, operation, sparse, y, dot, type);
    REQUIRE(dot.holds(after(operation ? 2 : 1, x) * y.stored.value, tolerance_for(size)));
    CALL(cusparseAxpby(handle, alpha, sparse, beta, y));
    REQUIRE(y.stored.holds(alpha * x + beta * y.stored.value, tolerance_for(2)));
    Dense mixed = y.stored.read();
    CALL(cusparseScatter(handle, sparse, y));
    REQUIRE(y.stored.holds(dense_of(size, 1, [&](int i, int) { return x(i) != 0.0L ? x(i) : mixed(i); })));
    row.values.set(0, row.count ? 3 : Stored::GAP);
    CALL(cusparseGather(handle, y, sparse) || cusparseDestroySpVec(sparse));
    REQUIRE(row.holds(row.value));
}

static void times_vector()
{
    int m = choose_size(60), n = choose_size(choose(2) ? 700 : 30);
    cusparseOperation_t operation = choose_operation();
    SparseMatrix a(choose_pattern(m, n));
    DenseVector x(choose_dense(operation ? m : n, 1)), y(choose_dense(operation ? n : m, 1));
    Factor alpha, beta;
    choose_pointer_mode();
    WITH_BUFFER(cusparseSpMV, operation, alpha, a, x, beta, y, type, CUSPARSE_SPMV_ALG_DEFAULT);
    REQUIRE(y.stored.holds(alpha * (after(operation, a.value) * x.stored.value) + beta * y.stored.value, tolerance_for(m + n)));
}

/* So many chunks that their carries have carries. */
static void times_vector_with_long_rows()
{
    const int n = 24000;
    SparseMatrix a(dense_of(5, n, [](int i, int j) { return i % 2 == 0 || j < i - 1 ? choose_number() : 0; }), is_double() ? COO : CSR);
    DenseVector x(choose_dense(n, 1)), y(Dense(5, 1));
    Factor one(1, type), zero(0, type);
    CALL(cusparseSpMV(handle, PLAIN, one, a, x, zero, y, type, CUSPARSE_SPMV_CSR_ALG2, nullptr));
    REQUIRE(y.stored.holds(a.value * x.stored.value, tolerance_for(500)));
}

static void times_matrix()
{
    int m = choose_size(30), k = choose_size(60), n = choose_size(choose(2) ? 40 : 6);
    cusparseOperation_t of_a = choose_operation(), of_b = choose_operation();
    Dense left = choose_pattern(m, k), right = choose_dense(k, n), old = choose_dense(m, n);
    SparseMatrix a(after(of_a, left));
    DenseMatrix b(after(of_b, right)), c(old);
    Factor alpha, beta;
    WITH_BUFFER(cusparseSpMM, of_a, of_b, alpha, a, b, beta, c, type, CUSPARSE_SPMM_ALG_DEFAULT);
    REQUIRE(c.holds(alpha * (left * right) + beta * old, tolerance_for(k)));
}

/* Two matrices of a batch lie side by side. The second sparse one is the first, upside down and negated. */
static void batches()
{
    int m = 1 + choose(20), k = 1 + choose(50), n = 1 + choose(4);
    Dense first = choose_pattern(m, k), second = dense_of(m, k, [&](int i, int j) { return -first(m - 1 - i, j); });
    Entries entries(first, first, false, 0), more(second, second, false, 0);
    int count = entries.values.rows;
    for (auto array : {&Entries::offsets, &Entries::places})
        (entries.*array).insert((entries.*array).end(), (more.*array).begin(), (more.*array).end());
    IndexArray offsets(entries.offsets), places(entries.places);
    Stored values(dense_of(2 * count, 1, [&](int i, int) { return i < count ? entries.values(i) : more.values(i - count); }));
    Stored c(Dense(m, 2 * n));
    Dense right = choose_dense(k, n);
    DenseMatrix b(right);
    Factor one(1, type), zero(0, type);
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t results;
    CALL(cusparseCreateCsr(&a, m, k, count, offsets, places, values, offsets.kind(), places.kind(), CUSPARSE_INDEX_BASE_ZERO, type));
    CALL(cusparseCreateDnMat(&results, m, n, c.leading, c, type, CUSPARSE_ORDER_COL));
    CALL(cusparseCsrSetStridedBatch(a, 2, m + 1, count) || cusparseDnMatSetStridedBatch(results, 2, n * c.leading));
    WITH_BUFFER(cusparseSpMM, PLAIN, PLAIN, one, a, b, zero, results, type, CUSPARSE_SPMM_CSR_ALG2);
    Dense products[] = {first * right, second * right};
    REQUIRE(c.holds(dense_of(m, 2 * n, [&](int i, int j) { return products[j / n](i, j % n); }), tolerance_for(k)));
    WITH_BUFFER(cusparseSDDMM, PLAIN, CUSPARSE_OPERATION_TRANSPOSE, one, results, b, zero, a, type, CUSPARSE_SDDMM_ALG_DEFAULT);
    Dense samples[] = {Entries(first, products[0] * after(1, right), false, 0).values, Entries(second, products[1] * after(1, right), false, 0).values};
    REQUIRE(values.holds(dense_of(2 * count, 1, [&](int i, int) { return samples[i / count](i % count); }), tolerance_for(k * n)));
    CALL(cusparseDestroySpMat(a) || cusparseDestroyDnMat(results));
}

static void sampled_products()
{
    int m = choose_size(30), k = choose_size(20), n = choose_size(40);
    cusparseOperation_t of_a = choose_operation(), of_b = choose_operation();
    Dense left = choose_dense(m, k), right = choose_dense(k, n);
    DenseMatrix a(after(of_a, left)), b(after(of_b, right));
    SparseMatrix c(choose_pattern(m, n));
    Factor alpha, beta;
    WITH_BUFFER(cusparseSDDMM, of_a, of_b, alpha, a, b, beta, c, type, CUSPARSE_SDDMM_ALG_DEFAULT);
    REQUIRE(c.holds(alpha * (left * right) + beta * c.value, tolerance_for(k)));
}

static void sparse_products()
{
    int m = choose_size(20), k = choose_size(20), n = choose_size(30);
    SparseMatrix a(choose_pattern(m, k), CSR), b(choose_pattern(k, n), CSR);
    auto sizes = [](const Dense &of) { return dense_of(of.rows, of.columns, [&](int i, int j) { return Number(of(i, j) != 0.0L); }); };
    SparseMatrix c(sizes(a.value) * sizes(b.value), CSR);
    Factor alpha, beta;
    cusparseSpGEMMDescr_t product;
    cusparseSpMatDescr_t result;
    size_t first = 0, second = 0, too_few = 1;
    int64_t count = -1;
    CALL(cusparseCreateCsr(&result, m, n, 0, nullptr, nullptr, nullptr, c.lines.kind(), c.places.kind(), c.base, type));
    CALL(cusparseSpGEMM_createDescr(&product));
#define STEP(name, ...) cusparseSpGEMM_##name(handle, PLAIN, PLAIN, alpha, a, b, beta, result, type, CUSPARSE_SPGEMM_DEFAULT, __VA_ARGS__)
    REQUIRE(STEP(compute, product, &second, nullptr) == CUSPARSE_STATUS_INVALID_VALUE);
    CALL(STEP(workEstimation, product, &first, nullptr));
    Buffer first_buffer(first);
    CALL(STEP(workEstimation, product, &first, first_buffer) || STEP(compute, product, &second, nullptr));
    Buffer second_buffer(second);
    REQUIRE(STEP(compute, product, &too_few, second_buffer) == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    CALL(STEP(compute, product, &second, second_buffer) || cusparseSpMatGetSize(result, nullptr, nullptr, &count));
    REQUIRE(count == c.count);
    c.erase();
    CALL(cusparseCsrSetPointers(result, c.lines, c.places, c.values) || STEP(copy, product));
    REQUIRE(c.holds(alpha * (a.value * b.value) + beta * dense_of(m, n, [](int, int) { return 3; }), tolerance_for(k)));
    CALL(cusparseSpGEMM_destroyDescr(product) || cusparseDestroySpMat(result));
}

/* Its diagonal is heavy, so that solving loses little. */
static Dense choose_dominant(int n)
{
    Dense pattern = choose_pattern(n, n);
    return dense_of(n, n, [&](int i, int j) { return i == j ? choose_number() + Number(3) : pattern(i, j) / Number(1 << std::ilogb(n)); });
}

static void triangular_systems()
{
    int n = choose_size(50), columns = choose_size(choose(2) ? 36 : 5);
    cusparseFillMode_t fill = cusparseFillMode_t(choose(2));
    cusparseDiagType_t diagonal = cusparseDiagType_t(choose(2));
    cusparseOperation_t of_a = choose_operation(), of_b = cusparseOperation_t(choose(2));
    SparseMatrix a(choose_dominant(n));
    Dense triangle = after(of_a, dense_of(n, n, [&](int i, int j) {
        if (i == j)
            return diagonal ? 1 : a.value(i, j);
        return (i < j) == (fill == CUSPARSE_FILL_MODE_UPPER) ? a.value(i, j) : 0;
    }));
    Dense vector = choose_dense(n, 1), matrix = choose_dense(n, columns);
    DenseVector x(triangle * vector);
    DenseMatrix b(after(of_b, triangle * matrix)), c(Dense(n, columns));
    Factor alpha;
    cusparseSpSVDescr_t for_vector;
    cusparseSpSMDescr_t for_matrix;
    size_t vector_bytes = 0, matrix_bytes = 0;
    CALL(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    CALL(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    CALL(cusparseSpSV_createDescr(&for_vector) || cusparseSpSM_createDescr(&for_matrix));
#define SPSV(step, ...) cusparseSpSV_##step(handle, of_a, alpha, a, x, x, type, CUSPARSE_SPSV_ALG_DEFAULT, __VA_ARGS__)
#define SPSM(step, ...) cusparseSpSM_##step(handle, of_a, of_b, alpha, a, b, c, type, CUSPARSE_SPSM_ALG_DEFAULT, __VA_ARGS__)
    CALL(SPSV(bufferSize, for_vector, &vector_bytes) || SPSM(bufferSize, for_matrix, &matrix_bytes));
    Buffer vector_buffer(vector_bytes), matrix_buffer(matrix_bytes);
    REQUIRE(SPSV(solve, for_vector) == CUSPARSE_STATUS_INVALID_VALUE);
    CALL(SPSV(analysis, for_vector, vector_buffer) || SPSM(analysis, for_matrix, matrix_buffer));
    CALL(SPSV(solve, for_vector) || SPSM(solve, for_matrix));
    REQUIRE(x.stored.holds(alpha * vector, tolerance_for(8)) && c.holds(alpha * matrix, tolerance_for(8)));
    CALL(cusparseSpSV_destroyDescr(for_vector) || cusparseSpSM_destroyDescr(for_matrix));
}

static void incomplete_factors()
{
    int n = choose_size(40), missing = choose(4) || !n ? -1 : choose(n), bytes = 0, position = -9;
    Dense wanted = choose_dominant(n);
    if (missing >= 0)
        wanted(missing, missing) = 0;
    SparseMatrix a(wanted, CSR, false);
    for (int i = 0; i < n; i++)
        for (int k = 0; k < i; k++) {
            wanted(i, k) /= wanted(k, k);
            for (int j = k + 1; j < n; j++)
                wanted(i, j) -= a.value(i, j) != 0.0L ? wanted(i, k) * wanted(k, j) : 0;
        }
    cusparseMatDescr_t description;
    csrilu02Info_t info;
    CALL(cusparseCreateMatDescr(&description) || cusparseSetMatIndexBase(description, a.base) || cusparseCreateCsrilu02Info(&info));
    CALL(TYPED(csrilu02_bufferSize, n, a.count, description, a.values, a.lines, a.places, info, &bytes));
    Buffer buffer(bytes);
    CALL(TYPED(csrilu02_analysis, n, a.count, description, a.values, a.lines, a.places, info, CUSPARSE_SOLVE_POLICY_NO_LEVEL, buffer));
    REQUIRE(cusparseXcsrilu02_zeroPivot(handle, info, &position) == (missing < 0 ? 0 : CUSPARSE_STATUS_ZERO_PIVOT));
    REQUIRE(position == (missing < 0 ? -1 : missing + a.base) && a.holds(a.value));
    CALL(TYPED(csrilu02, n, a.count, description, a.values, a.lines, a.places, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));
    REQUIRE(missing >= 0 || a.holds(wanted, tolerance_for(4)));
    CALL(cusparseDestroyCsrilu02Info(info) || cusparseDestroyMatDescr(description));
}

static void to_dense_and_back()
{
    int m = choose_size(70), n = choose_size(70), direction = choose(2);
    SparseMatrix a(choose_pattern(m, n));
    DenseMatrix dense(choose_dense(m, n)), by_columns(a.value, false);
    size_t bytes = 0;
    int64_t count = -1;
    WITH_BUFFER(cusparseSparseToDense, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    REQUIRE(dense.holds(a.value));
    a.erase();
    CALL(cusparseDenseToSparse_bufferSize(handle, dense, a, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
    Buffer buffer(bytes);
    CALL(cusparseDenseToSparse_analysis(handle, dense, a, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
    CALL(cusparseDenseToSparse_convert(handle, dense, a, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
    REQUIRE(!cusparseSpMatGetSize(a, nullptr, nullptr, &count) && count == a.count && a.holds(a.value));

    Ints wanted = Entries(a.value, a.value, direction, 0).offsets;
    std::adjacent_difference(wanted.begin(), wanted.end(), wanted.begin());
    wanted.erase(wanted.begin());
    IndexArray counts(Ints(wanted.size(), -1)), total(Ints{-1});
    cusparseMatDescr_t description;
    choose_pointer_mode();
    CALL(cusparseCreateMatDescr(&description));
    CALL(TYPED(nnz, cusparseDirection_t(direction), m, n, description, by_columns.stored, by_columns.stored.leading, counts, total));
    REQUIRE(counts.read() == wanted && total.read() == Ints{a.count} && !cusparseDestroyMatDescr(description));
}

static void other_formats()
{
    int m = choose_size(40), n = choose_size(60);
    SparseMatrix a(choose_pattern(m, n), CSR, false);
    Entries csc(a.value, a.value, true, a.base);
    IndexArray offsets(Ints(n + 1)), rows((Ints(a.count))), again(Ints(m + 1));
    Stored values(Dense(a.count, 1));
    WITH_BUFFER(cusparseCsr2cscEx2, m, n, a.count, a.values, a.lines, a.places, values, offsets, rows, type, CUSPARSE_ACTION_NUMERIC, a.base,
                CUSPARSE_CSR2CSC_ALG1);
    REQUIRE(offsets.read() == csc.offsets && rows.read() == csc.places && values.holds(csc.values));
    CALL(cusparseXcsr2coo(handle, a.lines, a.count, m, rows, a.base) || cusparseXcoo2csr(handle, rows, a.count, m, again, a.base));
    REQUIRE(rows.read() == a.entries.lines && again.read() == a.entries.offsets);
}

/* Entries may repeat, which shows whether the order is stable. */
static void sorting()
{
    int m = 1 + choose(20), n = 1 + choose(20), count = choose_size(400), way = choose(3);
    Ints lines(count), places(count), order(count), offsets;
    for (int i = 0; i < count; i++)
        lines[i] = choose(m), places[i] = choose(n), order[i] = i;
    if (way == 2)
        std::sort(lines.begin(), lines.end());
    for (int line = 0; line <= m; line++)
        offsets.push_back(int(std::count_if(lines.begin(), lines.end(), [&](int other) { return other < line; })));
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return lines[a] * n + places[a] < lines[b] * n + places[b]; });
    IndexArray first(lines), second(places), starts(offsets), permutation((Ints(count)));
    cusparseMatDescr_t description;
    size_t bytes = 0;
    CALL(cusparseCreateMatDescr(&description) || cusparseCreateIdentityPermutation(handle, count, permutation));
    CALL((way == 2 ? cusparseXcsrsort_bufferSizeExt : cusparseXcoosort_bufferSizeExt)(handle, m, n, count, first, second, &bytes));
    if (way == 0)
        CALL(cusparseXcoosortByRow(handle, m, n, count, first, second, permutation, Buffer(bytes)));
    else if (way == 1)
        CALL(cusparseXcoosortByColumn(handle, n, m, count, second, first, permutation, Buffer(bytes)));
    else
        CALL(cusparseXcsrsort(handle, m, n, count, description, starts, second, permutation, Buffer(bytes)));
    Ints sorted_lines = first.read(), sorted_places = second.read();
    REQUIRE(permutation.read() == order && !cusparseDestroyMatDescr(description));
    for (int i = 0; i < count; i++)
        REQUIRE(sorted_lines[i] == lines[order[i]] && sorted_places[i] == places[order[i]]);
}

/* Halves are summed as floats: 2048 + 1 + 1 would otherwise stay 2048. */
static void narrow_types()
{
    IndexArray offsets(Ints{0, 3}), places(Ints{0, 1, 2});
    Memory memory(16);
    __half *halves = memory;
    const float one = 1, zero = 0, start[] = {2048, 1, 1, 1, 1, 1, 9};
    std::copy(start, start + 7, halves);
    cusparseConstSpMatDescr_t a;
    cusparseConstDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    CALL(cusparseCreateConstCsr(&a, 1, 3, 3, offsets, places, halves, offsets.kind(), places.kind(), CUSPARSE_INDEX_BASE_ZERO, CUDA_R_16F));
    CALL(cusparseCreateConstDnVec(&x, 3, halves + 3, CUDA_R_16F) || cusparseCreateDnVec(&y, 1, halves + 6, CUDA_R_16F));
    CALL(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
    REQUIRE(cusparseSpMV(handle, PLAIN, &one, a, x, &zero, y, CUDA_C_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr) == CUSPARSE_STATUS_NOT_SUPPORTED);
    WITH_BUFFER(cusparseSpMV, PLAIN, &one, a, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT);
    REQUIRE(float(memory.at<__half>(6)) == 2050);
    CALL(cusparseDestroySpMat(a) || cusparseDestroyDnVec(x) || cusparseDestroyDnVec(y));
}

static void descriptors_keep_what_they_are_given()
{
    SparseMatrix a(choose_pattern(3, 5), CSC);
    DenseMatrix b(Dense(3, 5), true);
    int64_t rows, columns, count;
    void *lines, *places, *values;
    cusparseIndexType_t line_type, place_type;
    cusparseIndexBase_t base;
    cusparseFormat_t format;
    cusparseOrder_t order;
    cudaDataType value_type;
    CALL(cusparseCscGet(a, &rows, &columns, &count, &lines, &places, &values, &line_type, &place_type, &base, &value_type));
    REQUIRE(rows == 3 && columns == 5 && count == a.count && lines == a.lines.address && places == a.places.address);
    REQUIRE(values == a.values.address && line_type == a.lines.kind() && place_type == line_type && base == a.base && value_type == type);
    REQUIRE(!cusparseSpMatGetFormat(a, &format) && format == CSC && cusparseCsrSetPointers(a, lines, places, values));
    CALL(cusparseDnMatSetValues(b, lines) || cusparseDnMatGet(b, &rows, &columns, &count, &values, &value_type, &order));
    REQUIRE(rows == 3 && columns == 5 && count == b.stored.leading && values == lines && order == CUSPARSE_ORDER_ROW);
}

static void capture()
{
    SparseMatrix a(choose_dominant(40));
    DenseVector x(choose_dense(40, 1)), y(Dense(40, 1));
    Factor one(1, type);
    Buffer buffer(1 << 16), analysis(1 << 16);
    cusparseSpSVDescr_t solver;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    CALL(cusparseSetStream(handle, stream) || cusparseSpSV_createDescr(&solver));
    CALL(cusparseSpSV_analysis(handle, PLAIN, one, a, y, y, type, CUSPARSE_SPSV_ALG_DEFAULT, solver, analysis));
    Dense lower = dense_of(40, 40, [&](int i, int j) { return i >= j ? a.value(i, j) : 0; }), before;
    auto work = [&] {
        CALL(cusparseSpMV(handle, PLAIN, one, a, x, one, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
        CALL(cusparseSpSV_solve(handle, PLAIN, one, a, y, y, type, CUSPARSE_SPSV_ALG_DEFAULT, solver));
    };
    capture_and_run_twice(stream, work, [&] {
        REQUIRE(before.rows || y.stored.is_untouched());
        before = y.stored.read();
    });
    REQUIRE(is_near(lower * y.stored.read(), a.value * x.stored.value + before, tolerance_for(16)));
    CALL(cusparseSetStream(handle, nullptr) || cusparseSpSV_destroyDescr(solver));
    cudaStreamDestroy(stream);
}

static void bad_arguments_write_nothing()
{
    SparseMatrix a(choose_dense(3, 4), CSR, false);
    DenseVector three(choose_dense(3, 1)), four(choose_dense(4, 1));
    DenseMatrix square(choose_dense(3, 3));
    Factor two(2, type);
    cusparseSpSVDescr_t solver;
    cusparseSpMatDescr_t unmade = nullptr;
    cusparseDnMatDescr_t unmade_dense = nullptr;
    const cusparseSpMVAlg_t any = CUSPARSE_SPMV_ALG_DEFAULT;
    const cusparseIndexType_t narrow = CUSPARSE_INDEX_32I;
    size_t bytes = 7;
    int wrong = 2;
    CALL(cusparseSpSV_createDescr(&solver));
    const cusparseStatus_t results[] = {
        cusparseSpMV(nullptr, PLAIN, two, a, four, two, three, type, any, nullptr),
        cusparseSpMV(handle, PLAIN, two, a, three, two, three, type, any, nullptr),
        cusparseSpMV(handle, PLAIN, two, a, four, nullptr, three, type, any, nullptr),
        cusparseSpMV(handle, PLAIN, two, nullptr, four, two, three, type, any, nullptr),
        cusparseSpMV(handle, cusparseOperation_t(3), two, a, three, two, four, type, any, nullptr),
        cusparseSpMV(handle, PLAIN, two, a, four, two, three, type, cusparseSpMVAlg_t(7), nullptr),
        cusparseSpMV_bufferSize(handle, PLAIN, two, a, four, two, three, type, any, nullptr),
        cusparseSpMM(handle, PLAIN, PLAIN, two, a, square, two, square, type, CUSPARSE_SPMM_ALG_DEFAULT, nullptr),
        cusparseSDDMM(handle, PLAIN, PLAIN, two, square, square, two, a, type, CUSPARSE_SDDMM_ALG_DEFAULT, nullptr),
        cusparseSpSV_bufferSize(handle, PLAIN, two, a, three, three, type, CUSPARSE_SPSV_ALG_DEFAULT, solver, &bytes),
        cusparseSparseToDense(handle, a, square, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, nullptr),
        cusparseDenseToSparse_convert(handle, square, a, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, nullptr),
        cusparseXcsr2coo(handle, a.lines, -1, 3, a.places, a.base),
        cusparseXcoosortByRow(handle, 3, 4, a.count, a.places, nullptr, nullptr, nullptr),
        cusparseCreateCsr(&unmade, 3, -1, 0, a.lines, nullptr, nullptr, narrow, narrow, a.base, type),
        cusparseCreateCoo(&unmade, 3, 4, 13, a.lines, a.places, a.values, narrow, a.base, type),
        cusparseCreateDnMat(&unmade_dense, 3, 4, 3, a.values, type, CUSPARSE_ORDER_ROW),
        cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &wrong, sizeof wrong),
        cusparseCsrSetStridedBatch(a, 0, 0, 0),
    };
    for (const cusparseStatus_t &result : results)
        if (result != CUSPARSE_STATUS_INVALID_VALUE)
            require(false, int(&result - results), "this row of the table is not refused");
    REQUIRE(cusparseSpMV(handle, PLAIN, two, a, four, two, three, CUDA_R_16F, any, nullptr) == CUSPARSE_STATUS_NOT_SUPPORTED);
    REQUIRE(a.holds(a.value) && three.stored.is_untouched() && four.stored.is_untouched() && square.stored.is_untouched());
    REQUIRE(bytes == 7 && !unmade && !unmade_dense && !cusparseSpSV_destroyDescr(solver));
}

int main()
{
    if (cusparseCreate(&handle))
        return 1;
    RUN(sparse_vectors, 16);
    RUN(times_vector, 24);
    RUN(times_vector_with_long_rows, 2);
    RUN(times_matrix, 24);
    RUN(batches, 8);
    RUN(sampled_products, 12);
    RUN(sparse_products, 12);
    RUN(triangular_systems, 20);
    RUN(incomplete_factors, 12);
    RUN(to_dense_and_back, 16);
    RUN(other_formats, 12);
    RUN(sorting, 12);
    RUN(narrow_types, 1);
    RUN(descriptors_keep_what_they_are_given, 2);
    RUN(capture, 4);
    RUN(bad_arguments_write_nothing, 4);
    return cusparseDestroy(handle);
}
