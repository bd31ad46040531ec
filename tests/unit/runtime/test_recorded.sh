# The runtime's calls must give what they gave on NVIDIA hardware, on the simulator. rig/matrix.sh runs all of these
# programs there and on ROCr; to save time, this takes only those whose ground the other tests here do not cover.
. tests/support/check.sh
. tests/unit/runtime/recorded.sh
export BARRACUDA_DEVICE=sim

if ! command -v c++ >/dev/null; then
    skip "the runtime's recorded programs" "apt-get install g++"
    exit
fi

builds_and_prints() {
    build_program "$1" && prints_as_recorded "$(basename "$1" .cu)"
}

for source in $recorded/cdp-*.cu $recorded/graph-capture-errors.cu $recorded/graph-[mnu]*.cu $recorded/vmm-[am]*.cu \
    $recorded/runtime-blocking-calls.cu $recorded/runtime-per-thread-stream.cu; do
    check "$(basename "$source" .cu) prints what was recorded" builds_and_prints "$source"
done
