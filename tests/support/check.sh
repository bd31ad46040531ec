# Sourced by the shell tests, which run from the project's root. $work is an empty folder of their own.
BUILD=$(cd "${BUILD:-build}" && pwd)
barracuda=$BUILD/bin/barracuda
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
