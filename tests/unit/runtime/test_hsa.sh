# The HSA device: against the test double, and against the real ROCr on a machine without a GPU.
. tests/support/check.sh
double=$BUILD/tests/unit/runtime/hsa_double
remedy='apt-get install libhsa-runtime-dev'

# run_on DEVICE PROCESSOR: launches a kernel, and leaves what was said in $work/said.
run_on() {
    BARRACUDA_DEVICE=$1 "$BUILD/bin/barracuda-run" "$BUILD/tests/unit/runtime/kernels-$2.hsaco" narrow i32x1 \
        >"$work/result" 2>"$work/said" && grep -qx '1: 64' "$work/result"
}

a_gpu_is_preferred() {
    export LD_LIBRARY_PATH="$double" HSA_DOUBLE_GPU=gfx1200
    run_on auto gfx1200 && [ ! -s "$work/said" ] && ! run_on auto gfx1100 && grep 'offload-arch=gfx1200' "$work/said"
}

an_unsupported_gpu_is_named() {
    export LD_LIBRARY_PATH="$double" HSA_DOUBLE_GPU=gfx1030
    ! run_on hsa gfx1100 && grep gfx1030 "$work/said" && run_on auto gfx1100 && grep simulator "$work/said"
}

without_a_gpu() {
    ! run_on hsa gfx1100 && grep 'no AMD GPU' "$work/said" &&
        run_on auto gfx1100 && [ "$(grep -c simulator "$work/said")" -eq 1 ] &&
        run_on sim gfx1100 && [ ! -s "$work/said" ]
}

# Starting the real library looks up every function that the loader uses.
with_real_library() {
    if [ -e /dev/kfd ]; then run_on auto gfx1100 || grep 'offload-arch' "$work/said"; else without_a_gpu; fi
}

if [ ! -f "$double/libhsa-runtime64.so.1" ]; then
    skip "the HSA device" "$remedy"
    exit
fi
LD_LIBRARY_PATH=$double BARRACUDA_DEVICE=hsa sh tests/programs/cases/run.sh -a gfx1100 'basic-*' flow-function-pointers \
    flow-recursion 'memory-*-variables' memory-shared-layout | sed -E 's/^(ok|FAIL) .*/& through HSA/'
check "a GPU is preferred to the simulator" a_gpu_is_preferred
check "an unsupported GPU is named" an_unsupported_gpu_is_named
check "the real ROCr is understood" with_real_library
