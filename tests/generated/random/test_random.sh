# A seeded batch of random kernels, and proof that the comparison notices a planted fault.
. tests/support/check.sh
. tests/generated/planted/bugs.sh

BARRACUDA_CHECK=isa "$BUILD/tests/generated/random/hunt" "$work" 1 20 --no-shrink || echo "FAIL the hunt: exit status $?"
BARRACUDA_CHECK=isa "$BUILD/tests/generated/random/hunt" "$work" 101 20 --no-shrink --turns ||
    echo "FAIL the hunt with turns: exit status $?"

finds_planted_fault() {
    cat >"$work/faulty" <<END
for argument; do case \$argument in *.cu) source=\$argument ;; esac; output=\$argument; done
sed 's/h \* 33 + v/h * 31 + v/' "\$source" >"$work/changed.cu"
exec "$barracuda" --amdgpu-bin "$work/changed.cu" -o "\$output"
END
    COMPILER="sh $work/faulty" "$BUILD/tests/generated/random/hunt" "$work" 1 1 --no-shrink | grep 'wrong result' &&
        grep -q 'h . 31 + v' "$work/changed.cu" && "$BUILD/tests/generated/random/hunt" "$work" 1 1 --no-shrink
}
check "a planted fault is found" finds_planted_fault

# The bugs that `make test-planted` hunts with these kernels must follow the source as it changes.
note_place() {
    if [ -f "$work/planted.c" ]; then echo found; else echo "$file no longer holds the text of: $name"; fi
}

all_have_places() {
    each_bug note_place >"$work/places" && ! grep -vx found "$work/places" && grep -q found "$work/places"
}
check "each planted bug still has its place" all_have_places
