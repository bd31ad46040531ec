# Each optimisation happens on source that calls for it. That the results are right is for the cases to show.
. tests/support/check.sh

# counts PATTERN N SOURCE: the optimised IR has N lines that match.
counts() {
    printf '%s\n' "$3" >"$work/k.cu"
    "$barracuda" --verify --ir "$work/k.cu" >"$work/k.ir" && grep -q '^kernel ' "$work/k.ir" || return
    found=$(grep -cE "$1" "$work/k.ir")
    [ "$found" = "$2" ] || { echo "$found lines match '$1', not $2"; cat "$work/k.ir"; return 1; }
}

check "a call through a known pointer is inlined" counts ' call ' 0 '
__device__ int twice(int x) { return 2 * x; }
__device__ int apply(int (*f)(int), int x) { return f(x); }
__global__ void k(int *p) { *p = apply(twice, *p); }'

check "unions, copies and chosen references leave no local in memory" counts alloca 0 '
struct Pair { float a[2]; char tag; };
__device__ const float &larger(const float &x, const float &y) { return x < y ? y : x; }
__global__ void k(Pair *p) {
    union { float f; unsigned char bytes[4]; } u;
    Pair q = p[0];
    u.f = larger(q.a[0], q.a[1]);
    q.tag = u.bytes[3];
    p[1] = q;
}'

check "small arrays stay in registers, however they are indexed" counts alloca 0 '
__global__ void k(int *p) {
    int a[4] = {p[0], p[1], p[2], p[3]}, sum = 0;
    a[p[4]] = 7;
    for (int x : a) sum = 3 * sum + x;
    p[0] = sum + a[p[5]];
}'

check "an argument's array is read where it is" counts 'alloca|memcpy' 0 '
struct Table { int a[200]; };
__device__ int look_up(Table t, int i) { return t.a[i]; }
__global__ void k(Table t, int *p) { *p = look_up(t, threadIdx.x); }'

check "swapped buffers keep their address space" counts '(phi|ptradd) ptr ' 0 '
struct Job { float *out; };
__global__ void k(Job job, int n) {
    __shared__ float a[64], b[64];
    float *from = a, *to = b;
    for (int i = 0; i < n; i++) {
        to[threadIdx.x] = from[threadIdx.x ^ 1] + i;
        __syncthreads();
        float *t = from; from = to; to = t;
    }
    job.out[threadIdx.x] = from[threadIdx.x];
}'

check "a stored value is not loaded again" counts ' load ' 1 '
__global__ void k(int *p, int i) { p[i] = p[i + 1]; p[i + 2] = 5; p[i + 3] = p[i] + p[i + 1]; }'

check "an overwritten store goes" counts ' store ' 1 '
__global__ void k(int *p, int x) { *p = 0; *p += x; }'

check "a chain of conditions is one branch" counts ' branch ' 1 '
__global__ void k(int *p, int x, int w) { if (x > 2 && x < w && threadIdx.x != 3) *p = x > 9 ? w : 1; }'

check "a halving loop is unrolled" counts ' shuffle ' 5 '
__global__ void k(int *p) {
    int x = p[threadIdx.x];
    for (int d = 16; d > 0; d /= 2) x += __shfl_xor_sync(~0u, x, d);
    p[threadIdx.x] = x;
}'

check "a pragma's factor is followed, with a remainder" counts ' fsqrt ' 4 '
__global__ void k(float *p, int n) {
#pragma unroll 3
    for (int i = 0; i < n; i++) p[i] = sqrtf(p[i]);
}'

check "a loop that may not be unrolled is not" counts ' fsqrt ' 1 '
__global__ void k(float *p) {
#pragma unroll 1
    for (int i = 0; i < 4; i++) p[i] = sqrtf(p[i]);
}'

check "a sum in restrict memory is stored once" counts ' store ' 1 '
__global__ void k(float *__restrict__ sum, const float *__restrict__ x, int n) {
    for (int i = 0; i < n; i++) *sum += x[i];
}'

check "division by a constant multiplies" counts ' [su](div|rem) ' 0 '
__global__ void k(int *p, unsigned long long *q) { *p = *p / 7 + *p % 10; *q /= 1000; }'

check "loads behind checks come before what uses them" counts 'phi f32.*undef' 3 '
__global__ void k(const float *x, float *y, int n) {
    float s = 0;
    for (int d = -1; d <= 1; d++) if ((unsigned)(threadIdx.x + d) < n) s = s * 3 + x[threadIdx.x + d];
    y[threadIdx.x] = s;
}'

check "recursion on constants folds away" counts ' call ' 0 '
__device__ int log2_of(int x) { return x > 1 ? 1 + log2_of(x / 2) : 0; }
__global__ void k(int *p) { *p = log2_of(4096); }'

check "a tile's later loads start before its first store" counts 'phi f32.*undef' 3 '
__global__ void k(const float *x, float *y, int n) {
    __shared__ float tile[128];
    for (int i = 0; i < 128; i += 32) if (threadIdx.x + i < n) tile[threadIdx.x + i] = x[threadIdx.x + i];
    __syncthreads();
    y[threadIdx.x] = tile[127 - threadIdx.x];
}'

check "what both sides stored is not loaded again" counts ' load ' 1 '
__global__ void k(int *p, volatile int *q, int c) {
    if (c) { *q = 1; *p += 3; } else { *q = 2; q[1] = 4; *p = c + 9; q = 0; }
    p[1] = *p * 5;
}'

check "a difference of pointers leaves their array in registers" counts 'alloca|bitcast' 0 '
__global__ void k(int *p) { int a[3] = {p[0], p[1], p[2]}; int *last = a + 2; p[0] = *last + (last - a); }'

check "tail recursion becomes a loop" counts ' call ' 0 '
__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
__global__ void k(int *p) { *p = gcd(p[0], p[1]); }'

check "a shift is not clamped where ranges keep its count in bounds" counts 'select|umin' 0 '
__global__ void k(int *p, unsigned *q, unsigned n) {
    for (int i = 0; i < 32; i++) p[i] = p[i] >> i | 1 << threadIdx.x % 32;
    q[0] = q[1] << (n & 31) | q[2] >> n % 32;
    if (n < 32) q[3] <<= n;
}'

check "a rotation is one instruction, and a division by a shifted one is a shift" counts 'select|shl|udiv' 0 '
__global__ void k(unsigned *p, int n) {
    p[0] = p[1] << n | p[1] >> (32 - n);
    p[2] = (p[3] >> n) + (p[3] << (8 * sizeof *p - n));
    p[4] = p[5] / (1u << n);
}'

check "a double that cannot be NaN converts without a test" counts fcmp 0 '
__global__ void k(int *p, double x) { p[0] = p[1] * 0.3 + 0.5; p[2] = floor(fmin(x, 100.0)); p[3] = 1000 * exp2(2.0) / 3; }'

check "the heap waits for no thread, so malloc stays a call" counts 'call ptr @malloc' 1 '
__global__ void k(void **p) { p[threadIdx.x] = malloc(threadIdx.x); }'

check "an array that is given only constants is shared" counts 'alloca' 0 '
__global__ void k(int *p) {
    int table[40];
#define SOME(i) table[i] = 1; table[i + 1] = 4; table[i + 5] = i; table[i + 9] = 81;
    SOME(0) SOME(10) SOME(20) SOME(30)
    p[threadIdx.x] = table[p[threadIdx.x]];
}'

check "rows a pitch apart are widened once" counts ' sext .*' 2 '
__global__ void k(float *p, int pitch) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    p[i] = p[i] + p[i + pitch] + p[i + 2 * pitch] + p[i + 3 * pitch];
}'

tiles='
__global__ void k(const float *x, float *y, int n, int m) {
    __shared__ float tile[64];
    float s = 0;
    for (int i = 0; i < n; i += 64) {
        float loaded = x[i + threadIdx.x];
        tile[threadIdx.x] = loaded;
        __syncthreads();
        for (int j = 0; j < m; j++) s += tile[j] * FACTOR;
        __syncthreads();
    }
    y[threadIdx.x] = s;
}'
check "the next tile is loaded during this one, and no barrier waits for it" counts ' load .* ahead' 1 "#define FACTOR 3$tiles"
check "a barrier does wait for a load that may still be unused" counts ' load .* ahead' 0 "#define FACTOR loaded$tiles"

# comes_first PATTERN LATER SOURCE
comes_first() {
    counts "$2" 1 "$3" && grep -E -m 1 "$1|$2" "$work/k.ir" | grep -qE "$1"
}
check "a load starts before a branch that it does not depend on" comes_first ' load ' ' branch ' '
__global__ void k(const float *__restrict__ x, float *__restrict__ y, int c) {
    if (c) y[0] = 1;
    y[threadIdx.x + 1] = x[threadIdx.x];
}'

check "half products fuse with their sums, unless they ask to be rounded" counts 'fma' 1 '
#include <cuda_fp16.h>
__global__ void k(half2 *p) { p[0] = p[1] * p[2] + p[3]; p[4] = __hmul2_rn(p[5], p[6]) + p[7]; }'

check "a large function is inlined to keep its caller's variables in registers" counts 'alloca' 0 '
__device__ void churn(unsigned *x) {
#pragma unroll
    for (int i = 0; i < 1600; i++) *x = *x * *x + i ^ 77;
}
__global__ void k(unsigned *p) { unsigned a = p[0], b = p[1]; churn(&a); churn(&b); p[0] = a - b; }'
