// What device code cannot have is refused by name, and what was set aside speaks when it is needed.
#include <string>
#include <vector>
int on_host(int);                       // note: declare it __device__
int counter;
__device__ int undefined(int);
__global__ void other() {}
struct Named { std::string name; int id; }; // error: 'std::basic_string' is not available in device code
struct Root {};
struct Placed : Root { int x __attribute__((address_space(1))); }; // error: the attribute 'address_space' is not supported
template <class T> __device__ int choose(T) { return 1; }
template <class T> __device__ std::no_such_trait<T> choose(T *); // error: 'std::no_such_trait' is not available
template <class T, class = void> struct Trait { enum { value = 0 }; };
template <class T> struct Trait<T, typename std::no_such_test<T>::type> {}; // error: 'std::no_such_test' is not available
__host__ __device__ int both(int x) { return on_host(x); } // error: 'on_host' is a host function

__global__ void uses(int *out)
{
    out[0] = on_host(1);                // error: 'on_host' is a host function, which device code cannot call
    out[1] = counter;                   // error: 'counter' is a host variable
    out[2] = undefined(2);              // error: this file does not define it
    out[3] = both(3);
    other();                            // error: 'other' is a kernel
}
__global__ void refusals(int *out, Named *named, Root *root)
{
    std::vector<int> v;                 // error: 'std::vector' is not available in device code
    out[0] = named->id;                 // note: 'Named' is needed here
    Placed diamond;
    out[1] = choose(out);
    out[2] = Trait<int>::value;
    throw 1;                            // error: exceptions are not supported in device code
    try {} catch (...) {}               // error: exceptions are not supported in device code
    typeid(int);                        // error: typeid (RTTI) is not supported
    dynamic_cast<Root *>(root);         // error: dynamic_cast (RTTI) is not supported
    other<<<1, 1>>>();                  // error: dynamic parallelism
}
