# What tests/generated/products cannot see: that products are paired and stay in AMD's layout, and that old IR runs.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
folder=tests/unit/back/matrix

# count KERNEL PATTERN: how many of its instructions match.
count() {
    awk -v label="$1:" '/^[a-z_.]+:/ { is_inside = $1 == label } is_inside' "$work/listing" | grep -c "$2"
}

# A step has 32 products of 16 by 8. Each of the 8 tiles of sums is converted once, in 16 instructions.
stays_in_layout() {
    "$barracuda" --amdgpu --verify "--$1" -Isrc $folder/bench.cu >"$work/listing" || return
    echo "$(count mma_halves v_wmma) products, $(count mma_halves _dpp) exchanges, $(count mma_transposed ds_load_u16) halves"
    [ "$(count mma_halves v_wmma)" -eq 16 ] && [ "$(count mma_halves _dpp)" -eq 128 ] &&
        [ "$(count mma_bytes v_wmma)" -eq 32 ] && [ "$(count mma_transposed ds_load_u16)" -eq 0 ]
}

runs_old_product() {
    "$barracuda" --amdgpu-bin --verify --gfx1100 $folder/old-product.ir -o "$work/old.hsaco" &&
        "$BUILD/tests/programs/cases/run_case" $folder/old-product.cu "$work/old.hsaco"
}

for processor in gfx1100 gfx1201; do
    check "a main loop stays in AMD's layout on $processor" stays_in_layout $processor
done
check "a matrix product in IR text version 1" runs_old_product
