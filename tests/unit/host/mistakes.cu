// What nvcc warns of in device code, beside what it does not.
enum Side { LEFT, RIGHT };
__device__ void stop() { __trap(); }
__device__ int sometimes(int x) { if (x) return 1; }                  // warning: 'sometimes' can reach its end
__device__ int never(int) {}                                          // warning: 'never' can reach its end
__device__ int leaves(int x) { for (;;) if (x++) break; }             // warning: 'leaves' can reach its end
__device__ int uncovered(int x) { switch (x) { case 1: return 1; } }  // warning: 'uncovered' can reach its end
template <class T> __device__ int discards(T) { if constexpr (sizeof(T) == 4) return 1; } // warning: can reach its end
__device__ int endless(int x) { while (true) if (x++) return 1; }
__device__ int both(int x) { if (x) return 1; else return 2; }
__device__ int covered(int x) { switch (x) { case 1: return 1; default: return 2; } }
__device__ int by_side(Side s) { switch (s) { case LEFT: return 1; case RIGHT: return 2; } }
__device__ int traps(int x) { if (x) return 1; stop(); }
__device__ int unreachable(int x) { if (x) return 1; __builtin_unreachable(); }
__device__ int once(int x) { do { return x; } while (0); }
__device__ int jumps(int x) { again: if (x++) return 1; goto again; }
template <int N> __device__ int constant() { if (N > 0) return 1; }

__global__ void prints(float f, long l, int i, size_t z, const char *s, int *p)
{
    *p = discards(1) + discards('a') + discards(1.0) + constant<1>();
    printf("%d\n", f);        // warning: '%d' prints an 'int', but this argument has type 'float'
    printf("%d\n", l);        // warning: '%d' prints an 'int'
    printf("%5ld\n", i);      // warning: '%5ld' prints a 'long'
    printf("%.2f\n", i);      // warning: '%.2f' prints a 'double'
    printf("%s\n", p);        // warning: '%s' prints a string
    printf("%p\n", l);        // warning: '%p' prints a pointer
    printf("%d %d\n", i);     // warning: no argument for '%d'
    printf("%d\n", i, i);     // warning: ends before this argument
    printf("%y\n", i);        // warning: no conversion '%y'
    printf("%u %x %lld %zu %llu %*d %hhd %c %lf %p %s %d 100%%\n", i, i, l, z, z, i, i, 'a', i, f, p, s, LEFT);
    printf(s, i);
}
