// The C++ headers. Each assertion is checked twice: against our library for the device, and the system's for the host.
#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(...) HOLDS(std::is_same<__VA_ARGS__>::value)
using namespace std;

struct Empty {};
struct Point {
    int x;
    constexpr int twice() const { return 2 * x; }
};
struct Derived : Point {};
enum class Small : char {};

SAME(int64_t, long); SAME(uint8_t, unsigned char); SAME(int_fast16_t, long); SAME(uintptr_t, unsigned long);
SAME(decltype(UINT64_C(1)), uint64_t); SAME(decltype(INT64_MIN), int64_t); SAME(decltype(UINT_MAX), unsigned);
SAME(decltype(FLT_EPSILON), float); SAME(decltype(INFINITY), float); SAME(decltype(sqrt(1)), double);
SAME(decltype(fmax(1.0f, 1)), double); SAME(decltype(std::floor(1.0f)), float); SAME(decltype(abs(1L)), long);
HOLDS(INT8_MIN == -128 && UINT16_MAX == 65535 && SIZE_MAX == ~0ul && CHAR_MIN == numeric_limits<char>::min());
HOLDS(alignof(max_align_t) == 16 && sizeof(max_align_t) == 32);
HOLDS(M_PI == 0x1.921fb54442d18p1 && M_SQRT1_2 == 0x1.6a09e667f3bcdp-1 && M_LN10 == 0x1.26bb1bbb55516p1);
HOLDS(M_2_SQRTPI == 0x1.20dd750429b6dp0 && M_1_PI == 0x1.45f306dc9c883p-2 && M_LOG10E == 0x1.bcb7b1526e50ep-2);

SAME(remove_cv_t<const volatile int>, int); SAME(remove_pointer_t<int *const>, int); SAME(add_pointer_t<int &>, int *);
SAME(decay_t<const int (&)[2]>, const int *); SAME(decay_t<int(int)>, int (*)(int)); SAME(decay_t<const int &>, int);
SAME(remove_all_extents_t<int[2][3]>, int); SAME(add_lvalue_reference_t<void>, void);
SAME(make_unsigned_t<const long long>, const unsigned long long); SAME(make_signed_t<size_t>, long);
SAME(underlying_type_t<Small>, char); SAME(conditional_t<false, int, char>, char);
SAME(common_type_t<char, short, float>, float); SAME(common_type_t<Point *, Derived *>, Point *);
SAME(invoke_result_t<decltype(&Point::twice), Derived *>, int); SAME(invoke_result_t<int Point::*, Point &>, int &);
HOLDS(is_integral_v<const bool> && !is_integral_v<int &> && is_floating_point_v<double> && !is_arithmetic_v<Small>);
HOLDS(is_signed_v<float> && is_unsigned_v<bool> && !is_signed_v<Point> && is_scalar_v<int *> && !is_scalar_v<void>);
HOLDS(is_function_v<int()> && !is_function_v<int &> && is_array_v<int[]> && is_pointer_v<void *> && is_enum_v<Small>);
HOLDS(is_base_of_v<Point, Derived> && is_convertible_v<int, float> && !is_convertible_v<int, Small>);
HOLDS(is_trivially_copyable_v<Point> && is_copy_constructible_v<Point> && !is_copy_assignable_v<const int>);
HOLDS(rank_v<int[2][3]> == 2 && extent_v<int[2][3], 1> == 3 && is_member_function_pointer_v<decltype(&Point::twice)>);
HOLDS(conjunction_v<true_type, is_void<void>> && disjunction_v<true_type, void> && negation_v<false_type>);
HOLDS(is_invocable_v<plus<>, int, float> && !is_invocable_v<plus<>, int, Point> && is_invocable_r_v<bool, less<int>, int, int>);

HOLDS(numeric_limits<int>::min() == INT_MIN && numeric_limits<unsigned long>::max() == ULONG_MAX);
HOLDS(numeric_limits<long long>::lowest() == LLONG_MIN && numeric_limits<const short>::digits == 15);
HOLDS(numeric_limits<bool>::max() && numeric_limits<unsigned>::digits10 == 9 && !numeric_limits<Point>::is_specialized);
HOLDS(numeric_limits<float>::lowest() == -FLT_MAX && numeric_limits<double>::denorm_min() == 4.9406564584124654e-324);
HOLDS(cuda::std::numeric_limits<double>::infinity() > DBL_MAX && numeric_limits<float>::max_digits10 == 9);

SAME(make_index_sequence<5>, index_sequence<0, 1, 2, 3, 4>);
SAME(tuple_element_t<1, const tuple<int, char>>, const char);
SAME(decltype(tuple_cat(make_tuple(1), make_pair('a', 2.0))), tuple<int, char, double>);
HOLDS(sizeof(tuple<char, double, char>) == 24 && sizeof(tuple<Empty, int>) == 4 && sizeof(array<int, 0>) == 1);
HOLDS(make_pair(1, 2) < make_pair(1, 3) && make_tuple(1, 2.0) >= make_tuple(1L, 2) && get<char>(make_tuple(1, 'c')) == 'c');
HOLDS(apply(multiplies<>(), make_tuple(6, 7)) == 42 && get<2>(array{4, 5, 6}) == 6);
HOLDS(max({1, 5, 2}) == 5 && std::min(2, 1, greater<int>()) == 2 && clamp(9, 0, 4) == 4 && minmax({3, 1, 2}).second == 3);

struct Arguments {
    tuple<char, double, short> three;
    pair<char, long> two;
    array<int, 5> sorted;
};

__host__ __device__ void compute(Arguments in, long *out)
{
    auto [letter, real, small] = in.three;
    *out++ = letter + (long)real + small;
    auto &[first, second] = in.two;
    tie(first, ignore, second) = in.three;
    *out++ = in.two.first * in.two.second;
    *out++ = lower_bound(in.sorted.begin(), in.sorted.end(), 5) - begin(in.sorted);
    *out++ = upper_bound(in.sorted.begin(), in.sorted.end(), 5) - begin(in.sorted);
    *out++ = count_if(in.sorted.begin(), in.sorted.end(), [](int x) { return x % 2; });
    array<int, 5> copied = in.sorted;
    reverse(copied.begin(), copied.end());
    swap(copied.front(), copied[1]);
    *out++ = copied[0] * 100 + *max_element(copied.begin(), copied.end()) + (copied > in.sorted);
    Point point = {exchange(copied.back(), 0)};
    ref(point).get().x += 20;
    *out++ = invoke(&Point::twice, point) + copied.at(4);
    *out = 0;
    for (int digit : {1, 2, 3})
        *out = *out * 10 + digit;
}

__global__ void kernel(Arguments in, long *out)
{
    compute(in, out);
}

int main()
{
    Arguments in = {{'a', 1e9, -3}, {'b', 1}, {1, 5, 5, 8, 13}};
    long wanted[8], *got;
    cudaMallocManaged(&got, sizeof wanted);
    kernel<<<1, 1>>>(in, got);
    compute(in, wanted);
    int failures = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < 8; i++)
        if (got[i] != wanted[i])
            failures += printf("result %d is %ld, not %ld\n", i, got[i], wanted[i]) > 0;
    puts(failures ? "some differ" : "all agree");
    return failures;
}
