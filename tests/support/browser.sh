# Sourced after check.sh by the tests of pages, which it ends if there is no Chromium. CHROMIUM names another browser of
# that family.
harness=$PWD/tests/unit/explain/browser/harness.js
chromium=$(command -v "${CHROMIUM:-chromium}" || command -v chromium-browser) || {
    skip "the page in a browser" "apt-get install chromium"
    exit
}

# report_of PAGE FLAG...: opens a page in $work whose last script checks it, and prints what harness.js then leaves there.
report_of() {
    page=$1
    shift
    # Chromium will not start as root with its sandbox on.
    HOME=$work timeout 120 "$chromium" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync $([ "$(id -u)" = 0 ] && echo --no-sandbox) \
        --user-data-dir="$work/profile" "$@" --dump-dom "file://$work/$page" >"$work/dom" 2>"$work/errors"
    sed -n '/^REPORT$/,/^END$/p' "$work/dom" | sed '1d;$d' | grep . || {
        echo "FAIL $page made no report"
        tail -n 5 "$work/errors" | sed 's/^/  /'
    }
}
