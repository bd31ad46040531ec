# Every case on both generations, with and without optimisation, and a sample of them on the other processors.
. tests/support/check.sh
. tests/support/llvm.sh

[ -n "$llvm_objdump" ] || skip "llvm-objdump decodes the cases" "$llvm_remedy"
status=0
BARRACUDA_CHECK=isa sh tests/programs/cases/run.sh ${llvm_objdump:+-d} '*' >"$work/optimised" 2>&1 &
sh tests/programs/cases/run.sh ${llvm_objdump:+-d} -f -O0 '*' || status=$?
wait $! || status=$?
cat "$work/optimised"
sh tests/programs/cases/run.sh -a gfx1101,gfx1102,gfx1103,gfx1150,gfx1151,gfx1152,gfx1153,gfx1201,gfx11-generic,gfx12-generic \
    basic-builtin-ids float-rounding flow-recursion int-uniform-arithmetic kernel-nbody memory-device-variables \
    pressure-vector-values warp-shuffles || status=$?
exit "$status"
