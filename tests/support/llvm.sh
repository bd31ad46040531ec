# Sourced after check.sh. Sets $llvm_objdump and $llvm_mc from the newest LLVM of version 19 or later, or to nothing.
llvm_remedy='apt-get install llvm-19, or a later one'
llvm_objdump=
llvm_mc=
for llvm_suffix in '' -19 -20 -21 -22 -23 -24 -25; do
    llvm_version=$("llvm-objdump$llvm_suffix" --version 2>/dev/null | sed -n 's/.*LLVM version \([0-9]*\).*/\1/p')
    if [ "${llvm_version:-0}" -ge 19 ]; then
        llvm_objdump=llvm-objdump$llvm_suffix
        llvm_mc=llvm-mc$llvm_suffix
    fi
done
