# can_cap_memory KILOBYTES: whether the compiler starts under this `ulimit -v`. With AddressSanitizer it does not.
can_cap_memory() {
    ASAN_OPTIONS= sh -c 'ulimit -v "$1" && "$2" --version; exit $?' sh "$1" "$barracuda" >/dev/null 2>&1
}
