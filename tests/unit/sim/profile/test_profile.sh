# The profiler's counts, against those that follow from its model by hand.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
run=$BUILD/bin/barracuda-run
kernels=tests/unit/sim/profile/kernels.cu
json=$work/profile.json

# profile KERNEL ARGUMENT...
profile() {
    BARRACUDA_PROFILE=json:$json "$run" "$code" "$@" >/dev/null
}

# has TEXT KEY=VALUE...: the counts of the line that starts with TEXT or, for '', the kernel's own.
has() {
    if [ -n "$1" ]; then
        tr '{' '\n' <"$json" | grep -F "\"text\":\"    $1"
    else
        sed 's/"lines":.*//' "$json"
    fi | tr ',{}' '\n\n\n' >"$work/counts"
    shift
    for pair; do
        grep -qxF "\"${pair%%=*}\":${pair#*=}" "$work/counts" || { echo "not $pair:" && cat "$work/counts" && return 1; }
    done
}

# 4 blocks of 64 threads are 8 waves, and each makes one request on each line. A wave's 32 floats are 128 bytes in a
# row, from a multiple of 128: 1 transaction of 4 sectors, all used.
coalesced_copy() {
    profile copy --grid 4 --block 64 f32x256 f32x256 i32:1 &&
        has '' launches=1 blocks=4 waves=8 global_requests=16 global_transactions=16 shared_requests=0 spills=0 &&
        for line in 'float value' 'out[i]'; do
            has "$line" global_requests=8 global_transactions=8 global_sectors=32 global_bytes=1024 || return 1
        done
}

# strided_copy STRIDE TRANSACTIONS SECTORS, the last two for one request. A wave's floats lie 4 * STRIDE bytes apart and
# span 128 * STRIDE bytes. That is STRIDE transactions, up to one a lane, and 4 * STRIDE sectors, up to the same.
strided_copy() {
    profile copy --grid 4 --block 64 f32x16384 f32x16384 "i32:$1" &&
        for line in 'float value' 'out[i]'; do
            has "$line" global_requests=8 global_transactions=$((8 * $2)) global_sectors=$((8 * $3)) \
                global_bytes=1024 || return 1
        done
}

# transposes KERNEL CONFLICTS, for one request. 4 blocks of 32 by 32 are 128 waves, each one row of its tile. Both global
# accesses are of 32 floats in a row, and the tile's row lies in 32 banks. Lane x then reads word x * width + y: for a
# width of 32 that is bank y in every lane, so 32 turns and 31 conflicts; for 33 it is bank (x + y) % 32, so none.
transposes() {
    profile "$1" --grid 2,2 --block 32,32 f32x4096 f32x4096 i32:64 &&
        has 'tile[y][x]' global_requests=128 global_transactions=128 shared_requests=128 bank_conflicts=0 &&
        has 'out[' global_requests=128 global_transactions=128 shared_requests=128 bank_conflicts=$((128 * $2)) &&
        has '' waves=128 bank_conflicts=$((128 * $2)) limit=null
}

# The kernel has no branch, so each of the 8 waves runs each instruction of the listing once.
counts_instructions() {
    "$barracuda" --amdgpu "--$processor" $kernels | sed -n '/^copy:/,/s_endpgm/p' >"$work/listing"
    vector=$(grep -cE '^ +(v|global)_' "$work/listing")
    profile copy --grid 4 --block 64 f32x256 f32x256 i32:1 &&
        has '' instructions=$((8 * $(grep -c '^ ' "$work/listing"))) vector_instructions=$((8 * vector)) \
            active_lanes=$((8 * 32 * vector)) scalar_loads=$((8 * $(grep -c s_load "$work/listing")))
}

# Every other word: lanes 16 apart meet in a bank, which makes 2 turns for each of the instruction's two addresses.
separates_two_addresses() {
    "$barracuda" --amdgpu "--$processor" $kernels | sed -n '/^paired:/,/s_endpgm/p' | grep ds_load_2addr &&
        profile paired --block 32 --shared 1024 i32x32 &&
        has 'int near' shared_requests=1 bank_conflicts=1 && has 'int far' shared_requests=1 bank_conflicts=1
}

# A quarter of the lanes store 4 bytes each, 16 bytes apart.
counts_active_lanes() {
    profile some_lanes --block 32 i32x32 && has '*place' global_requests=1 global_sectors=4 global_bytes=32 &&
        vector=$(sed -n 's/"vector_instructions"://p' "$work/counts") && has '*place' active_lanes=$((8 * vector))
}

for processor in gfx1100 gfx1200; do
    code=$work/$processor.hsaco
    "$barracuda" --amdgpu-bin -lineinfo "--$processor" $kernels -o "$code"
    check "a coalesced copy on $processor" coalesced_copy
    check "a copy with a stride of 2 on $processor" strided_copy 2 2 8
    check "a copy with a stride of 8 on $processor" strided_copy 8 8 32
    check "a copy with a stride of 64 on $processor" strided_copy 64 32 32
    check "a transpose without padding on $processor" transposes transpose 31
    check "a transpose with padding on $processor" transposes transpose_padded 0
    check "instructions on $processor" counts_instructions
    check "an instruction with two addresses on $processor" separates_two_addresses
    check "active lanes on $processor" counts_active_lanes
done

# 128 KiB hold 4 blocks of 30000 bytes, and each block has 2 waves.
limited_by_shared_memory() {
    profile paired --block 64 --shared 30000 i32x64 && has '' 'limit="shared memory"' waves=8 shared_bytes=30000 &&
        BARRACUDA_PROFILE=1 "$run" "$code" paired --block 64 --shared 30000 i32x64 2>&1 |
        grep 'occupancy is 8 of 64 waves, limited by shared memory'
}
check "occupancy" limited_by_shared_memory

escapes_text() {
    profile some_lanes --block 32 i32x32 && grep -F '// \"é\\\u0009☃"' "$json" && grep -q '^{"version":1,' "$json" &&
        printf '__global__ void k(int *p) { *p = 1; } // \351\033[2J\355\240\200\n' >"$work/odd.cu" && code=$work/odd.hsaco &&
        "$barracuda" --amdgpu-bin -lineinfo "$work/odd.cu" -o "$code" && profile k i32x1 &&
        grep -F '// \u00e9\u001b[2J\u00ed\u00a0\u0080"' "$json" &&
        ! BARRACUDA_PROFILE=1 "$run" "$code" k i32x1 2>&1 | grep -a "$(printf '\033')"
}
check "source text is escaped" escapes_text

# Every scratch access of this kernel is a spill or a reload, and its one wave runs each once.
counts_spills() {
    code=$work/spilling.hsaco
    spills=$("$barracuda" --amdgpu --max-vgprs 24 $kernels | sed -n '/^crowded:/,/s_endpgm/p' | grep -c scratch_)
    "$barracuda" --amdgpu-bin -lineinfo --max-vgprs 24 $kernels -o "$code" && profile crowded --block 32 i32x40 &&
        has '' "spills=$spills" "local_requests=$spills"
}
check "spills" counts_spills

without_lines() {
    code=$work/plain.hsaco
    "$barracuda" --amdgpu-bin $kernels -o "$code" && profile copy --grid 4 --block 64 f32x256 f32x256 i32:1 &&
        has '' global_transactions=16 spills=null && grep -q '"lines":\[\]' "$json" &&
        BARRACUDA_PROFILE=1 "$run" "$code" copy f32x1 f32x1 i32:1 2>"$work/table" && cat "$work/table" &&
        grep -q 'counts, not times' "$work/table" && grep -q 'in all$' "$work/table" &&
        grep -q 'Compile with -lineinfo' "$work/table"
}
check "without line information there are totals, and advice" without_lines

# refuses MESSAGE SETTING...
refuses() {
    message=$1
    shift
    ! env "$@" "$run" "$code" copy f32x1 f32x1 i32:1 2>"$work/errors" && grep "$message" "$work/errors"
}
check "an unknown value is an error" refuses "is 'yes', but must be 0, 1, time, json:FILE" BARRACUDA_PROFILE=yes
check "so is JSON without a file" refuses "is 'json:', but" BARRACUDA_PROFILE=json:
check "and a file that cannot be made" refuses 'cannot be written' "BARRACUDA_PROFILE=json:$work/no/file"
check "or filled" refuses 'could not be written' BARRACUDA_PROFILE=json:/dev/full
check "a GPU cannot be profiled" refuses 'BARRACUDA_PROFILE works only on the simulator' BARRACUDA_PROFILE=1 BARRACUDA_DEVICE=hsa

is_silent() {
    [ -z "$(BARRACUDA_PROFILE=0 "$run" "$code" copy f32x1 f32x1 i32:1 2>&1)" ]
}
check "0 turns it off" is_silent
