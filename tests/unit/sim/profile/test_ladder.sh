# The ladder gives right answers and raises no alarm on GFX12; docs/profiler.md does the same on GFX11. On both, the
# timing model finds each step faster than the one before.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

# climbs SOURCE
climbs() {
    "$barracuda" --gfx1200 -lineinfo "$1" -o "$work/program" && BARRACUDA_CHECK=all "$work/program" >"$work/output" 2>&1
    status=$?
    cat "$work/output"
    [ $status = 0 ] && [ -s "$work/output" ] && ! grep -qv ': right$' "$work/output"
}

# ranks SOURCE PROCESSOR
ranks() {
    "$barracuda" "--$2" "$1" -o "$work/program" && BARRACUDA_PROFILE=time,json:$work/json "$work/program" &&
        tr ',' '\n' <"$work/json" | sed -n 's/^"cycles"://p' |
        awk '{ print } NR > 1 && $1 >= last { exit 1 } { last = $1 } END { if (NR < 3) exit 1 }'
}

for source in examples/ladder/*.cu; do
    if command -v c++ >/dev/null; then
        check "$source" climbs "$source"
        check "$source is ranked on gfx1100" ranks "$source" gfx1100
        check "$source is ranked on gfx1201" ranks "$source" gfx1201
    else
        skip "$source" 'apt-get install g++'
    fi
done
