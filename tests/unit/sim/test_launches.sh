# Whole programs, on each number of threads and with each choice of translation.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
if ! command -v c++ >/dev/null; then
    skip "launches on the simulator" "apt-get install g++"
    exit
fi
check "the program builds" "$barracuda" tests/unit/sim/launches.cu -o "$work/launches"

# runs ARGUMENT SETTING...
runs() {
    argument=$1
    shift
    (ulimit -t 60 && env "$@" "$work/launches" "$argument")
}
check "brief launches run though nobody waits for them" runs brief
for translation in never hot always; do
    check "no addition is lost, translating $translation" runs sums BARRACUDA_SIM_THREADS=3 BARRACUDA_SIM_TRANSLATE=$translation
done

profiles_agree() {
    runs sums BARRACUDA_PROFILE=1 BARRACUDA_SIM_THREADS=1 2>"$work/one" &&
        runs sums BARRACUDA_PROFILE=1 BARRACUDA_SIM_THREADS=4 2>"$work/four" &&
        grep -q count_residues "$work/one" && cmp "$work/one" "$work/four"
}
check "a profile is the same on four threads as on one" profiles_agree
