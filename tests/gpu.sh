#!/bin/sh
# Runs the cases, random kernels, whole programs and the timing model's microbenchmarks on this machine's AMD GPU, and
# writes a report that its owner can send us.
. tests/support/check.sh
. tests/unit/libraries/checks.sh
export BARRACUDA_DEVICE=hsa
report=$BUILD/gpu-report.txt

run_programs() {
    for source in tests/programs/device_library/*.cu tests/unit/runtime/programs/*.cu examples/ladder/*.cu; do
        check "$source" "$barracuda" "--$processor" -Xcompiler -frounding-math "$source" \
            $(sed -n 's|^//! flags ||p' "$source") -o "$work/program" -run
    done
    library_properties "$processor"
    sh tests/unit/sim/timing/constants.sh gpu "$processor" && echo "ok the microbenchmarks" || echo "FAIL the microbenchmarks"
}

"$barracuda" --doctor >"$work/doctor" 2>&1
processor=$(sed -n 's/^[a-z]*  *launch .*(\(gfx[0-9]*\)).*/\1/p' "$work/doctor")
{
    uname -srm
    cat "$work/doctor"
    if [ -z "$processor" ]; then
        echo "FAIL there is no AMD GPU that barracuda can use"
    else
        sh tests/programs/cases/run.sh -a "$processor" '*'
        sh tests/programs/cases/run.sh -a "$processor" -f -O0 '*'
        PROCESSOR=$processor "$BUILD/tests/generated/random/hunt" "$work" 1 "${RANDOM_KERNELS:-200}" --no-shrink
        command -v c++ >/dev/null && run_programs || skip "whole programs" "apt-get install g++"
    fi
} 2>&1 | awk -v report="$report" '
    /^ok [^ ]/ { passed++; next }
    /^FAIL / { failed++ }
    { print; print >report; fflush() }
    END {
        printf "%d passed, %d failed\n", passed, failed >report
        printf "The report is in %s\n%d passed, %d failed\n", report, passed, failed
        exit failed || !passed
    }'
