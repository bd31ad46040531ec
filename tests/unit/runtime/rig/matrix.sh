#!/bin/sh
# Everything that runs on the real ROCr: each version that is installed, with GPUs and machines of several kinds.
. tests/support/check.sh
. tests/unit/runtime/rig/checks.sh
. tests/unit/libraries/checks.sh
unset BARRACUDA_ARCH
has_rig || {
    echo "there is no ROCr in $ROCR_FOLDER: run sh $rig_folder/install.sh"
    exit 1
}
newest=$(ls -d "$ROCR_FOLDER"/*/ | tail -n 1)
programs=tests/unit/runtime/programs

constants_agree() {
    {
        echo '#include <hsa/hsa_ext_amd.h>'
        echo '#define HSA_CONSTANT(name, value) typedef char name[HSA_##name == (value) ? 1 : -1];'
        cat src/runtime/hsa/constants.def
    } | cc -fsyntax-only -I "$newest/include" -x c -
}

# says PATTERN COMMAND...: the command fails, and says so.
says() {
    pattern=$1
    shift
    ! "$@" >"$work/said" 2>&1 && grep "$pattern" "$work/said"
}

# A command that launches one kernel, which was built for gfx1100.
narrow="$BUILD/bin/barracuda-run $BUILD/tests/unit/runtime/kernels-gfx1100.hsaco narrow i32x1"

# The compiler chooses, with the same view of the machine as the program has.
builds_and_runs() {
    rig "$@" "$barracuda" -run "$programs/devices.cu" -o "$work/chosen"
}

an_unsupported_gpu_is_named() {
    says gfx1030 rig -g gfx1030 $narrow && rig -g gfx1030 env -u BARRACUDA_DEVICE $narrow 2>&1 | grep 'simulator.*gfx1030'
}

on_each_version() {
    for rocr in "$ROCR_FOLDER"/*/; do
        version="ROCr $(basename "$rocr")"
        unit_tests_on "$version" -r "$rocr"
        check "costs on $version" rig -r "$rocr" -w timeout 100 "$work/costs"
        for way in page reset assertion cooperative; do
            check "a failure by $way on $version" rig -r "$rocr" timeout 100 "$work/faults" $way
        done
        for name in bus_atomics children devices graph_conditions orders transfers; do
            check "$name on two GPUs and $version" rig -r "$rocr" -g gfx1100 -g gfx1100 timeout 200 "$work/$name"
        done
        check "virtual memory on $version" prints_as_recorded vmm-growing-pool rig -r "$rocr"
    done
}

on_other_machines() {
    unit_tests_on "a driver without SVM" -n svm
    check "costs without SVM" rig -n svm -w timeout 100 "$work/costs"
    check "costs on gfx1201" rig -g gfx1201 -w timeout 100 "$work/costs"
    check "printf and assert without atomics on the bus" prints_as_recorded runtime-sticky-assert rig -n atomics
    for name in bus_atomics devices transfers; do
        check "$name on GPUs that are not peers" rig -n peers -n svm -g gfx1201 -g gfx1100 timeout 200 "$work/$name"
    done
    check "any call of ROCr may fail" rig -w "$BUILD/tests/unit/runtime/test_loader"
    check "a program is built for each GPU present" builds_and_runs -g gfx1151:12 -g gfx1201
    check "the largest GPU is device 0" rig -g gfx1151:12 -g gfx1100 $narrow
    check "HSA_OVERRIDE_GFX_VERSION guides both compiler and runtime" \
        builds_and_runs -g gfx1100 env HSA_OVERRIDE_GFX_VERSION=11.0.2
    check "a ROCr that is too old is an error" says 'gfx1201 cannot be used.*too old' \
        rig -r "$(ls -d "$ROCR_FOLDER"/*/ | head -n 1)" -g gfx1201 env -u BARRACUDA_DEVICE $narrow
    check "a closed render node is an error" says 'renderD128: Permission' rig -n render env -u BARRACUDA_DEVICE $narrow
    check "the doctor fails there too" says 'failed.*launch' rig -n render env -u BARRACUDA_DEVICE "$barracuda" --doctor
    check "an unsupported GPU is named" an_unsupported_gpu_is_named
    rig sh tests/unit/runtime/test_libraries.sh | sed -E 's/^(ok|FAIL) .*/& on ROCr/'
}

recorded_programs() {
    for source in $recorded/*.cu; do
        name=$(basename "$source" .cu)
        check "$name builds" build_program "$source"
        check "$name on the simulator" prints_as_recorded "$name" env BARRACUDA_DEVICE=sim
        check "$name on gfx1100" prints_as_recorded "$name" rig -g gfx1100
        check "$name on gfx1201" prints_as_recorded "$name" rig -g gfx1201
    done
}

versions_and_machines() {
    check "our constants are ROCr's" constants_agree
    for source in $rig_folder/*.cu $programs/bus_atomics.cu $programs/devices.cu $programs/orders.cu \
        $programs/children.cu $programs/graph_conditions.cu \
        $programs/transfers.cu $recorded/vmm-growing-pool.cu $recorded/runtime-sticky-assert.cu; do
        check "$source builds" build_program "$source"
    done
    on_each_version
    on_other_machines
}

host_libraries() {
    for gpu in gfx1100 gfx1201; do
        recorded_libraries $gpu rig -g $gpu
    done
    library_properties gfx1201 rig -g gfx1201
}

# What an owner runs. It ends with counts of its own.
gpu_suite() {
    check "make test-gpu on gfx1100" rig env IS_SIMULATED=1 RANDOM_KERNELS="${RANDOM_KERNELS:-20}" sh tests/gpu.sh
}

# Each part has a folder of its own, so that they can run side by side.
[ $# -gt 0 ] || set -- recorded_programs versions_and_machines host_libraries gpu_suite
for part; do
    mkdir "$work/$part"
    (work=$work/$part && "$part" >"$work/results" 2>&1) &
done
wait
cat "$work"/*/results | summarise
