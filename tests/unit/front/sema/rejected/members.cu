// The name of a function, or its being virtual, sets rules for the rest of its declaration.
struct A { __device__ ~A(int); };                       // error: 'A::~A' cannot have parameters
struct B { __device__ static ~B(); };                   // error: must be a member function that is not static
struct C { __device__ int ~C(); };                      // error: cannot have a result type
struct D { __device__ ~D() const; };                    // error: cannot have qualifiers
struct E { __device__ static E(); };                    // error: must be a member function that is not static
struct F { __device__ virtual F(); };                   // error: cannot be virtual
struct G { __device__ static virtual void f(); };       // error: must be a member function that is not static
struct H { __device__ virtual auto f() { return 1; } }; // error: cannot be virtual
struct I { __device__ operator int(int); };             // error: cannot have parameters
struct J { __device__ int operator new(size_t); };      // error: must return 'void *'
struct K { __device__ void operator=(const K &) = default; }; // error: must return a reference to its class
struct L { __device__ int ~L; };                        // error: expected '('
struct M { template <class T> __device__ ~M(); };       // error: a template cannot be virtual, defaulted or a destructor
struct N { template __device__ ~N() {} };               // error: an explicit instantiation cannot stand in a class
__device__ void destroy() { M m; }
__device__ void destroy_another() { N n; }              // note: 'N' is needed here

struct Base { __device__ virtual Base *self(); __device__ virtual int get(); };
struct Covariant : Base { __device__ Covariant *self(); };
struct Unrelated : Base { __device__ I *self(); };      // error: this overrides 'Base::self', so it must return 'Base *'
struct Other : Base { __device__ float get(); };        // error: so it must return 'int'
template <class T> struct Hidden : Base { __device__ T get(); }; // error: so it must return 'int'
__device__ Base *hidden(Hidden<float> *p) { return new Hidden<float>; }

__global__ void qualified(int *::out) {}                // error: a parameter needs a plain name
template <int Base::n> __global__ void in_template() {} // error: a parameter needs a plain name
__global__ void local() { if (int Base::n = 1) {} }     // error: a local declaration cannot have a qualified name

// A class is no more usable than its base.
struct Empty {};
struct Unreadable : Empty { missing_type member; };     // error: undeclared type 'missing_type'
struct Derived : Unreadable { int x; };
struct Sibling : Empty { int y; };
struct Joined : Sibling, Unreadable {};
__global__ void derived(Derived *p) { p->x = 1; }       // note: 'Derived' is needed here
