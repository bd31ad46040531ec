# Extended lambdas: both halves agree on what each holds, or the error is at the user's line.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/host
cd "$work" || exit

random_captures() {
    awk -v seed="$2" -v count=25 -f "$here/captures.awk" >captures.cu &&
        builds_and_prints "all agree" -ccbin "$1" -w -std=c++17 --extended-lambda -I"$here" captures.cu
}

for compiler in g++ clang++; do
    if ! command -v $compiler >/dev/null; then
        skip "extended lambdas with $compiler" "apt-get install g++ clang"
        continue
    fi
    check "each kind of function and of local name, with $compiler" builds_and_prints "46 checks" \
        -ccbin $compiler -std=c++17 --extended-lambda -Werror all-warnings "$here/lambdas.cu"
    for seed in ${SEEDS:-1}; do
        check "random captures $seed, with $compiler" random_captures $compiler "$seed"
    done
done
