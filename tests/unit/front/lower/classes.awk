# Writes a case that declares random classes and reports their layout: sizes, offsets, and where bit-fields' bits go.
function fact(text) {
    facts[fact_count++] = text
}

function earlier_class(n) {
    return chance(50) ? below(n < 6 ? n : 6) : below(n)
}

# A base must not be a union, large, or a direct base already.
function add_bases(n,    wanted, base, text, i) {
    virtual_chance = pick("0|0|50|90")
    for (wanted = below(4); wanted > 0; wanted--) {
        base = earlier_class(n)
        if ((n SUBSEP base) in direct || is_union[base] || weight[base] > 12)
            continue
        direct[n, base]
        for (i = 0; i < n; i++)
            if ((base SUBSEP i) in inherits)
                inherits[n, i]
        weight[n] += weight[base]
        text = text (text ? ", " : " : ") (n > 5 && chance(virtual_chance) ? "virtual " : "") "S" base
    }
    for (i = 0; i < n; i++)
        if ((n SUBSEP i) in inherits)
            fact("base_offset<S" i ">(make<S" n ">())")
    return text
}

function bit_field(n, name,    bits, type, width) {
    has_bits[n] = 1
    bits = pick("8|16|32|32|64")
    type = pick("signed|unsigned") " " (bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long long")
    width = chance(60) ? 1 + below(7) : 1 + below(bits)
    if (chance(15))
        return type " : " (chance(50) ? 0 : width)
    fact("BITS(S" n ", " name ")")
    return type " " name " : " width
}

# Compilers disagree on the tail padding of a class that is packed or has bit-fields.
function may_overlap(n, inner) {
    return inner < 6 || !(is_packed[n] || is_packed[inner] || has_bits[inner])
}

function field(n, name,    type, inner) {
    if (chance(bit_field_chance))
        return bit_field(n, name)
    inner = earlier_class(n)
    if (chance(35) && weight[inner] < 8 && !is_union[n]) {
        type = (may_overlap(n, inner) && chance(50) ? "[[no_unique_address]] " : "") "S" inner
        weight[n] += weight[inner]
    } else {
        type = (chance(3) ? "[[no_unique_address]] " : "") pick("char|char|bool|short|int|long|float|double|void *|long double|Tiny|int S0::*|wchar_t")
    }
    fact("__builtin_offsetof(S" n ", " name ")")
    return type " " name (chance(20) ? "[" 1 + below(3) "]" : "") \
        (chance(6) ? " __attribute__((aligned(" pick("2|8|32") ")))" : chance(4) ? " __attribute__((packed))" : "")
}

function declare(n,    pack, text, i, count) {
    inherits[n, n]
    is_union[n] = n > 5 && chance(8)
    pack = n > 5 && chance(12) ? pick("1|2|4|8") : 0
    text = is_union[n] ? "union" : "struct"
    text = text (chance(8) ? " __attribute__((aligned(" pick("4|16|64") ")))" : n > 5 && chance(10) ? " __attribute__((packed))" : "")
    is_packed[n] = text ~ /packed/
    text = text " S" n (n && !is_union[n] && chance(n < 6 ? 60 : 50) ? add_bases(n) : "") " {"
    count = n < 6 || chance(25) ? 0 : below(6)
    bit_field_chance = pick("0|20|80")
    weight[n] += count + 1
    for (i = 0; i < count; i++)
        text = text " " field(n, "f" n "_" i) ";"
    if (n > 5 && !is_union[n] && chance(count ? 12 : 50))
        text = text " __device__ virtual void v" n "() {}"
    if (chance(30))
        text = text " " pick("__device__ S" n "() {}|__device__ ~S" n "() {}|private: static int hidden;")
    print (pack ? "#pragma pack(push, " pack ")\n" : "") text " };" (pack ? "\n#pragma pack(pop)" : "")
    fact("sizeof(S" n ") * 1000 + alignof(S" n ")")
}

BEGIN {
    print "#include <new>\nenum Tiny : char {};"
    for (n = 0; n < 60; n++)
        declare(n)
    print "//! buffer out i64 " fact_count " values 0\n//! launch run grid=1 block=1 out\n//! check out"
    print "alignas(64) __device__ unsigned char bytes[1 << 14];"
    print "__device__ __attribute__((noinline)) long long drain(int size, unsigned long long hash) {"
    print "    for (int i = 0; i < size; i++) hash = hash * 31 + bytes[i], bytes[i] = 0xa5;\n    return hash;\n}"
    print "alignas(64) __device__ unsigned char object[1 << 14];"
    print "template <class S> __device__ __attribute__((noinline)) S *make() { return new (object) S; }"
    print "template <class B, class S> __device__ auto base_offset(S *s) -> decltype(static_cast<B *>(s) - (B *)0)"
    print "{ return (unsigned char *)static_cast<B *>(s) - object; }"
    print "template <class B> __device__ long base_offset(...) { return -1; }"
    print "#define BITS(S, f) (((S *)bytes)->f = ~0x123456789abcdefLL, drain(sizeof(S), ((S *)bytes)->f))"
    print "__global__ void run(long long *out) {"
    for (i = 0; i < fact_count; i++)
        print "    out[" i "] = " facts[i] ";"
    print "}"
}
