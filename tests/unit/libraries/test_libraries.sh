#!/bin/sh
# The host libraries on the simulator: recorded programs, seeded properties on each generation, and ways to link.
. tests/support/check.sh
. tests/unit/libraries/checks.sh
export BARRACUDA_DEVICE=sim

if ! command -v c++ >/dev/null; then
    skip "the host libraries" "apt-get install g++"
    exit 0
fi

# runs_shared NAME LIBRARY: a recorded program, with the shared library in place of the archive.
runs_shared() {
    recorded=$libraries/recorded
    "$barracuda" --gfx1100 -std=c++17 "$recorded/$1.cu" "$BUILD/lib/lib$2_barracuda.so.0" -Xlinker "-rpath,$BUILD/lib" \
        -o "$work/$1" && prints_as_recorded "$1" && nm -u "$work/$1" | grep "$2Create"
}

exports_only_its_own() {
    nm -g --defined-only "$BUILD/lib/lib$1.a" | awk 'NF == 3 { print $3 }' >"$work/names" &&
        grep "^$1Create" "$work/names" && ! grep -v "^$1" "$work/names"
}

costs_nothing_unless_called() {
    echo 'int main() { return 0; }' >"$work/idle.cu" &&
        "$barracuda" --gfx1100 "$work/idle.cu" "$@" -o "$work/idle" && nm "$work/idle" >"$work/names" &&
        grep ' main$' "$work/names" && ! grep -E 'cublas|curand|cusparse' "$work/names"
}

recorded_libraries "the simulator"
library_properties gfx1100
library_properties gfx1200
check "cuBLAS as a shared library" runs_shared cublas-batched-lu cublas
for library in cublas; do
    check "$library exports only its own names" exports_only_its_own $library
done
check "a library that is not called adds nothing to a program" costs_nothing_unless_called -lcublas
