# CUDA's rules in host code, and nvcc's warnings. What nvcc accepts must build in silence.
. tests/support/check.sh
if ! command -v c++ >/dev/null; then
    skip "CUDA's rules in host code" "apt-get install g++"
    exit
fi
export BARRACUDA_DEVICE=sim
here=$PWD/tests/unit/host
cd "$work" || exit

# says FILE STATUS OPTION...: the messages are those of the file's comments, `// error: TEXT` or `// warning: TEXT`, each
# at its line, and they hold none of our own names.
says() {
    file=$1 wanted=$2
    shift 2
    rm -f out.o
    "$barracuda" -c "$file" -o out.o "$@" 2>messages
    status=$?
    cat messages
    [ $status = "$wanted" ] && { [ $status = 0 ] || [ ! -e out.o ]; } && ! grep -q __barracuda messages &&
        awk -F: 'FNR == NR { if (sub(/.*\/\/ (error|warning): /, "")) { wanted[FNR] = $0; left++ } next }
                 $4 ~ /^ (error|warning)$/ { if (!($2 in wanted) || !index($0, wanted[$2])) exit 1; if (!seen[$2]++) left-- }
                 END { if (left) exit 1 }' "$file" messages
}

says_of() {
    printf '%s\n' "$2" >one.cu && says one.cu "$1"
}

for compiler in g++ clang++; do
    if ! command -v $compiler >/dev/null; then
        skip "CUDA's rules with $compiler" "apt-get install g++ clang"
        continue
    fi
    for half in BY_SHAPE BY_MEANING; do
        awk -v half=$half '/^\/\/ BY_/ { skips = $2 != half } !skips' "$here/lambda_breaches.cu" >lambdas.cu
        check "each extended lambda that breaks a rule $half is an error at its line, with $compiler" \
            says lambdas.cu 1 -ccbin $compiler -std=c++17 --extended-lambda
    done
    for level in -O0 -O2; do
        check "each breach is an error at its line, with $compiler $level" says "$here/breaches.cu" 1 -ccbin $compiler $level
        check "what nvcc accepts builds and runs, with $compiler $level" \
            builds_and_prints "all is well" -ccbin $compiler $level -Werror all-warnings "$here/lawful.cu"
    done
done

# Alone, each must leave enough of a trace to be looked for.
for level in -O0 -O3; do
    for breach in 1 2 3 4 5 6 7 8; do
        sed "/ONLY/{/ONLY $breach/!d;}" "$here/breaches.cu" | sed '/ONLY/!{/\/\/ \(error\|warning\)/d;}' >alone.cu
        check "breach $breach alone, with $level" says alone.cu 1 $level -w -Xcompiler -Wall,-Werror,-fmax-errors=1
    done
done

check "device variables in a host function" says_of 1 'void f() {
    __shared__ float s[4];            // error: cannot declare a __shared__ variable
    static __device__ int counter;    // error: cannot declare a __device__ variable
}'
check "kernels that are members" says_of 1 'struct S {
    __global__ void k() {}            // error: a member function cannot be __global__
    static __global__ void l();       // error: a member function cannot be __global__
};'
check "a kernel that returns a value" says_of 1 '__global__ int k() { return 1; } // error: must return void'
check "an instance that returns a value" says_of 1 'template <class T> __global__ T k(T) {} // error: must return void
void f() { k<<<1, 1>>>(1); }'
check "a kernel with a deduced result" says_of 1 '__global__ auto k() {} // error: returns void'
check "a kernel with an unknown parameter" says_of 1 '__global__ void k(int, Missing m) {} // error: Missing'
check "a launch with no block" says_of 1 '__global__ void k() {}
void f() { k<<<1>>>(); } // error: too few arguments'
check "warnings in device code" says "$here/mistakes.cu" 0

# Without the retry that any other change of meaning costs, and without mistaking a member for its namesake.
renames_templates() {
    cat >renames.cu <<'END'
namespace n { template <class T> struct Box { T a; }; template <class T> struct Bag { T a; }; }
template <class T> struct Pot { T a; };
namespace n { struct User { using Box = Box<int>; typedef Bag<Box> Bag; }; }
struct Base { template <class T> struct Pot { T a, b; }; };
namespace n { enum class Kind : char { plain }; struct Policy { static constexpr Kind Kind() { return Kind::plain; } }; }
template <class T> struct Trait;
template <> struct ::Trait<int> : n::Policy {};
int main() { struct Local : Base { void f() { typedef Pot<int> Pot; printf("%zu\n", sizeof(Pot) + sizeof(n::User::Bag)); } }; Local().f(); }
END
    builds_and_prints 12 -v renames.cu 2>commands && ! grep -e -fpermissive commands
}
check "a member may take the name of the template or the type that it names" renames_templates

stops_with_reason() {
    printf '%s\n' '__device__ int f() { return 0; } int (*volatile p)() = f; int main() { return p(); }' >late.cu &&
        "$barracuda" late.cu -o late && ! ./late 2>messages && grep "__device__ function was called on the host" messages
}
check "a device function that the host reaches by a pointer says so" stops_with_reason
