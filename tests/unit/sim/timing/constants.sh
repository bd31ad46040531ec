# constants.sh gpu|model PROCESSOR: runs constants.cu, and prints each constant of the timing model as it is now and as
# the microbenchmark finds it. On the model itself the two should agree, which tests both. IS_SIMULATED=1 says
# that the GPU is a stand-in, which gets little work.
. tests/support/check.sh
set -e
# The card's row, as: WGPs, MHz, GB/s.
card=$(sed -n "s/^CARD(\"$2\", \"[^\"]*\", *\([0-9]*\), *\([0-9]*\), *\([0-9]*\).*/\1 \2 \3/p" src/sim/timing/cards.def)
"$barracuda" "--$2" tests/unit/sim/timing/constants.cu -o "$work/constants"
if [ "$1" = gpu ]; then
    BARRACUDA_DEVICE=hsa "$work/constants" ${IS_SIMULATED:+1} >"$work/rows"
    : >"$work/modelled"
else
    BARRACUDA_DEVICE=sim BARRACUDA_PROFILE=time,json:$work/profile "$work/constants" "${card%% *}" >"$work/rows"
    tr ',{' '\n\n' <"$work/profile" | sed -n 's/^"nanoseconds"://p' >"$work/modelled"
fi
awk -v card="$card" -v processor="$2" -v source="$1" '
    BEGIN {
        split(card, figures)
        now["bandwidth"] = figures[3]
        now["matrix_cycles"] = processor ~ /^gfx12/ ? 16 : 32
    }
    FILENAME ~ /card.h$/ && $2 == "=" { now[$1] = $3 + 0 }
    FILENAME ~ /costs.def$/ && gsub(/ISA_COST\(|[,)]/, " ") && NF == 3 { now[$1 ".issue"] = $2; now[$1 ".latency"] = $3 }
    FILENAME ~ /modelled$/ { modelled[FNR] = $1 }
    FILENAME ~ /rows$/ && FNR == 1 {
        megahertz = source == "gpu" ? $1 : figures[2]
        printf "The timing model on %s (%s), with %d WGPs at %d MHz\n", processor, source, $2, megahertz
        printf "%-20s %8s %8s\n", "constant", "now", "found"
    }
    FILENAME ~ /rows$/ && FNR > 1 {
        nanoseconds = source == "gpu" ? $4 : modelled[2 * FNR - 2] - modelled[2 * FNR - 3]
        if (nanoseconds <= 0) {
            printf "%-20s took no time\n", $1
            next
        }
        cycles = nanoseconds * megahertz / 1000
        found = $3 / nanoseconds
        if ($2 == "cycles")
            found = cycles / $3
        else if ($2 == "bytes/cycle")
            found = $3 / cycles
        else if ($2 == "GB/s")
            bandwidth = found
        else
            found = bandwidth ? found / bandwidth : 0
        printf "%-20s %8s %8.1f %s\n", $1, now[$1], found, $2
    }' src/sim/timing/card.h isa/costs.def "$work/modelled" "$work/rows"
