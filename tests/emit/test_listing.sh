#!/bin/sh
# For every case, llvm-mc must turn the text of --amdgpu into the code that --amdgpu-bin writes.
. tests/support/check.sh
. tests/support/llvm.sh

# The assembler leaves zeros where the linker puts an address, so only the bytes of a relocation may differ.
has_same_code() {
    "$objcopy" -O binary -j .text "$work/ours.hsaco" "$work/ours.bin" &&
        "$objcopy" -O binary -j .text "$work/theirs.o" "$work/theirs.bin" &&
        [ -s "$work/theirs.bin" ] || return 1
    "$llvm_objdump" -r "$work/theirs.o" >"$work/relocations"
    cmp -l "$work/ours.bin" "$work/theirs.bin" 2>/dev/null | awk '{ printf "%016x\n", int(($1 - 1) / 4) * 4 }' | uniq |
        while read -r offset; do
            grep -q "^$offset R_AMDGPU_REL32" "$work/relocations" || { echo "they differ at $offset" && exit 1; }
        done
}

reassembles() {
    for source in tests/cases/*.cu; do
        "$barracuda" --amdgpu "--$1" "$source" -o "$work/listing.s" &&
            "$barracuda" --amdgpu-bin "--$1" "$source" -o "$work/ours.hsaco" &&
            "$llvm_mc" -triple=amdgcn-amd-amdhsa "-mcpu=$1" -mattr=+real-true16 -filetype=obj "$work/listing.s" \
                -o "$work/theirs.o" && has_same_code || { echo "in $source" && return 1; }
    done
}

objcopy=llvm-objcopy${llvm_objdump#llvm-objdump}
for processor in gfx1100 gfx1200; do
    if [ -n "$llvm_mc" ]; then
        check "listings reassemble on $processor" reassembles $processor
    else
        skip "listings reassemble on $processor" "$llvm_remedy"
    fi
done
