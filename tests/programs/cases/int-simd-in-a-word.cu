// The intrinsics on two halves or four bytes of a word agree with a formula for each lane. The result counts those that do.
//! buffer out i64 32 values 0
//! launch run grid=1 block=32 out
//! check out
#ifdef __CUDA_ARCH__
#define AGREES(call, Lane, formula) \
    count += call == by_lane<Lane>(a, b, [](int x, int y, int low, int high) { return (int)(formula); });
#else
#define AGREES(call, Lane, formula) count++;
#endif
#define CLAMP(v) ((v) < low ? low : (v) > high ? high : (v))
#define RELATION(name, Lane, sign) AGREES(__vcmp##name(a, b), Lane, x sign y ? -1 : 0) AGREES(__vset##name(a, b), Lane, x sign y)
#define BY_SIGN(s, n, Lane) \
    AGREES(__vadd##s##n(a, b), Lane, CLAMP(x + y)) AGREES(__vsub##s##n(a, b), Lane, CLAMP(x - y))
#define ORDERED(sn, Lane) \
    AGREES(__vmin##sn(a, b), Lane, x < y ? x : y) AGREES(__vmax##sn(a, b), Lane, x > y ? x : y) \
    AGREES(__vabsdiff##sn(a, b), Lane, x > y ? x - y : y - x) AGREES(__vavg##sn(a, b), Lane, (x + y) / 2 + (x + y) % 2) \
    RELATION(lt##sn, Lane, <) RELATION(le##sn, Lane, <=) RELATION(gt##sn, Lane, >) RELATION(ge##sn, Lane, >=)
#define ALL(n, Lane) \
    BY_SIGN(ss, n, signed Lane) BY_SIGN(us, n, unsigned Lane) ORDERED(s##n, signed Lane) ORDERED(u##n, unsigned Lane) \
    RELATION(eq##n, Lane, ==) RELATION(ne##n, Lane, !=) AGREES(__vhaddu##n(a, b), unsigned Lane, (x + y) / 2) \
    AGREES(__vadd##n(a, b), Lane, x + y) AGREES(__vsub##n(a, b), Lane, x - y) AGREES(__vneg##n(a), Lane, -x) \
    AGREES(__vnegss##n(a), signed Lane, CLAMP(-x)) AGREES(__vabs##n(a), signed Lane, x < 0 ? -x : x) \
    AGREES(__vabsss##n(a), signed Lane, CLAMP(x < 0 ? -x : x))

template <class Lane, class Formula> __device__ unsigned by_lane(unsigned a, unsigned b, Formula formula)
{
    const int bits = 8 * sizeof(Lane), low = (Lane)-1 < 0 ? -(1 << (bits - 1)) : 0, high = low + (1 << bits) - 1;
    unsigned result = 0;
    for (int shift = 0; shift < 32; shift += bits)
        result |= (formula((Lane)(a >> shift), (Lane)(b >> shift), low, high) & ((1u << bits) - 1)) << shift;
    return result;
}

__global__ void run(long long *out)
{
    const unsigned samples[] = {0x80007fff, 0x7f80ff00, 0x0123abcd, 0xffff8000, 0x01ff7f81, 0x0123fe80};
    unsigned a = samples[threadIdx.x % 6], b = samples[threadIdx.x / 6];
    long long count = 0;
    ALL(2, short)
    ALL(4, char)
    AGREES(__vimax3_s16x2_relu(a, b, b), short, x > y && x > 0 ? x : y > 0 ? y : 0)
    AGREES(__viaddmin_u16x2(a, b, b), unsigned short, (x + y) % 65536 < y ? (x + y) % 65536 : y)
#ifdef __CUDA_ARCH__
    count += __vsadu4(0x01ff1080, 0x02001090) != 272 || __vsads2(0x80007fff, 0x7fff0001) != 98301;
    count += __nv_bswap64(0x0102030405060708) != 0x0807060504030201 || __nv_bswap16(0x1234) != 0x3412;
#endif
    out[threadIdx.x] = count;
}
