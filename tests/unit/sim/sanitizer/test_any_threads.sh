# A checked program prints the same reports and results on any number of threads.
# With arguments, which `make test-threads` gives, it is linked with those objects and ThreadSanitizer.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim BARRACUDA_CHECK=all
source=tests/unit/sim/sanitizer/threads.cu

if ! command -v c++ >/dev/null; then
    skip "checks on several threads" 'apt-get install g++'
    exit
fi
"$barracuda" --gfx1100 -lineinfo -c $source -o "$work/program.o" || exit 1
if [ $# = 0 ]; then
    "$barracuda" "$work/program.o" -o "$work/program" || exit 1
else
    c++ -fsanitize=thread "$work/program.o" "$@" -lm -lpthread -ldl -o "$work/program" || exit 1
fi

# is_the_same STATUS WORDS...
is_the_same() {
    wanted=$1
    shift
    for threads in 1 2 3 8; do
        BARRACUDA_SIM_THREADS=$threads "$work/program" "$@" >"$work/$threads" 2>&1
        [ $? = "$wanted" ] && cmp "$work/1" "$work/$threads" || { cat "$work/1" "$work/$threads"; return 1; }
    done
}

for name in $(sed -n 's|^// run ||p' $source); do
    check "$name is reported alike on any number of threads" is_the_same 1 "$name"
    check "$name has a twin that passes alike" is_the_same 0 fixed "$name"
done | if [ $# = 0 ]; then cat; else summarise; fi
