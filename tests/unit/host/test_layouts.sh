# The two halves must lay out alike whatever a kernel's parameters or a device variable can reach, and nothing else.
. tests/support/check.sh
if ! command -v c++ >/dev/null; then
    skip "the halves' layouts" "apt-get install g++"
    exit
fi
cd "$work" || exit

# In the programs, SIDE(a, b) is `a` on the host and `b` on the device.
write() {
    printf '#ifdef __CUDA_ARCH__\n#define SIDE(a, b) b\n#else\n#define SIDE(a, b) a\n#endif\n%s\n' "$1" >k.cu
}

differs() {
    wanted=$1
    write "$2" && shift 2 && rm -f k.o
    ! "$barracuda" -c k.cu "$@" 2>errors && cat errors && grep -q "^k.cu:.*error: .*$wanted" errors && [ ! -e k.o ]
}

agrees() {
    write "$1" && shift && "$barracuda" -c -Werror all-warnings k.cu "$@"
}

shows_both() {
    differs "parameter 2 of 'k' .* 'S', whose member 'a' is in bytes 4 to 7 in host code, but in bytes 0 to 3 in device" \
        'struct S { SIDE(float b; int a;, int a; float b;) }; __global__ void k(int, S) {}' &&
        grep -q "^k.cu:6:8: note: in host code it has 8 bytes, aligned to 4: 'b' in bytes 0 to 3, 'a' in bytes 4 to 7" errors &&
        grep -q "^k.cu:6:8: note: in device code it has 8 bytes, aligned to 4: 'a' in bytes 0 to 3" errors
}
check "members in another order, with both layouts shown" shows_both
check "a pointee's pointee, with private members" differs "'Inner', which has 4 bytes in host code, but 8" \
    'class Inner { SIDE(int, long) x; }; struct Node { Node *next; const Inner *(*rows)[2]; }; __global__ void k(Node *) {}'
check "bit-fields" differs "member 'a' is in bits 0 to 2 in host code, but in bits 0 to 3" \
    'struct S { unsigned a : SIDE(3, 4), b : 2; }; __global__ void k(S *) {}'
check "bases in another order" differs "member 'value'" \
    'struct A { int value; }; struct B { int value; }; struct S : SIDE(A, B), SIDE(B, A) {}; __global__ void k(S &) {}'
check "an instance that only the host compiler names" differs "'Box<char>', whose member 'pad'" \
    'template <class T> struct Box { T pad[SIDE(1, 2)], x; int y; };
     template <class T> __global__ void k(T *p) { p->y = 0; }
     template <class T> struct Run { static void go() { k<Box<T>><<<1, 1>>>(0); } }; void run() { Run<char>::go(); }'
check "unnamed types" differs "member 'y'" \
    'typedef struct { union { struct { SIDE(int x; int y;, int y; int x;) }; long all; } u; } T; __global__ void k(T) {}'
check "alignment alone" differs "aligned to 8 bytes in host code, but to 16" \
    'struct alignas(SIDE(8, 16)) S { long a, b; }; __global__ void k(S *) {}'
check "a bound from a constexpr function" differs "'S', which has 4 bytes" \
    '__host__ __device__ constexpr int size() { return SIDE(1, 2); } struct S { int a[size()]; }; __global__ void k(S *) {}'
check "a pointer to numbers" differs "'float', which has 8 bytes in host code, but 4" \
    'typedef SIDE(double, float) real; __global__ void k(real *) {}'
check "a device variable's pointee" differs "variable 'n::p' .* 'S'" \
    'struct S { SIDE(, int first;) int a; }; namespace n { static __constant__ S *p; }'
check "packing on one side" differs "'S', which has 5 bytes" '#ifndef __CUDA_ARCH__
#pragma pack(1)
#endif
struct S { char c; int i; }; __global__ void k(S *) {}'
check "-fpack-struct" differs "'S', which has 6 bytes" 'struct S { char c; int i; }; __global__ void k(S *) {}' -Xcompiler -fpack-struct=2
check "-fshort-enums" differs "'E', .*-fshort-enums" 'enum E { A }; struct S { E e; }; __global__ void k(S *) {}' -Xcompiler -fshort-enums

in_system_header() {
    mkdir system && printf 'struct S {\n#ifdef __CUDA_ARCH__\nint b;\n#endif\nint a; };\n' >system/s.h &&
        differs "'S', which has 4 bytes" '#include <s.h>
__global__ void k(S *) {}' -isystem system
}
check "a class from a system header" in_system_header

check "differences that never cross, or that change no place" agrees '#include <string>
#include <vector>
struct Local { SIDE(, int extra;) int a; };
struct Opaque;
struct OnHost { SIDE(long big[4];, ) };
struct OnDevice { char c; };
struct Named { std::string name; std::vector<int> values; };
template <class T> struct Unfinished { T member; SIDE(int extra;, ) };
struct S { SIDE(unsigned bits, float value); SIDE(void, Local) *scratch; SIDE(OnHost, OnDevice) *handle; Opaque *opaque; };
__global__ void k(S s, Named *, Unfinished<Opaque> *, void (*)(Local)) { Local local{}; *(int *)s.opaque = local.a; }
void run() { k<<<1, 1>>>(S(), 0, 0, 0); }'
check "flags that change nothing that crosses" agrees \
    'enum class E { A }; struct S { E e; float f; }; __global__ void k(S *) {}' -Xcompiler -fshort-enums
