// Divisions that share a divisor, or have a constant one, at the ends of the range: denormal and overflowing quotients,
// ties, zeros and infinities.
//! buffer out i64 64 values 0
//! launch run grid=1 block=64 out
//! check out
__device__ float from_bits(unsigned bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

__device__ unsigned long long mix(unsigned long long hash, float value)
{
    unsigned bits = 1;
    if (value == value)
        memcpy(&bits, &value, sizeof bits);
    return hash * 0x100000001b3 ^ bits;
}

// Each exponent near an end of the range or its middle, with mantissas that are nearly empty, nearly full or neither.
__device__ float awkward(unsigned n)
{
    const unsigned exponents[] = {0, 1, 2, 23, 24, 64, 103, 126, 127, 128, 151, 190, 230, 253, 254, 255};
    const unsigned mantissas[] = {0, 1, 3, 0x400000, 0x7fffff, 0x7ffffe, n * 0x9e3779b9 >> 9};
    return from_bits(n / 5 << 31 | exponents[n % 16] << 23 | mantissas[n % 7]);
}

__global__ void run(long long *out)
{
    unsigned long long hash = 0;
    float divisor = awkward(threadIdx.x);
    for (unsigned n = 0; n < 112; n++) {
        float x = awkward(n + 112 * threadIdx.x);
        hash = mix(mix(hash, x / divisor), -3 / divisor);
        hash = mix(mix(mix(hash, x / 3), x / 6), x / 255);
        hash = mix(mix(mix(hash, x / 0.1f), x / 3e38f), x / -1e-40f);
    }
    out[threadIdx.x] = (long long)hash;
}
