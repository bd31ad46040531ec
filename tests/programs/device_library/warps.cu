// The warp, memory and integer intrinsics, each against a plain loop or formula in the same thread.
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)atomicMin(&failed_line, __LINE__))
__managed__ int failed_line = INT_MAX;
__device__ unsigned short halves[2];
__device__ double2 pairs[64];

__device__ int value_of(int lane) { return (lane * 37 + 11) % 7 - 3; }

__device__ void check_group(unsigned mask, int lane)
{
    int value = value_of(lane), sum = 0, least = INT_MAX, all_match;
    unsigned peers = 0, most = 0, parity = 0;
    for (int other = 0; other < 32; other++) {
        if (mask >> other & 1) {
            sum += value_of(other), least = min(least, value_of(other));
            most = max(most, (unsigned)value_of(other)), parity ^= value_of(other);
            peers |= (unsigned)(value_of(other) == value) << other;
        }
    }
    EXPECT(__reduce_add_sync(mask, value) == sum && __reduce_min_sync(mask, value) == least);
    EXPECT(__reduce_max_sync(mask, (unsigned)value) == most && __reduce_xor_sync(mask, (unsigned)value) == parity);
    EXPECT(__match_any_sync(mask, value) == peers && __match_any_sync(mask, value * 0x1p-40) == peers);
    EXPECT(__match_all_sync(mask, (long long)value << 32, &all_match) == 0 && !all_match);
    EXPECT(__match_all_sync(mask, mask, &all_match) == mask && all_match);
    EXPECT(__uni_sync(mask, mask & 1) && !__uni_sync(mask, value > 0));
}

__device__ void check_shuffles(int lane)
{
    for (int width = 1; width <= 32; width *= 2) {
        for (int n = 0; n < 32; n += 3) {
            int first = lane / width * width;
            EXPECT(__shfl_sync(~0u, lane, n, width) == first + n % width);
            EXPECT(__shfl_up_sync(~0u, (double)lane, n, width) == (lane - n >= first ? lane - n : lane));
            EXPECT(__shfl_down_sync(~0u, (long)lane, n, width) == (lane + n < first + width ? lane + n : lane));
            EXPECT(__shfl_xor_sync(~0u, (float)lane, n, width) == ((lane ^ n) < first + width ? lane ^ n : lane));
        }
    }
}

__device__ void check_integers(unsigned x, unsigned y, unsigned n)
{
    unsigned long long both = (unsigned long long)y << 32 | x;
    EXPECT(__funnelshift_l(x, y, n) == both << n % 32 >> 32 && __funnelshift_lc(x, y, n) == both << min(n, 32u) >> 32);
    EXPECT(__funnelshift_rc(x, y, n) == (unsigned)(both >> min(n, 32u)));
    EXPECT(__rhadd(x, y) == ((long)(int)x + (int)y + 1) >> 1 && __uhadd(x, y) == ((unsigned long)x + y) / 2);
    EXPECT(__sad(x, y, n) == (unsigned)(labs((long)(int)x - (int)y) + n));
    EXPECT(__fns(x | 1u << 31, 0, 2) == (x << 1 ? __ffs(x & (x - 1) | 1u << 31) - 1 : ~0u));
    EXPECT(__fns(x, 31, -1) == 31u - __clz(x));
}

__global__ void kernel()
{
    int lane = threadIdx.x % 32;
    check_group(~0u, lane);
    check_group(lane % 3 ? 0xb6db6db6 : 0x49249249, lane);
    if (lane > 20)
        check_group(~0u << 21, lane);
    check_shuffles(lane);
    check_integers(threadIdx.x * 0x9e3779b9, ~threadIdx.x * 0x85ebca6b, threadIdx.x);

    for (unsigned short seen = 0, old; (old = atomicCAS(&halves[lane % 2], seen, (unsigned short)(seen + 3))) != seen;)
        seen = old;
    __stcg(&pairs[threadIdx.x], make_double2(threadIdx.x, -1));
    EXPECT(__syncthreads_count(lane < 5) == 10 && __syncthreads_or(threadIdx.x == 63) && !__syncthreads_and(lane));
    EXPECT(halves[0] == 96 && halves[1] == 96);
    double2 read = __ldcv(&pairs[63 - threadIdx.x]);
    EXPECT(read.x == 63 - threadIdx.x && read.y == -1);
}

int main()
{
    kernel<<<1, 64>>>();
    if (cudaDeviceSynchronize() != cudaSuccess || failed_line != INT_MAX)
        return printf("line %d failed: %s\n", failed_line, cudaGetErrorString(cudaGetLastError())), 1;
    puts("all agree");
}
