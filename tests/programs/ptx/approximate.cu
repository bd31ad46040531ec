// The approximate quotients of inline PTX, and its approximations of doubles and halves, at special values.
#include "../recorded/special_values.h"
#include <cuda_fp16.h>

#define UNARY_PTX(T, constraint, text, x)                           \
    [=] {                                                           \
        T result;                                                   \
        asm(text : "=" constraint(result) : constraint((T)(x)));    \
        return result;                                              \
    }()
#define DOUBLE(opcode, x) UNARY_PTX(double, "d", opcode " %0, %1;", x)
#define FLOAT(opcode, x) UNARY_PTX(float, "f", opcode " %0, %1;", x)
// Halves are printed to a sixteenth, which is within what the approximations promise.
#define HALF(opcode, x) \
    rintf(16 * UNARY_PTX(float, "f", "{ .reg .f16 h; cvt.rn.f16.f32 h, %1; " opcode " h, h; cvt.f32.f16 %0, h; }", x))
#define QUOTIENT(opcode, x, y)                                       \
    [=] {                                                            \
        float result;                                                \
        asm(opcode " %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));  \
        return result;                                               \
    }()

__global__ void tables()
{
    UNARY(double, DOUBLE("rcp.approx.ftz.f64", x));
    UNARY(double, DOUBLE("rcp.approx.ftz.f64", x * 0x1p-1023));
    UNARY(double, DOUBLE("rcp.approx.ftz.f64", x * 0x1p1022));
    UNARY(double, DOUBLE("rsqrt.approx.f64", x));
    UNARY(double, DOUBLE("rsqrt.approx.f64", x * 0x1p-1030));
    UNARY(double, DOUBLE("rsqrt.approx.ftz.f64", x));
    UNARY(double, DOUBLE("rsqrt.approx.ftz.f64", x * 0x1p-1030));
    UNARY(float, FLOAT("sin.approx.f32", x / 2 * (fabsf(x) < 5 ? 1 : INFINITY)));
    UNARY(float, FLOAT("cos.approx.ftz.f32", x / 2 * (fabsf(x) < 5 ? 1 : INFINITY)));
    UNARY(float, FLOAT("tanh.approx.f32", x * 0x1p-140f));
    UNARY(float, FLOAT("rsqrt.approx.ftz.f32", x * 0x1p-127f));
    UNARY(float, FLOAT("sqrt.approx.ftz.f32", x * 0x1p-127f));
    UNARY(float, HALF("ex2.approx.f16", x));
    UNARY(float, HALF("tanh.approx.f16", x));
    BINARY(float, QUOTIENT("div.approx.f32", x, y));
    BINARY(float, QUOTIENT("div.full.f32", x, y));
    UNARY(float, QUOTIENT("div.approx.f32", 0x1p100f, x * 0x1p126f));
    UNARY(float, QUOTIENT("div.approx.ftz.f32", 0x1p100f, x * 0x1p126f));
    UNARY(float, QUOTIENT("div.approx.f32", 0x1p-130f, x * 0x1p-135f));
    UNARY(float, QUOTIENT("div.approx.ftz.f32", 0x1p-120f, x * 0x1p-127f));
    UNARY(float, QUOTIENT("div.full.f32", 0x1p100f, x * 0x1p126f));
    UNARY(float, QUOTIENT("div.full.ftz.f32", 0x1p-126f, x));
}
