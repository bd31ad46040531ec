#!/bin/sh
# Prints the time that compiling each file takes, start-up included, and beside it the time of the command in PEER.
set -u
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# best_time ROUNDS RUNS COMMAND FILE: the microseconds of one run in the quickest round, or nothing if it fails.
best_time() {
    command=$(printf '%s\n' "$3" | sed 's/{src}/"$file"/g; s/{out}/"$work\/out"/g')
    file=$4 best=
    for _ in $(seq "$1"); do
        runs=$2 start=$(date +%s%N)
        while [ $((runs -= 1)) -ge 0 ]; do
            eval "$command" >/dev/null 2>&1 || return
        done
        time=$((($(date +%s%N) - start) / 1000 / $2))
        [ -n "$best" ] && [ "$best" -le $time ] || best=$time
    done
    echo "$best"
}

for source; do
    ours=$(best_time 3 20 "${BUILD:-build}/bin/barracuda --amdgpu-bin --gfx1100 {src} -o {out}" "$source")
    theirs=$([ -z "${PEER:-}" ] || best_time 2 1 "$PEER" "$source")
    echo "$(basename "$source" .cu) ${ours:-0} ${theirs:-0}"
done | awk '
    function shown(time) { return time ? sprintf("%.1f", time / 1000) : "-" }
    BEGIN { printf "%-34s %12s %10s %8s\n", "file", "barracuda ms", "peer ms", "ratio" }
    {
        printf "%-34s %12s %10s %8s\n", $1, shown($2), shown($3), $2 && $3 ? sprintf("%.0f", $3 / $2) : "-"
        if ($2 && $3) { logarithms += log($3 / $2); compared++ }
        if (!$2) failed++
    }
    END {
        if (compared) printf "geometric mean of %d ratios: %.0f\n", compared, exp(logarithms / compared)
        else print "To compare, give a command: make bench PEER='"'clang -x hip -O3 ... {src} -o {out}'"'"
        if (failed) printf "barracuda failed on %d files\n", failed
        exit failed > 0
    }'
