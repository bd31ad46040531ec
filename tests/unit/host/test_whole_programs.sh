# Whole programs, and the parts of nvcc's command line that reach the host compiler.
. tests/support/check.sh
if ! command -v c++ >/dev/null; then
    skip "whole programs" "apt-get install g++"
    exit
fi
export BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/host
cd "$work" || exit
mkdir tmp && export TMPDIR="$work/tmp"

launch_forms() {
    "$barracuda" --verify -Xcompiler -Wall,-Wextra -Werror "$@" "$here/launches.cu" -o launches && ./launches
}
check "every form of launch runs" launch_forms -O2 -g --gfx1100 --gfx1200

check "a branch for the host traps on the device" builds_and_prints "42, then a trap" "$here/host_branch.cu"

variables() {
    "$barracuda" -O2 -c -DOTHER "$here/variables.cu" -o other.o && "$barracuda" -lib other.o -o libother.a &&
        "$barracuda" "$here/variables.cu" -L. -lother -lcudart -run
}
check "each file has its own device variables" variables

mixed_sources() {
    echo 'int from_c(void) { int class = 4; return class; }' >a.c
    echo '#define SCALE 10' >device.h
    printf '#include <cuda_runtime.h>\nextern "C" int from_c(); int twice(int);\n' >b.cpp
    echo 'int main() { return twice(from_c()) + ADDED; }' >>b.cpp
    cat >"c d.cu" <<'END'
#ifdef __CUDA_ARCH__
#include "device.h"
#else
#define SCALE 0
#endif
__global__ void scale(int *x) { *x *= SCALE; }
int twice(int x) { int *p; cudaMallocManaged(&p, 4); *p = x; scale<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; }
END
    "$barracuda" -shared -cudart shared -MMD -MP -MF rule.d "c d.cu" -o libtwice.so || return
    grep -q '^device.h:' rule.d && grep -q '^libtwice.so: c\\ d.cu' rule.d || return
    "$barracuda" a.c b.cpp libtwice.so -DADDED=2 -cudart=shared -Xlinker -rpath,"$work" -o mixed
    ./mixed
    test $? = 42 || return
    "$barracuda" -E "c d.cu" >before && echo '#define SCALE 11' >device.h && "$barracuda" -E "c d.cu" >after &&
        ! cmp -s before after
}
check "C, C++ and a shared library link, and the rules name device-only headers" mixed_sources

fails_with() {
    echo old >out.o
    ! "$barracuda" -c bad.cu -o out.o 2>errors && cat errors && grep -q "$1" errors && test "$(cat out.o)" = old
}
printf '__global__ void k(\n) {\n}\nint main() {\n  k<<<1,\n1>>>(\n);\n  missing();\n}\n' >bad.cu
check "a host error names the user's line" fails_with '^bad.cu:8:3: error'
printf 'template <class F> __global__ void k(F f) { f(); }\nint main() { k<<<1, 1>>>([] __device__ {}); }\n' >bad.cu
check "a lambda from host code needs its option" fails_with "^bad.cu:1:36: error: .*compile with --extended-lambda"
printf 'struct S { int a;\n#ifdef __CUDA_ARCH__\nint b;\n#endif\n};\n__global__ void k(S) {}\n' >bad.cu
check "a parameter of two sizes is refused" fails_with "^bad.cu:6:17: error: .* 4 bytes in host code, but 8"
printf 'template <class... T, int N> __global__ void k() {}\n' >bad.cu
check "a pack that is not last is refused, as by nvcc" fails_with "^bad.cu:1:11: error: .*pack must come last"
echo 'cudaIpcMemHandle_t handle;' >bad.cu
check "IPC is refused by name" fails_with "^bad.cu:1:.*does not support sharing between processes"

names_library() {
    printf '#include <cuda/std/array>\n#include <%s>\n' "$1" >bad.cu
    fails_with "does not provide $2" && ! "$barracuda" --ir bad.cu 2>errors && grep -q "^bad.cu:2:.*provide $2" errors
}

instances() {
    printf 'template <class T, int N> __global__ void k(T *) {}\n' >k.cu
    printf 'template <int N> struct R { static void run() { k<short, N><<<1, 1>>>(0); R<N / 2>::run(); } };\n' >>k.cu
    printf 'template <> void R<0>::run() {}\nint main() { R<2>::run(); }\n' >>k.cu
    "$barracuda" --ir k.cu >k.ir && grep -q _Z1kIsLi2EEvPT_ k.ir && grep -q _Z1kIsLi1EEvPT_ k.ir || return
    ! "$barracuda" --ir -ccbin ./absent k.cu 2>errors && grep -q -- "--instantiate 'k<" errors || return
    "$barracuda" --ir -ccbin ./absent --instantiate 'k<char, 9>' k.cu | grep -q _Z1kIcLi9EEvPT_
}
check "the host compiler or --instantiate names the instances" instances

check "no temporary file is left" rmdir tmp
