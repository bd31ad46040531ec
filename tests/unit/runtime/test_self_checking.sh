# Whole programs that check themselves, on the simulator. tests/gpu.sh runs them on a GPU.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

if ! command -v c++ >/dev/null; then
    skip "whole programs that check the runtime" 'apt-get install g++'
    exit
fi

# passes NAME [ARGUMENT]
passes() {
    source=tests/unit/runtime/programs/$1.cu
    "$barracuda" --gfx1100 --gfx1200 --verify "$source" $(sed -n 's|^//! flags ||p' "$source") -o "$work/$1" && "$work/$1" ${2:-}
}

for name in allocation_forms bus_atomics driver_arrays graph_conditions graph_nodes heap small_calls textures; do
    check "the program $name" passes $name
done
check "the program children" passes children thorough

# lists LINE SETTING...: what a program finds, with these in its environment.
lists() {
    line=$1
    shift
    env "$@" "$work/small_calls" list | tee /dev/stderr | grep -qx "$line"
}
check "devices are chosen and ordered" lists 'cudaSuccess 3 1' BARRACUDA_SIM_DEVICES=3 CUDA_VISIBLE_DEVICES=2,0
check "a list ends at an absent device" lists 'cudaSuccess 2' BARRACUDA_SIM_DEVICES=3 CUDA_VISIBLE_DEVICES=1,7,0
check "too many devices are refused" lists cudaErrorNoDevice BARRACUDA_SIM_DEVICES=17
check "so are no threads" lists cudaErrorNoDevice BARRACUDA_SIM_THREADS=0
check "and an unknown choice of translation" lists cudaErrorNoDevice BARRACUDA_SIM_TRANSLATE=sometimes

export BARRACUDA_SIM_DEVICES=2
for name in devices orders transfers; do
    check "the program $name on two devices" passes $name
done
check "the example of a whole program" make -C examples run-program PREFIX="$BUILD" OUT="$work/examples"
