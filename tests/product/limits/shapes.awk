# Prints a program that is large in one way: awk -v shape=NAME -v n=SIZE -f shapes.awk
# Where it compiles, kernel `k` turns the 1 that p[0] holds into n.

# `text`, `count` times. In it, @ counts from 1 and ` from 0.
function repeat(text, count,    i, j, parts, pieces, marks) {
    pieces = split(text, parts, /[@`]/)
    marks = text
    gsub(/[^@`]/, "", marks)
    for (i = 1; i <= count; i++) {
        printf "%s", parts[1]
        for (j = 2; j <= pieces; j++)
            printf "%d%s", substr(marks, j - 1, 1) == "@" ? i : i - 1, parts[j]
    }
}

function nest(before, opener, middle, closer, after) {
    printf "%s", before
    repeat(opener, n)
    printf "%s", middle
    repeat(closer, n)
    print after
}

BEGIN {
    K = "__global__ void k(int *p) { "
    N = "p[0] * " n
    USE = K "p[0] = " N "; }"

    if (shape == "blocks") nest(K, "{", "p[0] = " N ";", "}", "}")
    if (shape == "ifs") nest(K "int x = p[0], y = 0; ", "if (x < @ + 1) { y++; ", "", "}", "p[0] = y; }")
    if (shape == "loops") nest(K "int x = p[0], y = 0; ", "for (int i = 0; i < x; i++) { y++; ", "", "}", "p[0] = y; }")
    if (shape == "else-ifs") nest(K "int x = " N "; ", "if (x == @) p[0] = @; else ", "p[0] = 0;", "", "}")
    if (shape == "cases") nest(K "switch (" N ") { ", "case @: p[0] = @; break; ", "", "", "} }")
    if (shape == "stacked-cases") nest(K "switch (" N ") { ", "case @: ", "p[0] = " n ";", "", "} }")
    if (shape == "parentheses") nest(K "p[0] = ", "(", N, ")", "; }")
    if (shape == "signs") nest(K "p[0] = ", "+ ", N, "", "; }")
    if (shape == "casts") nest(K "p[0] = ", "(int)", N, "", "; }")
    if (shape == "calls") nest("__device__ int f(int x) { return x + 1; } " K "p[0] = ", "f(", "p[0] - 1", ")", "; }")
    if (shape == "subscripts") nest(K "p[0] = " N " + ", "p[", "1", "]", " - 1; }")
    if (shape == "assignments") nest(K "int x; p[0] = ", "x = ", N, "", "; }")
    if (shape == "conditionals") nest(K "int x = " N "; p[0] = ", "x == @ ? @ : ", "0", "", "; }")
    if (shape == "sums") nest(K "int x = p[0]; p[0] = ", "x + ", "0", "", "; }")
    if (shape == "ands") nest(K "int x = p[0]; p[0] = ", "x != -@ && ", "x ? " n " : 0", "", "; }")
    if (shape == "commas") nest(K "int x = 0; ", "x += p[0], ", "p[0] = x", "", "; }")
    if (shape == "members") nest("struct S { int x; __device__ S &f() { x++; return *this; } }; " K "S s{p[0] - 1}; p[0] = s", ".f()", "", "", ".x; }")
    if (shape == "lambdas") nest(K "p[0] = ", "[&] { return ", N, "; }()", "; }")
    if (shape == "declarators") nest(K "int ", "(", "x", ")", " = " N "; p[0] = x; }")
    if (shape == "pointers") nest("__global__ void other(int ", "*", "x", "", ") {} " USE)
    if (shape == "dimensions") nest(K "int x", "[1]", "; p[0] = " N " * sizeof x / 4;", "", "}")
    if (shape == "initialisers") { nest(K "int x", "[1]", " = ", "", ""); nest("", "{", N, "}", "; p[0] = *(int *)x; }") }
    if (shape == "braces") nest(K "int x = ", "{", N, "}", "; p[0] = x; }")
    if (shape == "namespaces") nest("", "namespace n@ { ", "extern \"C\" " USE, "}", "")
    if (shape == "linkages") nest("", "extern \"C\" { ", USE, "}", "")
    if (shape == "classes") nest("struct S { ", "struct S@ { ", "int x;", "} m;", "}; " K "p[0] = " N " * sizeof(S) / 4; }")
    if (shape == "bases") nest("struct S0 { int x; }; ", "struct S@ : S` {}; ", K "S" n " s; s.x = " N "; p[0] = s.x; }", "", "")
    if (shape == "fields") nest("struct S0 { int x; }; ", "struct S@ { S` m; }; ", K "S" n " s = {}; p[0] = " N " + *(int *)&s; }", "", "")
    if (shape == "typedefs") nest("typedef int T0; ", "typedef T` *T@; ", "__global__ void other(T" n " x) {} " USE, "", "")
    if (shape == "template-arguments") nest("template <class T> struct S {}; __global__ void other(", "S<", "int", ">", " *x) {} " USE)
    if (shape == "call-chain") nest("__device__ int f0(int x) { return x - 1; } ", "__device__ int f@(int x) { return f`(x) + 1; } ", K "p[0] = f" n "(p[0]); }", "", "")
    if (shape == "call-doubling") nest("__device__ int f0(int x) { return x * x + 1; } ", "__device__ __forceinline__ int f@(int x) { return f`(f`(x)); } ", K "p[0] = p[0] == 1 ? " n " : f" n "(p[0]); }", "", "")
    if (shape == "constant-chain") nest("constexpr int c0 = 0; ", "constexpr int c@ = c` + 1; ", K "p[0] *= c" n "; }", "", "")
    if (shape == "constant-call-chain") nest("constexpr int f0() { return 0; } ", "constexpr int f@() { constexpr int c = f`(); return c + 1; } ", K "p[0] *= f" n "(); }", "", "")
    if (shape == "call-arguments") nest("__device__ int f(int, ...) { return " n "; } " K "p[0] *= f(0", ", @", "); }", "", "")
    if (shape == "wrong-arguments") nest("__device__ int f(); " K "f(0", ", @", "); }", "", "")
    if (shape == "signature-doubling") nest("typedef int T0; ", "typedef void (*T@)(T`, T`); ", K "T" n " f = p; }", "", "")
    if (shape == "field-doubling") nest("struct S0 { int x[0]; }; ", "struct S@ { S` a, b; }; ", K "S" n " s = {}; p[0] *= " n "; }", "", "")
    if (shape == "base-doubling") nest("struct S0 {}; ", "struct A@ : S` {}; struct B@ : S` {}; struct S@ : A@, B@ {}; ", K "p[0] *= sizeof(S" n ") > 1 ? " n " : 0; }", "", "")
    if (shape == "default-doubling") nest("__device__ int f0() { return 1; } ", "__device__ int f@(int = f`(), int = f`()); ", K "p[0] *= sizeof f" n "() / 4 * " n "; }", "", "")
    if (shape == "member-pointers") print "struct S { char c; int S::*m[2]; }; __global__ void other(S *p) { new (p) S[" n "](); } " K "S s[3] = {}; p[0] = s[p[0]].m[p[0]] ? 0 : " n "; }"
    if (shape == "template-parameters") { printf "template <int i"; n--; nest("", ", int = @", "> struct S {}; ", "", K "p[0] *= sizeof(S<1>) * " n + 1 "; }") }
    if (shape == "macro-chain") nest("#define M0 " N "\n", "#define M@ M`\n", K "p[0] = M" n "; }", "", "")
    if (shape == "macro-arguments") nest("#define F(x) x\n" K "p[0] = ", "F(", N, ")", "; }")
    if (shape == "macro-doubling") nest("#define M0 ;\n", "#define M@ M` M`\n", K "M" n " p[0] = " N "; }", "", "")
    if (shape == "paste-doubling") nest("#define G(x) x##x\n#define F(x) G(x)\n" K "int ", "F(", "x", ")", "; p[0] = " N "; }")
    if (shape == "conditions") nest("", "#if 1\n", USE "\n", "#endif\n", "")
    if (shape == "condition-parentheses") nest("#if ", "(", "1", ")", "\n" USE "\n#endif")
    if (shape == "includes") print "#if __INCLUDE_LEVEL__ < " n "\n#include __FILE__\n#else\n" USE "\n#endif"
    if (shape == "include-doubling") print "#if __INCLUDE_LEVEL__ < " n "\n#include __FILE__\n#include __FILE__\n#endif\n#if !__INCLUDE_LEVEL__\n" USE "\n#endif"
    if (shape == "class-templates") print "template <int i> struct S { enum { v = S<i - 1>::v + 1 }; }; template <> struct S<0> { enum { v = 0 }; }; " K "p[0] *= S<" n ">::v; }"
    if (shape == "function-templates") print "template <int i> __device__ int f(int x) { if constexpr (i) return f<i - 1>(x) + x; else return 0; } " K "p[0] = f<" n ">(p[0]); }"
    if (shape == "instances") print "#include <utility>\ntemplate <int, int> struct P; template <class...> struct L {}; template <int i, int... j> __device__ int row(std::integer_sequence<int, j...>) { return sizeof(L<P<i, j>...>); } template <int... i> __device__ int f(std::integer_sequence<int, i...> s) { return (row<i>(s) & ...); } " K "p[0] = " N " * f(std::make_integer_sequence<int, " n ">()); }"
    if (shape == "type-doubling") nest("template <class, class> struct P {}; typedef int T0; ", "typedef P<T`, T`> T@; ", "__global__ void other(T" n " *x) {} " USE, "", "")
    if (shape == "packs") print "#include <utility>\ntemplate <int... i> __device__ int f(std::integer_sequence<int, i...>) { return ((i >= 0) + ...); } " K "p[0] *= f(std::make_integer_sequence<int, " n ">()); }"
    if (shape == "alternatives") { printf "template <int> concept A = true; template <int> concept B = true; template <class T> concept C = true"; repeat(" && (A<@> || B<@>)", n); print "; template <C T> __device__ int f(T) { return 0; } template <C T> requires true __device__ int f(T) { return " n "; } " K "p[0] *= f(1); }" }
    if (shape == "constant-calls") print "constexpr int f(int i) { return i ? f(i - 1) + 1 : 0; } constexpr int c = f(" n "); " K "p[0] *= c; }"
    if (shape == "constant-depth") { printf "constexpr int f(int i) { return i ? f(i - 1)"; repeat(" + 0", 8000); print " + 1 : 0; } constexpr int c = f(" n "); " K "p[0] *= c; }" }
    if (shape == "nested-sums") { nest(K "int x = p[0]; p[0] = ", "(", N, "", ""); for (i = 0; i < n; i++) { repeat("|x-x", 8000); print ")" } print "; }" }
    if (shape == "constant-steps") print "constexpr int f() { int i = 0; while (i < " n ") i++; return i; } constexpr int c = f(); " K "p[0] *= c; }"
    if (shape == "constant-memory") print "constexpr int f() { char a[" n "] = {}; return sizeof a + a[1]; } constexpr int c = f(); " K "p[0] *= c; }"
    if (shape == "local") print K "volatile char a[" n "]; a[" N " - 1] = 1; p[0] = " n " * a[" n " - 1]; }"
    if (shape == "zeroed-local") print K "char a[" n "] = {1}; a[" N " - 1] = 1; p[0] = " n " * a[p[0] - 1]; }"
    if (shape == "shared") print K "__shared__ volatile char a[" n "]; a[" N " - 1] = 1; p[0] = " n " * a[" n " - 1]; }"
    if (shape == "arguments") print "struct S { char a[" n "]; }; __global__ void other(S s) {} " USE
    if (shape == "device") print "__device__ char a[" n "]; " K "p[0] = " n " + a[" N " - 1]; }"
    if (shape == "initialised") print "__device__ char a[" n "] = {1}; " K "p[0] = " n " * a[p[0] - 1] + a[" N " - 1]; }"
    if (shape == "table") nest("__device__ int a[] = {", "@, ", "}; " K "p[0] = a[" N " - 1]; }", "", "")
    if (shape == "byte-table") { printf "__device__ unsigned char a[] = {"; for (i = 0; i < n; i++) printf "0x%02x,", i % 251; print "}; " K "p[0] *= a[" N " - 1] == " (n - 1) % 251 " ? sizeof a : 0; }" }
    if (shape == "statements") nest(K "volatile int *q = p; for (int i = q[1]; i < 3; i++) if (i + threadIdx.x != 2) { q[0] = 0; ", "q[0] += i; ", "", "", "} }")
    if (shape == "variables") { nest(K "volatile int *q = p; ", "int v@ = q[0]; ", "q[0] = 0; ", "", ""); nest("", "q[0] += v@; ", "", "", "}") }
}
