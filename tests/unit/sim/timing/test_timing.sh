# The timing model, on kernels whose time and limit follow from its constants by hand.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
run=$BUILD/bin/barracuda-run
kernels=tests/unit/sim/timing/kernels.cu
json=$work/profile.json

# model KERNEL ARGUMENT...
model() {
    BARRACUDA_PROFILE=time,json:$json "$run" "$code" "$@" >/dev/null
}

# figure KEY: the kernel's own.
figure() {
    sed 's/"lines":.*//' "$json" | tr ',{}' '\n\n\n' | sed -n "s/^\"$1\"://p" | head -n 1
}

# within PERCENT GOT WANTED
within() {
    echo "got $2, wanted $3"
    [ $((100 * $2)) -le $(((100 + $1) * $3)) ] && [ $((100 * $2)) -ge $(((100 - $1) * $3)) ]
}

# limited_by LIMIT ADVICE KERNEL ARGUMENT...
limited_by() {
    limit=$1 advice=$2
    shift 2
    model "$@" && sed 's/"lines":.*//' "$json" && [ "$(figure limited_by)" = "\"$limit\"" ] &&
        grep -q "\"advice\":\"[^\"]*$advice" "$json"
}

# The card has 6 workgroup processors at 2700 MHz, 90 GB/s, and 2 MiB of cache. A copy of 4 MiB moves 8.
copies() {
    limited_by bandwidth 'fewer bytes' copy --grid 1024 --block 256 f32x1048576 f32x1048576 &&
        [ "$(figure memory_bytes)" = 8388608 ] && within 5 "$(figure nanoseconds)" $((8388608 / 90))
}

# Each of the 24 SIMDs has 16 waves, with 640 multiply-adds each.
computes() {
    limited_by ALU arithmetic compute --grid 48 --block 256 f32x256 i32:10 &&
        [ "$(figure float_operations)" = $((48 * 256 * 640 * 2)) ] && within 12 "$(figure cycles)" $((16 * 640))
}

# Each of the 12 sets of banks has 32 waves, with 40 loads of 32 turns each.
conflicts() {
    limited_by LDS 'different banks' conflict --grid 48 --block 256 u32x256 i32:40 &&
        within 5 "$(figure cycles)" $((32 * 40 * 32))
}

each_limit() {
    check "a copy is limited by bandwidth$1" copies
    check "so is a strided load, which should coalesce$1" \
        limited_by bandwidth 'neighbouring addresses' gather --grid 256 --block 256 f32x65536 f32x65536
    check "arithmetic is limited by the ALU$1" computes
    check "bank conflicts are limited by the LDS$1" conflicts
    check "a chain of loads is limited by latency$1" \
        limited_by latency 'more at once' chase --grid 48 --block 256 u32x256 u32x4096 i32:50
    check "or by occupancy, if few blocks fit$1" \
        limited_by occupancy 'less shared memory' chase --grid 48 --block 128 --shared 60000 u32x256 u32x4096 i32:50
    check "or if there are few$1" limited_by occupancy 'more blocks' compute --grid 2 --block 256 f32x256 i32:10
}

if [ -n "${PEER:-}" ]; then
    code=$work/peer.hsaco
    $(echo "$PEER" | sed "s|{src}|$kernels|; s|{out}|$code|; s/gfx[0-9]*/gfx1103/") && each_limit ", in the peer's code"
fi
code=$work/kernels.hsaco
"$barracuda" --amdgpu-bin -lineinfo --gfx1103 $kernels -o "$code"
each_limit ''

atomics_take_turns() {
    limited_by bandwidth 'fewer atomics' count --grid 64 --block 256 f32x1 && within 10 "$(figure cycles)" $((64 * 256))
}
check "atomics on one address take turns" atomics_take_turns

# The sample is a sixth of these blocks.
finds_the_slow_block() {
    model lopsided --block 64 f32x64 i32:0 i32:20000 && alone=$(figure cycles) || return
    for block in 0 1 250 499; do
        limited_by occupancy evenly lopsided --grid 500 --block 64 f32x64 "i32:$block" i32:20000 &&
            within 5 "$(figure cycles)" "$alone" || return
    done
}
check "a slow block counts, wherever it is" finds_the_slow_block

# Each SIMD has 640 waves in all, with 256 multiply-adds each.
samples_a_large_grid() {
    model compute --grid 1920 --block 256 f32x256 i32:4 && within 8 "$(figure cycles)" $((640 * 256)) &&
        [ $((25 * $(figure replayed_work))) -lt "$(figure work)" ]
}
check "a large grid is sampled" samples_a_large_grid

thins_long_waves() {
    model phases --block 256 f64x256 i32:2000 && short=$(figure cycles) &&
        [ "$(figure replayed_work)" = "$(figure work)" ] && model phases --block 256 f64x256 i32:200000 &&
        [ "$(figure replayed_work)" -lt "$(figure work)" ] && within 5 "$(figure cycles)" $((100 * short))
}
check "long waves are sampled from start to end" thins_long_waves

# moves MEBIBYTES ITEMS: three laps over that many items of 16 bytes.
moves() {
    model laps --grid 48 --block 256 f32x256 "f32x$((4 * $2))" "u32:$2" i32:3 &&
        within 10 "$(figure memory_bytes)" $(($1 << 20))
}
check "what fits in the caches is fetched once" moves 1 65536
check "what does not is fetched again" moves 12 262144

is_repeatable() {
    for threads in 1 2 5; do
        BARRACUDA_SIM_THREADS=$threads model gather --grid 1000 --block 96 f32x96000 f32x65536 &&
            cp "$json" "$work/$threads.json" && cmp "$work/1.json" "$json" || return
    done
}
check "the figures are the same on every run, with any number of threads" is_repeatable

# Without its keys, a timed profile is the untimed one.
only_adds_keys() {
    model conflict --block 64 u32x64 i32:3 && grep -q '"note":"[^"]*modelled, and unvalidated' "$json" &&
        sed 's/"time":{[^{]*{[^{]*{[^}]*}},//; s/,"wave_cycles":{[^}]*}//g; s/"note":"[^"]*"//' "$json" >"$work/timed" &&
        BARRACUDA_PROFILE=json:$json "$run" "$code" conflict --block 64 u32x64 i32:3 &&
        sed 's/"note":"[^"]*"//' "$json" | cmp - "$work/timed"
}
check "time only adds keys to the JSON" only_adds_keys

names_the_line() {
    BARRACUDA_PROFILE=time "$run" "$code" chase --grid 48 --block 256 u32x256 u32x4096 i32:50 2>"$work/table" >/dev/null
    cat "$work/table"
    grep -q 'modelled time is [0-9.]* us (unvalidated), on 6 of the 6 .* Radeon 780M' "$work/table" &&
        grep -q 'stalls: .*mostly for memory, at kernels.cu:[0-9]*: at += 32 + next\[at\];' "$work/table"
}
check "the table names the card, and the load that waves wait for" names_the_line

has_no_time() {
    ! model copy --grid 64 --block 256 f32x4 f32x4 && grep -q '"name":"copy"' "$json" && ! grep -q '"time"' "$json"
}
check "a launch that faults has no time" has_no_time

every_processor_has_a_card() {
    for processor in $(sed -n 's/^PROCESSOR("\([^"]*\)".*/\1/p' isa/processors.def); do
        "$barracuda" --amdgpu-bin "--offload-arch=$processor" $kernels -o "$code" && model count f32x1 &&
            grep -q '"model":"Radeon' "$json" || return
        case $processor in
        *generic) ;;
        *) grep -q "^CARD(\"$processor\", $(grep -o '"Radeon[^"]*"' "$json")" src/sim/timing/cards.def || return ;;
        esac
    done
}
check "every processor has a card" every_processor_has_a_card

# A chain also pays for its loop, and a load for its own turn in each queue.
finds_its_constants() {
    sh tests/unit/sim/timing/constants.sh model gfx1102 >"$work/constants" && cat "$work/constants" &&
        awk 'NR > 2 && !($3 >= 0.85 * $2 && $3 <= 1.2 * $2) { exit 1 } END { if (NR < 20) exit 1 }' "$work/constants"
}
if command -v c++ >/dev/null; then
    check "the microbenchmarks find the model's own constants" finds_its_constants
else
    skip "the microbenchmarks" 'apt-get install g++'
fi
