# A seeded batch of random kernels, and proof that the comparison notices a planted fault.
. tests/support/check.sh

BARRACUDA_CHECK=isa "$BUILD/tests/generated/random/hunt" "$work" 1 20 --no-shrink

finds_planted_fault() {
    cat >"$work/faulty" <<END
for argument; do case \$argument in *.cu) source=\$argument ;; esac; output=\$argument; done
sed 's/h \* 33 + v/h * 31 + v/' "\$source" >"$work/changed.cu"
exec "$barracuda" --amdgpu-bin "$work/changed.cu" -o "\$output"
END
    COMPILER="sh $work/faulty" "$BUILD/tests/generated/random/hunt" "$work" 1 1 --no-shrink | grep 'wrong result'
}
check "a planted fault is found" finds_planted_fault
