# What users stored with a release must still open, and the names that it offered must still exist.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

scales() {
    "$BUILD/bin/barracuda-run" "$1" scale --block 4 i32x4:1,2,3,4 | grep '3 6 9 12'
}

names_its_line() {
    BARRACUDA_CHECK=mem "$BUILD/bin/barracuda-run" "$1" scale --block 5 i32x4 2>&1 | grep 'stored.cu:9, in scale'
}

compiles_and_scales() {
    rm -f "$work/from-ir.hsaco"
    "$barracuda" --amdgpu-bin --verify "$1" -o "$work/from-ir.hsaco" && scales "$work/from-ir.hsaco"
}

# has_all LIST: every line of the file is in the standard input too.
has_all() {
    cat >"$work/present"
    test -s "$1" && ! grep -vxF -f "$work/present" "$1"
}

has_symbols() {
    nm -D --defined-only "$BUILD"/lib/*.so.0 | awk 'NF == 3 { print $3 }' | has_all "$1"
}

# The compiler stops at the first option that it does not know, which must be the one that never existed.
has_options() {
    while read -r option; do
        "$barracuda" "--$option" x --never-an-option >"$work/said" 2>&1
        grep -q error "$work/said" && ! grep -F "unknown option '--$option'" "$work/said" || return
    done <"$1"
}

# The program prints nothing, so the profile shows that its kernel ran.
links_and_runs() {
    rm -f "$work/program"
    "$barracuda" --gfx1100 "$1" -o "$work/program" && BARRACUDA_PROFILE=1 "$work/program" 2>"$work/profile" &&
        grep scale "$work/profile"
}

for release in tests/product/stored/*/; do
    check "${release}bundle.hsaco runs" scales "${release}bundle.hsaco"
    check "${release}lines.hsaco has its lines" names_its_line "${release}lines.hsaco"
    check "${release}stored.ir compiles" compiles_and_scales "${release}stored.ir"
    check "${release}symbols.txt are exported" has_symbols "${release}symbols.txt"
    check "${release}options.txt are known" has_options "${release}options.txt"
    for object in "$release$(uname -m)"/*.o; do
        if [ -f "$object" ] && command -v c++ >/dev/null; then
            check "$object links and runs" links_and_runs "$object"
        elif [ -f "$object" ]; then
            skip "$object" "apt-get install g++"
        fi
    done
done
