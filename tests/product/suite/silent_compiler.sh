#!/bin/sh
# Tests the tests: with a compiler that prints nothing and exits 0, every test script must fail.
# Arguments choose scripts, as for tests/run.sh. With VERBOSE=1 it also lists the checks that still pass.
. tests/support/check.sh

# A copy of the build with that compiler, and with what it would have made of the tests' kernels.
silent=$work/build
mkdir "$silent" "$silent/bin" && cp -R "$BUILD/tests" "$silent" && cp -RP "$BUILD"/bin/* "$silent/bin" || exit
for entry in "$BUILD"/*; do
    [ -e "$silent/${entry##*/}" ] || ln -s "$entry" "$silent" || exit
done
rm "$silent/bin/barracuda" && echo '#!/bin/sh' >"$silent/bin/barracuda" && chmod +x "$silent/bin/barracuda" || exit
find "$silent/tests" -name '*.hsaco' -exec cp /dev/null {} \;

for script in $(find tests -name 'test_*.sh' | sort | grep -F "$(printf '%s\n' "$@")"); do
    BUILD=$silent timeout 600 sh "$script" >"$work/output" 2>&1 </dev/null
    status=$?
    if [ $status -eq 124 ]; then
        echo "FAIL $script hangs without a compiler"
    elif [ $status -ne 0 ] || grep -aq '^FAIL ' "$work/output"; then
        echo "ok $script notices"
    elif grep -aq '^skip ' "$work/output" && ! grep -aq '^ok ' "$work/output"; then
        grep -a '^skip ' "$work/output"
    else
        echo "FAIL $script passes without a compiler"
    fi
    [ -z "${VERBOSE:-}" ] || sed -n 's/^ok /  still passes: /p' "$work/output"
done | summarise
