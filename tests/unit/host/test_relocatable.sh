# Device code that is linked across files.
. tests/support/check.sh
if ! command -v c++ >/dev/null; then
    skip "relocatable device code" "apt-get install g++"
    exit
fi
export BARRACUDA_DEVICE=sim
cd "$work" || exit

# Each file has a kernel, a variable and a type of its own under the same names, and both use one template.
cat >common.h <<'END'
extern __device__ int total;
extern __constant__ int weights[2];
__device__ int weigh(int x);
void add_from_library();
template <class F> __device__ __noinline__ int apply(F f) { return f(); }
static __device__ int own = OWN;
namespace { struct Source { __device__ int operator()() const { return OWN; } }; }
static __global__ void add_own() { total += weigh(own) + apply(Source()); }
END
cat >library.cu <<'END'
#define OWN 100
#include "common.h"
__device__ int total = 5;
__constant__ int weights[2];
__device__ int weigh(int x) { return x * weights[1]; }
void add_from_library() { add_own<<<1, 1>>>(); }
END
cat >main.cu <<'END'
#define OWN 1
#include "common.h"
int main()
{
    int values[2] = {0, 10}, sum = 0;
    cudaMemcpyToSymbol(weights, values, sizeof values);
    add_own<<<1, 1>>>();
    add_from_library();
    return cudaMemcpyFromSymbol(&sum, total, sizeof sum) != cudaSuccess || sum != 5 + 11 + 1100;
}
END

check "-rdc=true links sources in one step" "$barracuda" --verify -rdc=true --gfx1100 --gfx1200 main.cu library.cu -run

with_shared_library_state() {
    echo '__device__ void *take() { printf("%d", clock() != -1); return malloc(8); }' >take.cu
    echo '__device__ void *take(); __global__ void k() { void *p = take(); free(p); printf("%d", p && clock() != -1); }
          int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }' >give.cu
    "$barracuda" -rdc=true take.cu give.cu -o both && test "$(./both)" = 11
}
check "several files may print, allocate and read the clock" with_shared_library_state

from_an_archive() {
    "$barracuda" -dc main.cu && "$barracuda" -dc library.cu && ar rcs libparts.a library.o &&
        "$barracuda" main.o -L. -lparts -o app && ./app && ! grep -q "barracuda device code" app
}
check "-dc objects link from an archive, and leave no IR in the program" from_an_archive

with_the_host_linker() {
    "$barracuda" -dlink main.o libparts.a -o linked.o &&
        c++ main.o linked.o libparts.a "$BUILD/lib/libcudart_static.a" -lpthread -ldl -o app && ./app
}
check "-dlink makes an object for the host linker" with_the_host_linker

fails_with() {
    pattern=$1
    shift
    ! "$barracuda" -dlink "$@" -o bad.o 2>errors && cat errors && grep -q "$pattern" errors && test ! -e bad.o
}
check "an undefined function is reported at its use" fails_with "common.h:8:.* error: .*'weigh.* not defined" main.o
echo '__device__ int weigh(int x) { return x; }' >twice.cu
check "a second definition names both files" fails_with "twice.cu:1:.* error: .*defined twice" -rdc=true main.o library.o twice.cu
LC_ALL=C sed 's/return$/xxxxxx/' main.o >damaged.o
check "damaged device code is an error" fails_with "device code in 'damaged.o' is damaged" damaged.o library.o

# Each file launches a kernel of its own under one name, and one launches the other's.
own_child='static __global__ void own(int *sum) { *sum = *sum * 10 + DIGIT; }'
echo "$own_child __global__ void child(int *sum) { own<<<1, 1>>>(sum); }" | sed s/DIGIT/1/ >child.cu
echo "$own_child __global__ void child(int *); __managed__ int sum;
      __global__ void parent() { child<<<1, 1>>>(&sum); own<<<1, 1>>>(&sum); }
      int main() { parent<<<1, 1>>>(); return cudaDeviceSynchronize() || sum != 12; }" | sed s/DIGIT/2/ >parent.cu
check "a kernel launches another file's" "$barracuda" --verify -rdc=true parent.cu child.cu -run
check "a child that no file defines is an error" fails_with "parent.cu:1:.* error: .*'child.* no file defines" -rdc=true parent.cu
echo '__device__ void f(); __global__ void k() { f<<<1, 1>>>(); } __global__ void call() { k(); }' >misused.cu
check "only a kernel can be launched" fails_with "error: only a __global__ function" -rdc=true misused.cu
check "and a kernel cannot be called" grep -q "error: 'k.* is a kernel" errors
