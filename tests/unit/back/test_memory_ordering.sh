# Orders that only hardware would get wrong, since the simulator finishes each access before it starts the next.
. tests/support/check.sh

# in_order PROCESSOR PATTERN SOURCE: the mnemonics of the compiled kernel, in one line, match the pattern.
in_order() {
    printf '%s\n' "$3" >"$work/kernel.cu"
    "$barracuda" --amdgpu "--$1" "$work/kernel.cu" -o "$work/kernel.s" || return
    grep -E '^ +(s_load|s_wait(cnt|_[a-z]*cnt)|s_barrier|global_)' "$work/kernel.s" | tr -s ' \n' ' ' | tee /dev/stderr | grep -Eq "$2"
}

overwritten='__global__ void k(int *p, int *q) { int x = p[0]; p[threadIdx.x] = 5; q[threadIdx.x] = x; }'
check scalar_load_finishes_before_a_store_on_gfx11 in_order gfx1100 's_load_b32 [^_]*s_waitcnt lgkmcnt\(0\) global_store' "$overwritten"
check scalar_load_finishes_before_a_store_on_gfx12 in_order gfx1200 's_load_b32 [^_]*s_wait_kmcnt 0 global_store' "$overwritten"

shifted='__global__ void k(int *p) { int x = p[threadIdx.x + 1]; __syncthreads(); p[threadIdx.x] = x; }'
check load_finishes_before_a_barrier in_order gfx1100 'global_load_b32 [^_]*s_waitcnt vmcnt\(0\) s_barrier' "$shifted"

read_only='__global__ void k(const int *__restrict__ p, int *q) { int x = p[threadIdx.x]; __syncthreads(); q[threadIdx.x] = x; }'
check read_only_load_stays_in_flight_over_a_barrier in_order gfx1100 'global_load_b32 [^_]*s_barrier s_waitcnt vmcnt' "$read_only"

locked='__global__ void k(int *__restrict__ lock, int *__restrict__ p) { while (atomicCAS(lock, 0, 1)); p[1] = p[0]; }'
check load_after_a_lock_avoids_the_scalar_cache in_order gfx1100 'global_atomic_cmpswap.* global_load_b32' "$locked"
flagged='__global__ void k(volatile int *flag, int *p) { while (!*flag); p[1] = p[0]; }'
check load_after_a_flag_avoids_the_scalar_cache in_order gfx1100 'global_load_b32.* global_load_b32' "$flagged"

maximum='__global__ void k(int *p) { atomicMax(p + threadIdx.x, 5); }'
check gfx11_has_a_native_atomic in_order gfx1100 'global_atomic_max_i32' "$maximum"
check gfx11_has_a_loop_for_across_the_bus in_order gfx1100 'global_atomic_cmpswap' "$maximum"
check gfx12_needs_no_loop in_order gfx1200 '^[^_]*s_load_b64 [^_]*s_wait_kmcnt 0 global_atomic_max_i32 [^_]*_DEV $' "$maximum"
