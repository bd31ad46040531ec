# The planted bugs must follow the source as it changes. `make test-planted` hunts them.
. tests/support/check.sh
. tests/generated/planted/bugs.sh

note_if_stale() {
    [ -f "$work/planted.c" ] || echo "$file no longer holds the text of: $name"
}

all_apply() {
    ! each_bug note_if_stale | grep .
}
check "each planted bug still has its place" all_apply
