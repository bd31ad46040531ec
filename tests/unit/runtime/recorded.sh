# Sourced by the tests that run the programs in recorded/. Their form is that of tests/programs/recorded/README.md.
recorded=tests/unit/runtime/recorded

# build_program SOURCE: for both generations, as $work/NAME.
build_program() {
    "$barracuda" --gfx1100 --gfx1201 -std=c++17 "$1" $(sed -n 's|^//! flags ||p' "$1") -o "$work/$(basename "$1" .cu)"
}

# prints_as_recorded NAME [RUNNER...]
prints_as_recorded() {
    name=$1
    shift
    "$@" timeout 100 "$work/$name" >"$work/$name.printed" &&
        awk -v recording="$recorded/$name.out" '{ print ((getline line <recording) > 0 && line ~ /^~ / ? line : $0) }' \
            "$work/$name.printed" | diff "$recorded/$name.out" -
}
