# The tests of the loader and of the CUDA APIs again, on the HSA device with the test double in place of ROCr.
. tests/support/check.sh
export LD_LIBRARY_PATH="$BUILD/tests/unit/runtime/hsa_double" BARRACUDA_DEVICE=hsa

if [ ! -f "$LD_LIBRARY_PATH/libhsa-runtime64.so.1" ]; then
    skip "the runtime through HSA" 'apt-get install libhsa-runtime-dev'
    exit
fi
for source in tests/unit/runtime/test_loader.c tests/unit/runtime/test_cuda_*.c; do
    "$BUILD/${source%.c}" >"$work/log" 2>&1 || echo "FAIL $source" >>"$work/log"
    sed -E 's/^(ok|FAIL) .*/& through HSA/' "$work/log"
done
