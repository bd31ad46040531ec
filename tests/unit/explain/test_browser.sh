# Opens pages in headless Chromium. A copy of each gets a script that clicks and checks, and the report is read from
# the document that results.
. tests/support/check.sh
. tests/support/browser.sh
export BARRACUDA_ARCH=gfx1100
here=$PWD/tests/unit/explain
cd "$work" || exit

# browse SCRIPT ARGUMENT...: the script sees the compiler's own assembly text as `listing`, and may use await.
# The window has the size $window, and the address ends in $fragment.
window=1400,1000 fragment=
browse() {
    script=$1
    shift
    {
        "$barracuda" --explain "$@" -o -
        echo '<pre id="listing" hidden>'
        "$barracuda" --amdgpu "$@" | sed 's/&/\&amp;/g; s/</\&lt;/g'
        echo '</pre><script>'
        cat "$harness"
        echo '(async () => {'
        cat "$here/browser/$script.js"
        echo 'finish(); })();</script>'
    } >"$script.html"
    grep -q '<select id="functions"' "$script.html" || { echo "FAIL there is no page for $script.js" && return; }
    report_of "$script.html$fragment" "--window-size=$window" --virtual-time-budget=10000
}

browse clicks "$here/browser/clicks.cu" --disable-pass=sink
browse everything "$here/browser/everything.cu" --gfx1201 --max-vgprs 24
browse facts "$here/browser/facts.cu" --verify --gfx1201 --max-vgprs 24

hostile='<img src=x onerror=breached=1>"'\''&amp;<!--'$(printf '\377\nx').cu
{
    printf '// </script><script>breached=1</script> <!-- <script> \377\300\274 \001 \342\200\256 \303\251\360\237\220\237\n'
    printf '/* style */ /* script */ /* <!-- data --> ]]> &lt; */\n'
    printf '#line 70 "</script><b>.h"\n'
    printf '__global__ void k(const char **out) { /* \303\251\377 */ *out = "</SCRIPT ><svg onload=breached=1>\\"\\\\"; }\n'
} >"$hostile"
browse hostile "$hostile"

printf 'ir 1\nkernel void @"</script>\\0a"(ptr.global %%p) external {\nb0:\n store %%p, i32 1 align 4\n return\n}\n' >k.ir
browse ir k.ir
echo 'int main() {}' >empty.cu
browse empty empty.cu

window=1280,720 fragment='#function=_Z10sum_foldedPi&pass=unroll&line=9'
browse student "$here/browser/student.cu"
fragment=
browse small "$here/browser/clicks.cu"
# The same window at 150%.
window=853,480
browse small "$here/browser/clicks.cu"
