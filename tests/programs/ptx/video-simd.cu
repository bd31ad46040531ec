// The video instructions on halves and bytes, with selectors, masks and mixed signs.
#include "../recorded/sweep.h"

__global__ void sweeps()
{
    PTX(u32, u32, "vadd2.u32.u32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vadd2.u32.s32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vadd2.s32.s32.u32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vadd2.s32.s32.s32.sat %0.h0, %1.h21, %2.h03, %3;");
    PTX(u32, u32, "vadd2.u32.u32.u32.add %0.h1, %1.h00, %2.h23, %3;");
    PTX(u32, u32, "vsub2.u32.u32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vsub2.s32.u32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vsub2.u32.u32.u32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg2.s32.s32.s32 %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg2.u32.u32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg2.s32.s32.s32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg2.u32.s32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff2.s32.s32.s32 %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff2.s32.s32.s32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff2.s32.s32.u32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vmin2.s32.s32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vmin2.u32.s32.s32.sat %0.h1, %1, %2, %3;");
    PTX(u32, u32, "vmax2.s32.s32.s32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vset2.s32.s32.lt %0, %1, %2, %3;");
    PTX(u32, u32, "vset2.u32.s32.ge.add %0, %1, %2, %3;");
    PTX(u32, u32, "vset2.u32.u32.ne %0.h1, %1.h01, %2.h32, %3;");
    PTX(u32, u32, "vadd4.u32.u32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vadd4.s32.s32.s32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vadd4.s32.u32.s32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vadd4.u32.u32.u32.sat %0.b20, %1.b7140, %2.b0563, %3;");
    PTX(u32, u32, "vadd4.s32.s32.s32.add %0.b310, %1.b0000, %2.b7654, %3;");
    PTX(u32, u32, "vsub4.u32.u32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vsub4.u32.u32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vsub4.s32.s32.s32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg4.s32.s32.s32 %0, %1, %2, %3;");
    PTX(u32, u32, "vavrg4.s32.s32.u32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff4.s32.s32.s32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff4.u32.s32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vabsdiff4.u32.u32.u32.add %0.b31, %1.b0123, %2, %3;");
    PTX(u32, u32, "vabsdiff4.u32.u32.u32 %0.b2, %1, %2, %3;");
    PTX(u32, u32, "vmin4.u32.u32.u32 %0, %1, %2, %3;");
    PTX(u32, u32, "vmax4.s32.s32.u32.sat %0, %1, %2, %3;");
    PTX(u32, u32, "vmax4.u32.u32.u32.add %0, %1, %2, %3;");
    PTX(u32, u32, "vset4.s32.s32.gt %0, %1, %2, %3;");
    PTX(u32, u32, "vset4.u32.u32.le.add %0, %1, %2, %3;");
    PTX(u32, u32, "vset4.s32.u32.ne.add %0.b30, %1, %2, %3;");
    PTX(u32, u32, "vset4.u32.u32.lt %0.b21, %1.b4567, %2.b1032, %3;");
}
