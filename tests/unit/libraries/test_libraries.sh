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

# exports_only_its_own LIBRARY [OTHER PREFIXES]
exports_only_its_own() {
    nm -g --defined-only "$BUILD/lib/lib$1.a" | awk 'NF == 3 { print $3 }' >"$work/names" &&
        grep "^$1Create" "$work/names" && ! grep -Ev "^(${2:+$2|}$1)" "$work/names"
}

costs_nothing_unless_called() {
    echo 'int main() { return 0; }' >"$work/idle.cu" &&
        "$barracuda" --gfx1100 "$work/idle.cu" "$@" -o "$work/idle" && nm "$work/idle" >"$work/names" &&
        grep ' main$' "$work/names" && ! grep -E 'cublas|cufft|curand|cusparse|nvrtc' "$work/names"
}

# plain_compiler_reads COMPILER LANGUAGE HEADER...
plain_compiler_reads() {
    compiler=$1 language=$2
    shift 2
    printf '#include <%s>\n' "$@" | $compiler -Wall -Wextra -Wno-unknown-pragmas -Werror -fsyntax-only -I "$BUILD/include" -x "$language" -
}

# work_for_rows_of LENGTH: the waves and the instructions of the kernel that multiplies.
work_for_rows_of() {
    BARRACUDA_PROFILE=json:$work/profile "$work/balance" "$1" | grep -qx "$1" &&
        tr ',' '\n' <"$work/profile" | awk -F : '/multiply_along/ { on = 1 } on && /^"waves"/ && !waves { waves = $2 }
                                                 on && /^"instructions"/ { print waves, $2; exit }'
}

# Three long rows are shared among as many waves as 3,840 short ones, and make no more work for them.
spmv_is_balanced() {
    "$barracuda" --gfx1100 $libraries/balance.cu -lcusparse -o "$work/balance" || return
    set -- $(work_for_rows_of 10240) $(work_for_rows_of 8)
    echo "$@"
    [ $# -eq 4 ] && [ "$1" -ge 100 ] && [ "$1" -eq "$3" ] && [ "$2" -le "$4" ]
}

# One launch reads each point once and writes it once.
fft_moves_its_array_twice() {
    "$barracuda" --gfx1100 $libraries/fft_traffic.cu -lcufft -o "$work/traffic" &&
        sh $libraries/fft_traffic.sh "$work/traffic" 1000:c2c 4096:z2z | grep -c ' 1 launches .* 2.00 times' | grep -x 2
}

# cuLink takes the IR from an archive of -dc objects and from -ptx, and is found through -lcuda.
links_files() {
    echo '__device__ int seven() { return 7; }' >"$work/seven.cu" &&
        echo '__device__ int seven(); extern "C" __global__ void k() { printf("%d", seven()); }' >"$work/user.cu" &&
        "$barracuda" -lib -rdc=true "$work/seven.cu" -o "$work/seven.a" &&
        "$barracuda" -ptx -rdc=true "$work/user.cu" -o "$work/user.ptx" &&
        "$barracuda" $libraries/link_files.cu -lcuda -o "$work/link" &&
        "$work/link" "$work/user.ptx" "$work/seven.a" | grep -x 7
}

recorded_libraries "the simulator"
library_properties gfx1100
library_properties gfx1200 env BARRACUDA_SIM_DEVICES=2
check "SpMV is balanced when rows are very long" spmv_is_balanced
check "cuBLAS as a shared library" runs_shared cublas-batched-lu cublas
check "cuRAND as a shared library" runs_shared curandhost-philox curand
check "cuSPARSE as a shared library" runs_shared cusparse-spsv cusparse
check "cuFFT as a shared library" runs_shared cufft-plans-and-errors cufft
check "NVRTC as a shared library" runs_shared nvrtc-errors-and-log nvrtc
check "a short FFT reads and writes global memory once" fft_moves_its_array_twice
check "cuLink takes what the command writes" links_files
check "nvrtc exports only its own names" exports_only_its_own nvrtc cuLink
check "cufft exports only its own names" exports_only_its_own cufft 'nvrtc|cuLink'
for library in cublas curand cusparse; do
    check "$library exports only its own names" exports_only_its_own $library
done
check "a library that is not called adds nothing to a program" costs_nothing_unless_called \
    -lcublas -lcufft -lcurand -lcusparse -lnvrtc -lcuda
headers='cublas_v2.h cublasLt.h cublasXt.h curand.h cusparse.h'
check "the headers are C" plain_compiler_reads cc c $headers
check "the headers are plain C++" plain_compiler_reads c++ c++ $headers curand_kernel.h
