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

# A reader of that release's profile finds each key with its value. The profile is of lines.hsaco, beside it.
profiles_alike() {
    export BARRACUDA_PROFILE="json:$work/profile.json"
    scales "${1%/*}/lines.hsaco" && tr ',{}[]' '\n\n\n\n\n' <"$1" >"$work/keys" &&
        tr ',{}[]' '\n\n\n\n\n' <"$work/profile.json" | has_all "$work/keys"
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

# A release's folder has every kind of file. One that is named for a version of a format has just those.
for file in tests/product/stored/*/*.* tests/product/stored/*/"$(uname -m)"/*.o; do
    case $file in
    */bundle.hsaco) check "$file runs" scales "$file" ;;
    */lines.hsaco) check "$file has its lines" names_its_line "$file" ;;
    */profile.json) check "$file has its keys still" profiles_alike "$file" ;;
    *.ir) check "$file compiles" compiles_and_scales "$file" ;;
    */symbols.txt) check "$file are exported" has_symbols "$file" ;;
    */options.txt) check "$file are known" has_options "$file" ;;
    */\*.o) ;;
    *.o)
        if command -v c++ >/dev/null; then
            check "$file links and runs" links_and_runs "$file"
        else
            skip "$file" "apt-get install g++"
        fi
        ;;
    *) check "$file is of a known kind" false ;;
    esac
done
