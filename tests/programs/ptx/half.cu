// Flushing, saturating and comparing f16 and its pairs in inline PTX.
#include "../recorded/sweep.h"

__global__ void sweeps()
{
    PTX2(f16, f16, "sub.ftz.sat.f16");
    PTX2(f16, f16, "mul.ftz.f16");
    PTX2(f16x2, f16x2, "mul.rn.ftz.f16x2");
    PTX2(f16x2, f16x2, "add.sat.f16x2");
    PTX3(f16x2, f16x2, "fma.rn.ftz.relu.f16x2");
    PTX3(f16x2, f16x2, "fma.rn.ftz.sat.f16x2");
    PTX1(f16, f16, "neg.ftz.f16");
    PTX1(f16x2, f16x2, "abs.ftz.f16x2");
    PTX2(f16, f16, "min.ftz.f16");
    PTX2(f16x2, f16x2, "max.ftz.NaN.f16x2");
    PTX2(bf16x2, bf16x2, "min.NaN.bf16x2");
    PTX2(f16, f16, "set.lt.f16.f16");
    PTX2(f16, f16, "set.eq.ftz.f16.f16");
    PTX2(u16, f16, "set.neu.u16.f16");
    PTX2(u32, f16, "set.ge.s32.f16");
    PTX2(u32, f16x2, "set.nan.s32.f16x2");
    PTX2(u32, f16x2, "set.le.ftz.u32.f16x2");
    PTX2(f16, f32, "set.gtu.f16.f32");
    PTX2(f16, f64, "set.num.f16.f64");
    PTX(u32, f16, "{ .reg .pred p; setp.gt.f16 p, %1, %2; selp.u32 %0, 1, 0, p; }");
    PTX(u32, f16x2, "{ .reg .pred p, q; setp.ltu.f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }");
    PTX(u32, f16x2, "{ .reg .pred p, q; setp.lt.s32 p, %3, 0; setp.ge.xor.f16x2 p|q, %1, %2, p; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }");
    PTX(f16x2, f16x2, "{ .reg .pred p; setp.lt.s32 p, %3, 0; set.lt.or.f16x2.f16x2 %0, %1, %2, !p; }");
    PTX(f16x2, f16, "{ .reg .f16 t; .reg .f16x2 u; mul.f16 t, %1, %2; mov.b32 u, {t, %3}; mov.b32 %0, u; }");
}
