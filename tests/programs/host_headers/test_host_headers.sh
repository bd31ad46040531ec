# Device code is read with the host compiler's macros and headers, and kernels alone fall back on them when they must.
# HOSTS names the host compilers to try.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
here=$PWD/tests/programs/host_headers
if ! command -v c++ >/dev/null; then
    skip "the host's headers" "apt-get install g++"
    exit
fi

agrees() {
    program=$1
    shift
    "$barracuda" --verify -w "$@" "$here/$program.cu" -o "$work/program" && "$work/program" | grep 'values agree'
}

reads_everything() {
    printf '#include <%s>\n' bits/stdc++.h cxxabi.h fcntl.h pthread.h sys/stat.h unistd.h >"$work/all.cu"
    echo '__global__ void last() {}' >>"$work/all.cu"
    "$barracuda" --sema --list-set-aside "$@" "$work/all.cu" >"$work/tree" 2>"$work/aside" &&
        grep -q 'void last' "$work/tree" && ! grep -A1 'note:' "$work/aside"
}

for host in ${HOSTS:-c++}; do
    check "macros, with $host" agrees macros -ccbin "$host" -O2 -Xcompiler "-DFROM_FLAG=3,-include,$here/forced.h"
    check "the standard library, with $host" agrees library -ccbin "$host"
    check "the same when our headers are named through the toolkit, with $host" agrees library -ccbin "$host" \
        -Xcompiler "-isystem,$("$barracuda" --print-toolkit)/include"
    check "its numbers and layouts, with $host" agrees numbers -ccbin "$host"
    for standard in 14 17 20; do
        check "no standard declaration is set aside in C++$standard, with $host" reads_everything -ccbin "$host" -std=c++$standard
    done
done
check "C++20" agrees cxx20 -std=c++20
check "C++20's constants" agrees cxx20-constants -std=c++20
check "kernels with C++20's template arguments" agrees cxx20-kernels -std=c++20

# kernel_gives VALUE RUNS DECLARATIONS EXPRESSION: RUNS is whether the host compiler is asked.
kernel_gives() {
    printf '%b\nextern "C" __global__ void k(int *out) { *out = %s; }\n' "$3" "$4" >"$work/k.cu"
    "$barracuda" -v --amdgpu-bin "$work/k.cu" -o "$work/k.hsaco" 2>"$work/commands" || return
    runs=no
    grep -q -e -dM "$work/commands" && runs=yes
    [ $runs = "$2" ] && "$BUILD/bin/barracuda-run" "$work/k.hsaco" k i32x1 | grep -w "$1"
}

check "host code with the usual headers needs no other program" kernel_gives 7 no \
    '#include <iostream>\n#include <vector>\n#ifndef _GUARD_H\n#define _GUARD_H\n#endif\n#ifdef _WIN32\n#endif
     using namespace std::chrono;\nint f(const std::vector<int> &);\n__device__ int f(double) { return 7; }' 'f(1)'
check "a missing header" kernel_gives 7 yes '#include <version>' 7
check "a missing class" kernel_gives 7 yes '#include <optional>' 'std::optional<int>(7).value()'
check "a header's macro" kernel_gives 7 yes '#include <atomic>\n#if ATOMIC_INT_LOCK_FREE\n#define N 7\n#else\n#define N 9\n#endif' N
check "a reserved macro" kernel_gives 7 yes '#ifdef __GCC_ATOMIC_INT_LOCK_FREE\n#define N 7\n#else\n#define N 9\n#endif' N
check "a missing member, in substitution" kernel_gives 7 yes '#include <array>
    template <class T> constexpr int f(typename T::reverse_iterator *) { return 7; }
    template <class T> constexpr int f(...) { return 9; }' 'f<std::array<int, 2>>(0)'
check "a missing function, in substitution" kernel_gives 7 yes '
    template <class T> constexpr auto f(T x) -> decltype(atoi(x)) { return 7; }
    constexpr int f(...) { return 9; }' 'f("")'
check "a macro that expands to a pragma" kernel_gives 7 no '#define UNROLL #pragma unroll
    __device__ int f() { int sum = 4;\n UNROLL\n for (int i = 0; i < 3; i++) sum += i; return sum; }' 'f()'

lists_what_is_set_aside() {
    printf 'int fine;\nmystery unknown(int);\n__global__ void k() {}\n' >"$work/k.cu"
    "$barracuda" --amdgpu-bin --list-set-aside "$work/k.cu" -o "$work/k.hsaco" 2>"$work/aside" &&
        grep "k.cu:2:1: note: 'unknown' is set aside" "$work/aside" && grep "undeclared type 'mystery'" "$work/aside" &&
        [ "$(grep -c 'is set aside' "$work/aside")" -eq 1 ]
}
check "--list-set-aside" lists_what_is_set_aside

refuses_at_the_call() {
    printf '#include <vector>\n__global__ void k(std::vector<int> *v, int *out) { *out = %s; }\n' "$1" >"$work/k.cu"
    ! "$barracuda" --amdgpu-bin "$work/k.cu" -o "$work/none.hsaco" 2>"$work/errors" && grep "k.cu:2:.*error: .*$2" "$work/errors"
}
check "a container stays the host's" refuses_at_the_call '(*v)[0]' 'is a host function'
check "also through a template of the library" refuses_at_the_call '*std::begin(*v)' 'cannot run in device code'

refuses_in_cxx20() {
    printf '%s\n__global__ void k() { f(); }\n' "$2" >"$work/k.cu"
    ! "$barracuda" -std=c++20 -c "$work/k.cu" -o "$work/none.o" 2>"$work/errors" && grep "k.cu:1:.*error: .*$1" "$work/errors"
}
check "coroutines are refused by name" refuses_in_cxx20 coroutines '__device__ void f() { co_return; }'
check "so is a module" refuses_in_cxx20 modules 'export module kernels;'
check "and an import" refuses_in_cxx20 modules 'import <vector>;'
