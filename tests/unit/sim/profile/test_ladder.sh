# The ladder gives right answers and raises no alarm on GFX12. docs/profiler.md does the same on GFX11.
. tests/support/check.sh

# climbs SOURCE
climbs() {
    "$barracuda" --gfx1200 -lineinfo "$1" -o "$work/program" &&
        BARRACUDA_DEVICE=sim BARRACUDA_CHECK=all "$work/program" >"$work/output" 2>&1
    status=$?
    cat "$work/output"
    [ $status = 0 ] && [ -s "$work/output" ] && ! grep -qv ': right$' "$work/output"
}

for source in examples/ladder/*.cu; do
    if command -v c++ >/dev/null; then
        check "$source" climbs "$source"
    else
        skip "$source" 'apt-get install g++'
    fi
done
