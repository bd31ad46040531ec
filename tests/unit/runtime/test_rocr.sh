# The runtime on the newest ROCr that is installed, over the stand-in for the driver. `make test-rocr` runs much more.
. tests/support/check.sh
. tests/unit/runtime/rig/checks.sh

if has_rig; then
    unit_tests_on ROCr
else
    skip "the runtime on ROCr" "sh $rig_folder/install.sh"
fi
