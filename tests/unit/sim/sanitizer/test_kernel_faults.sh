# Each kind of fault in a kernel is found at its line, and its correct twin raises nothing.
. tests/support/check.sh
. tests/unit/sim/sanitizer/twins.sh

# compiled TEST SOURCE FLAGS...
compiled() {
    test=$1 source=$2
    shift 2
    "$barracuda" --amdgpu-bin -w "$@" "$source" -o "$work/code" && $test "$source" "$BUILD/bin/barracuda-run" "$work/code"
}

for name in mem race fences init sync; do
    source=tests/unit/sim/sanitizer/$name.cu
    for flags in '--gfx1100' '--gfx1200' '--gfx1100 -O0' '--gfx1200 -O0'; do
        check "$name: the faults are found with $flags" compiled finds_as_marked "$source" -lineinfo $flags
    done
    for flags in '--gfx1200 -lineinfo' '--gfx1100 -lineinfo -O0' '--gfx1100'; do
        check "$name: the twins pass with $flags" compiled finds_nothing "$source" -DFIXED $flags
    done
done
check "GFX12's fences are recognised without lines" compiled finds_nothing tests/unit/sim/sanitizer/fences.cu -DFIXED --gfx1200
