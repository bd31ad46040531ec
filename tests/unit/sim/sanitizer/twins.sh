# Compares what the checks find with what a source's comments say. Sourced after check.sh.
#
#   // run NAME WORDS...     starts a scenario
#   // error: KIND           the broken scenario is reported at this line; also "warning:", and "caller" for a call that leads there
export BARRACUDA_DEVICE=sim BARRACUDA_CHECK=all,benign

marked_findings() {
    awk '/^\/\/ run / { name = $3 }
         /\/\/ error: / { print name, "fails" }
         {
             for (i = split($0, comments, " // "); i > 1; i--)
                 if (comments[i] ~ /^(error: |warning: |caller$)/) print name, NR, comments[i]
         }' "$1" | sort -u
}

# found_findings SOURCE COMMAND...: runs the command with the words of each scenario.
found_findings() {
    found_source=$1
    shift
    sed -n 's|^// run ||p' "$found_source" | while read -r words; do
        echo "scenario $words"
        "$@" $words 2>&1 >/dev/null </dev/null || echo failed
    done >"$work/reports"
    awk 'function line(place) { sub(/.*:/, "", place); return place + 0 }
         /^scenario / { name = $2 }
         /^failed$/ { print name, "fails" }
         /^barracuda: (error|warning): / { kind = substr($0, 12); sub(/(, [0-9]+ times)? \[.*/, "", kind) }
         /^    at / { print name, line($2), kind }
         /^    called from / { print name, line($3), "caller" }' "$work/reports" | sort -u
}

# finds_as_marked SOURCE COMMAND...
finds_as_marked() {
    marked_findings "$1" >"$work/marked"
    found_findings "$@" | diff "$work/marked" -
}

finds_nothing() {
    found_findings "$@" >"$work/found"
    ! grep -v '^scenario \|^barracuda: note: ' "$work/reports"
}
