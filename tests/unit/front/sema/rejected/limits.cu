// Endless recursion is an ordinary error.
template <int N> struct Deeper { enum { value = Deeper<N + 1>::value }; }; // error: templates are instantiated more than 256 deep
template <int N> __device__ int down() { return down<N + 1>(); }           // error: templates are instantiated more than 256 deep
template <class T> __device__ auto wrap(T x) { return wrap(&x); }          // error: templates are instantiated more than 256 deep
constexpr int forever(int n) { return forever(n + 1); }
constexpr int spin() { for (;;) {} }
struct Loop { int n = Loop{}.n; };                                         // error: nests more than 2048 deep
__global__ void a(int *out) { *out = Deeper<0>::value; }
__global__ void b(int *out) { *out = down<0>(); }
__global__ void c(int *out) { *out = wrap(1); }
__global__ void d() { int x[forever(0)]; }                                 // error: barracuda cannot evaluate this constant
__global__ void e() { int x[spin()]; }                                     // error: barracuda cannot evaluate this constant
__global__ void f() { Loop loop{}; }
int unknown();
const int first = unknown();                                               // note: because of this: it calls 'unknown'
const int second = first, third = second;
__global__ void g() { int x[third]; }                                      // error: this is not a constant expression
