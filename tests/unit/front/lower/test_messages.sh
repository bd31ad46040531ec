# What constant evaluation and lowering say about code that they cannot take, and the tree's dump.
. tests/support/check.sh

# says STATUS TEXT SOURCE
says() {
    printf '%s\n' "$3" >"$work/k.cu"
    "$barracuda" --ir "$work/k.cu" >/dev/null 2>"$work/messages"
    status=$?
    cat "$work/messages"
    [ $status -eq "$1" ] && if [ -n "$2" ]; then grep -qF "$2" "$work/messages"; else [ ! -s "$work/messages" ]; fi
}

# not_constant TEXT DECLARATIONS EXPRESSION
not_constant() {
    check "not constant: $1" says 1 "$1" "$2 __global__ void k(int *p, int n) { constexpr auto x = $3; }"
}

not_constant "it overflows 'int'" "" "2147483647 + 1"
not_constant "it overflows 'long long'" "" "(1LL << 62) * 2"
not_constant "it divides by zero" "" "1 / (2 - 2)"
not_constant "it shifts a value of 32 bits by 32" "" "1 << 32"
not_constant "1e+10 does not fit in 'int'" "" "(int)1e10"
not_constant "it reads 'n', which is a parameter" "" "n + 1"
not_constant "it reads 'g', which is not const" "__device__ int g;" "g"
not_constant "it calls 'f', which is not constexpr" "__device__ int f() { return 1; }" "f()"
not_constant "it goes past the end of 'a'" "constexpr int a[2] = {};" "a[2]"
not_constant "takes it outside its array" "constexpr int a[2] = {};" "a[-1]"
not_constant "it goes through a null pointer" "constexpr int *null = nullptr;" "*null"
not_constant "known only when the kernel runs" "" "threadIdx.x"
not_constant "the address of the local variable 'n'" "" "&n"
not_constant "after the end of its lifetime" "constexpr int *f() { int x = 1; int *p = &x; return p; }" "*f()"
not_constant "it uses the mutable member" "struct S { mutable int m; }; constexpr S s = {1};" "s.m"
not_constant "deeper than the limit of 512" "constexpr int f(int n) { return f(n + 1); }" "f(0)"
not_constant "more than the limit of 33554432 steps" "constexpr int f() { for (;;) {} return 0; }" "f()"

# never_steers TEXT DECLARATIONS CONDITION: what we cannot do must not choose the other overload.
never_steers() {
    check "no substitution failure: $1" says 1 "$1" "$2 template <bool> struct Flag {};
        template <class T, class = Flag<($3)>> __device__ int f(T) { return 1; }
        __device__ int f(...) { return 2; }
        __global__ void k(int *p) { *p = f(0); }"
}

never_steers "'__builtin_unheard_of' is not supported" "" "__builtin_unheard_of(T())"
never_steers "it computes with '__float128'" "" "__float128(T(1)) > 0"
never_steers "deeper than the limit" "constexpr int down(int n) { return n ? down(n - 1) : 0; }" "down(T(600)) == 0"

check "a large zeroed variable is not evaluated byte by byte" says 0 "" \
    "struct S { int x; __device__ S() {} }; __device__ S many[1 << 26]; __device__ int zeros[1 << 26] = {0};"

# in_kernel NAME STATUS TEXT STATEMENTS
in_kernel() {
    check "$1" says "$2" "$3" "__global__ void k(int *p) { int t = threadIdx.x; $4 }"
}

in_kernel "_Float16 is refused" 1 "'_Float16' is not supported" "_Float16 h = t; *p = h;"
in_kernel "a cast from a virtual base is an error" 1 "lies in, a virtual base of 'D'" \
    "struct B {}; struct D : virtual B {}; static_cast<D *>((B *)p);"
in_kernel "__float128 is refused" 1 "arithmetic on '__float128' is not" "__float128 *q = (__float128 *)p; q[0] += q[1];"
in_kernel "arithmetic on vectors is refused" 1 "arithmetic on '__vector(2) int' is not" \
    "typedef int V __attribute__((vector_size(8))); V v = {t, t}; *(V *)p = v + v;"
in_kernel "a load cannot release" 1 "cannot have this memory order" 'asm("ld.release.gpu.b32 %0, [%1];" : "=r"(t) : "l"(p));'
in_kernel "a barrier counts whole warps" 1 "must be a multiple of 32" 'asm("bar.sync 1, 48;");'
in_kernel "there are 16 barriers" 1 "numbered from 0 to 15" 'asm("bar.sync 16;");'

prints() {
    echo '__global__ void k(float *p) { for (int i = 0; i < 2; i++) p[i] = i; }' >"$work/k.cu"
    "$barracuda" "$1" "$work/k.cu" | grep -x "$2"
}
check "--parse shows the statements" prints --parse " *compare <"
check "--sema shows what checking added" prints --sema " *load : float \*"
