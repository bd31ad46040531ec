# The code for the benchmark kernels must not get worse than costs.tsv records. Cycles may rise by 2%, which a change
# of register or order can cause; registers count in the blocks of 8 that are allocated. A figure that
# falls by more than a quarter fails too: either the record is due for renewal, or costs.sh can no longer read listings.
. tests/support/check.sh

as_recorded() {
    BUILD=$BUILD sh tests/unit/middle/opt/costs.sh >"$work/costs.tsv" || return
    awk '
        function allowed(column, old) {
            return column ~ /cycles/ ? old * 1.02 + 1 : column == "vgprs" ? int((old + 7) / 8) * 8 : old
        }
        FNR == 1 { split($0, columns); next }
        NR == FNR { recorded[$1, $2] = $0; next }
        !(($1, $2) in recorded) { print $1, $2, "has no record"; worse = 1; next }
        {
            split(recorded[$1, $2], old)
            delete recorded[$1, $2]
            for (i = 3; i <= NF; i++) {
                if ($i > allowed(columns[i], old[i])) { print $1, $2, columns[i], "rose from", old[i], "to", $i; worse = 1 }
                if ($i < old[i] * 0.75) { print $1, $2, columns[i], "fell from", old[i], "to", $i; worse = 1 }
            }
        }
        END {
            for (key in recorded) { print "not measured:", recorded[key]; worse = 1 }
            if (worse) print "If that is meant: sh tests/unit/middle/opt/costs.sh >tests/unit/middle/opt/costs.tsv"
            exit worse
        }' tests/unit/middle/opt/costs.tsv "$work/costs.tsv"
}

check "the benchmark kernels cost what is recorded" as_recorded
