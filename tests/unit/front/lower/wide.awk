# Writes a case in which random expressions on __int128 and long double are constants. No signed operation overflows.
function word(    text, i) {
    if (chance(35))
        return pick("0|1|~0ull|1ull << 63|~0ull >> 1")
    for (i = 1 + below(16); i > 0; i--)
        text = text sprintf("%x", below(16))
    return "0x" text "ull"
}

function number(depth,    a, b) {
    if (!depth)
        return "wide(" word() ", " word() ")"
    a = number(depth - 1)
    b = number(below(depth))
    if (chance(15))
        return "U(" pick("U|I") "(" a ") >> " below(128) ")"
    if (chance(10))
        return "(" a " << " below(128) ")"
    if (chance(15))
        return "U((I(" a ") >> 1) " pick("/|%|+|-") " (I(" b ") >> " 1 + below(127) " | 1))"
    if (chance(10))
        return "U((I(" a ") >> 65) * (I(" b ") >> 64))"
    if (chance(15))
        return "U(I(" pick("(float)|(double)|(long double)") "(I(" a ") >> " 2 + below(100) ") " pick("/ 3|* 0.7L|+ 0.5f") "))"
    if (chance(10))
        return "U(" pick("U|I") "(" a ") " pick("<|>=|==") " I(" b "))"
    return "(" a " " (chance(30) ? pick("/|%") " (1 | " b ")" : pick("+|-|*|&|^") " " b) ")"
}

BEGIN {
    COUNT = 100
    print "//! buffer out i64 " 2 * COUNT " values 0\n//! launch run grid=1 block=1 out\n//! check out"
    print "using I = __int128;\nusing U = unsigned __int128;\nconstexpr U wide(U high, U low) { return high << 64 | low; }"
    print "__global__ void run(long long *out) {"
    for (i = 0; i < COUNT; i++)
        print "    { constexpr U x = " number(3) "; *out++ = x, *out++ = x >> 64; }"
    print "}"
}
