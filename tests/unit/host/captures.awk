# Writes a program of `count` functions, each with random locals and an extended lambda that captures some of them in a
# random way. The lambda hashes what it sees, and the function hashes the same expressions itself.
function pick(n) { return int(rand() * n) }
function any(list, parts) { return parts[1 + pick(split(list, parts, "|"))] }

# Sets `declaration` and `use` for a local. An `@` in a form is its name, and a `#` a number.
function local(name, parts) {
    split(forms[1 + pick(form_count)], parts, "  ->  ")
    declaration = parts[1]
    use = parts[2]
    gsub(/@/, name, declaration)
    gsub(/@/, name, use)
    while (sub(/#/, 1 + pick(100), declaration))
        continue
}

function function_body(has_this, n, i, j, order, hash, list, text, by_default, qualifier, head, end) {
    n = pick(9)
    by_default = pick(3)
    list = by_default ? "=" : "out"
    for (i = 0; i < n; i++) {
        local("v" i)
        if (!pick(4))
            text = text "    std::vector<int> v" i "(3);\n    {\n"
        else
            text = text "    " any("{|if (one) {|for (int once = 0; once < 1; once++) {|switch (one) { default:|try { throw 1; } catch (int) {") "\n"
        text = text "    " declaration "\n"
        end = end "}"
        uses[i] = use
        may_copy[i] = declaration !~ /by name|const int/
        j = pick(i + 1)
        order[i] = order[j]
        order[j] = i
    }
    hash = "0ull"
    for (i = 0; i < n; i++) {
        j = order[i]
        if (!pick(6))
            continue
        hash = "mix(" hash ", " uses[j] ")"
        if (may_copy[j] && !pick(4))
            list = list ", v" j any(" = v" j "|(v" j ")|{v" j "}")
        else if (!by_default)
            list = list ", v" j
    }
    if (has_this) {
        hash = "mix(" hash ", " any("tag|this->wide|get()") ")"
        list = list (by_default ? any("|, *this") : any(", this|, *this"))
    }
    qualifier = any("__device__|__host__ __device__")
    head = "[" list "] " qualifier any("(int)|(auto)|(int) mutable|(int) -> void|(const auto &) noexcept")
    launch = "run(out, " head " { " any("|int unused = 0; (void)unused; ") "*out = " any("HASH|[&] { return HASH; }()|[=](auto) { return HASH; }(0)") "; }, " hash ", " (qualifier == "__device__" ? "std::false_type()" : "std::true_type()") ");"
    gsub(/HASH/, hash, launch)
    if (!pick(4))
        launch = "[&](int) { " launch " }(0);"
    return "{\n" text "    " launch "\n    " end "\n}"
}

BEGIN {
    srand(seed)
    form_count = split("char @ = #;  ->  @\n" \
        "bool @ = one;  ->  @\n" \
        "unsigned short @(# + one);  ->  @\n" \
        "long long first_@ = #, @{first_@ << 33};  ->  @\n" \
        "const float @ = #.5f * one;  ->  @ * 2\n" \
        "auto @ = std::string(#, 'x').size();  ->  @\n" \
        "__int128 @ = #;  ->  @\n" \
        "const int @ = #;  ->  @ + sizeof(char[@])\n" \
        "const int @ = # + one;  ->  @\n" \
        "constexpr Mixed @ = {#, #, #};  ->  @.sum()\n" \
        "static constexpr short size_@ = 3; char @[size_@] = {#, #, #}; /* by name */  ->  @[size_@ - 1]\n" \
        "Mixed @[2][1] = {{{#, #, #}}, {{#, #, #}}}; /* by name */  ->  @[1][0].d\n" \
        "Mixed target_@ = {#, #, #}, &@ = target_@;  ->  @.s + sizeof @\n" \
        "using Type_@ = Box<short, 3>; Type_@ @ = {{#, #, #}};  ->  @.items[2] + sizeof(Type_@)\n" \
        "Box<Box<char, 1>, (2 > 1)> @{{{{#}}}};  ->  @.items[0].items[0]\n" \
        "Empty @;  ->  @.value()\n" \
        "Aligned @ = {#};  ->  @.x\n" \
        "Counted @(#);  ->  @.x\n" \
        "Spaced @ = #; /* by name */  ->  @\n" \
        "Colour @ = Colour(#);  ->  int(@)\n" \
        "int *__restrict__ @ = table + #;  ->  *@\n" \
        "int (*@)[2] = (int (*)[2])table + 3;  ->  @[1][1]\n" \
        "double Mixed::*@ = &Mixed::d;  ->  Mixed{1, 2, 3}.*@\n" \
        "float3 @ = make_float3(#, #, #);  ->  @.z", forms, "\n")
    print "#include \"captures.cuh\""
    for (f = 0; f < count; f++) {
        kind = pick(5)
        if (kind == 0) {
            print "static void f" f "(Hash *out, int one)\n" function_body(0)
            calls = calls "    f" f "(out, 1);\n"
        } else if (kind == 1) {
            print "template <class T, int N> void f" f "(Hash *out, T one)\n" function_body(0)
            calls = calls "    f" f "<int, 1>(out, 1), f" f "<long, 2>(out, 1);\n"
        } else if (kind == 2) {
            print "struct S" f " : Object {\nvoid f(Hash *out, int one)\n" function_body(1) "\n};"
            calls = calls "    managed<S" f ">()->f(out, 1);\n"
        } else {
            is_static = kind == 4
            print "template <class> struct S" f " : private Empty { " (is_static ? "static " : "") "void f(Hash *, int); " \
                "private: char tag = 5; double wide = 6; __host__ __device__ int get() const { return tag + 1; } };"
            print "template <class T> void S" f "<T>::f(Hash *out, int one)\n" function_body(!is_static)
            calls = calls "    managed<S" f "<char>>()->f(out, 1);\n"
        }
    }
    print "int main()\n{\n    Hash *out = start();\n" calls "    finish();\n}"
}
