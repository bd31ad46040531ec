// Each candidate says why it failed, and each instance where it came from.
__device__ void put(int *);                        // note: argument 1 is 'float', which does not convert to 'int *'
__device__ void put(int, int);                     // note: it takes 2 arguments, not 1
template <class T> __device__ void put(T *);       // note: argument 1 is 'float', which does not fit 'T *'
template <class T> __device__ typename T::type put(T); // note: 'float' is not a class
template <class T> __device__ T larger(T, T);      // note: 'T' would be both 'int' and 'float'
__device__ void either(long);                      // note: candidate 'void either(long)'
__device__ void either(double);                    // note: candidate 'void either(double)'
struct Counter {
    __device__ void step();                        // note: it cannot be called on 'const Counter'
};
template <class T> __device__ int inner(T x) { return x.size; } // error: 'float' is not a class
template <class T> __device__ int outer(T x) { return inner(x); } // note: in 'inner<float>', which is instantiated here
template <int N> struct Even { static_assert(N % 2 == 0, "N is odd"); }; // error: static assertion failed: N is odd
template <class A, class B> struct Pair {};
template <class A> struct Pair<A, int> {};
template <class B> struct Pair<int, B> {};
template <class... T> __device__ int first(T... x) { return x; } // error: a parameter pack must be expanded

__global__ void kernel(float x, const Counter counter)
{
    put(x);             // error: no matching function for 'put(float)'
    larger(1, x);       // error: no matching function for 'larger(int, float)'
    either(1);          // error: the call 'either(int)' is ambiguous
    counter.step();     // error: no matching function for 'step()'
    Even<3> odd;        // note: in 'Even<3>', which is instantiated here
    Even<int> kind;     // error: parameter 'N' of 'Even' takes a value, not a type
    Pair<int> few;      // error: nothing gives a value to the template parameter 'B' of 'Pair'
    Pair<int, int> tie; // error: more than one partial specialisation of 'Pair' fits
}
__global__ void chain(float x)
{
    outer(x);           // note: in 'outer<float>', which is instantiated here
    first(x);
}
