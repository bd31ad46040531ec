#!/bin/sh
# seeds.sh TARGET FOLDER [EVERY]: makes the first inputs of a target from the tests, or from every EVERY-th of them.
set -eu
barracuda=${BUILD:-build}/bin/barracuda
target=$1 folder=$2 every=${3:-1}
mkdir -p "$folder"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

some() {
    printf '%s\n' "$@" | awk -v every="$every" '(NR - 1) % every == 0'
}

# Each statement of a C test gives a seed: its string literals, joined, after PREFIX.
strings_of() {
    awk -v stem="$folder/$(basename "$1" .c)-" -v prefix="${2:-}" -v every="$every" '
        {
            for (rest = $0; match(rest, /"([^"\\]|\\.)*"/); rest = substr(rest, RSTART + RLENGTH)) {
                if (substr(rest, 1, RSTART) ~ /[,;]/)
                    finish()
                text = text substr(rest, RSTART + 1, RLENGTH - 2)
            }
            if (rest ~ /[,;]/)
                finish()
        }
        function finish() {
            gsub(/\\\\/, "\001", text); gsub(/\\n/, "\n", text); gsub(/\\"/, "\"", text); gsub(/\001/, "\\", text)
            if (length(text) > 12 && count++ % every == 0) {
                printf "%s%s\n", prefix, text > (stem count)
                close(stem count)
            }
            text = ""
        }' "$1"
}

without_comments() {
    sed -e 's|^ *||' -e 's|^// .*||' -e 's| // .*||' -e '/^$/d' "$@"
}

# A dictionary is made of paragraphs that are good inputs themselves.
paragraphs_of_dictionary() {
    awk -v RS= -v stem="$folder/words-" '{ print > (stem NR); close(stem NR) }' "tests/generated/fuzz/words/$target.txt"
}

# keep_if_small BYTES NAME ARGUMENT...: the compiler's output is a seed, unless it is larger.
keep_if_small() {
    most=$1 name=$2
    shift 2
    "$barracuda" "$@" -o "$work/output"
    [ "$(wc -c <"$work/output")" -gt "$most" ] || cp "$work/output" "$folder/$name"
}

case $target in
preprocessor)
    paragraphs_of_dictionary
    strings_of tests/unit/front/pp/test_pp.c
    strings_of tests/unit/front/pp/test_literal.c '#if '
    cp tests/programs/cases/basic-preprocessor.cu "$folder"
    ;;
parser)
    paragraphs_of_dictionary
    for file in $(some tests/unit/front/sema/*/*.cu tests/programs/cases/*.cu tests/unit/front/lower/*.cu tests/unit/front/lower/*/*.cu tests/unit/host/*.cu); do
        [ -f "$file" ] || continue
        # The cases end with host code, which would only be skipped.
        sed -e '/#include "claims.cuh"/{r tests/unit/front/sema/accepted/claims.cuh' -e 'd;}' -e '/#include "/d' \
            -e '/^int main/,$d' "$file" | without_comments >"$folder/${file##*/}"
    done
    ;;
ir)
    paragraphs_of_dictionary
    for file in tests/unit/middle/ir/test_*.c tests/unit/middle/opt/test_corner_cases.c tests/unit/back/legalize/test_*.c; do
        strings_of "$file" 'ir 1\n'
    done
    for file in $(some tests/programs/cases/*.cu); do
        keep_if_small 6000 "${file##*/}" --ir "$file"
        keep_if_small 6000 "${file##*/}-lines" --ir -lineinfo "$file"
    done
    ;;
rewriter)
    paragraphs_of_dictionary
    for file in $(some tests/unit/host/*.cu tests/unit/front/sema/accepted/*.cu tests/programs/cases/cxx-*.cu); do
        without_comments "$file" | split -l 12 - "$folder/$(basename "$file" .cu)-"
    done
    ;;
demangler)
    paragraphs_of_dictionary
    for file in $(some tests/programs/cases/cxx-*.cu); do
        "$barracuda" --ir -O0 "$file" | tr -c 'A-Za-z0-9_' '\n' | grep '^_Z' | sort -u | head -n 12 >"$folder/${file##*/}"
    done
    ;;
code-object)
    echo '__device__ int v, *p = &v; __global__ void k(int n) { __shared__ int s[4]; s[n] = __shfl_xor_sync(n, *p, 1);
        __syncthreads(); v = s[0]; }' >"$work/small.cu"
    keep_if_small 16384 small --amdgpu-bin -lineinfo "$work/small.cu"
    keep_if_small 16384 bundle --amdgpu-bin --gfx1100 --gfx1200 "$work/small.cu"
    for file in $(some tests/programs/cases/basic-*.cu tests/programs/cases/memory-*.cu tests/programs/cases/warp-*.cu tests/programs/cases/flow-*call*.cu); do
        keep_if_small 12000 "${file##*/}" --amdgpu-bin "$file"
        keep_if_small 16384 "${file##*/}-lines" --amdgpu-bin -lineinfo "$file"
    done
    if command -v c++ >/dev/null; then
        "$barracuda" -dc "$work/small.cu" -o "$work/small.o" && cp "$work/small.o" "$folder"
    fi
    ;;
decoder)
    for file in $(some tests/programs/cases/kernel-*.cu tests/programs/cases/half-*.cu tests/programs/cases/atomic-*.cu); do
        for processor in gfx1100 gfx1200; do
            "$barracuda" --amdgpu-bin --offload-arch=$processor "$file" -o "$work/object"
            tail -c +2049 "$work/object" | head -c 3072 | split -b 48 - "$folder/${file##*/}-$processor-"
        done
    done
    ;;
esac
