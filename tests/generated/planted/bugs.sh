# Reads tests/generated/planted/bugs.txt. Sourced after tests/support/check.sh.

# each_bug COMMAND: runs it with $judges, $name and $file set, and the changed file in $work/planted.c, or none there
# if the text to replace does not occur exactly once.
each_bug() {
    while IFS= read -r line; do
        case $line in
        "bug "*) judges=${line%%:*} judges=${judges#bug } name=${line#*: } ;;
        "in "*) file=${line#in } ;;
        "- "*) old=${line#- } ;;
        "+ "*)
            OLD=$old NEW=${line#+ } awk '
                at = index($0, ENVIRON["OLD"]) {
                    $0 = substr($0, 1, at - 1) ENVIRON["NEW"] substr($0, at + length(ENVIRON["OLD"]))
                    found++
                }
                { print }
                END { exit found != 1 }' "$file" >"$work/planted.c" || rm "$work/planted.c"
            "$@" </dev/null
            ;;
        esac
    done <tests/generated/planted/bugs.txt
}
