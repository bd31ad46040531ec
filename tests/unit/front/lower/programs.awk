# Writes a case of random constexpr functions without undefined behaviour. The kernel calls each, and also stores what
# it gives at compile time.
function integer_type() {
    return pick("signed char|unsigned char|short|unsigned short|int|int|unsigned|unsigned|long long|Word")
}

function place(depth,    kind) {
    kind = below(depth > 0 ? 10 : 5)
    if (kind < 3)
        return "v" below(6)
    if (kind == 3)
        return pick("s|t|(*q)") "." pick("a|b|c|d|e|inner.x")
    if (kind == 4)
        return pick("*p|r|flag")
    if (kind < 7)
        return "list[" value(depth - 1) " & 3]"
    if (kind == 7)
        return "pair[" value(depth - 1) " & 1]." pick("a|b|c|d|e|inner.x|inner.y[1]")
    return kind == 8 ? "(" value(depth - 1) " ? v0 : r)" : "s.inner.y[" value(depth - 1) " & 1]"
}

function as_unsigned(depth) {
    return "(" pick("unsigned|unsigned|Word") ")" value(depth)
}

function value(depth,    kind, x) {
    kind = depth > 0 ? below(16) : below(3)
    depth--
    if (kind == 0)
        return pick("0|1|2|7|-1|31|255|-128|65535|0x7fffffff|0x80000000u|0x123456789aLL|true|'x'")
    if (kind < 4)
        return "(" integer_type() ")" place(depth)
    if (kind < 7)
        return "(" as_unsigned(depth) " " pick("+|-|*|&|^") " " as_unsigned(depth) ")"
    if (kind == 7)
        return "((short)" value(depth) " " pick("+|-|*") " (signed char)" value(depth) ")"
    if (kind == 8)
        return "(" (chance(50) ? as_unsigned(depth) " << " : value(depth) " >> ") "(" value(depth) " & 15))"
    if (kind == 9)
        return "(" value(depth) " " pick("/|%") " " (chance(50) ? pick("3|8|-7|1000") : "((" value(depth) " & 255) + 1)") ")"
    if (kind < 12)
        return "(" value(depth) " " pick("<|<=|==|!=|>|&&|&&") " " value(depth) ")"
    if (kind == 12)
        return "(" value(depth) (chance(50) ? " || " : " ? " value(depth) " : ") value(depth) ")"
    if (kind == 13)
        return "(" pick("!|~") value(depth) ")"
    if (kind == 14)
        return "(long long)((" pick("float|double") ")(int)" value(depth) " / " pick("3|-0.25f|7.5") ")"
    return function_index && chance(30) ? "mix(" pick("s|t|*q") ", " value(depth) ")" : "(" integer_type() ")" value(depth)
}

function assignment(    kind) {
    kind = below(12)
    if (kind < 5)
        return place(2) " = " value(3)
    if (kind < 8)
        return place(2) " " pick("+=|-=|*=|^=|&=") " (Word)" value(2)
    if (kind == 8)
        return pick("++s.b|t.b--|v1++|--pair[1].b|s.e >>= 1")
    if (kind == 9)
        return pick("s|t|*q|pair[0]") " = " pick("s|t|pair[1]|(flag ? s : *q)|make(v2)")
    return kind == 10 ? "p = " pick("&v0|list + 2|&s.inner.x|&q->inner.x|&r") : "q = " pick("&s|&t|pair + (v3 & 1)")
}

function block(depth, in_loop,    count, text) {
    for (count = 1 + below(3); count > 0; count--)
        text = text statement(depth, in_loop) "\n"
    return "{\n" text "}"
}

function statement(depth, in_loop,    kind, i) {
    kind = depth > 0 ? below(12) : below(6)
    i = "i" depth--
    if (kind < 4)
        return assignment() ";"
    if (kind == 4)
        return value(1) (chance(50) ? " && " : " || ") "(" assignment() ", true);"
    if (kind == 5)
        return "if (" value(2) ") " (in_loop ? pick("break|continue") : chance(20) ? "return digest()" : assignment()) ";"
    if (kind < 8)
        return "if (" value(2) ") " block(depth, in_loop) (chance(50) ? " else " block(depth, in_loop) : "")
    if (kind < 10)
        return "for (int " i " = " value(1) " & 3; " i " < " 2 + below(4) "; " i "++) " block(depth, 1)
    if (kind == 10)
        return "{ int " i " = 0; do " block(depth, 1) " while (++" i " < 3 && " value(1) "); }"
    return "switch (" value(2) " & 7) { case 0: " block(depth, in_loop) " case 5: case 2: " block(depth, in_loop) \
        " break; default: " block(depth, in_loop) " case 6: " assignment() "; }"
}

function define(    i) {
    print "constexpr __device__ Word f" function_index "(int seed) {"
    print "int v0 = seed; unsigned short v1 = seed * 77;"
    for (i = 2; i < 6; i++)
        print integer_type() " v" i " = seed * " below(100000) " - " below(1000) ";"
    print "int list[4] = {seed, 5}, *p = list, &r = list[3]; bool flag = seed & 1;"
    print "Record s = make(seed), t = {}, pair[2] = {make(3)}, *q = &t;"
    print "auto digest = [&] { Word h = mix(s, mix(t, mix(pair[0], mix(pair[1], flag))));"
    print "    for (Word x : {(Word)v0, (Word)v1, (Word)v2, (Word)v3, (Word)v4, (Word)v5}) h = h * 31 + x;"
    print "    for (int x : list) h = h * 31 + x;\n    return h; };"
    for (i = 0; i < 4; i++)
        print block(3, 0)
    print "return digest();\n}"
}

BEGIN {
    functions = 2
    print "//! buffer out i64 " functions * 9 " values 0\n//! launch run grid=1 block=8 out\n//! check out"
    print "#include <initializer_list>\ntypedef unsigned long long Word;"
    print "struct Record { int a : 5; unsigned b : 13; long long c : 37; char d; Word e; struct { int x; short y[2]; } inner; };"
    print "constexpr __device__ Record make(Word x) { return {3, unsigned(x & 99), -4, char(x & 63), x * x, {int(x & 511), {1, 2}}}; }"
    print "constexpr __device__ Word mix(Record r, Word h) {"
    print "    return ((((((h * 31 + r.a) * 31 + r.b) * 31 + r.c) * 31 + r.d) * 31 + r.e) * 31 + r.inner.x) * 31 + r.inner.y[0] - r.inner.y[1];\n}"
    for (function_index = 0; function_index < functions; function_index++)
        define()
    print "__global__ void run(long long *out) {"
    for (i = 0; i < functions; i++)
        print "    constexpr Word c" i " = f" i "(11);\n    out[" i * 9 " + threadIdx.x] = f" i "(threadIdx.x * 37), out[" i * 9 + 8 "] = c" i ";"
    print "}"
}
