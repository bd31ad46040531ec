# Which Thrust, CUB and libcu++ a program gets. Each CCCL here is a mock-up with a number of its own; versions.sh tries
# the real ones.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim XDG_CACHE_HOME="$work/cache"
if ! command -v c++ >/dev/null; then
    skip "finding CCCL" "apt-get install g++"
    exit
fi

# mock FOLDER NUMBER: with a header beside it that is not CCCL's.
mock() {
    mkdir -p "$1/thrust"
    echo "#define THRUST_VERSION $2" >"$1/thrust/version.h"
    echo '#error this lies beside CCCL' >"$1/beside.h"
}
mock "$work/named/include" 200805
mock "$work/conda env/include" 200302
mock "$work/newer/include/cccl" 300200
mock "$work/clone/thrust" 300001
mock "$work/vendored" 101702
mock "$work/toolkit/include" 200400
touch "$work/toolkit/include/cuda_runtime_api.h" "$work/toolkit/include/vector_types.h"
rm "$work/newer/include/cccl/beside.h" "$work/clone/thrust/beside.h" "$work/vendored/beside.h"

cat >"$work/version.cu" <<'END'
#include <thrust/version.h>
#if __has_include(<beside.h>)
#include <beside.h>
#endif
extern "C" __global__ void k(int *out) { *out = THRUST_VERSION; }
int main()
{
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    k<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    printf("%d %d\n", THRUST_VERSION, *out);
}
END

# gets NUMBER NAMED [FLAG...]: both halves see that CCCL when BARRACUDA_CCCL is NAMED.
gets() {
    number=$1
    export BARRACUDA_CCCL="$2" CONDA_PREFIX="$work/conda env"
    shift 2
    builds_and_prints "$number $number" "$work/version.cu" "$@"
}
check "BARRACUDA_CCCL names a prefix, and comes before conda" gets 200805 "$work/named"
check "or a folder of headers" gets 200805 "$work/named/include"
check "or the layout of CUDA 13" gets 300200 "$work/newer"
check "or a clone of the repository" gets 300001 "$work/clone"
check "a conda environment is searched" gets 200302 ""
check "-I comes first" gets 101702 "$work/named" -I "$work/vendored"
check "so does -isystem" gets 101702 "$work/named" -isystem "$work/vendored"
check "of another toolkit's headers, only CCCL is taken" gets 200400 "$work/named" -I "$work/toolkit/include"

kernels_alone() {
    BARRACUDA_CCCL=$work/named "$barracuda" --amdgpu-bin "$work/version.cu" -o "$work/k.hsaco" &&
        "$BUILD/bin/barracuda-run" "$work/k.hsaco" k i32x1 | grep -w 200805
}
check "--amdgpu-bin gets it too" kernels_alone

# fails_with NAMED TEXT SOURCE
fails_with() {
    printf '%b\n' "$3" >"$work/bad.cu"
    for action in -c --amdgpu-bin; do
        ! BARRACUDA_CCCL=$1 "$barracuda" $action "$work/bad.cu" -o "$work/none" 2>"$work/errors" &&
            grep "$2" "$work/errors" && [ ! -e "$work/none" ] || return
    done
}
check "without CCCL, Thrust is an error that says how to install it" fails_with none 'conda install' '#include <thrust/sort.h>'
check "so is what the small CUB lacks" fails_with none 'conda install' \
    '#include <cub/cub.cuh>\n__global__ void k() { cub::WarpMergeSort<int, 4> sorter; }'
check "the small CUB never serves beside a real CCCL" fails_with "$work/named" 'cannot find header <cub/cub.cuh>' '#include <cub/cub.cuh>'
check "a folder without CCCL is an error" fails_with "$work" 'BARRACUDA_CCCL is' '#include <cub/cub.cuh>'

doctor_says() {
    BARRACUDA_CCCL=$1 "$barracuda" --doctor | grep "CCCL .*$2"
}
check "--doctor names the version in use" doctor_says "$work/named" "2.8.5 in $work/named/include"
check "or the small headers" doctor_says none small
