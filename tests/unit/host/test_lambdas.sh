# Extended lambdas: both halves agree on what each holds, or the error is at the user's line.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/host
cd "$work" || exit

random_captures() {
    awk -v seed="$2" -v count=25 -f "$here/captures.awk" >captures.cu &&
        builds_and_prints "all agree" -ccbin "$1" -w -std=c++17 --extended-lambda -I"$here" captures.cu
}

for compiler in g++ clang++; do
    if ! command -v $compiler >/dev/null; then
        skip "extended lambdas with $compiler" "apt-get install g++ clang"
        continue
    fi
    check "each kind of function and of local name, with $compiler" builds_and_prints "51 checks" \
        -ccbin $compiler -std=c++17 --extended-lambda -Werror all-warnings "$here/lambdas.cu"
    for seed in ${SEEDS:-1}; do
        check "random captures $seed, with $compiler" random_captures $compiler "$seed"
    done
done

command -v c++ >/dev/null || exit 0
# The names are those that nvcc 13.0 gives these kernels.
cat >names.cu <<'END'
template <class F> __global__ void k(F f) { f(1); }
template <class T, int N> void g(T *p) { k<<<1, 1>>>([=] __device__(int i) { p[i] = N; }); }
struct S { int *p; void m() const { k<<<1, 1>>>([*this] __host__ __device__(int i) { p[i] = 1; }); } };
int main()
{
    int *p = nullptr;
    [&](int) { k<<<1, 1>>>([=] __device__(int i) { p[i] = 2; }); }(0);
    k<<<1, 1>>>([=] __device__(long i) { p[i] = 3; });
    k<<<1, 1>>>([=] __device__(int i) { p[i] = 4; });
    g<int, 5>(p), S().m();
}
END
has_names() {
    "$barracuda" --amdgpu-bin -Xptxas -v names.cu 2>&1 |
        sed -n 's/^barracuda: \([^ ]*\) on .*/\1/p' | LC_ALL=C sort >found && printf '%s\n' "$@" | diff - found
}
check "kernels alone need no option, and have nvcc's names" has_names \
    _Z1kIZ1gIiLi5EEvPT_EUliE_EvS1_ _Z1kIZ4mainEUliE0_EvT_ _Z1kIZ4mainEUllE_EvT_ _Z1kIZNK1S1mEvEUliE_EvT_ _Z1kIZZ4mainENKUliE_clEiEUliE_EvT_

# Both files have a static function of one name, and share the others.
cat >shared.cuh <<'END'
template <class F> __global__ void k(F f) { f(); }
__device__ int weigh(int x);
inline void add(int *p, int n) { k<<<1, 1>>>([=] __device__ { *p += weigh(n); }); }
template <class T> void add_size(int *p) { k<<<1, 1>>>([=] __device__ { *p += sizeof(T); }); }
void from_other(int *p);
END
cat >other.cu <<'END'
#include "shared.cuh"
__device__ int weigh(int x) { return 10 * x; }
static void own(int *p) { k<<<1, 1>>>([=] __device__ { *p += 1000; }); }
void from_other(int *p) { own(p), add(p, 1), add_size<short>(p); }
END
cat >main.cu <<'END'
void first(int *p) { [=] __host__ __device__ { *p = 0; }(); }
#include "shared.cuh"
static void own(int *p) { char n = 100; k<<<1, 1>>>([=] __device__ { *p += n; }); }
int main()
{
    int *p;
    cudaMallocManaged(&p, sizeof *p);
    first(p), own(p), add(p, 2), add_size<short>(p), from_other(p);
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
END
check "lambdas in relocatable device code, in C++11" builds_and_prints 1134 -rdc=true -std=c++11 --extended-lambda main.cu other.cu

cat >cxx20.cu <<'END'
#include <concepts>
template <class F> __global__ void k(F f) { f(2); }
template <class T> requires(sizeof(T) > 1) && (sizeof(T) < 8) void add(T *p) { k<<<1, 1>>>([=] __device__(int n) { *p += n; }); }
void multiply(std::integral auto *p) { k<<<1, 1>>>([=]<class N> __device__(N n) { *p *= n * sizeof(N); }); }
int main()
{
    int *p;
    cudaMallocManaged(&p, sizeof *p);
    *p = 1;
    add(p), multiply(p);
    k<<<1, 1>>>([=] __device__(std::integral auto n) { *p -= n; });
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
END
check "lambdas in C++20" builds_and_prints 22 -std=c++20 --extended-lambda cxx20.cu

cat >layout.cu <<'END'
template <class F> __global__ void k(F f) { f(); }
#ifdef __CUDA_ARCH__
struct S { int a, b; };
#else
struct S { int b, a; };
#endif
void run(S *s) { k<<<1, 1>>>([=] __device__ { s->a = 1; }); }
END
is_refused() {
    ! "$barracuda" --extended-lambda -c layout.cu 2>errors && grep "error: .* layout of 'S', whose member" errors
}
check "what a capture points to must be laid out alike" is_refused
