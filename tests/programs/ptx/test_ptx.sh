# More inline PTX. README.md says where the expected text comes from.
. tests/support/check.sh
export FOLDER=tests/programs/ptx BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"
sh tests/programs/recorded/test_recorded.sh
FLAGS=-ftz=true sh tests/programs/recorded/test_recorded.sh float convert half
FLAGS=-O0 sh tests/programs/recorded/test_recorded.sh exit syntax

exits_from_another_file() {
    echo '__device__ int odd(int x) { if (x % 2 == 0) asm("exit;"); return x; }' >"$work/odd.cu"
    echo '#include <cstdio>
        __device__ int odd(int x);
        __global__ void k() { printf("%d", odd(threadIdx.x)); }
        int main() { k<<<1, 6>>>(); return cudaDeviceSynchronize(); }' >"$work/main.cu"
    cd "$work" && "$barracuda" -dc odd.cu && "$barracuda" -dc main.cu && "$barracuda" odd.o main.o -o program &&
        [ "$(./program)" = 135 ]
}
! command -v c++ >/dev/null || check "exit in a function of another file" exits_from_another_file
