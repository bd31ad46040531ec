#!/bin/sh
# AMD's own library, comgr, must read the metadata and symbols that we write. COMGR_PREFIX says where it is installed.
. tests/support/check.sh
prefix=${COMGR_PREFIX:-/usr}

if ! cc tests/unit/target/comgr/describe.c -I"$prefix/include/amd_comgr" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lamd_comgr \
    -o "$work/describe" 2>/dev/null; then
    skip "comgr reads our code objects" "apt-get install libamd-comgr-dev"
    exit 0
fi

cat >"$work/kernel.cu" <<'END'
struct Span { float low, high, step; };
__constant__ int table[5];

extern "C" __global__ void __launch_bounds__(128) pick(char which, float *out, Span span)
{
    __shared__ float values[128];
    values[threadIdx.x] = span.low + span.step * table[which];
    __syncthreads();
    out[threadIdx.x] = values[127 - threadIdx.x];
}
END

is_read() {
    "$barracuda" --amdgpu-bin "--$1" "$work/kernel.cu" -o "$work/kernel.hsaco" &&
        "$work/describe" pick pick.kd table <"$work/kernel.hsaco" >"$work/read" && diff - "$work/read" <<END
amdgcn-amd-amdhsa--$1
pick.kd 28 512 128 32
by_value 0 1
global_buffer 8 8
by_value 16 12
pick function
pick.kd object 64
table object 20
END
}

for processor in gfx1100 gfx1201 gfx11-generic; do
    check "comgr reads a code object for $processor" is_read $processor
done
