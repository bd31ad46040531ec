// Every operator and conversion of __int128, signed and unsigned, with carries and shifts across the middle.
//! buffer out i64 384 values 0
//! launch run grid=1 block=16 out
//! check out
typedef unsigned __int128 Unsigned;
typedef __int128 Signed;
struct Account { char tag; Signed balance; };

__device__ long long digest(Unsigned x) { return (unsigned long long)x * 31 + (unsigned long long)(x >> 64); }
__device__ Unsigned power(Unsigned base, unsigned long long modulus, int count)
{
    return count ? power(base, modulus, count - 1) * base % modulus : 1;
}

__global__ void run(long long *out)
{
    const unsigned long long words[] = {0, 0xffffffffffffffff, 0x8000000000000001, 0x123456789abcdef};
    int t = threadIdx.x, counts[] = {0, 1, 63, 64, 65, 127, 32, 100}, n = counts[t % 8];
    long long *o = out + t * 24;
    Unsigned a = (Unsigned)words[t / 4] << 64 | words[t % 4], b = (~a >> t * 7) | 3;
    Signed x = a, y = t & 1 ? -Signed(b >> 1) - 1 : Signed(b >> 1);
    *o++ = digest(a + b), *o++ = digest(a - b), *o++ = digest(a * b), *o++ = digest(-a ^ (a & b));
    *o++ = digest(a / b), *o++ = digest(a % b), *o++ = digest(x / y), *o++ = digest(x % y);
    *o++ = digest(a << n), *o++ = digest(a >> n), *o++ = digest(x >> Signed(n));
    *o++ = (a < b) + 2 * (x < y) + 4 * (a == x) + 8 * (x >= -1) + 16 * (a != 0) + 32 * !a + 64 * (a > a - 1);
    *o++ = digest(Signed(-t) * (char)t + true), *o++ = (short)a + counts[b & 3];
    *o++ = digest((Signed)((double)x / 2)), *o++ = digest((Unsigned)(float)(a >> 1)), *o++ = digest(Signed(-1.5 * t));
    Account account = {'a', t};
    account.balance *= 0x7fffffffffffffff, account.balance <<= 3;
    Signed before = account.balance--;
    *o++ = digest(++account.balance + before + sizeof account);
    n += b, *o++ = n;
    *o++ = digest(t & 2 ? a : t), *o++ = digest(power(words[3] + t, 0xfffffffffffffff1, 3));
}
