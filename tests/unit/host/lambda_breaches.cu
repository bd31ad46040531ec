// What CUDA does not allow an extended lambda. The rewriter finds those of the first half, and the front end the rest.
template <class F> __global__ void call(F f) { f(); }
template <class F> void launch(F f) { call<<<1, 1>>>(f); }

// BY_SHAPE
struct Built {
    Built(int *p) { launch([=] __device__ { *p = 1; }); } // error: cannot be defined in a constructor
};

void by_shape(int *p)
{
    launch([&] __device__ { *p = 1; }); // error: cannot capture by reference
    launch([=, &p] __host__ __device__ { *p = 1; }); // error: cannot capture by reference
    launch([&alias = *p] __device__ { alias = 1; }); // error: cannot capture by reference
    launch([=] __device__() constexpr { *p = 1; }); // error: cannot be constexpr
    [=](auto x) { launch([=] __device__ { *p = x; }); }(1); // error: inside a generic lambda
    launch([inner = [] { return 1; }] __device__ { inner(); }); // error: a lambda in its capture list
}

// BY_MEANING
int on_host();
struct Varying {
    int a;
#ifdef __CUDA_ARCH__
    int b;
#endif
};

template <class T> void with_local(int *p)
{
    launch([=] __device__ { *p = sizeof(T); }); // error: in a function whose name involves
}

template <class... T> void with_pack(T... values)
{
    launch([values...] __device__ { (..., printf("%d", values)); }); // error: cannot capture a parameter pack
    launch([=] __device__ { (..., printf("%d", values)); }); // error: cannot capture a parameter pack
}

template <class... T> void in_expansion(int *p)
{
    (launch([p, x = T(1)] __device__ { *p = x; }), ...); // error: 'x' must have the same type for each element
    (launch([=] __host__ __device__ { *p = sizeof(T); }), ...); // error: pack
}

void uneven(int *p)
{
#ifndef __CUDA_ARCH__
    auto more = [] __device__ {};
#endif
    launch([=] __device__ { *p = 1; }); // error: has 2 extended lambdas in host code, but 1 in device code
}

void by_meaning(int *p, int n, Varying varying)
{
    struct Local { int x; } local = {1};
    auto plain = [=] { return n; };
    static int counter;
    launch([=] __device__ { *p = local.x; }); // error: cannot capture 'local'
    launch([=] __device__ { *p = plain(); }); // error: cannot capture 'plain'
    launch([=] __device__ { *p = varying.a; }); // error: 'varying', which this lambda captures, has 4 bytes in host code, but 8
    launch([=] __device__ { *p = on_host(); }); // error: is a host function
    launch([=] __device__ { *p = counter; }); // error: is a host variable
    launch([p] __device__ { *p = n; }); // error: does not capture 'n'
    launch([=] __device__ {
#ifdef __CUDA_ARCH__
        *p = 1; // error: host code does not capture 'p'
#endif
    });
    with_local<Local>(p), with_pack(1, 2), in_expansion<int, char>(p);
}
