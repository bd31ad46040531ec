// Launches one instance for each type of a list. Each finds its own type's place there, as the host does.
#include <type_traits>

template <class... Ts> struct List {};
template <class T, class... Ts> __host__ __device__ int place_in(List<Ts...>)
{
    const bool is_same[] = {std::is_same<T, Ts>::value...};
    int place = 0;
    while (place < (int)sizeof...(Ts) && !is_same[place])
        place++;
    return place;
}

struct Cases;
template <class T, class All = Cases> __host__ __device__ int place_of() { return place_in<T>(typename All::list()); }

__managed__ int found;
static int failures;

template <class T> void expect_place()
{
    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess || cudaGetLastError() != cudaSuccess || found != place_of<T>())
        failures += printf("case %d ran as %d\n", place_of<T>(), found);
    found = -1;
}

template <class T> __global__ void of_type() { found = place_of<T>(); }
template <class T> struct Launch {
    static void run() { of_type<T><<<1, 1>>>(); }
};

template <class... Ts> int run_all(List<Ts...>)
{
    ((Launch<Ts>::run(), expect_place<Ts>()), ...);
    if (!failures)
        printf("%d instances agree\n", (int)sizeof...(Ts));
    return failures;
}
