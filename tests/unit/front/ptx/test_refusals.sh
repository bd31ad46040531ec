# What inline PTX cannot take is an error at the user's line, and leaves no output.
. tests/support/check.sh

# says TEXT SOURCE: the error is on the second line.
says() {
    printf '%s\n' "$2" >"$work/k.cu"
    ! "$barracuda" --amdgpu-bin "$work/k.cu" -o "$work/k.hsaco" 2>"$work/messages" && cat "$work/messages" &&
        grep 'k.cu:2:[0-9]*: error: inline PTX' "$work/messages" | grep -qF "$1" && [ ! -e "$work/k.hsaco" ]
}

# refuses PTX TEXT, where %0 is an int, %1 a float and %2 a pointer.
refuses() {
    check "refuses $(printf %.60s "$1")" says "$2" "__global__ void k(int *p, int i, float f) {
        asm(\"$1\" : \"+r\"(i), \"+f\"(f) : \"l\"(p)); }"
}

refuses 'wgmma.fence.sync.aligned;' "'wgmma.fence.sync.aligned': this instruction is not supported"
refuses 'cp.async.bulk.commit_group;' 'this instruction is not supported'
refuses 'call (%0), f, (%0);' 'this instruction is not supported'
refuses '.param .b32 x;' 'this directive is not supported'

refuses 'add.rz.s32 %0, %0, %0;' "'.rz' is not supported"
refuses 'add.ftz.s32 %0, %0, %0;' "'.ftz' is not supported"
refuses 'add.sat.u32 %0, %0, %0;' "'.sat' is not supported"
refuses 'add.rz.f16x2 %0, %0, %0;' "'.rz' is not supported"
refuses 'min.xorsign.abs.f32 %1, %1, %1;' "'.xorsign' is not supported"
refuses 'cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;' 'a type is missing, or is not supported'
refuses 'cvt.rn.s32.f32 %0, %1;' "'.rn' is not supported"
refuses 'bmsk.b32 %0, %0, %0;' 'it needs .clamp or .wrap'
refuses 'sin.f32 %1, %1;' 'it needs .approx'
refuses 'atom.min.f32 %1, [%2], %1;' 'this operation on this type is not supported'
refuses 'ld.param.u32 %0, [%2];' "'.param' is not supported"
refuses 'st.const.u32 [%2], %0;' 'constant memory cannot be written'

refuses 'mov.u32 %0, %3;' 'there is no operand %3'
refuses 'mov.u32 %0, %0, %0;' 'it has too many operands'
refuses 'add.u32 %0, %0;' 'it has too few operands'
refuses 'mov.u32 %0, %%gridid;' "'%gridid' is not a declared register"
refuses 'add.u32 %0, %0.b1, 1;' "it takes no '.b1' after a register"
refuses 'add.u32 %0, -%0, 1;' 'it takes no minus sign'
refuses 'add.u32 %0, !%0, 1;' "only a predicate takes '!'"
refuses '{ .reg .pred q; add.u32 %0|q, %0, 1; }' "a second result after '|' is not supported"
refuses 'vadd4.u32.u32.u32 %0, %0.b8000, %0, %0;' "it takes no '.b8000'"
refuses 'vadd.u32.u32.u32 %0, %0.b4, %0;' "'.b4' is not a byte or a half"
refuses '{ .reg .v2 .u32 v; mov.u32 %0, v.z; }' "this vector has no '.z'"
refuses 'lop3.b32 %0, %0, %0, %0, %0;' 'its operand 5 must be an integer constant'
refuses 'ld.u32 %0, [%2 + %0];' "an address's offset must be an integer constant"

refuses 'mma.sync.aligned.m8n8k16.row.row.s32.s8.s8.s32 {%0, %0}, %0, %0, {%0, %0};' 'it needs .row.col'
refuses 'mma.sync.aligned.m8n8k32.row.col.s32.s8.s8.s32 {%0, %0}, %0, %0, {%0, %0};' 'it needs .m8n8k16, .m16n8k16 or'
refuses 'mma.sync.aligned.m8n8k16.row.col.s32.s8.s4.s32 {%0, %0}, %0, %0, {%0, %0};' 'these types are not supported'
refuses 'mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %0}, {%0, %0}, %0, {%0, %0};' 'operand 2 needs 1 register'
refuses 'mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 %0, %0, %0, %0, %0, 2;' 'its selector must be below 2'

refuses 'bra out;' "the label 'out' is not defined"
refuses '{ inner: } bra inner;' "the label 'inner' is not defined"
refuses 'twice: twice:' "the label 'twice' is defined twice"
refuses 'list: brx.idx %0, list;' "'list' is not a list of branch targets"
refuses '}' "'}' closes nothing"

refuses 'mov.u32 %0, 1 / 0;' 'an expression divides by zero'
refuses "mov.u32 %0, $(printf '(%.0s' $(awk 'BEGIN { while (i++ < 300) print i }'))1;" 'nested too deeply (the limit is 200)'
refuses '.reg .u32 r<5000>;' 'it declares more than 4096 registers'
refuses '.local .b8 cells[65536][65536];' "'cells' must take from 1 to"
refuses '.local .align 3 .b8 cells[4];' 'a power of two'

check "refuses ret where nvcc would leave the caller" says 'only in a kernel, or in a __noinline__ function' \
    '__device__ void f() {
        asm("ret;"); } __global__ void k() { f(); }'
