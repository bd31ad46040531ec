class Base {
    int secret;
    typedef int Hidden;
    friend __device__ int look(Base &);
protected:
    int kept;
    __device__ int get() { return kept; }
};
struct Derived : Base {
    __device__ int field(Base &other) { return other.kept; }  // error: only on its own objects
    __device__ int method(Base *other) { return other->get(); } // error: only on its own objects
};
__device__ int look(Base &base) { return base.secret; }
__device__ int look(Base &base, int) { return base.secret; } // error: is private
__device__ void name() { Base::Hidden x; } // error: is private
__device__ int loud(int);
__device__ void strict() { int (*quiet)(int) noexcept = loud; } // error: cannot convert
typedef int __attribute__((aligned(1))) Loose; // error: less aligned than its type
__device__ int load(Loose *p) { return *p; }
