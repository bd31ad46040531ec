#!/bin/sh
# Builds blas.cu, and runs it on the library's code for each generation.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

if ! command -v c++ >/dev/null; then
    skip "cuBLAS" "apt-get install g++"
    exit 0
fi
for processor in gfx1100 gfx1200; do
    "$barracuda" --$processor tests/unit/libraries/cublas/blas.cu -lcublas -lcublasLt -o "$work/blas" && "$work/blas" >"$work/log" || exit 1
    sed "s/\$/ on $processor/" "$work/log"
done
