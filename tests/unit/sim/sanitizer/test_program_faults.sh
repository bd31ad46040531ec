# The checks on a whole program: the faults that take the host's help, and how the program ends.
. tests/support/check.sh
. tests/unit/sim/sanitizer/twins.sh
source=tests/unit/sim/sanitizer/program.cu
program=$work/program
BARRACUDA_CHECK=all

if ! command -v c++ >/dev/null; then
    skip "the checks on a whole program" 'apt-get install g++'
    exit
fi

for flags in '--gfx1200 -O0' '--gfx1100'; do
    "$barracuda" -lineinfo $flags $source -o "$program" || exit 1
    check "the faults are found with $flags" finds_as_marked $source "$program"
    check "the twins pass with $flags" finds_nothing $source "$program" fixed
done

# ends SCENARIO STATUS TEXT...: each text is in what the program writes to standard error.
ends() {
    "$program" "$1" >"$work/out" 2>"$work/errors"
    status=$?
    cat "$work/errors"
    [ $status = "$2" ] || return 1
    shift 2
    for text; do
        grep -qF "$text" "$work/errors" || return 1
    done
}

cleans_up_first() {
    ends leaves_without_waiting 1 'out-of-bounds write, 2 times' ': 6 times in all' '1 error and 0 warnings' &&
        [ "$(echo $(cat "$work/out"))" = 'main handler destructor' ]
}

warns_of_one_value() { BARRACUDA_CHECK=benign "$program" fixed same_values 2>&1 | grep 'warning: race to write one value'; }
check "streams that write one value are benign" warns_of_one_value
check "a leak is a warning" ends leaks 0 'never freed 1280 bytes, in 5 allocations' 'allocation 4 (' 'and more'
check "queued kernels, exit handlers and destructors run before the verdict" cleans_up_first
check "a reset frees everything, but does not forget an error" ends resets 1 '1 error and 0 warnings'
check "the program's own failure keeps its status" ends has_a_status 7
