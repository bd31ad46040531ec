# Writes a program for identity.cuh, with `count` random types from `seed`. Their parts repeat, as substitutions need.
function below(n) {
    seed = (seed * 1103515245 + 12345) % 2147483648
    return int(seed / 65536) % n
}
function earlier() { return "T" below(made) }
function any(list, parts, n) { n = split(list, parts, "|"); return parts[below(n) + 1] }
function define(text) { printf "using T%d = %s;\n", made++, text }
BEGIN {
    print "#include \"identity.cuh\""
    print "struct A { struct B; template <class> struct M { struct N; }; };"
    print "namespace n { struct A; enum E { X }; template <class, auto> struct P; namespace { struct A; } }"
    print "template <class T> using Ptr = T *; template <class T, int N> using Array = T[N];"
    print "template <template <class> class, class> struct H;"
    define("A"); define("int"); define("n::A *"); define("n::E"); define("unsigned long"); define("A::B *")
    while (made < count) {
        form = below(10)
        if (form == 0) define("Ptr<" any("const|volatile|const volatile|") " " earlier() ">")
        if (form == 1) define("Ptr<Array<Ptr<" earlier() ">, " below(40) + 1 ">>")
        if (form == 2) define(earlier() " (*)(" earlier() ", " earlier() any("| &|, ...") ")" any("| noexcept"))
        if (form == 3) define(earlier() " A::*")
        if (form == 4) define(earlier() " (A::*)(" earlier() ")" any("| const| &| const && noexcept"))
        if (form == 5) define("A::M<" earlier() ">" any("|::N *"))
        if (form == 6) define("n::P<" earlier() ", " any("1|1u|-5L|n::X|true|nullptr|(" earlier() " *)nullptr") "> *")
        if (form == 7) define("List<" earlier() ", " earlier() " &&, " earlier() ">")
        if (form == 8) define("H<" any("A::M|std::add_pointer|Ptr") ", " earlier() "> *")
        if (form == 9) define("std::integral_constant<" any("int|short|char|unsigned") ", " below(100) ">")
    }
    printf "struct Cases { typedef List<T0"
    for (i = 1; i < made; i++)
        printf ", T%d", i
    print "> list; };\nint main() { return run_all(Cases::list()); }"
}
