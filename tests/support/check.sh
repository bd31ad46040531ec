# Sourced by the shell tests, which run from the project's root. $work is an empty folder of their own.
BUILD=$(cd "${BUILD:-build}" && pwd)
barracuda=$BUILD/bin/barracuda
# What the machine has of Thrust, CUB and libcu++ must not change a test.
export BARRACUDA_CCCL="${BARRACUDA_CCCL:-none}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check NAME COMMAND...: the test passes if the command succeeds. Its output shows only when it fails.
check() {
    check_name=$1
    shift
    if ("$@") >"$work/check.log" 2>&1; then
        echo "ok $check_name"
    else
        echo "FAIL $check_name"
        head -n 30 "$work/check.log" | sed 's/^/  /'
    fi
}

# skip NAME REMEDY: REMEDY is the command that installs what the test lacks.
skip() {
    echo "skip $1: $2"
}

# builds_and_prints LINE ARGUMENT...: the compiler makes a program of the arguments, which succeeds and prints that line.
builds_and_prints() {
    wanted_line=$1
    shift
    rm -f "$work/program"
    "$barracuda" "$@" -o "$work/program" || return
    "$work/program" >"$work/program.out"
    program_status=$?
    cat "$work/program.out"
    [ $program_status -eq 0 ] && grep -qxF "$wanted_line" "$work/program.out"
}

# Copies the lines of checks and adds them up, for a script that tests/run.sh does not run. It fails if any did, or if
# there was none.
summarise() {
    awk '{ print; fflush() } /^ok / { passed++ } /^FAIL / { failed++ }
         END { print passed + 0 " passed, " failed + 0 " failed"; exit failed || !passed }'
}
