# Whole programs must print what they printed on NVIDIA hardware, on both generations. README.md has the format.
#
#   sh tests/programs/recorded/test_recorded.sh [PATTERN...]      such as 'ptx-*'; by default, every program
#
# FOLDER names another folder of the same format, PROCESSORS other processors, and FLAGS further arguments.
. tests/support/check.sh
export BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"
folder=${FOLDER:-tests/programs/recorded}

# Copies its input, but for the lines that the recording leaves open.
with_open_lines_of() {
    awk -v recording="$1" '{ print ((getline recorded <recording) > 0 && recorded ~ /^~ / ? recorded : $0) }'
}

prints_as_recorded() {
    recording=${source%.cu}.out
    "$barracuda" "--$processor" --verify -std=c++17 ${FLAGS:-} "$source" $(sed -n 's|^//! flags ||p' "$source") -o "$work/program" &&
        (ulimit -t 60 && "$work/program" >"$work/printed") &&
        with_open_lines_of "$recording" <"$work/printed" | diff "$recording" -
}

if ! command -v c++ >/dev/null; then
    skip "the recorded programs" "apt-get install g++"
    exit
fi
[ $# -gt 0 ] || set -- '*'
for pattern; do
    for source in $folder/$pattern.cu; do
        for processor in ${PROCESSORS:-gfx1100 gfx1201}; do
            check "$(basename "$source" .cu) $processor${FLAGS:+ $FLAGS}" prints_as_recorded
        done
    done
done
