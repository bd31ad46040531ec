# What can be told of the page of --explain without a browser.
. tests/support/check.sh
export BARRACUDA_ARCH=gfx1100
cases=$PWD/tests/programs/cases
cd "$work" || exit

# Each function's words, as the page has them, lie side by side in the code object.
shows_the_same_code() {
    source=$1
    shift
    "$barracuda" --explain --verify "$@" "$source" -o page.html && "$barracuda" --amdgpu-bin "$@" "$source" -o code.hsaco &&
        od -An -v -tu4 code.hsaco | tr -s ' \n' ',' >words || return
    sed -n 's/.*"encodings":\[\[/[/p' page.html | while read -r encodings; do
        printf '%s\n' "$encodings" | tr -d '\n' | sed 's/,[0-9]*,\["[^]]*\(\]"[^]]*\)*\]\]//g; s/\[[0-9]*,[0-9]*,\[//g; s/\]}.*//; s/\]//g'
        echo
    done >functions
    awk 'NR == FNR { words = $0; next } length($0) < 9 || !index(words, "," $0 ",") { exit 1 } END { if (FNR == NR) exit 1 }' \
        words functions
}
while read -r name flags; do
    check "the page has the code of $name $flags" shows_the_same_code "$cases/$name.cu" $flags
done <<'END'
kernel-sgemm-tiled
kernel-sgemm-tiled --gfx1201 -O0
kernel-softmax --gfx1151 --use_fast_math -lineinfo
kernel-nbody --disable-pass=schedule,pair,unroll
pressure-uniform-values --max-vgprs 16
pressure-vector-values --gfx1200 --max-vgprs 24
flow-function-pointers --gfx1200
memory-device-variables
cxx-virtual-calls -G
END

cp "$cases/kernel-reduce.cu" k.cu
is_repeatable() {
    "$barracuda" --explain k.cu && "$barracuda" --explain k.cu -o - | cmp - k.html
}
check "it is named after the input, and equal input gives equal bytes" is_repeatable

is_self_contained() {
    grep -q "content=\"default-src 'none';" k.html && ! LC_ALL=C grep -n '[^ -~]' k.html &&
        ! sed 's|http://www.w3.org/2000/svg||' k.html |
        grep -nE 'https?:|(src|href)=|url\(|@import|fetch\(|innerHTML|document\.write'
}
check "it is ASCII, names nothing outside itself, and makes no markup from text" is_self_contained

keeps_the_old_page() {
    echo '__global__ void k() { undeclared; }' >bad.cu
    echo '__device__ void absent(); __global__ void k() { absent(); }' >late.cu
    cp k.html old.html
    for source in bad.cu late.cu; do
        "$barracuda" --explain $source -o k.html
        test $? = 1 && cmp k.html old.html || return
    done
}
check "an error leaves the old page" keeps_the_old_page

stores_differences() {
    "$barracuda" --explain "$cases/kernel-sgemm-register-blocked.cu" -o page.html &&
        "$barracuda" --amdgpu --dump-after=all "$cases/kernel-sgemm-register-blocked.cu" >/dev/null 2>dumps &&
        test "$(wc -c <page.html)" -lt "$(wc -c <dumps)"
}
check "the whole page is smaller than the dumps of its passes" stores_differences
