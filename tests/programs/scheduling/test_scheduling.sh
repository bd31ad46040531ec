# Programs whose lanes wait for each other. Each works out on the host what its kernels must give.
. tests/support/check.sh
export BARRACUDA_DEVICE="${BARRACUDA_DEVICE:-sim}"

# passes SOURCE FLAG...
passes() {
    "$barracuda" --verify -std=c++17 "$@" -o "$work/program" && (ulimit -t 60 && "$work/program")
}

# takes_turns COUNT BODY: that many kernels get a region in which lanes take turns.
takes_turns() {
    cat >"$work/k.cu" <<END
#include <cooperative_groups.h>
#include <cuda_fp16.h>
__global__ void k(int *p, int n) { int t = threadIdx.x, v = p[t]; $2 p[t] = v; }
END
    "$barracuda" --amdgpu-bin --dump-after=take-turns "$work/k.cu" -o "$work/k.hsaco" 2>"$work/dump" &&
        [ "$(grep -c '^; after take-turns' "$work/dump")" = "$1" ]
}

check "a shuffle in two arms takes turns" takes_turns 1 'if (t % 2) v = __shfl_sync(~0u, v, 0); else p[9] = __shfl_sync(~0u, 1, 1);'
check "so does a lock" takes_turns 1 'while (atomicCAS(p, 0, 1)) {} p[1]++; atomicExch(p, 0);'
while IFS='|' read -r name body; do
    check "$name pays nothing" takes_turns 0 "$body"
done <<'END'
a reduction after an early return|if (t >= n) return; for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
a warp for each row|for (int r = t / 32; r < n; r += 8) { for (int i = t; i < p[r]; i += 32) v += p[i]; v += __shfl_down_sync(~0u, v, 1); }
a first warp between barriers|if (t < 32) v = __shfl_sync(~0u, v, 1); __syncthreads(); v = __shfl_sync(~0u, v, 2);
a mask from a ballot|for (int i = 0; i < n; i++) { unsigned m = __ballot_sync(~0u, v > i); if (v > i) v = __shfl_sync(m, v, __ffs(m) - 1); }
a coalesced group|for (int i = t; i < n; i += 64) if (p[i]) v += cooperative_groups::coalesced_threads().shfl(i, 0);
a tile|auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()); v = tile.shfl(tile.shfl_up(v, 1), 3);
a lock-free update|int was; do was = v, v = atomicCAS(p, was, was * 2); while (v != was); atomicAdd(p + 1, 1);
an atomic sum of halves|atomicAdd((half *)p + t, half(1)); atomicCAS((unsigned short *)p, 0, 1); atomicAdd(p + 1, 1);
one thread's wait before a barrier|if (t == 0) while (!*(volatile int *)p) {} __syncthreads(); atomicAdd(p, 1);
a list that atomics append to|for (int i = t; i < n; i += 64) p[atomicAdd(p, 1)] = i; atomicAdd(p + 1, 1);
END

calls_the_library() {
    echo '__global__ void k(int **p) { p[0] = new int; printf("%p", p[0]); delete p[1]; __syncwarp(); }' >"$work/k.cu"
    [ "$("$barracuda" --ir "$work/k.cu" | grep -c 'call .*@\(malloc\|free\|.*__barracuda_print.*\),')" = 3 ]
}
check "the heap and printf stay out of the kernel" calls_the_library

# instructions_of LOCKS ROUNDS STATEMENT: what one warp runs, by the profiler's count.
instructions_of() {
    cat >"$work/k.cu" <<END
#define WORK __threadfence(); ((volatile int *)sums)[which] += threadIdx.x; __threadfence(); atomicExch(lock, 0);
__global__ void k(int *locks, int *sums, int rounds)
{
    for (int round = 0; round < rounds; round++) { int which = (threadIdx.x + round) % $1, *lock = locks + which; $3 }
}
END
    "$barracuda" --amdgpu-bin --gfx1100 "$work/k.cu" -o "$work/k.hsaco" &&
        BARRACUDA_DEVICE=sim BARRACUDA_PROFILE=1 "$BUILD/bin/barracuda-run" "$work/k.hsaco" k --block 32 i32x4 i32x4 "i32:$2" 2>&1 |
        awk '/in all$/ { print $1 }'
}

# spins_cheaply LOCKS ROUNDS
spins_cheaply() {
    spinning=$(instructions_of "$@" 'while (atomicCAS(lock, 0, 1)) {} WORK')
    by_hand=$(instructions_of "$@" 'for (bool done = false; !done;) if (!atomicCAS(lock, 0, 1)) { WORK done = true; }')
    echo "$spinning instructions, and $by_hand by hand"
    [ "$spinning" -gt 0 ] && [ $((100 * spinning)) -le $((115 * by_hand)) ]
}
check "a spin lock costs at most 15% more than one written for lockstep" spins_cheaply 1 3
check "so do four of them" spins_cheaply 4 3

if ! command -v c++ >/dev/null; then
    skip "the programs that schedule lanes" "apt-get install g++"
    exit
fi
for source in tests/programs/scheduling/*.cu; do
    check "$(basename "$source" .cu)" passes "$source" --gfx1100
    check "$(basename "$source" .cu), unoptimised" passes "$source" --gfx1201 -O0
done
