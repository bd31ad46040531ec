#!/bin/sh
# Runs every test_*.c and test_*.sh under tests, or those whose path contains one of the arguments.
# Each prints a line per test that starts with "ok", "FAIL" or "skip"; this script adds them up.
# JOBS says how many run at once; by default, one for each processor.
set -u
export BUILD="${BUILD:-build}"
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

is_selected() {
    candidate=$1
    shift
    [ $# -eq 0 ] && return 0
    for pattern; do
        case $candidate in *"$pattern"*) return 0 ;; esac
    done
    return 1
}

# Workers share the list: the one that makes a test's folder runs it.
work_through() {
    for file in $(find tests -name 'test_*.sh' | sort) $(find tests -name 'test_*.c' | sort); do
        claim=$logs/$(echo "$file" | tr / -)
        [ -f "$file" ] && is_selected "$file" "$@" && mkdir "$claim" 2>/dev/null || continue
        case $file in
        *.c) "$BUILD/${file%.c}" ;;
        *.sh) sh "$file" ;;
        esac >"$claim/log" 2>&1 </dev/null
        status=$?
        if [ $status -ne 0 ] && ! grep -q '^FAIL ' "$claim/log"; then
            echo "FAIL $file: exit status $status" >>"$claim/log"
        fi
        grep -v '^ok ' "$claim/log"
    done
}

workers=${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)}
while [ $((workers -= 1)) -gt 0 ]; do
    work_through "$@" &
done
work_through "$@"
wait
cat "$logs"/*/log >"$logs/all"

passed=$(grep -c '^ok ' "$logs/all")
failed=$(grep -c '^FAIL ' "$logs/all")
skipped=$(grep -c '^skip ' "$logs/all")
[ "$skipped" -eq 0 ] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
