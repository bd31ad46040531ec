# barracuda-run, the libraries as files, and the examples.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
kernels=$BUILD/tests/unit/runtime/kernels-gfx1200.hsaco

# prints OUTPUT WORD...
prints() {
    wanted=$1
    shift
    got=$("$BUILD/bin/barracuda-run" "$kernels" "$@") && echo "$got" && [ "$got" = "$wanted" ]
}

# refuses MESSAGE WORD...
refuses() {
    message=$1
    shift
    "$BUILD/bin/barracuda-run" "$@" 2>"$work/error"
    [ $? -eq 1 ] && grep -F -e "$message" "$work/error"
}

files_round_trip() {
    prints '' add --block 2 f32x2:1,2 f32x2:10 f32x2 i32:2 --save 3="$work/sum" &&
        prints '3: 22 24' add --block=2 f32@"$work/sum" f32@"$work/sum" f32x2 i32:2
}

lists_kernels() {
    "$BUILD/bin/barracuda-run" "$kernels" | grep '^add: arguments of 8, 8, 8, 4 bytes'
}

# exports_only PATTERN LIBRARY...
exports_only() {
    pattern=$1
    shift
    for library; do
        nm -g --defined-only "$BUILD/lib/$library" >"$work/symbols" && grep -Eq " T ($pattern)" "$work/symbols" &&
            ! grep -E ' [A-Z] ' "$work/symbols" | grep -Ev " ($pattern|__odr_asan|___asan)" || return 1
    done
}

# The one exception changes the status of a process that is already exiting, after BARRACUDA_CHECK found an error.
never_exits() {
    nm -u "$BUILD/lib/libbarracuda.a" "$BUILD/lib/libcudart.a" >"$work/needed" && grep -q ' malloc$' "$work/needed" &&
        ! grep -E ' (exit|_Exit|abort|__assert_fail)$' "$work/needed" &&
        nm -uA $(find src/runtime src/sim -name '*.c' | sed "s|\(.*\)c$|$BUILD/obj/\1o|") >"$work/needed" &&
        [ "$(grep -c ' _exit$' "$work/needed")" = 1 ]
}

check "barracuda-run prints what changed" prints '3: 1.5 2.5 1.5 -1' add --grid 2 --block 2 f32x4:1,2 f32x4:0.5 f32x4:-1 i32:3
check "barracuda-run takes three dimensions" prints '1: 2 3 1 4 1 5' geometry --grid 2,3 --block 4,1,5 u32x6
check "barracuda-run sets a variable" prints '1: 7.5' image::scale --set image::gain=f32:2.5 f32x1:3
check "barracuda-run gives shared memory" prints '1: 3 4 1 2' reverse --block 4 --shared 16 i32x4:1,2,3,4 i32:4
check "barracuda-run lays out a structure" prints '1: 1 -65535' append i32x2 u8:1+i16:-1
check "barracuda-run reads and prints halves" prints '1: 3.8147e-06 0 -0.099976 inf' narrow f16x4:1,1,-0.1,65520
check "barracuda-run reads and writes files" files_round_trip
check "barracuda-run lists kernels" lists_kernels
check "barracuda-run counts arguments" refuses 'takes 2 arguments, not 1' "$kernels" append i32x2
check "barracuda-run checks sizes" refuses 'takes 4 bytes, not 8' "$kernels" append i32x2 i64:1
check "barracuda-run checks ranges" refuses 'not a number that its type holds' "$kernels" append i32x2 u8:256
check "barracuda-run checks dimensions" refuses 'not a valid value' "$kernels" trap --grid 1,
check "barracuda-run checks options" refuses 'unknown option' "$kernels" trap --blocks 1
check "barracuda-run checks the file" refuses 'not an ELF file' Makefile
check "barracuda-run reports a fault" refuses 'kernel narrow' "$kernels" narrow u64:16
check "libbarracuda exports only its interface" exports_only barracuda_ libbarracuda.a libbarracuda.so
check "libcudart exports only its interface" exports_only 'cu[A-Z]|cuda[A-Z]|__barracuda[A-Z]' libcudart.a libcudart.so
check "the libraries cannot end their host" never_exits
check "the examples build and run" make -C examples run PREFIX="$BUILD" OUT="$work/examples"
