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

# What the runner prints is an .expected file, and it notices one wrong value in that.
judges_its_own_print() {
    set -- "$BUILD/tests/programs/cases/run_case" "$work/k.cu" "$work/k.hsaco"
    export BARRACUDA_DEVICE=sim
    cp tests/programs/cases/basic-vector-add.cu "$2" && "$barracuda" --amdgpu-bin "$2" -o "$3" &&
        "$@" --print >"$work/printed" && cp "$work/printed" "$work/k.expected" && "$@" &&
        sed 's/[^ ]*$/12345/' "$work/printed" >"$work/k.expected" && "$@" 2>&1 | grep ' 1 of [0-9]* are wrong'
}
check "the runner prints expected values, and refuses wrong ones" judges_its_own_print
exit "$status"
