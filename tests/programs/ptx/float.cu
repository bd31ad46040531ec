// Directed rounding together with .ftz and .sat, and the other rare forms of float instructions.
#include "../recorded/sweep.h"

__global__ void sweeps()
{
    PTX2(f32, f32, "sub.rm.f32");
    PTX2(f32, f32, "sub.rz.ftz.f32");
    PTX2(f32, f32, "add.rm.ftz.f32");
    PTX2(f32, f32, "add.rz.sat.f32");
    PTX2(f32, f32, "mul.rp.ftz.f32");
    PTX2(f32, f32, "mul.rm.ftz.sat.f32");
    PTX2(f32, f32, "div.rp.ftz.f32");
    PTX3(f32, f32, "fma.rm.ftz.f32");
    PTX3(f32, f32, "mad.rz.sat.f32");
    PTX1(f32, f32, "rcp.rp.ftz.f32");
    PTX1(f32, f32, "sqrt.rm.ftz.f32");
    PTX2(f64, f64, "sub.rm.f64");
    PTX3(f64, f64, "mad.rp.f64");
    PTX2(f32, f32, "min.ftz.NaN.f32");
    PTX2(f32, f32, "copysign.f32");
    PTX2(f64, f64, "copysign.f64");
    PTX(f32, f32, "mul.ftz.f32 %0, %1, 0f3f7fffff;");
    PTX(f32, f32, "fma.rn.ftz.f32 %0, %1, 0f3f7fffff, 0f00000000;");
    PTX(f32, f32, "fma.rn.f32 %0, %1, -1.5e0, 0.25;");
    PTX(f64, f64, "add.f64 %0, %1, 0d3ff8000000000000;");
    PTX(u32, f64, "{ .reg .pred p; testp.normal.f64 p, %1; selp.u32 %0, 1, 0, p; }");
    PTX(u32, f64, "{ .reg .pred p; testp.subnormal.f64 p, %1; selp.u32 %0, 1, 0, p; }");
    PTX(u32, f64, "{ .reg .pred p; testp.finite.f64 p, %1; selp.u32 %0, 1, 0, p; }");
    PTX2(u32, f64, "set.leu.u32.f64");
}
