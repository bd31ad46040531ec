# Writes a case with random classes that share virtual bases. Each is made, copied, called through every base and
# destroyed, and each constructor and destructor records its turn, its arguments and where a virtual call leads.
function add_bases(n,    wanted, base, text, i, f) {
    for (wanted = 1 + below(3); wanted > 0; wanted--) {
        base = below(n)
        if ((n SUBSEP base) in direct || weight[n] + weight[base] > 10)
            continue
        direct[n, base] = base < 2 || chance(50)
        weight[n] += weight[base]
        for (i = 0; i < n; i++) {
            if ((base SUBSEP i) in inherits)
                inherits[n, i]
            if ((base SUBSEP i) in shares || (i == base && direct[n, base]))
                shares[n, i]
        }
        for (f = 0; f < FUNCTIONS; f++)
            rivals[n, f] += rivals[base, f] > 0
        text = text (text ? ", " : " : ") (direct[n, base] ? "virtual " : "") "S" base
    }
    return text ? text : add_bases(n)
}

# A class that is both a direct base and a virtual base of another cannot be named.
function initialisers(n,    i, is_direct, is_shared, text) {
    for (i = 0; i < n; i++) {
        is_direct = (n SUBSEP i) in direct && !direct[n, i]
        is_shared = (n SUBSEP i) in shares
        if (is_direct != is_shared && chance(70))
            text = text (text ? ", " : " : ") "S" i "(note(x + " n "))"
    }
    return text
}

# A function must be overridden where two bases have overridden it, or it could have no final overrider.
# S0 and S1 are always virtual bases, so f0 can return either without ambiguity.
function declare(n,    f, self) {
    inherits[n, n]
    weight[n] = 1
    print "struct S" n (n ? add_bases(n) : "") " {"
    self = n
    if (chance(50)) {
        print "    " pick("char|int|long|alignas(16) int") " m" n " = " n ";"
        self = "m" n
    }
    print "    __device__ S" n "(int x = 0)" initialisers(n) " { note(x), probe(this); }"
    print "    __device__ virtual ~S" n "() { note(" self "), probe(this); }"
    for (f = 0; f < FUNCTIONS; f++) {
        if (n && rivals[n, f] < 2 && !chance(30))
            continue
        rivals[n, f] = n > 0
        print "    __device__ virtual " (f ? "int f" f "() { return " self "; }" : "S" ((n SUBSEP 1) in inherits) " *f0() { return note(" self "), this; }")
    }
    print "};"
}

BEGIN {
    CLASSES = 12
    FUNCTIONS = 3
    print "//! buffer out i64 " CLASSES " values 0\n//! launch run grid=1 block=1 out\n//! check out"
    print "#define APART __device__ __attribute__((noinline))\nstruct S0;\n__device__ unsigned long long trace;"
    print "APART int note(long x) { trace = trace * 1000003 + x + 1; return x; }"
    print "template <class S> APART void probe(S *s) {"
    print "    S0 *root = s;\n    note((char *)root - (char *)s), note(root->f0() == root), note(root->f1()), note(root->f2());\n}"
    print "template <class B, class S> APART auto through(S *s) -> decltype(void(static_cast<B *>(s))) { probe<B>(s); }"
    print "template <class B> __device__ void through(...) { note(-1); }"
    for (n = 0; n < CLASSES; n++)
        declare(n)
    print "__global__ void run(long long *out) {"
    for (n = 0; n < CLASSES; n++) {
        printf "    { S%d made(1), copy = made; copy = made; note(copy.f1());", n
        for (i = 0; i <= n; i++)
            if ((n SUBSEP i) in inherits)
                printf " through<S%d>(&copy);", i
        print " }\n    out[" n "] = trace, trace = 0;"
    }
    print "}"
}
