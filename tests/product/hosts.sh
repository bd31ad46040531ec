#!/bin/sh
# Other hosts, each with a build of its own, so this is not part of `make test`:
#
#   tests/product/hosts.sh same OTHER_BUILD   that build, made by another C compiler, gives the same code objects as $BUILD
#   tests/product/hosts.sh aarch64            a cross build passes the cases under qemu
. tests/support/check.sh

gives_same_bytes() {
    for source in tests/programs/cases/*.cu; do
        "$barracuda" --amdgpu-bin --gfx1100 --gfx1200 "$source" -o "$work/ours" &&
            "$1/bin/barracuda" --amdgpu-bin --gfx1100 --gfx1200 "$source" -o "$work/theirs" &&
            cmp "$work/ours" "$work/theirs" || { echo "in $source" && return 1; }
    done
}

passes_on_aarch64() {
    cross=$BUILD/aarch64
    emulator='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    make -s -j2 BUILD="$cross" CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS='-O1 -Werror' \
        EMULATOR="$emulator" "$cross/bin/barracuda" "$cross/tests/programs/cases/run_case" || return 1
    for program in bin/barracuda tests/programs/cases/run_case; do
        mkdir -p "$work/wrapped/${program%/*}"
        printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$cross/$program" >"$work/wrapped/$program"
        chmod +x "$work/wrapped/$program"
    done
    BUILD=$work/wrapped sh tests/programs/cases/run.sh '*' >"$work/cases" || { grep -v '^ok ' "$work/cases" && return 1; }
}

case ${1:-} in
same) gives_same_bytes "$2" ;;
aarch64) passes_on_aarch64 ;;
*) sed -n '2,5s/^# *//p' "$0" && exit 2 ;;
esac
