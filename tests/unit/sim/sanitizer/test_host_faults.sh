# The host's own mistakes are reported, and their correct twins are not.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim BARRACUDA_CHECK=all
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0
source=tests/unit/sim/sanitizer/host.cu
ulimit -c 0

if ! command -v c++ >/dev/null; then
    skip "the faults of the host's code" 'apt-get install g++'
    exit
fi
"$barracuda" --gfx1100 -lineinfo $source -o "$work/program" || exit 1

# ends STATUS WORDS...
ends() {
    wanted=$1
    shift
    "$work/program" "$@" >/dev/null 2>"$work/errors" </dev/null
    status=$?
    cat "$work/errors"
    [ $status = "$wanted" ]
}

ends_silently() { ends "$@" && ! grep -q 'barracuda: [ew]' "$work/errors"; }

# is_told SCENARIO STATUS 'TEXT|TEXT...'
is_told() {
    ends "$2" "$1" || return 1
    echo "$3" | tr '|' '\n' | while read -r text; do
        grep -qF "$text" "$work/errors" || exit 1
    done
}

sed -n 's|^// run ||p' $source | while read -r name status texts; do
    check "$name is reported" is_told "$name" "$status" "$texts"
    check "$name has a twin that passes" ends_silently 0 fixed "$name"
done

check "allocations that cannot all be hidden still work" ends_silently 0 many_allocations
check "another crash is left alone" ends_silently 139 crashes_by_itself
BARRACUDA_CHECK=mem,race,init,sync
check "api can be left out" ends_silently 0 block_too_large
