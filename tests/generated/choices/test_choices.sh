# Seeded programs whose halves must make the same choices, and proof that a difference would be noticed.
. tests/support/check.sh
hunt=$BUILD/tests/generated/choices/hunt

if ! command -v g++ >/dev/null; then
    skip "host and device choose alike" "apt-get install g++"
    exit
fi
export CXX=g++ COMPILER="$barracuda -ccbin g++"
if command -v clang++ >/dev/null; then
    export OTHER_CXX=clang++
fi

# None of these seeds has a disputed choice, so they pass without a second compiler too.
check "host and device choose alike" "$hunt" "$work" 1 110

unsigned_char_agrees() {
    RULE=promotions COMPILER="$COMPILER -Xcompiler -funsigned-char" "$hunt" "$work" 1 20
}
check "also where char is unsigned" unsigned_char_agrees

# A mixed batch asks for something that the small headers lack, so it reads the host's own.
small_headers_agree() {
    export RULE="$1"
    "$hunt" --show 1 >"$work/one.cu" &&
        "$barracuda" -w -ccbin "$work/no-compiler" --amdgpu-bin -Itests/generated/choices "$work/one.cu" -o "$work/one" &&
        "$hunt" "$work" 1 40
}
check "the small headers' traits answer as the host's do" small_headers_agree library_traits
check "so do their tuples and arrays" small_headers_agree wrappers

# The device half alone takes every `plain` for a `wide`.
finds_planted_difference() {
    cat >"$work/faulty" <<END
for argument; do case \$argument in *.cu) source=\$argument ;; esac; done
sed -e '/^#include "prelude/a\\
#ifdef __CUDA_ARCH__\\
#define plain wide\\
#endif' "\$source" >"$work/changed" && mv "$work/changed" "\$source" && exec "$barracuda" "\$@"
END
    ! RULE=promotions COMPILER="sh $work/faulty" "$hunt" "$work" 1 10 >"$work/report" &&
        grep '^FAIL seed.*: host .*, device ' "$work/report"
}
check "a planted difference is found" finds_planted_difference
