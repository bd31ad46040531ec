# Reads the list of steps that extract.awk made, and reports each whose result is not what the document shows.

function read_lines(path, lines,    count, line) {
    for (count = 0; (getline line <path) > 0;) {
        sub(/[ \t]+$/, "", line)
        lines[++count] = line
    }
    close(path)
    return count
}

function line_matches(pattern, text,    pieces, count, i, at) {
    count = split(pattern, pieces, /\.\.\./)
    if (count < 2)
        return pattern "" == text ""
    if (substr(text, 1, length(pieces[1])) != pieces[1] "")
        return 0
    for (i = 1; i < count; i++) {
        at = pieces[i] == "" ? 1 : index(text, pieces[i])
        if (!at)
            return 0
        text = substr(text, at + length(pieces[i]))
    }
    at = length(text) - length(pieces[count])
    return at >= 0 && substr(text, at + 1) == pieces[count] ""
}

function is_gap(line) {
    return line ~ /^ *\.\.\.$/
}

# 0 if all match, or else the first wanted line that nothing matched. After a mismatch, the last gap takes one more line.
function first_mismatch(want, wanted, got, count,    w, g, gap, resume, furthest) {
    for (w = g = furthest = 1; g <= count;) {
        if (w <= wanted && is_gap(want[w])) {
            gap = ++w
            resume = g
        } else if (w <= wanted && line_matches(want[w], got[g])) {
            w++
            g++
        } else if (gap) {
            w = gap
            g = ++resume
        } else {
            return w
        }
        furthest = w > furthest ? w : furthest
    }
    while (w <= wanted && is_gap(want[w]))
        w++
    return w > wanted ? 0 : w > furthest ? w : furthest
}

function report(step, text,    got, count, i) {
    print document ":" step ": " labels[step] "\n  " text "; the result was"
    count = read_lines(steps "/" step ".got", got)
    for (i = 1; i <= count && i <= 20; i++)
        print "  | " got[i]
    failed = 1
}

function check(step, next_step,    want, wanted, got, count, status, at) {
    wanted = read_lines(steps "/" step ".want", want)
    count = read_lines(steps "/" step ".got", got)
    if (!read_lines(steps "/" step ".status", status))
        report(step, "the shell ended before this did")
    else if (status[1] != 0 && labels[next_step] != "$ echo $?")
        report(step, "the status was " status[1])
    else if ((at = first_mismatch(want, wanted, got, count)))
        report(step, at > wanted ? "there are more lines" : "nothing matches '" want[at] "'")
}

{
    order[NR] = $1
    labels[$1] = substr($0, length($1) + 2)
}

END {
    for (n = 1; n <= NR; n++)
        check(order[n], order[n + 1])
    exit failed
}
