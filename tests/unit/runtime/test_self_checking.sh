# Whole programs that check themselves: on the simulator, and through the HSA test double where it is built.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
double=$BUILD/tests/unit/runtime/hsa_double

if ! command -v c++ >/dev/null; then
    skip "textures and the device heap" 'apt-get install g++'
    exit
fi

# passes NAME
passes() {
    "$barracuda" --gfx1100 --gfx1200 --verify "tests/unit/runtime/programs/$1.cu" -o "$work/$1" && "$work/$1"
}

for name in allocation_forms heap textures; do
    check "the program $name" passes $name
    # A double that was built with a sanitizer cannot be loaded into a program that was not.
    if [ -f "$double/libhsa-runtime64.so.1" ] && ! nm -u "$double/libhsa-runtime64.so.1" | grep -q '__[at]san'; then
        check "the program $name through HSA" env LD_LIBRARY_PATH="$double" BARRACUDA_DEVICE=hsa HSA_DOUBLE_GPU=gfx1200 "$work/$name"
    fi
done
check "the example of a whole program" make -C examples run-program PREFIX="$BUILD" OUT="$work/examples"
