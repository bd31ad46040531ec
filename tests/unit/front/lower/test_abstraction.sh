# Abstraction is free: in each of tests/unit/front/lower/pairs, the kernel costs no more than the twin that -DEXPANDED selects.
. tests/support/check.sh

# Instructions, vector memory accesses and VGPRs.
cost() {
    "$barracuda" --amdgpu "$@" >"$work/listing" || return
    awk '/^[ \t]+(v|s|ds|global|scratch|flat)_/ { all++ } /^[ \t]+(ds|global|scratch|flat)_/ { memory++ }
         /; [0-9]+ VGPRs/ { vgprs = $2 } END { print all + 0, memory + 0, vgprs + 0 }' "$work/listing"
}

# Equal operations in another order may need a wait or a delay more.
is_free() {
    set -- $(cost "$@") $(cost -DEXPANDED "$@")
    echo "abstract: $1 instructions, $2 accesses, $3 VGPRs; expanded: $4, $5, $6"
    [ $# -eq 6 ] && [ "$6" -gt 0 ] && [ "$1" -le $(($4 + $4 / 30)) ] && [ "$2" -le "$5" ] && [ $((($3 + 7) / 8)) -le $((($6 + 7) / 8)) ]
}

for pair in tests/unit/front/lower/pairs/*.cu; do
    for processor in gfx1100 gfx1200; do
        check "$(basename "$pair" .cu) $processor" is_free "--$processor" "$pair"
    done
done
