# When the world fails, there is a clear message, the older output stays, and no temporary file does.
. tests/support/check.sh
. tests/product/limits/cap.sh
cd "$work" || exit
mkdir tmp out
export TMPDIR="$work/tmp" LC_ALL=C
echo '__device__ int table[4096] = {1}; __global__ void k(int *p) { *p = table[*p]; }' >k.cu

# fails STATUS MESSAGE COMMAND...
fails() {
    expected=$1 message=$2
    shift 2
    echo older >out/result
    ("$@") 2>errors
    status=$?
    cat errors && ls -AR out tmp
    [ $status -eq "$expected" ] && grep -q "$message" errors && [ "$(cat out/result)" = older ] &&
        [ "$(ls -A out)" = result ] && [ -z "$(ls -A tmp)" ]
}

device() { "$barracuda" --amdgpu-bin k.cu "$@"; }
check "a full disk" fails 1 "cannot write '/dev/full': No space left" device -o /dev/full
to_full() { "$barracuda" "$@" >/dev/full; }
check "a full disk under standard output" fails 1 "No space left" to_full --pp k.cu
filling() { ulimit -f 2 && device -o out/result; }
check "a disk that fills halfway" fails 1 "cannot write 'out/result': File too large" filling
check "an output in a missing folder" fails 1 "cannot write 'out/no/result': No such file" device -o out/no/result
check "an output below a file" fails 1 "cannot write 'out/result/x': Not a directory" device -o out/result/x
check "an output that is a folder" fails 1 "cannot write 'out': Is a directory" device -o out

# with_host SCRIPT [FLAG]...: builds with a host compiler that writes half a file, and one more, and then does this.
with_host() {
    printf '#!/bin/sh\nfor output; do :; done\necho "int x" | tee "$output.extra" >"$output"\n%s\n' "$1" >host
    shift
    chmod +x host && exec "$barracuda" -ccbin ./host -c k.cu -o out/result "$@"
}
check "a host compiler that is killed" fails 1 "'./host' was ended by signal 9" with_host 'kill -KILL $$'
check "a host compiler that fails" fails 1 "its own words" with_host 'echo its own words >&2; exit 1'
for code in 1 139; do
    check "a host compiler that gives $code without a word" fails 1 "'./host' failed with status $code" with_host "exit $code"
done
check "a host compiler that writes nothing" fails 1 "cannot read" with_host 'rm "$output"'
check "a missing host compiler" fails 1 "cannot run './none'" "$barracuda" -ccbin ./none -c k.cu -o out/result
without_temporaries() { TMPDIR=$work/none && with_host :; }
check "a missing TMPDIR" fails 1 "cannot make a folder in" without_temporaries

# A shell's background jobs ignore SIGINT, and then so does the compiler.
interrupted() {
    fails "$2" interrupted with_host "echo \$\$ >child; kill -$1 \$PPID; exec sleep 20" && ! kill -0 "$(cat child)"
}
check "a request to end stops the host compiler too" interrupted TERM 143
if ! sh -c 'sh -c "kill -INT \$\$"; [ $? -eq 0 ]'; then
    check "an interrupt stops the host compiler too" interrupted INT 130
fi

# AddressSanitizer has a cap of its own.
short_of_memory() {
    export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=100:detect_leaks=0
    if can_cap_memory 200000; then
        ulimit -S -v 200000
    fi
    with_host 'dd if=/dev/null of="$output" bs=1000000 seek=500 2>/dev/null'
}
check "a failed allocation" fails 71 "error: out of memory" short_of_memory
