# Shared libraries that each carry the runtime: they share one device, and leave no thread when they are unloaded.
. tests/support/check.sh
export BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"

if ! command -v c++ >/dev/null; then
    skip "the runtime in shared libraries" "apt-get install g++"
    exit
fi

builds() {
    "$barracuda" -c -Xcompiler -fPIC tests/unit/runtime/libraries/plugin.cu -o "$work/plugin.o" &&
        "$barracuda" -shared "$work/plugin.o" -o "$work/static.so" && cp "$work/static.so" "$work/another.so" &&
        "$barracuda" -shared -cudart shared "$work/plugin.o" -o "$work/shared.so" &&
        c++ tests/unit/runtime/libraries/host.cpp -ldl -o "$work/host"
}

check "a plugin builds" builds
for pair in "static another" "static shared" "shared static"; do
    check "the plugins $pair share a device, and go without a trace" \
        timeout 60 "$work/host" "$work/${pair% *}.so" "$work/${pair#* }.so"
done
