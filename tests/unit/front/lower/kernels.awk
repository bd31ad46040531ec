# Writes kernels and instances of kernel templates, with random signatures.
function named_type() {
    return pick("A|n::A|n::B|n::m::C|n::B::In|n::E|Plain|Unnamed|n::v::D|std::tag")
}

function arguments(depth,    count, text) {
    for (count = below(4); count > 0; count--)
        text = text (text ? ", " : "") type(depth)
    return text
}

function value() {
    if (in_template && chance(60))
        return pick("N|N + 1|2 * N|(N > 2 ? N : -N)|sizeof(T)|(N << 1)")
    return pick("0|7|12|256")
}

function pointee(depth,    kind) {
    kind = below(12)
    if (kind == 0)
        return "Array<" type(depth) ", " 1 + below(20) ">"
    if (kind == 1)
        return "Function<" type(depth) (chance(70) ? ", " type(depth) : "") ">"
    if (kind == 2 && in_template)
        return pick("typename Box<T>::In|typename n::Pair<T, U>::In|typename n::Pair<U, int>::template Inner<T>")
    return kind < 6 ? pick("Const|Const|Volatile") "<" type(depth) ">" : type(depth)
}

function type(depth,    kind) {
    kind = depth ? below(14) : below(3)
    depth--
    if (kind == 0)
        return pick("int|unsigned|char|signed char|unsigned char|short|long|unsigned long long|float|double|bool|wchar_t|char16_t")
    if (kind <= 2)
        return in_template && chance(70) ? pick("T|U|W<T>|W<int>") : named_type()
    if (kind <= 6)
        return pointee(depth) " *"
    if (kind == 7)
        return "Box<" type(depth) ">"
    if (kind == 8)
        return "n::Pair<" type(depth) ", " type(depth) ">"
    if (kind == 9)
        return "std::list<" arguments(depth) ">"
    if (kind == 10)
        return "Sized<" value() ">"
    if (kind == 11)
        return pick("Values<n::two, true, 'x', -5>|Values<n::one, false, 0, 1L << 40>|Wrap<Box>|Wrap<n::One>|n::Pair<A, A>::In")
    return kind == 12 ? "Member<" type(depth) ", " pick("A|n::B") ">" : "Box<" type(depth) " &>"
}

# The host compiler instantiates a template to take its address, and the test passes the same name to --instantiate.
function kernel(n,    scope, text) {
    in_template = chance(50)
    scope = pick("|||n|n::m")
    text = arguments(3)
    text = "__global__ void k" n "(" text (!in_template ? "" : text ? ", P *...p" : "P *...p") ") {}"
    if (in_template)
        text = "template <class T, int N, class U, template <class> class W, class... P> " text
    print scope ? "namespace " scope " { " text " }" : text
    if (in_template) {
        in_template = 0
        text = type(2) ", " 1 + below(9) ", " type(1) ", " pick("Box|n::One") (chance(60) ? ", " type(1) ", " type(1) : "")
        print "#ifndef __CUDACC__\nauto *use" n " = &" scope "::k" n "<" text ">;\n#endif"
    }
}

BEGIN {
    print "struct A {}; enum Plain {}; typedef struct { int x; } Unnamed;"
    print "template <class> struct Box { struct In {}; }; template <int> struct Sized {};"
    print "template <template <class> class> struct Wrap {};"
    print "namespace std { struct tag {}; template <class...> struct list {}; }"
    print "namespace n { struct A {}; struct B { struct In {}; }; enum E { one, two }; namespace m { struct C {}; }"
    print "inline namespace v { struct D {}; } template <class> struct One {};"
    print "template <class, class> struct Pair { struct In {}; template <class> struct Inner {}; }; }"
    print "template <n::E, bool, char, long> struct Values {};"
    print "template <class T> using Const = const T; template <class T> using Volatile = volatile T;"
    print "template <class T, int N> using Array = T[N]; template <class R, class... P> using Function = R(P...);"
    print "template <class T, class C> using Member = T C::*;"
    for (n = 0; n < 100; n++)
        kernel(n)
}
