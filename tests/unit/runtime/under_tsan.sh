# Whole programs, with graphs, pools and two devices, linked with a runtime that was built with ThreadSanitizer.
# The arguments are that runtime's objects. `make test-threads` runs this.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim BARRACUDA_SIM_DEVICES=2
runtime=$*

# is_clean SOURCE
is_clean() {
    "$barracuda" --gfx1100 -c "$1" -o "$work/program.o" &&
        c++ -fsanitize=thread "$work/program.o" $runtime -lm -lpthread -ldl -o "$work/program" &&
        timeout 300 "$work/program"
}

for name in programs/devices programs/orders recorded/runtime-threads recorded/graph-host-and-event-nodes \
    recorded/vmm-memory-pools; do
    check "$name has no race" is_clean "tests/unit/runtime/$name.cu"
done | summarise
