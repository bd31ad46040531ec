# awk -f apply.awk DIFF FILE: prints FILE with the one change in DIFF, whose lines start with a space, + or -.

FNR == NR {
    if (!/^\+/)
        old = old substr($0, 2) "\n"
    if (!/^-/)
        new = new substr($0, 2) "\n"
    next
}

{ text = text $0 "\n" }

END {
    at = index("\n" text, "\n" old)
    if (!at)
        exit 1
    printf "%s%s%s", substr(text, 1, at - 1), new, substr(text, at + length(old))
}
