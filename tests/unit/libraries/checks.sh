# Sourced after check.sh: the libraries' tests, on the simulator or through a runner such as the rig.
. tests/unit/runtime/recorded.sh
libraries=tests/unit/libraries

# recorded_libraries TITLE [RUNNER...]: the programs of recorded/ print what they printed on NVIDIA hardware.
recorded_libraries() (
    recorded=$libraries/recorded title=$1
    shift
    for source in $recorded/*.cu; do
        name=$(basename "$source" .cu)
        [ -f "$work/$name" ] || build_program "$source"
        check "$name on $title" prints_as_recorded "$name" "$@"
    done
)

# library_properties PROCESSOR [RUNNER...]: each program prints its own checks. Each processor has its own seed, and
# the simulator becomes the one that the program's only kernel is built for.
library_properties() (
    processor=$1
    shift
    "$barracuda" "--$processor" -c $libraries/own_kernel.cu -o "$work/own_kernel.o" || exit
    for source in $libraries/*/*.cu; do
        case $source in */recorded/*) continue ;; esac
        name=$(basename "$(dirname "$source")")-$(basename "$source" .cu)
        { [ -f "$work/$name.o" ] || "$barracuda" --gfx1100 -std=c++17 -c "$source" -o "$work/$name.o"; } &&
            "$barracuda" "$work/$name.o" "$work/own_kernel.o" $(sed -n 's|^//! flags ||p' "$source") -o "$work/$name" &&
            "$@" env SEED="${SEED:-${processor#gfx}}" timeout 300 "$work/$name" >"$work/printed" ||
            echo "FAIL $name" >>"$work/printed"
        sed -E "s/^(ok|FAIL) .*/& in $name on $processor/" "$work/printed"
        rm "$work/printed"
    done
)
