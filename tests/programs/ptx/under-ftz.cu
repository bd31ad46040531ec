// -ftz=true does not reach into inline PTX, which flushes only where it says so.
//! flags -ftz=true
#include "../recorded/sweep.h"

__global__ void sweeps()
{
    PTX2(f32, f32, "add.f32");
    PTX2(f32, f32, "sub.rn.f32");
    PTX2(f32, f32, "mul.rn.f32");
    PTX3(f32, f32, "fma.rn.f32");
    PTX2(f32, f32, "add.ftz.f32");
    PTX3(f32, f32, "fma.rn.ftz.f32");
    PTX3(bf16x2, bf16x2, "fma.rn.bf16x2");
    PTX2(bf16x2, f32, "cvt.rn.bf16x2.f32");
    PTX1(f32, bf16, "cvt.f32.bf16");
}
