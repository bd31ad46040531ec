// The rarer integer instructions and widths of inline PTX, and carries that pass between adding and subtracting.
#include "../recorded/sweep.h"

#define NONZERO(type, opcode) "{ .reg ." type " t; or." type " t, %2, 2; " opcode " %0, %1, t; }"

__global__ void sweeps()
{
    PTX(u32, u32, "{ .reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, 3; }");
    PTX(u32, u32, "{ .reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, -2; }");
    PTX(u32, u32, "{ .reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, 0; }");
    PTX(u32, u32, "{ .reg .b32 t; add.cc.u32 t, %1, %2; subc.u32 %0, %3, 0; }");
    PTX(u32, u32, "{ .reg .b32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, %3, 0; }");
    PTX(u32, u32, "{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, t; subc.u32 %0, 0, 0; }");
    PTX(u32, u32, "{ .reg .b32 t; add.cc.u32 t, %1, %2; subc.cc.u32 t, %3, t; madc.lo.u32 %0, t, 2, 0; }");
    PTX(u32, u32, "{ .reg .b32 t; mad.hi.cc.s32 t, %1, %2, %3; madc.lo.cc.s32 t, %1, %3, t; addc.s32 %0, t, t; }");
    PTX(u32, u32, NONZERO("b32", "div.u32"));
    PTX(u32, u32, NONZERO("b32", "rem.s32"));
    PTX(u16, u16, NONZERO("b16", "div.s16"));
    PTX(u16, u16, NONZERO("b16", "rem.u16"));
    PTX(u64, u64, NONZERO("b64", "div.s64"));
    PTX(u64, u32, "{ .reg .b64 t; mov.b64 t, {%3, %1}; mad.wide.s32 %0, %1, %2, t; }");
    PTX3(u16, u16, "mad.lo.u16");
    PTX3(u16, u16, "mad.hi.s16");
    PTX3(u16, u16, "sad.s16");
    PTX3(u16, u16, "sad.u16");
    PTX1(u16, u16, "abs.s16");
    PTX1(u64, u64, "abs.s64");
    PTX1(u16, u16, "cnot.b16");
    PTX1(u64, u64, "brev.b64");
    PTX3(u32, u32, "dp2a.hi.u32.s32");
    PTX3(u32, u32, "dp2a.hi.s32.u32");
    PTX3(u32, u32, "cvt.pack.sat.u2.s32.b32");
    PTX3(u32, u32, "cvt.pack.sat.s2.s32.b32");
    PTX3(u32, u32, "slct.u32.s32");
    PTX2(u32, u32, "set.lo.u32.u32");
    PTX2(u32, u64, "set.le.s32.s64");
    PTX2(f32, u16, "set.ne.f32.b16");
    PTX2(f16, u32, "set.lt.f16.s32");
    PTX(u32, u32, "{ .reg .pred p, q; setp.lt.s32 q, %1, 9; lop3.or.b32 %0|p, %1, %2, %3, 0x80, q; @p not.b32 %0, %0; }");
    PTX(u32, u32, "{ .reg .pred p, q; setp.lt.s32 q, %1, 9; lop3.and.b32 _|p, %1, %2, %3, 0x40, q; selp.u32 %0, 5, 7, p; }");
    PTX(u32, u32, "lop3.b32 %0, %1, %2, %3, (0xf0 & ~0xcc | 0xaa) & 0xff;");
    PTX(u32, u32, "{ .reg .pred p, q; setp.lt.s32 p, %1, %2; mov.pred q, 1; xor.pred p, p, q; selp.b32 %0, %1, %3, p; }");
}
