# tests/run.sh must count each way of going wrong as a failure.
. tests/support/check.sh
runner=$PWD/tests/run.sh
mkdir "$work/tests" && cd "$work" || exit

# gives STATUS LAST_LINE MESSAGE SCRIPT: the outcome of a suite of this script and one that passes.
gives() {
    echo 'echo ok neighbour' >tests/test_neighbour.sh
    printf '%s\n' "$4" >tests/test_subject.sh
    JOBS=2 sh "$runner" >report
    status=$?
    cat report
    [ $status = "$1" ] && [ "$(tail -n 1 report)" = "$2" ] && grep -q "$3" report
}

check "a script that passes" gives 0 '2 passed, 0 failed' passed "'$barracuda' --version | grep -q barracuda && echo ok version"
check "a reported failure" gives 1 '1 passed, 1 failed' '^FAIL sum' 'echo FAIL sum'
check "a skip" gives 0 '1 passed, 0 failed' '^1 skipped' 'echo "skip sum: install it"'
check "a silent script" gives 1 '1 passed, 1 failed' 'reported no test' true
check "a script that only chatters" gives 1 '1 passed, 1 failed' 'reported no test' 'printf okay'
check "a bad status after a pass" gives 1 '2 passed, 1 failed' 'exit status 3' 'echo ok first; printf unfinished; exit 3'

stops_a_hang() {
    echo 'sleep 600' >tests/test_subject.sh
    ! TEST_SECONDS=1 sh "$runner" test_subject >report && grep 'FAIL .*more than 1 seconds' report
}
check "a script that hangs" stops_a_hang

selects_nothing() {
    ! sh "$runner" absent >report && grep -x '0 passed, 0 failed' report
}
check "a pattern that matches nothing" selects_nothing
