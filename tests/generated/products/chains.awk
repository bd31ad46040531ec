# Writes a program of random chains of matrix products, with a kernel for each seed from `first` to `last`.
# warp.cuh has the steps. Most come in the pairs that real programs have, and some break the pattern.

function below(limit) {
    state = state * 48271 % 2147483647
    return int(state / 256) % limit
}

function say(text) { print indent text }

function load_factor(which,    how, start) {
    how = below(9)
    start = below(12) counter
    if (how < 2)
        say("w.load_plainly(" which ", " (below(4) == 0) ", " start ");")
    else if (how < 5)
        say("w.load_rows(" which ", " (below(3) == 0) ", " start ", " below(4) ");")
    else if (how < 7)
        say("w.load_fragment(" which ", " below(2) ", " below(2) ", " start ");")
    else if (how == 7)
        say("w.pass_through_memory(" which ", " start ", trips - 2);")
    else
        say("w.factor_from_sums(" which ", " below(6) ");")
}

# Says it for both tiles of a pair, as T, with the other pair's as U. Now and then it leaves one out or crosses them.
function for_pair(pair, text,    other, order, half, line) {
    other = below(3)
    order = below(8)
    for (half = 0; half < 2 - (order == 0); half++) {
        line = text
        gsub(/T/, 2 * pair + (order == 1 ? 1 - half : half), line)
        gsub(/U/, 2 * other + half, line)
        gsub(/H/, order == 1 ? 1 - half : half, line)
        say(line)
    }
}

function multiply(    left, right, pair, rows, shape, is_fresh) {
    left = below(3)
    right = below(2)
    pair = below(3)
    rows = kind == "Bytes" && below(6) == 0 ? 8 : 16
    shape = (rows == 8 || below(4) == 0 ? 1 : 2) ", " below(4) ", " rows
    is_fresh = below(3) == 0
    if (below(3))
        load_factor(left)
    if (below(3))
        load_factor(3 + right)
    for_pair(pair, (is_fresh ? "w.clear(T); " : "") "w.multiply(T, " left ", " 2 * right " + H, " shape ");" \
                   (is_fresh ? " w.gather(T, " below(4) ");" : ""))
}

function work_on_sums(    how, pair) {
    how = below(11)
    pair = below(3)
    if (how < 3)
        for_pair(pair, "w.rescale(T, " below(4) ");")
    else if (how < 5)
        for_pair(pair, "w.add(T, U, " below(4) ");")
    else if (how == 5)
        for_pair(pair, "w.choose(T, U, " (below(2) ? "trips > " below(3) : "w.lane % 3") ");")
    else if (how == 6)
        for_pair(pair, "w.load_sums(T, " below(2) ");")
    else if (how == 7)
        say("if (w.lane % 5 == " below(5) ") w.load_sums(" below(6) ", 1);")
    else {
        say("for (int i = 0; i < w.lane % 3; i++) {")
        for_pair(pair, "    w.add(T, U, " below(4) ");")
        say("}")
    }
}

function nest(head, depth, name,    outer) {
    outer = counter
    counter = name ? " + " name : counter
    say(head " {")
    indent = indent "    "
    steps(1 + below(4), depth + 1)
    indent = substr(indent, 5)
    say("}")
    counter = outer
}

function loop(limit, depth,    name) {
    name = "k" depth
    nest("for (int " name " = 0; " name " < " limit "; " name "++)", depth, name)
}

function steps(count, depth,    how) {
    while (count--) {
        how = below(depth < 2 ? 16 : 12)
        # The short warp must go round all that needs the whole one.
        if (has_short_warp && !depth && how < 8)
            loop("(w.is_full() ? trips : 0)", depth)
        else if (how < 7 && (depth || !has_short_warp))
            multiply()
        else if (how < 10 || (has_short_warp && !depth))
            work_on_sums()
        else if (how == 10)
            load_factor(below(5))
        else if (how == 11)
            say(below(2) ? "w.overwrite(" below(3) ", " below(12) ");" : "w.shuffle(" below(6) ", " below(4) ");")
        else if (how < 15)
            loop(below(2) ? "trips" : "w.warp + " below(2), depth)
        else
            nest("if (" (below(2) ? "trips > " below(3) : "w.warp != " below(2)) ")", depth, "")
    }
}

BEGIN {
    split("Half HalfSums Bfloat Bytes Bytes", kinds)
    split("32,2 64 16,4 2,4,8 80 8,10", blocks)
    print "#include \"warp.cuh\""
    for (seed = first; seed <= last; seed++) {
        state = seed * 7919 % 2147483646 + 1
        below(2)
        kind = kinds[1 + below(5)]
        block = 1 + below(6)
        has_short_warp = block > 4
        print "template <bool IS_PLAIN> __global__ __launch_bounds__(96) void chain" seed "(int pitch, int trips)\n{"
        indent = "    "
        say("Warp<" kind ", IS_PLAIN> w(" (below(3) == 0) ", " (below(2) ? "pitch" : "PITCH") ");")
        steps(3 + below(6), 0)
        print "    w.finish();\n}"
        checks = checks "    wrong += !agree(" seed ", " kind ", dim3(" blocks[block] "), chain" seed "<false>, chain" seed "<true>);\n"
    }
    print "int main()\n{\n    int wrong = 0;\n" checks "    return wrong != 0;\n}"
}
