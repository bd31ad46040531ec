# Sourced by the tests that run on the real ROCr, after check.sh.
. tests/unit/runtime/recorded.sh
rig_folder=tests/unit/runtime/rig
export ROCR_FOLDER="${ROCR_FOLDER:-build/rocr}"

# rig OPTION... COMMAND...
rig() {
    sh $rig_folder/run.sh "$@"
}

# Whether there is a ROCr, and a rig that ordinary programs can load: one that was built with a sanitizer is not.
has_rig() {
    ls "$ROCR_FOLDER"/*/lib/libhsa-runtime64.so.1 >/dev/null 2>&1 && [ -f "$BUILD/$rig_folder/librig.so" ] &&
        ! nm -u "$BUILD/$rig_folder/librig.so" | grep -q '__[at]san'
}

# The tests of the loader and of the CUDA APIs: unit_tests_on TITLE OPTION...
unit_tests_on() {
    title=$1
    shift
    for source in tests/unit/runtime/test_loader.c tests/unit/runtime/test_cuda_*.c; do
        rig "$@" timeout 300 "$BUILD/${source%.c}" >"$work/log" 2>&1 || echo "FAIL $source" >>"$work/log"
        sed -E "s/^(ok|FAIL) .*/& on $title/" "$work/log"
    done
}
