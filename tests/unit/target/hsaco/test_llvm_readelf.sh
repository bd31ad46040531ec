# LLVM's own reader must accept our ELF structures, and verify our metadata against its schema.
. tests/support/check.sh
. tests/support/llvm.sh

reads_cleanly() {
    "$barracuda" --amdgpu-bin "--$1" tests/unit/runtime/kernels.cu -o "$work/$1.hsaco" &&
        "llvm-readelf${llvm_objdump#llvm-objdump}" --all --hash-symbols "$work/$1.hsaco" >"$work/report" 2>&1 || return 1
    grep -q "amdhsa.target: *amdgcn-amd-amdhsa--$1" "$work/report" && grep -q hidden_dynamic_lds_size "$work/report" &&
        ! grep -iE 'warning|error|invalid' "$work/report"
}

for processor in gfx1100 gfx1200; do
    if [ -n "$llvm_objdump" ]; then
        check "llvm-readelf accepts a code object for $processor" reads_cleanly $processor
    else
        skip "llvm-readelf accepts a code object for $processor" "$llvm_remedy"
    fi
done
