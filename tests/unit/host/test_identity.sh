# The host compiler alone decides which instances of kernel templates exist, and the device runs exactly those.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/host
cd "$work" || exit

random_types() {
    awk -v seed="$2" -v count=120 -f "$here/types.awk" >types.cu &&
        builds_and_prints "120 instances agree" -ccbin "$1" -w -I"$here" types.cu
}

kernels_of() {
    "$barracuda" -Xptxas -v "$@" 2>&1 | sed -n 's/^barracuda: \([^ ]*\) on .*/\1/p' | LC_ALL=C sort | xargs
}

cat >extern.cu <<'END'
template <int N> static __global__ void fill(int *p) { *p = N; }
template <int N> __global__ void shared(int *p) { *p = N; }
template <int N> void launch(int *p) { fill<N><<<1, 1>>>(p); }
extern template void launch<1>(int *);
extern template __global__ void shared<1>(int *);
void user(int *p) { launch<1>(p), launch<2>(p), shared<1><<<1, 1>>>(p); }
END
cat >packs.cu <<'END'
#include <utility>
template <int N> __global__ void add(int *p) { *p += N; }
template <class T> __global__ void add_value(int *p, T v) { *p += (int)v; }
template <int... N> void each(int *p) { (add<N><<<1, 1>>>(p), ...); }
template <class... T> void each_value(int *p, T... v) { (add_value<<<1, 1>>>(p, v), ...); }
template <int... N> void pick(int *p, int which, std::integer_sequence<int, N...>)
{
    void (*table[])(int *) = {add<N>...};
    table[which]<<<1, 1>>>(p);
}
int main()
{
    int *p;
    cudaMallocManaged(&p, sizeof *p);
    *p = 0;
    each<10, 20>(p), each_value(p, 100, 200.0f), pick(p, 3, std::make_integer_sequence<int, 4>());
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
END
cat >hidden.cu <<'END'
template <int N> __global__ void k() {}
#ifdef __CUDA_ARCH__
const int size = 1;
#else
const int size = 2;
#endif
int main() { k<size><<<1, 1>>>(); }
END

# has_kernels FILE NAMES OPTION...: both an object and a code object have just these.
has_kernels() {
    file=$1 wanted=$2
    shift 2
    for action in -c --amdgpu-bin; do
        found=$(kernels_of $action "$@" "$file") && echo "$action: $found" && [ "$found" = "$wanted" ] || return
    done
}

refuses() {
    printf '%s\n' "$2" >bad.cu
    ! "$barracuda" -ccbin "$compiler" -c bad.cu 2>errors && cat errors && grep -q "$1" errors
}

for compiler in g++ clang++; do
    if ! command -v $compiler >/dev/null; then
        skip "instances with $compiler" "apt-get install g++ clang"
        continue
    fi
    check "every kind of argument, with $compiler" builds_and_prints "70 instances agree" -ccbin $compiler -w "$here/instances.cu"
    check "unusual declarations, with $compiler" builds_and_prints "13, cudaSuccess" -ccbin $compiler -Werror all-warnings "$here/declarations.cu"
    for seed in ${SEEDS:-1}; do
        check "random types $seed, with $compiler" random_types $compiler "$seed"
    done
    check "launches in pack expansions, with $compiler" builds_and_prints 333 -ccbin $compiler -O2 packs.cu
    check "extern templates belong to another file, with $compiler" has_kernels extern.cu _Z4fillILi2EEvPi -ccbin $compiler
    check "a local class is refused, with $compiler" refuses "^bad.cu:1:36: error: .*local to a host function" \
        'template <class T> __global__ void k() {} int main() { struct L {}; k<L *><<<1, 1>>>(); }'
done

compiler=c++
command -v c++ >/dev/null || exit 0
check "the kernels alone are those of the whole program, for packs" has_kernels packs.cu \
    "$(echo _Z3addILi0EEvPi _Z3addILi10EEvPi _Z3addILi1EEvPi _Z3addILi20EEvPi _Z3addILi2EEvPi _Z3addILi3EEvPi \
        _Z9add_valueIfEvPiT_ _Z9add_valueIiEvPiT_)"
check "host code chooses the instance, whatever device code sees" has_kernels hidden.cu _Z1kILi2EEvv
check "a class that only the host has is refused" refuses "^bad.cu:1:36: error: .*'n::Host', which is declared only when" \
    'template <class T> __global__ void k() {} namespace n {}
#ifndef __CUDA_ARCH__
namespace n { struct Host; }
void run() { k<n::Host><<<1, 1>>>(); }
#endif'
check "a kernel that only the host has is refused" refuses "^bad.cu:3:17: error: kernel 'k' is defined only when\|overload of kernel 'k'" \
    '__global__ void k(int) {}
#ifndef __CUDA_ARCH__
__global__ void k(float) {}
#endif'
