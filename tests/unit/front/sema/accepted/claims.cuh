// Each claim stands in a device function, so one that cannot even be read is an error too.
#include <stddef.h>
#include <type_traits>
#include <utility>
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define HOLDS(...) __device__ void JOIN(claim, __COUNTER__)() { static_assert(__VA_ARGS__); }
#define SAME(...) HOLDS(std::is_same<__VA_ARGS__>::value)
#define PICKS(number, ...) HOLDS(decltype(__VA_ARGS__)::value == number)
template <int N> using Tag = std::integral_constant<int, N>;
using std::declval;
