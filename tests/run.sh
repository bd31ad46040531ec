#!/bin/sh
# Runs every tests/AREA/test_*.c and test_*.sh, or those whose path contains one of the arguments.
# Each prints a line per test that starts with "ok", "FAIL" or "skip"; this script adds them up.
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

for file in tests/*/test_*.c tests/*/test_*.sh; do
    [ -f "$file" ] && is_selected "$file" "$@" || continue
    case $file in
    *.c) "$BUILD/${file%.c}" ;;
    *.sh) sh "$file" ;;
    esac >"$logs/one" 2>&1 </dev/null
    status=$?
    if [ $status -ne 0 ] && ! grep -q '^FAIL ' "$logs/one"; then
        echo "FAIL $file: exit status $status" >>"$logs/one"
    fi
    grep -v '^ok ' "$logs/one"
    cat "$logs/one" >>"$logs/all"
done

passed=$(grep -c '^ok ' "$logs/all")
failed=$(grep -c '^FAIL ' "$logs/all")
skipped=$(grep -c '^skip ' "$logs/all")
[ "$skipped" -eq 0 ] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
