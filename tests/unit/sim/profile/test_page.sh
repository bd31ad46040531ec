# Opens the profile's page in headless Chromium, with a script after it that checks what it shows.
. tests/support/check.sh
. tests/support/browser.sh
export BARRACUDA_ARCH=gfx1100 BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/sim/profile
run=$BUILD/bin/barracuda-run

# browse PAGE SCRIPT SIZE
browse() {
    {
        cat "$work/$1"
        echo '<script>'
        cat "$harness" "$here/browser/$2.js"
        echo 'addEventListener("load", () => checkPage().catch((error) => test("the script", () => { throw error; })).then(finish));'
        echo '</script>'
    } >"$work/checked.html"
    report_of checked.html "--window-size=$3" --virtual-time-budget=5000
}

if command -v c++ >/dev/null; then
    "$barracuda" -lineinfo "$here/browser/program.cu" -o "$work/program"
    BARRACUDA_PROFILE=html:$work/page.html "$work/program" 2>/dev/null
    browse page.html page 1280,720
    browse page.html page 853,480 # the same window at 150%
else
    skip "a program's page" 'apt-get install g++'
fi

cd "$work" || exit
hostile='<img src=x onerror=breached=1>"'\''&amp;<!--'$(printf '\377').cu
printf '__global__ void k(int *p) { *p = 1; } // </script><script>breached=1</script> <!-- \377 \033 \342\200\256 \303\251\n' >"$hostile"
"$barracuda" --amdgpu-bin -lineinfo "$hostile" -o k.hsaco && BARRACUDA_PROFILE=html:hostile.html "$run" k.hsaco k i32x1 >/dev/null
browse hostile.html hostile 1280,720
