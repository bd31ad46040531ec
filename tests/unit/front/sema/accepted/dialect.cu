// Spellings and placements that real programs use and nvcc accepts.
#include <stdint.h>
typedef float real;
typedef struct __align__(16) { real x, y, z, w; } Quad;
typedef struct Node Node;
struct Node { Node *next; enum { LEAF, BRANCH } kind : 2; struct { int a; } inner, *other; };
typedef enum { OFF, ON, } Switch;
typedef real (*Function)(real), Row[4];
enum class Later : uint8_t;
enum class Later : uint8_t { one = 1 };
extern "C" { static __device__ __inline__ real half_of(real x) { return x / 2; } }
extern __shared__ __align__(16) unsigned char pool[];
extern __device__ int counts[];
__device__ int counts[] = {1, 2};
__device__ __constant__ Function table[] = {half_of, &half_of};
static __constant__ const Row rows[2] = {{1}, {2}};
__device__ volatile unsigned flag, *flags;
float __device__ *__restrict__ pointer;
real inline __host__ __device__ twice(const real x);
real inline __host__ __device__ twice(real x) { return x + x; };
__device__ real (parenthesised)(real (x)) { return (twice)(x); }
__device__ auto trailing(real (&row)[4]) noexcept -> real (&)[4] { return row; }
__device__ Function choose(int i), other(int);
__device__ real (*choose(int i))(real) { return table[i]; }
template <class T> struct Shared {
    __device__ operator T *() { extern __shared__ int words[]; return (T *)words; }
    __device__ operator const T *() const { extern __shared__ int words[]; return (T *)words; }
};
template <class T> __constant__ T scale = T(2);
struct Empty { __device__ Empty() {} int n; };
__device__ Empty empties[2];
struct Self {
    static constexpr int size = 2;
    static const int old = 3;
    typedef Self Same;
    int v[size];
    __device__ Same &operator=(int n) { return v[0] = n, *this; }
    __device__ int &operator[](int i) volatile { return const_cast<int &>(v[i]); }
    __device__ static Self make() { return Self(); }
    template <int I> __device__ int get() const { return v[I]; }
    __device__ friend int operator,(Self, Self) { return 1; }
};
const int Self::old;
namespace outer { struct Declared; __device__ int defined(int = 1); template <class T> __device__ T generic(T); }
struct outer::Declared { int n; };
__device__ int outer::defined(int n) { return n + Declared{}.n; }
template <class T> __device__ T outer::generic(T x) { return x; }
template <> __device__ inline char outer::generic<char>(char) { return 0; }

template <typename T, unsigned int BLOCK, bool = (BLOCK > 32)>
static void __global__ __launch_bounds__(BLOCK * 2, 1) reduce(T const *const __restrict__ in, T out[], const __grid_constant__ Quad q)
{
    T *shared = Shared<T>();
    __shared__ volatile T tile[BLOCK][BLOCK + 1], last;
    static __shared__ union { int i; float f; } both;
    register unsigned long int long index = blockIdx.x, (copy) = index;
    [[maybe_unused]] __attribute__((aligned(16))) T local[4];
    struct Local { int get() { return 1; } };
    using Vector = typename ::Self::Same;
    Vector s = Vector::make();
    s = 3;
    Self::Same(t);
    t[0] = s.template get<0>() < s.size > 0;
#pragma unroll (BLOCK / 2)
    for (int i = 0, j = BLOCK; i < j; ++i, --j) [[likely]] {
        shared[i] = tile[i][j] = in[i] * scale<T>;
    }
#pragma unroll
    while (index-- > 0)
        if (int n = counts[index & 1]) out[n] = T(n) * (T)-n + (T)(copy) - (last);
        else break;
    switch (BLOCK) {
    case 1: int late; late = 1; [[fallthrough]];
    default: { both.i = sizeof(T) * sizeof local / sizeof(unsigned) + (s, t); }
    }
    do out[0] += (Quad){1, 2}.y + q.w + rows[1][0] + choose(0)(1) + Local().get(); while (0);
    dim3 shape = blockDim;
    uint3 place(threadIdx);
    out[1] = outer::defined() + outer::generic(shape.x) + place.y + empties[0].n + unsigned(Later::one) + *pool + not flag;
    (void)__func__, (void)pointer;
    goto end;
end:
    return;
}
template __global__ void reduce<float, 8>(const float *, float *, const __grid_constant__ Quad);

// Only an explicit constructor could turn the list into a Scale, to be copied. g++ would call this ambiguous.
struct Factors { int a, b; constexpr Factors(int a, int b = 0) : a(a), b(b) {} };
struct Scale {
    int value;
    constexpr explicit Scale(const Factors &f) : value(f.a * f.b) {}
    constexpr explicit Scale(const Factors &, int) : value(-1) {}
};
static_assert(Scale({2, 3}).value == 6, "");
