# The checker of documents accepts what is true, and rejects each kind of falsehood at its line.
. tests/support/check.sh
. tests/product/docs/document.sh

# Each argument is a line, with ~~~ for a fence.
accepts() {
    printf '%s\n' "$@" | sed 's/^~~~/```/' >"$work/page.md"
    check_document "$work/page.md"
}

rejects_at() {
    line=$1
    shift
    ! accepts "$@" >"$work/report" && grep "page.md:$line: " "$work/report"
}

count='$ printf "%s\n" 1 2 1 3'
check "exact output" accepts '~~~console' "$count" 1 2 1 3 '~~~'
check "our programs" accepts '~~~console' '$ barracuda --amdgpu examples/saxpy.cu' ... '    s_endpgm' ... '~~~'
check "omitted lines" accepts '~~~console' "$count" ... 1 3 ... '~~~'
check "omitted text" accepts '~~~console' '$ echo took 12 ms in all' 'took ... ms ...' '~~~'
check "one shell" accepts '~~~console' '$ a=1' '~~~' text '~~~console' '$ echo $a \' '  2 >&2' '1 2' '~~~'
check "a stated failure" accepts '~~~console' '$ sh -c "exit 3"' '$ echo $?' 3 '~~~'
check "a written file" accepts '~~~c file=a.c' 'int a;' '~~~' '~~~console' '$ cat a.c' 'int a;' '~~~'
check "an excerpt" accepts '~~~make from=Makefile' 'BUILD ?= build' ... 'clean:' '~~~'
check "a patch" accepts '~~~diff to=Makefile' ' BUILD ?= build' '+new' '-CFLAGS ?= -O2' '~~~'
check "other blocks" accepts '~~~sh' '$ false' '~~~'

guide() {
    accepts '<!-- changes the project -->' '~~~diff to=Makefile' '+# new' ' BUILD ?= build' '-CFLAGS ?= -O2' '~~~' \
        '~~~console' '$ sed -n 2,4p Makefile' '# new' 'BUILD ?= build' '# ...' '~~~' && follow_document "$work/page.md"
}
check "a guide is followed only on request" guide

check "a wrong line" rejects_at 2 '~~~console' "$count" 1 2 1 3.0 '~~~'
check "a missing line" rejects_at 2 '~~~console' "$count" 1 2 1 '~~~'
check "an extra line" rejects_at 2 '~~~console' "$count" ... 3 4 '~~~'
check "lines out of order" rejects_at 2 '~~~console' "$count" ... 3 ... 2 ... '~~~'
check "wrong text around a gap" rejects_at 2 '~~~console' '$ echo aba' 'ab...ba' '~~~'
check "an unstated failure" rejects_at 3 '~~~console' '$ true' '$ false' '~~~'
check "an early exit" rejects_at 2 '~~~console' '$ exit' '~~~'
check "output without a command" rejects_at 2 '~~~console' 'text' '~~~'
check "a stale excerpt" rejects_at 1 '~~~make from=Makefile' 'BUILD = elsewhere' '~~~'
check "a stale patch" rejects_at 1 '~~~diff to=Makefile' '-BUILD = elsewhere' '~~~'
