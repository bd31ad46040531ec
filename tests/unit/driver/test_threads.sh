# Kernels compile on several threads: the output is the same on any number, and make's jobserver gets its tokens back.
. tests/support/check.sh
unset MAKEFLAGS

cat >"$work/many.cu" <<'EOF'
__device__ const int table[4] = {3, 1, 4, 1};
__device__ __noinline__ int twice(int x) { return 2 * x + table[x & 3]; }
template <int N> __global__ void mix(int *p)
{
    __shared__ int tile[32 * SCALE * (N + 1)];
    int local[8] = {N, 1, 2, 3, 4, 5, 6, 7};
#pragma unroll
    for (int i = 0; i < 3 * (N % 7) + 1; i++)
        tile[(threadIdx.x + i) % 32] = __shfl_xor_sync(~0u, p[i], i) + local[p[i] & 7]++;
    __syncthreads();
    if (N % 3 == 0 && p[1])
        printf("%d\n", twice(tile[p[2]]));
    atomicMax(p, tile[p[3]] + table[p[4]]);
}
#define ONE(n) template __global__ void mix<n>(int *);
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20)
EOF

# compile THREADS FLAG...
compile() {
    threads=$1
    shift
    "$barracuda" -t "$threads" "$@" "$work/many.cu" -o "$work/out-$threads" 2>"$work/messages-$threads"
}

is_the_same() {
    for count in 1 2 7; do
        compile $count -DSCALE=1 "$@" && cmp "$work/out-1" "$work/out-$count" || return
    done
}

has_the_same_errors() {
    ! compile 1 --amdgpu-bin -DSCALE=32 && ! compile 7 --amdgpu-bin -DSCALE=32 &&
        [ "$(grep -c 'error: .* bytes of shared memory' "$work/messages-1")" -eq 8 ] &&
        diff "$work/messages-1" "$work/messages-7"
}

# leaves_tokens AUTH TOKENS: with these in the pipe, it ends, and then they are there again.
leaves_tokens() {
    rm -f "$work/pipe" && mkfifo "$work/pipe" && exec 8<>"$work/pipe" 9>"$work/pipe" && printf %s "$2" >&9 || return
    compile 1 --amdgpu-bin -DSCALE=1 && export MAKEFLAGS=" -j4 --jobserver-auth=$1" &&
        compile 7 --amdgpu-bin -DSCALE=1 && cmp "$work/out-1" "$work/out-7" || return
    echo . >&9
    read -r left <&8
    [ "$left" = "$2." ]
}

# make closes its descriptors for most recipes, and the numbers may then be any file's.
leaves_other_files_alone() {
    echo +++ >"$work/file" && exec 8<"$work/file" 9>>"$work/file" && export MAKEFLAGS=' -j4 --jobserver-auth=8,9' &&
        compile 7 --amdgpu-bin -DSCALE=1 && [ "$(cat <&8)" = +++ ]
}

check "a code object is the same on any number of threads" is_the_same --amdgpu-bin
check "so is one for GFX12 with line information" is_the_same --amdgpu-bin --gfx1200 -lineinfo
check "so is a listing" is_the_same --amdgpu --verify
check "so are the errors, and their order" has_the_same_errors
check "a jobserver's descriptors get their tokens back" leaves_tokens 8,9 +++
check "a jobserver's fifo gets its tokens back" leaves_tokens "fifo:$work/pipe" xx
check "an empty jobserver is not waited for" leaves_tokens 8,9 ''
check "descriptors that are no pipe are left alone" leaves_other_files_alone
