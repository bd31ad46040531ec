#!/bin/sh
# Compiles cases and runs them through the loader, on the simulator unless BARRACUDA_DEVICE says otherwise.
#
#   tests/programs/cases/run.sh [-a PROCESSORS] [-f FLAGS] [-c COMMAND] [-d] CASE...
#
# CASE is a name or pattern in tests/programs/cases, such as 'flow-*', or the path of a .cu file.
#   -a  processors, separated by commas (default gfx1100,gfx1200)
#   -f  more flags for the compiler
#   -c  another compiler's command, in which {arch}, {src} and {out} are replaced
#   -d  also require llvm-objdump to decode every word
. tests/support/check.sh
export BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"

processors=gfx1100,gfx1200
flags=
compiler='"$barracuda" --amdgpu-bin --verify --offload-arch={arch} {src} -o {out}'
decodes=false
while getopts a:f:c:d option; do
    case $option in
    a) processors=$OPTARG ;;
    f) flags=$OPTARG ;;
    c) compiler=$OPTARG ;;
    d) decodes=true && . tests/support/llvm.sh ;;
    *) exit 2 ;;
    esac
done
shift $((OPTIND - 1))
compiler=$(printf '%s\n' "$compiler" | sed 's/{arch}/"$processor"/g; s/{src}/"$source"/g; s/{out}/"$code"/g')
code=$work/case.hsaco
time_limit='timeout 60'

passes() {
    rm -f "$code"
    eval "$time_limit $compiler $flags" && $time_limit "$BUILD/tests/programs/cases/run_case" "$source" "$code" || {
        echo "(exit status $?)"
        return 1
    }
    if $decodes; then
        "$llvm_objdump" -d "$code" >"$work/listing" && ! grep -iE '<unknown>|\.long|invalid' "$work/listing"
    fi
}

for pattern; do
    case $pattern in *.cu) ;; *) pattern=tests/programs/cases/$pattern.cu ;; esac
    for source in $pattern; do
        for processor in $(echo "$processors" | tr , ' '); do
            check "$(basename "$source" .cu) $processor${flags:+ $flags}" passes
        done
    done
done | awk '{ print; fflush() } /^FAIL / { failed = 1 } END { exit failed || !NR }'
