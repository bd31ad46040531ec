// Constexpr locals and calls on constants, of functions that the optimiser alone could not fold.
struct Shape {
    int rows, columns;
    float scale;
};

constexpr __host__ __device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

constexpr __host__ __device__ Shape shape_for(int size)
{
    int primes = 0;
    for (int n = 2; n < size; n++) {
        bool is_prime = true;
        for (int d = 2; d * d <= n; d++)
            is_prime = is_prime && n % d;
        primes += is_prime;
    }
    return {primes, fibonacci(12), 0.5f};
}

struct Counter {
    mutable int uses;
    int limit;
    constexpr __host__ __device__ Counter(int n) : uses(0), limit(fibonacci(n)) {}
};

__global__ void kernel(float *out)
{
#ifdef EXPANDED
    out[threadIdx.x] = out[6765] * 0.5f + out[168] + out[144] + out[610] + out[988];
#else
    constexpr int far = fibonacci(20);
    const int size = 1000;
    Shape shape = shape_for(size);
    constexpr Counter counter(16);
    counter.uses++;
    out[threadIdx.x] = out[far] * shape.scale + out[shape.rows] + out[shape_for(10).columns] + out[fibonacci(15)] +
                       out[counter.limit + counter.uses];
#endif
}
