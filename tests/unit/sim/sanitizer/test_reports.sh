# The choice of checks, the wording of reports, and correct kernels with every check on.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim BARRACUDA_CHECK=all

for name in mem race init sync; do
    "$barracuda" --amdgpu-bin -w --gfx1100 -lineinfo tests/unit/sim/sanitizer/$name.cu -o "$work/$name" || exit 1
    "$barracuda" --amdgpu-bin -w --gfx1200 tests/unit/sim/sanitizer/$name.cu -o "$work/$name-bare" || exit 1
done

# run FILE KERNEL, with the arguments that the kernel's source gives
run() {
    "$BUILD/bin/barracuda-run" "$work/$1" $(sed -n "s|^// run \\($2\\( .*\\)*\\)\$|\\1|p" "tests/unit/sim/sanitizer/${1%-bare}.cu") 2>&1
}

# says FILE KERNEL TEXT...
says() {
    run "$1" "$2" >"$work/report" && return 1
    cat "$work/report"
    shift 2
    for text; do
        grep -qF -e "$text" "$work/report" || return 1
    done
}

check "a report has the thread, the text and the distance" says mem past_the_end 'block (1,0,0), thread (36,0,0)' \
    'out[i] = i;' 'offset 400, goes 4 bytes past' "allocation 1 (400 bytes of device memory, the kernel's argument 1)"
check "a distance before the start" says mem before_the_start 'offset -4, starts 4 bytes before' 'allocation 2 ('
check "repeats fold into a count" says mem far_past_the_end 'atomic, 31 times'
check "a shared variable is named" says mem into_the_next_shared_array 'offset 128,' "shared variable 'first' (128 bytes)"
check "a local variable is named" says mem local_array 'offset 800,' "local variable 'first' (800 bytes)"
check "a device variable is named" says mem device_array 'offset 32,' "device variable 'table' (32 bytes)"
check "a recursive call is shown once" says mem endless_recursion 'and from there'
check "a race names both threads" says race forgotten_block_index 'block (1,0,0), thread (0,0,0)' \
    'the other write, by block (0,0,0), thread (0,0,0)'
check "the advice cures the widest race" says race within_and_between_warps 'No __syncthreads() comes' '1 error and'
check "an increment is told to be atomic" says race every_lane_increments 'such as atomicAdd'
check "a variable is named by its address" says race through_a_pointer "device variable 'tallies'" "shared variable 'notes'"
check "without lines, a symbol names it" says race-bare through_a_pointer "device variable 'tallies'"
check "without lines, bounds are checked" says mem-bare past_the_end 'at past_the_end+0x' 'compile yours with -lineinfo'
check "without lines, races between warps are found" says race-bare write_after_read 'race in shared memory'
check "without lines, races between blocks are found" says race-bare increment_in_two_blocks 'race in global memory'
check "without lines, an unwritten counter is found" says init-bare counter_never_cleared 'uninitialised read'
check "without lines, a second barrier is found" says sync-bare two_barriers_in_one_warp 'divergent barrier'
check "without lines, a spinning warp is stopped" says sync-bare lock_within_a_warp 'endless loop'

only_its_own_check_finds() {
    for word in mem race init sync; do
        if BARRACUDA_CHECK=$word run "$1" "$2"; then [ $word != "$1" ]; else [ $word = "$1" ]; fi || return 1
    done
}
check "mem can be chosen alone" only_its_own_check_finds mem past_the_end
check "race can be chosen alone" only_its_own_check_finds race within_a_warp
check "init can be chosen alone" only_its_own_check_finds init part_of_a_tile
check "sync can be chosen alone" only_its_own_check_finds sync full_mask_in_a_branch

is_silent() { run "$@" >"$work/report" && ! grep barracuda: "$work/report"; }
check "writes of one value pass unless asked for" is_silent race same_value
check "reads beside atomics pass unless asked for" is_silent race read_before_atomic

is_repeatable() { run race stencil_in_place >"$work/first"; run race stencil_in_place | cmp "$work/first"; }
check "a report is the same on every run" is_repeatable

caps_its_reports() {
    { echo 'extern "C" __global__ void many(volatile int *out) {'; seq 103 | sed 's/.*/out[&] = 1;/'; echo '}'; } >"$work/many.cu"
    "$barracuda" --amdgpu-bin -lineinfo "$work/many.cu" -o "$work/many" &&
        ! "$BUILD/bin/barracuda-run" "$work/many" many i32x1 2>"$work/report" &&
        [ "$(grep -c 'error: ' "$work/report")" = 100 ] && grep '3 more are not shown' "$work/report"
}
check "only a hundred reports are shown" caps_its_reports

stops_a_search() {
    ! BARRACUDA_CHECK=mem "$BUILD/bin/barracuda-run" "$work/mem" search_that_never_ends --block 32 i32x1 2>"$work/report" &&
        grep 'too many invalid accesses' "$work/report"
}
check "a loop that keeps reading out of bounds is stopped" stops_a_search

with() { export "$1" && shift && "$@"; }
check "an unknown check is an error" with BARRACUDA_CHECK=mem,rase says mem past_the_end "BARRACUDA_CHECK names 'rase'"
check "a GPU cannot be checked" with BARRACUDA_DEVICE=hsa says mem past_the_end 'works only on the simulator'
check "otherwise the simulator is chosen aloud" with BARRACUDA_DEVICE=auto says mem past_the_end 'running on the simulator'

# The loader's exit status is tested with these too: any error would fail a case.
sh tests/programs/cases/run.sh -a gfx1100 -f -lineinfo 'kernel-*' 'cub-*' 'groups-*' | sed 's/$/ with every check/'
sh tests/programs/cases/run.sh -a gfx1200 -f '-lineinfo -O0' 'cub-*' 'groups-*' | sed 's/$/ with every check/'
