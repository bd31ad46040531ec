#!/bin/sh
# Runs a command on the real ROCr, over the stand-in for the kernel's driver; see rig.h.
#
#   sh tests/unit/runtime/rig/run.sh [OPTION]... COMMAND...
#
#   -r FOLDER      the installation of ROCr; by default, the newest under $ROCR_FOLDER (see install.sh)
#   -g NAME[:CUS]  adds a GPU; by default there is one gfx1100 with 96 compute units
#   -n FEATURE     goes without: svm, atomics (on the bus), peers, render (the permission), or execution (of kernels)
#   -w             puts watcher.c before ROCr
set -eu
built=$(cd "${BUILD:-build}/tests/unit/runtime/rig" && pwd)
rocr=$(ls -d "${ROCR_FOLDER:-build/rocr}"/*/ 2>/dev/null | tail -n 1)
gpus= without= watched=
while getopts r:g:n:w option; do
    case $option in
    r) rocr=$OPTARG ;;
    g) gpus="$gpus $OPTARG" ;;
    n) without="$without $OPTARG" ;;
    w) watched=yes ;;
    *) exit 2 ;;
    esac
done
shift $((OPTIND - 1))
rocr=$(cd "$rocr" && pwd)
machine=$(mktemp -d)
trap 'rm -rf "$machine"' EXIT

# has FEATURE: prints 1 or 0.
has() {
    case $without in *$1*) echo 0 ;; *) echo 1 ;; esac
}

# describe FOLDER NAME VALUE...
describe() {
    mkdir -p "$machine/nodes/$1"
    file=$machine/nodes/$1/properties
    shift
    printf '%s %s\n' "$@" >"$file"
}

# link FOLDER FROM TO: by PCIe. The flags are: enabled 1, not coherent 2, and no atomics 12.
link() {
    describe "$1" type 2 node_from "$2" node_to "$3" weight 20 max_bandwidth 32000 flags $((3 + 12 * (1 - $(has atomics))))
}

# add_gpu NODE NAME CUS. The capabilities are: 64-bit doorbells, SVM, and firmware that reports exceptions.
add_gpu() {
    digits=${2#gfx}
    describe "$1" simd_count $((2 * $3)) simd_per_cu 2 array_count $((($3 + 15) / 16 * 2)) simd_arrays_per_engine 2 \
        cu_per_simd_array 8 max_waves_per_simd 16 wave_front_size 32 lds_size_in_kb 64 max_slots_scratch_cu 32 \
        gfx_target_version $((digits / 100 * 10000 + digits / 10 % 10 * 100 + digits % 10)) \
        capability $((2 << 12 | 1 << 15 | $(has svm) << 27 | 1 << 29)) debug_prop 1495 num_gws 64 num_xcc 1 \
        vendor_id 4098 device_id 29772 location_id $((768 * $1)) unique_id "$1" drm_render_minor $((127 + $1)) \
        num_sdma_engines 2 num_sdma_queues_per_engine 6 num_cp_queues 8 fw_version 550 sdma_fw_version 21 \
        max_engine_clk_fcompute 2500 mem_banks_count 1 caches_count 1 io_links_count 1
    echo $((1000 + $1)) >"$machine/nodes/$1/gpu_id"
    # Only memory that is all in the PCI address space, which is type 1, can be shared with a peer.
    describe "$1/mem_banks/0" heap_type $((2 - $(has peers))) size_in_bytes $((24 << 30)) width 384 mem_clk_max 1249
    describe "$1/caches/0" level 2 size 6144 cache_line_size 128 type 9
    link "0/io_links/$(($1 - 1))" 0 "$1"
    link "$1/io_links/0" "$1" 0
}

node=0 processors=
for gpu in ${gpus:-gfx1100}; do
    case $gpu in *:*) ;; *) gpu=$gpu:96 ;; esac
    add_gpu $((node += 1)) "${gpu%:*}" "${gpu#*:}"
    processors="$processors ${gpu%:*}"
done
describe 0 cpu_cores_count "$(getconf _NPROCESSORS_ONLN)" mem_banks_count 1 io_links_count $node max_engine_clk_ccompute 3000
describe 0/mem_banks/0 heap_type 0 size_in_bytes $((32 << 30)) width 64 mem_clk_max 3200
echo 0 >"$machine/nodes/0/gpu_id"
echo 1 >"$machine/generation_id"
printf 'platform_oem 0\nplatform_id 0\nplatform_rev 0\n' >"$machine/system_properties"

# ROCr may need a newer C++ library than the system's, which a program would load first.
mkdir "$machine/lib"
for library in "$rocr/lib/libstdc++.so.6" "$rocr/lib/libgcc_s.so.1"; do
    [ ! -f "$library" ] || ln -s "$library" "$machine/lib"
done
export RIG_TOPOLOGY="$machine" RIG_PROCESSORS="$processors" RIG_WITHOUT="$without" RIG_ROCR="$rocr/lib/libhsa-runtime64.so.1"
[ -z "$watched" ] || rocr=$built/watcher
ROCM_PATH=$rocr BARRACUDA_DEVICE=hsa LD_LIBRARY_PATH=$machine/lib LD_PRELOAD=$built/librig.so "$@"
