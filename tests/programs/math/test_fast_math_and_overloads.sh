# --use_fast_math, the C++ overloads, and CUDA's own functions in host code.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

only_approximations() {
    cat >"$work/fast.cu" <<'END'
__global__ void k(float *p) { p[0] = sinf(p[1]) + std::exp(p[2]) / sqrtf(p[3]) + powf(p[4], p[5]); }
__global__ void precise(float *p) { p[0] = __fdiv_rn(p[1], p[2]); }
END
    "$barracuda" --use_fast_math --ir "$work/fast.cu" >"$work/fast.ir" || return
    grep -q approx_sin "$work/fast.ir" && ! grep -q 'fsqrt\|branch' "$work/fast.ir" && test "$(grep -c '= fdiv' "$work/fast.ir")" = 1
}
check "--use_fast_math replaces functions and division, but no intrinsic" only_approximations

for flags in -O3 --use_fast_math; do
    if command -v c++ >/dev/null; then
        check "host and device agree with $flags" builds_and_prints "all agree" --verify $flags tests/programs/math/both_sides.cu
    else
        skip "host and device agree with $flags" "apt-get install g++"
    fi
done
