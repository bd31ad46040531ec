// Names that mean nothing, or the wrong thing. One mistake causes one error.
struct Point { float x, y; };
namespace left { __device__ int twin; }
namespace right { __device__ int twin; }
using namespace left;
using namespace right;
__global__ void spelling(int *output, Point *p)
{
    ouptut[0] = 1;          // error: undeclared identifier 'ouptut'; did you mean 'output'?
    int t = threadidx.x;    // error: did you mean 'threadIdx'?
    output[t] = p->z;       // error: no member named 'z' in 'Point'
    Piont q = *p;           // error: undeclared type 'Piont'; did you mean 'Point'?
    output[1] = q.x;
    auto u = missing(t);    // error: undeclared function 'missing'
    output[2] = u;
    output[3] = p.x;        // error: did you mean '->'?
    output[4] = (*p)->x;    // error: did you mean '.'?
    output[5] = twin;       // error: 'twin' is ambiguous
    output[6] = Point;      // error: 'Point' is a type, not a value
    int t;                  // error: 't' is already defined
    later();                // error: undeclared function 'later'
    __syncthread();         // error: did you mean '__syncthreads'?
}
__device__ void later();
__global__ void parameter(Flaot *p) {} // error: undeclared type 'Flaot'
template <class T> struct Base { int count; };
template <class T> struct Derived : Base<T> {
    __device__ int get() { return count; } // error: write 'this->count'
};
__device__ int use() { return Derived<int>().get(); } // note: in 'Derived<int>::get', which is instantiated here
