#!/bin/sh
# Runs the cases and the cuBLAS test on this machine's AMD GPU, and writes a report that its owner can send us.
. tests/support/check.sh
export BARRACUDA_DEVICE=hsa
report=$BUILD/gpu-report.txt

"$barracuda" --doctor >"$work/doctor" 2>&1
processor=$(sed -n 's/^[a-z]*  *launch .*(\(gfx[0-9]*\)).*/\1/p' "$work/doctor")
{
    uname -srm
    cat "$work/doctor"
    if [ -z "$processor" ]; then
        echo "FAIL there is no AMD GPU that barracuda can use"
    else
        sh tests/cases/run.sh -a "$processor" '*'
        sh tests/cases/run.sh -a "$processor" -f -O0 '*'
        if command -v c++ >/dev/null; then
            "$barracuda" "--$processor" tests/cublas/blas.cu -lcublas -o "$work/blas" && "$work/blas" || echo "FAIL cuBLAS"
        fi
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
