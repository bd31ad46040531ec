// ldmatrix, mma and tf32, on small whole numbers that every type holds; video instructions; approximate and 16-bit math.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

__device__ int a_at(int row, int k) { return (row * 7 + k * 3 + row * k) % 9 - 4; }
__device__ int b_at(int k, int column) { return (column * 5 + k * 2 + column * k * k) % 7 - 3; }
__managed__ int wrong_line;
#define EXPECT(condition) ((condition) ? 0 : wrong_line = __LINE__)
#define LOAD_FOUR(r, p) \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" \
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"((unsigned)__cvta_generic_to_shared(p)))
#define MULTIPLY(form, kind, d) \
    asm("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
        : kind(d[0]), kind(d[1]), kind(d[2]), kind(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

template <class Sum> __device__ bool is_product(const Sum *sums, int depth)
{
    for (int i = 0; i < 4; i++) {
        int row = threadIdx.x / 4 + i / 2 * 8, column = threadIdx.x % 4 * 2 + i % 2, sum = i;
        for (int k = 0; k < depth; k++)
            sum += a_at(row, k) * b_at(k, column);
        if ((float)sums[i] != sum)
            return false;
    }
    return true;
}

// A has rows of 32 bytes. B is stored by columns, and for 16-bit types by rows too.
template <class T> __device__ void load(unsigned *a, unsigned *b)
{
    constexpr int depth = 32 / sizeof(T);
    __shared__ __align__(16) T left[16][depth], columns[8][depth], rows[depth][8];
    int lane = threadIdx.x;
    for (int k = 0; k < depth && lane < 16; k++) {
        left[lane][k] = (T)(float)a_at(lane, k);
        columns[lane % 8][k] = rows[k][lane % 8] = (T)(float)b_at(k, lane % 8);
    }
    __syncthreads();
    LOAD_FOUR(a, &left[lane % 16][lane / 16 * depth / 2]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0,%1}, [%2];"
                 : "=r"(b[0]), "=r"(b[1]) : "l"(&columns[lane % 8][lane / 8 % 2 * depth / 2]));
    if (sizeof(T) == 2) {
        unsigned c[2];
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                     : "=r"(c[0]), "=r"(c[1]) : "r"((unsigned)__cvta_generic_to_shared(rows[lane % 16])));
        EXPECT(c[0] == b[0] && c[1] == b[1]);
    }
}

__global__ void multiply()
{
    unsigned a[4], b[2];
    float f[4][4] = {{0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}};
    load<half>(a, b);
    MULTIPLY("m16n8k16.row.col.f32.f16.f16.f32", "+f", f[0]);
    EXPECT(is_product(f[0], 16));
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(f[1][0]), "+f"(f[1][1]), "+f"(f[1][2]), "+f"(f[1][3]) : "r"(a[0]), "r"(a[1]), "r"(b[0]));
    EXPECT(is_product(f[1], 8));
    unsigned pairs[2] = {0x3c000000, 0x42004000};
    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
        : "+r"(pairs[0]), "+r"(pairs[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    half halves[4];
    memcpy(halves, pairs, sizeof pairs);
    EXPECT(is_product(halves, 16));
    load<nv_bfloat16>(a, b);
    MULTIPLY("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", f[2]);
    EXPECT(is_product(f[2], 16));
    load<float>(a, b);
    MULTIPLY("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", f[3]);
    EXPECT(is_product(f[3], 8));
    int whole[4] = {0, 1, 2, 3};
    load<signed char>(a, b);
    MULTIPLY("m16n8k32.row.col.s32.s8.s8.s32", "+r", whole);
    EXPECT(is_product(whole, 32));
}

template <class Layout> __global__ void multiply_tf32(bool is_by_rows)
{
    using namespace nvcuda::wmma;
    __shared__ float left[256], right[256], sums[256];
    for (int i = threadIdx.x; i < 256; i += 32) {
        int row = is_by_rows ? i / 16 : i % 16, column = is_by_rows ? i % 16 : i / 16;
        left[i] = a_at(row, column) * 1.0001f, right[i] = b_at(row, column);
    }
    __syncthreads();
    fragment<matrix_a, 16, 16, 8, precision::tf32, Layout> a;
    fragment<matrix_b, 16, 16, 8, precision::tf32, Layout> b;
    fragment<accumulator, 16, 16, 8, float> c;
    fill_fragment(c, 1.0f), load_matrix_sync(a, left, 16), load_matrix_sync(b, right, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync(sums, c, 16, mem_row_major);
    for (int i = threadIdx.x; i < 256; i += 32) {
        int sum = 1;
        for (int k = 0; k < 8; k++)
            sum += a_at(i / 16, k) * b_at(k, i % 16);
        EXPECT(sums[i] == sum);
    }
    EXPECT(__float_to_tf32(1 + 0x1p-11f) == 1 + 0x1p-10f && __float_to_tf32(1 + 0x1p-12f) == 1);
}

#define ON_WORDS(text, x, y) [](int a, int b) { int d; asm(text : "=r"(d) : "r"(a), "r"(b)); return d; }(x, y)

__global__ void on_words(int three)
{
    EXPECT(ON_WORDS("cvt.rn.bf16x2.f32 %0, %1, %2;", 0x3f808000, 0x3f818000) == 0x3f803f82);
    EXPECT(ON_WORDS("cvt.rn.bf16x2.f32 %0, %1, %2;", 0x7f800000 + three, 0x7f7fffff) == 0x7fff7f80);
    EXPECT(ON_WORDS("{ .reg .b16 h; cvt.rn.bf16.f32 h, %1; cvt.f32.bf16 %0, h; }", 0x3f808000 + three, 0) == 0x3f810000);
    EXPECT(ON_WORDS("cvt.rna.tf32.f32 %0, %1;", 0x3f801000, 0) == 0x3f802000);
    EXPECT(ON_WORDS("vshl.u32.u32.u32.clamp.add %0, %1, 4, %2;", three, 1) == 49);
    EXPECT(ON_WORDS("vshl.u32.u32.u32.clamp %0, %1, %2;", three, 33) == 0);
    EXPECT(ON_WORDS("vshr.s32.s32.u32.wrap %0, %1, %2;", -three, 33) == -2);
    EXPECT(ON_WORDS("vshr.u32.u32.u32.clamp %0, %1, %2;", -three, 31) == 1);
    EXPECT(ON_WORDS("vmin.s32.u32.s32 %0, %1, %2;", -three, 5) == 5 && ON_WORDS("vmax.s32.s32.s32 %0, %1, %2;", -three, 5) == 5);
    EXPECT(ON_WORDS("vadd.s32.s32.s32 %1, %1, %2; vsub.s32.s32.s32 %0, %2, %1;", three, 5) == -3);
}

#define APPLY(opcode, x) [](float in) { float out; asm(opcode " %0, %1;" : "=f"(out) : "f"(in)); return out; }(x)
#define NEAR(value, exact, bound) EXPECT(fabs((float)(value) - (exact)) <= (bound) * fmax(1.0, fabs(exact)))
#define NARROW(name, exact) \
    NEAR(h##name(half(x)), exact, 1e-3), NEAR(h2##name(half2(1.0f, x)).y, exact, 1e-3), \
    NEAR(h##name(nv_bfloat16(x)), exact, 8e-3), NEAR(h2##name(nv_bfloat162(x, 1.0f)).x, exact, 8e-3)

__global__ void approximate(float denormal)
{
    float x = (threadIdx.x + 1) / 8.0f, sum;
    double d = x;
    NEAR(APPLY("sin.approx.f32", x), sin(d), 2e-6), NEAR(APPLY("cos.approx.ftz.f32", -x), cos(d), 2e-6);
    NEAR(APPLY("ex2.approx.ftz.f32", x), exp2(d), 1e-6), NEAR(APPLY("lg2.approx.f32", x), log2(d), 1e-6);
    NEAR(APPLY("tanh.approx.f32", x), tanh(d), 5e-4), NEAR(APPLY("rsqrt.approx.ftz.f32", x), 1 / sqrt(d), 1e-6);
    NEAR(APPLY("lg2.approx.f32", denormal), -140.0, 1e-6), EXPECT(APPLY("ex2.approx.f32", -140.0f) == denormal);
    EXPECT(APPLY("abs.ftz.f32", denormal) == 0 && APPLY("abs.f32", -denormal) == denormal);
    EXPECT(APPLY("rcp.approx.ftz.f32", -denormal) == -INFINITY);
    asm("add.ftz.f32 %0, %1, %2;" : "=f"(sum) : "f"(0x1.8p-126f), "f"(-0x1p-126f));
    EXPECT(sum == 0);
    NARROW(sin, sin(d)), NARROW(cos, cos(d)), NARROW(exp, exp(d)), NARROW(exp2, exp2(d)), NARROW(exp10, exp10(d));
    NARROW(log, log(d)), NARROW(log2, log2(d)), NARROW(log10, log10(d)), NARROW(sqrt, sqrt(d));
    NARROW(rsqrt, 1 / sqrt(d)), NARROW(rcp, 1 / d);
}

int main()
{
    multiply<<<1, 32>>>();
    multiply_tf32<nvcuda::wmma::row_major><<<1, 32>>>(true);
    multiply_tf32<nvcuda::wmma::col_major><<<1, 32>>>(false);
    on_words<<<1, 1>>>(3);
    approximate<<<1, 32>>>(0x1p-140f);
    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess || wrong_line)
        return printf("%s; wrong at line %d\n", cudaGetErrorString(status), wrong_line), 1;
    puts("all agree");
}
