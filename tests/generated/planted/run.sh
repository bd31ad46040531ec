# run.sh [TEXT]: builds a compiler with each planted bug whose name holds TEXT, and hunts until each judge has caught it.
. tests/support/check.sh
. tests/generated/planted/bugs.sh

# The archive's own copy of the file is not linked, since this one comes first.
build_planted() {
    $CC -std=c99 -D_XOPEN_SOURCE=700 -Isrc -I. -Iinclude -w "$work/planted.c" "$BUILD/obj/src/driver/main.o" \
        "$BUILD/obj/internal.a" -lm -lpthread -ldl -o "$work/bin/barracuda"
}

# hunt JUDGE: prints the first failure. The search for a wrong result goes on past kernels that crash the compiler.
hunt() {
    verify= checks= seed=1
    case $1 in verify) verify=--verify ;; isa) checks=isa ;; esac
    while ! BARRACUDA_CHECK=$checks COMPILER="$work/bin/barracuda --amdgpu-bin $verify" \
        "$BUILD/tests/generated/random/hunt" "$work" "$seed" $((${MOST_KERNELS:-1000} + 1 - seed)) --no-shrink --first \
        >"$work/failure" && [ "$1" = results ] && grep -q 'crashed' "$work/failure"; do
        seed=$(awk '{ print $4 + 1; exit }' "$work/failure")
    done
    cat "$work/failure"
}

try_bug() {
    case $name in *"$1"*) ;; *) return ;; esac
    build_planted || judges="build"
    for judge in $judges; do
        hunt "$judge" >"$work/outcome"
        case $judge in results) sign="wrong result" ;; verify) sign="internal error" ;; *) sign='\[isa\]' ;; esac
        if grep -q "$sign" "$work/outcome"; then
            echo "ok $judge, at kernel $(awk '{ print $4; exit }' "$work/outcome"): $name"
        else
            sed 's/^/  /' "$work/outcome"
            echo "FAIL $judge: $name"
        fi
    done
}

mkdir "$work/bin"
ln -s "$(cd "$BUILD" && pwd)/include" "$work/include"
each_bug try_bug "${1:-}" | summarise
