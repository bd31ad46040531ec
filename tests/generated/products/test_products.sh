# Random chains of matrix products must compute what plain loops do, on both generations, and with no false alarm from
# the sanitizer. To try other seeds:
#
#   sh tests/generated/products/test_products.sh FIRST LAST
. tests/support/check.sh
export BARRACUDA_DEVICE=sim
folder=tests/generated/products

agree() {
    awk -v first="$1" -v last="$2" -f $folder/chains.awk >"$work/chains.cu" &&
        "$barracuda" "--$3" "$4" --verify -std=c++17 -w -I$folder "$work/chains.cu" -o "$work/chains" &&
        (ulimit -t 120 && "$work/chains")
}

if ! command -v c++ >/dev/null; then
    skip "chains of products" "apt-get install g++"
    exit
fi
for processor in gfx1100 gfx1201; do
    check "chains of products on $processor" agree "${1:-1}" "${2:-24}" $processor -O3
done
check "chains of products at -O0" agree 25 27 gfx1200 -O0
export BARRACUDA_CHECK=all
check "chains of products under the sanitizer" agree 28 35 gfx1100 -lineinfo
