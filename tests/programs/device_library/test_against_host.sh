# The core of the device library, in programs that compare the device's results with the host's.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim

for program in standard exact warps special_instructions; do
    if command -v c++ >/dev/null; then
        check "$program.cu" builds_and_prints "all agree" --verify -Xcompiler -frounding-math "tests/programs/device_library/$program.cu"
    else
        skip "$program.cu" "apt-get install g++"
    fi
done

for build in "edges -O0 --gfx1100" "edges -O3 --gfx1201" "flushed -ftz=true --gfx1100" "flushed -ftz=true --gfx1201"; do
    if command -v c++ >/dev/null; then
        check "$build" builds_and_prints "all agree" --verify ${build#* } "tests/programs/device_library/${build%% *}.cu"
    else
        skip "$build" "apt-get install g++"
    fi
done
