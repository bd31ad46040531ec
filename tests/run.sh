#!/bin/sh
# Runs every test_*.c and test_*.sh under tests, or those whose path contains one of the arguments.
# Each prints a line per test that starts with "ok", "FAIL" or "skip"; this script adds them up.
# A file also fails if it prints no such line, ends with a bad status, or takes more than TEST_SECONDS.
# JOBS says how many run at once; by default, one for each processor.
set -u
export BUILD="${BUILD:-build}"
export BARRACUDA_CCCL=none
seconds=${TEST_SECONDS:-1200}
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

# Scripts go first, since they take longest.
files=$(for file in $(find tests -name 'test_*.sh' | sort) $(find tests -name 'test_*.c' | sort); do
    is_selected "$file" "$@" && echo "$file"
done)

folder_of() {
    echo "$logs/$(echo "$1" | tr / -)"
}

# run_file FILE FOLDER: leaves its output in FOLDER/log.
run_file() {
    case $1 in
    *.c) set -- "$1" "$2" "$BUILD/${1%.c}" ;;
    *.sh) set -- "$1" "$2" sh "$1" ;;
    esac
    (shift 2 && exec timeout -k 10 "$seconds" "$@") >"$2/output" 2>&1 </dev/null &
    echo $! >"$2/pid"
    wait $!
    status=$?
    rm -f "$2/pid"
    # The empty line ends any unfinished one, which would hide the verdict.
    if [ $status -eq 124 ]; then
        printf '\nFAIL %s: it took more than %s seconds\n' "$1" "$seconds"
    elif [ $status -ne 0 ] && ! grep -aq '^FAIL ' "$2/output"; then
        printf '\nFAIL %s: exit status %s\n' "$1" $status
    elif ! grep -aEq '^(ok|FAIL|skip) ' "$2/output"; then
        printf '\nFAIL %s: it reported no test\n' "$1"
    fi >"$2/verdict"
    awk NF "$2/output" "$2/verdict" >"$2/log"
}

# Workers share the list: the one that makes a file's folder runs it.
work_through() {
    for file in $files; do
        folder=$(folder_of "$file")
        [ ! -e "$logs/stop" ] && mkdir "$folder" 2>/dev/null || continue
        run_file "$file" "$folder"
        grep -av '^ok ' "$folder/log"
    done
}

# timeout gives each test a process group of its own, which an interrupt from the terminal does not reach.
stop() {
    : >"$logs/stop"
    kill $(cat "$logs"/*/pid 2>/dev/null) 2>/dev/null
    wait
    exit 130
}
trap stop INT TERM HUP

workers=${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)}
while [ $((workers -= 1)) -ge 0 ]; do
    work_through &
done
wait

# A worker that died leaves a file without its log.
for file in $files; do
    cat "$(folder_of "$file")/log" 2>/dev/null || echo "FAIL $file: it left no result" | tee -a "$logs/lost"
done >"$logs/all"
[ ! -e "$logs/lost" ] || cat "$logs/lost"

passed=$(grep -ac '^ok ' "$logs/all")
failed=$(grep -ac '^FAIL ' "$logs/all")
skipped=$(grep -ac '^skip ' "$logs/all")
[ "$skipped" -eq 0 ] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
