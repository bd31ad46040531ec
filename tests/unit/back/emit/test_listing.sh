#!/bin/sh
# For every case, llvm-mc must turn the text of --amdgpu into the code that --amdgpu-bin writes.
# The two generations take the cases in turn.
. tests/support/check.sh
. tests/support/llvm.sh

# The words of each instruction, less the padding and the two halves of each address, which the linker fills in.
words_in() {
    "$llvm_objdump" -d "$work/$1"/* | awk -F '// [0-9A-F]*: ' '
        /file format/ { sub(/.*\//, ""); print }
        NF < 2 || /s_code_end/ { next }
        /s_getpc_b64/ { halves = 2 }
        halves && /s_add/ { halves--; $2 = substr($2, 1, 8) }
        { sub(/ *<.*/, "", $2); print $2 }' >"$work/$1.words"
}

reassembles() {
    rm -rf "$work/ours" "$work/theirs" && mkdir "$work/ours" "$work/theirs"
    for source in $(ls tests/programs/cases/*.cu | awk -v turn="$turn" 'NR % 2 == turn'); do
        "$barracuda" --amdgpu "--$1" "$source" -o "$work/listing.s" &&
            "$barracuda" --amdgpu-bin "--$1" "$source" -o "$work/ours/${source##*/}" &&
            "$llvm_mc" -triple=amdgcn-amd-amdhsa "-mcpu=$1" -mattr=+real-true16 -filetype=obj "$work/listing.s" \
                -o "$work/theirs/${source##*/}" || return 1
    done
    words_in ours && words_in theirs && grep -q BFB00000 "$work/ours.words" &&
        diff -u -F 'file format' "$work/ours.words" "$work/theirs.words"
}

turn=0
for processor in gfx1100 gfx1200; do
    if [ -n "$llvm_mc" ]; then
        check "listings reassemble on $processor" reassembles $processor
    else
        skip "listings reassemble on $processor" "$llvm_remedy"
    fi
    turn=1
done
