# Programs that must be accepted, and programs whose every error is marked on its line by `// error: TEXT`.
# A `// note: TEXT` must be matched by a note on that line too.
. tests/support/check.sh

# An assertion that is set aside would pass unread.
accepted() {
    "$barracuda" --ir --verify --list-set-aside "$1" >/dev/null 2>"$work/messages"
    status=$?
    cat "$work/messages"
    [ $status -eq 0 ] && ! grep -A1 'is set aside' "$work/messages" | grep static_assert
}

rejected() {
    "$barracuda" --sema -ccbin "$work/no-compiler" "$1" >/dev/null 2>"$work/messages"
    test $? -eq 1 || return 1
    awk -v file="$1" '
        NR == FNR {
            if (match($0, /\/\/ (error|note): .*/))
                wanted[FNR] = substr($0, RSTART + 3)
            next
        }
        index($0, file ":") == 1 {
            split($0, place, ":")
            line = place[2]
            text = substr($0, length(file place[2] place[3]) + 5)
            level = substr(text, 1, index(text, ":"))
            if (line in wanted && index(wanted[line], level) == 1 && index(text, substr(wanted[line], length(level) + 2)))
                seen[line] = 1
            else if (level == "error:")
                bad = bad "unexpected: " $0 "\n"
        }
        END {
            for (line in wanted)
                if (!(line in seen))
                    bad = bad "missing at line " line ": " wanted[line] "\n"
            printf "%s", bad
            exit bad != ""
        }' "$1" "$work/messages"
}

for file in tests/unit/front/sema/accepted/*.cu; do
    check "accepts $(basename "$file" .cu)" accepted "$file"
done
for file in tests/unit/front/sema/rejected/*.cu; do
    check "rejects $(basename "$file" .cu)" rejected "$file"
done
