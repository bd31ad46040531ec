# Whole programs that check themselves, on the simulator. tests/gpu.sh runs them on a GPU.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

if ! command -v c++ >/dev/null; then
    skip "whole programs that check the runtime" 'apt-get install g++'
    exit
fi

# passes NAME
passes() {
    "$barracuda" --gfx1100 --gfx1200 --verify "tests/unit/runtime/programs/$1.cu" -o "$work/$1" && "$work/$1"
}

for name in allocation_forms heap textures; do
    check "the program $name" passes $name
done
export BARRACUDA_SIM_DEVICES=2
for name in devices orders transfers; do
    check "the program $name on two devices" passes $name
done
check "the example of a whole program" make -C examples run-program PREFIX="$BUILD" OUT="$work/examples"
