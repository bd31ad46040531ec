# Random programs give the host compiler's values, both when they run and as constants. SEEDS widens the search.
. tests/support/check.sh

agrees() {
    awk -v seed="$1" -f tests/unit/front/lower/random.awk -f tests/unit/front/lower/programs.awk >"$work/program.cu"
    sh tests/unit/front/lower/on_host.sh "$work/program.cu" >"$work/program.expected" &&
        sh tests/programs/cases/run.sh -a gfx1100 "$work/program.cu" && sh tests/programs/cases/run.sh -a gfx1200 -f -O0 "$work/program.cu"
}

if ! command -v "${CXX:-c++}" >/dev/null; then
    skip "random programs agree with the host compiler" "apt-get install g++"
    exit
fi
for seed in ${SEEDS:-1 2}; do
    check "a random program agrees with the host compiler, seed $seed" agrees "$seed"
done
