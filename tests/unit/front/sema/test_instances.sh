# Which instances of kernel templates are found with no host compiler to ask.
. tests/support/check.sh

cat >"$work/kernels.h" <<'END'
#include <vector>
typedef int Type;
const int size = 1;
template <class T, int N = 0> __global__ void k(T *p) { *p = N; }
END

compile() {
    { echo '#include "kernels.h"'; cat; } >"$work/host.cu"
    "$barracuda" --ir -ccbin "$work/no-compiler" "$@" "$work/host.cu" >"$work/ir" 2>"$work/messages"
}

# finds INSTANCES PROGRAM [OPTION...]: INSTANCES are the mangled template arguments, sorted.
finds() {
    wanted=$1 program=$2
    shift 2
    echo "$program" | compile "$@" || { cat "$work/messages"; return 1; }
    found=$(grep -o '_Z1kI[A-Za-z0-9]*EvPT_' "$work/ir" | sed 's/_Z1kI\(.*\)EvPT_/\1/' | LC_ALL=C sort -u | xargs)
    echo "found: $found"
    test "$found" = "$wanted"
}

unresolved() {
    ! echo "$1" | compile && grep "error: .*'k'" "$work/messages"
}

check "explicit instantiations" finds 'fLi2E iLi0E' 'template __global__ void k<float, 2>(float *); template void k(int *);'
check "an explicit specialisation" finds 'cLi0E' 'template <> __global__ void k<char>(char *) {}'
check "--instantiate" finds 'dLi7E' '' --instantiate 'k<double, 7>'
check "deduction from a launch" finds 'fLi0E' 'void f(float *p) { std::vector<int> v(2); if (p) k<<<v.size(), 1>>>(p + 1); }'
check "local declarations hide global ones" finds 'dLi5E iLi1E' '
    void f() { { typedef double Type; const int size = 5; k<Type, size><<<1, 1>>>(0); } k<Type, size><<<1, 1>>>(0); }'
check "an address" finds 'sLi3E' 'int use(const void *); int f(int n) { switch (n) { case 1: return use((void *)k<short, 3>); } }'
check "a variable of the same name" finds '' 'int f(int k) { return k < 2; } __device__ int g(int k) { return k; }'
check "extern template" finds '' 'extern template __global__ void k<int, 0>(int *); void f(int *p) { k<<<1, 1>>>(p); }'

check "through host templates" finds 'cLi1E cLi2E fLi1E fLi2E' '
    template <int N, class T> void inner(T *p) { if constexpr (N > 0) { k<T, N><<<1, 1>>>(p); inner<N - 1>(p); } }
    template <class Type> void outer() { Type *p; inner<2>(p); }
    template <class T> void unused() { k<T, 9><<<1, 1>>>(0); }
    int main() { outer<float>(); outer<char>(); }'
check "through their explicit instantiations" finds 'dLi0E iLi0E' '
    template <class T> void f(T *p) { k<<<1, 1>>>(p); } template void f(int *); template void f<double>(double *p);'

check "a member of a class template is unresolved" unresolved 'template <class Type> struct S { void f(Type *p) { k<Type><<<1, 1>>>(p); } };'
check "so is a host template with one unknown use" unresolved '
    template <class T> void f(T *p) { k<<<1, 1>>>(p); } void g(int *p) { std::vector<float> v; f(p); f(v.data()); }'
check "or one that is instantiated for an unreadable type" unresolved '
    template <class T> void f(T *p) { k<<<1, 1>>>(p); } template void f(std::vector<int>::value_type *);'
check "or that fails in one instance" unresolved '
    template <class T> void f() { k<typename T::type, 1><<<1, 1>>>(0); }
    struct A { using type = int; }; struct B { using type = std::vector<char>::value_type; }; void g() { f<B>(); f<A>(); }'
check "and an unreadable argument" unresolved 'void f() { std::vector<int> v; k<<<1, 1>>>(v.data()); }'
check "and a name that an unreadable declaration hides" unresolved '
    void f() { using Type = std::vector<float>::value_type; k<Type, 1><<<1, 1>>>(0); }'
check "or that a lambda hides" unresolved 'void f() { auto g = [](auto size) { k<int, size><<<1, 1>>>(0); }; }'
