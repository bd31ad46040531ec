// Constant evaluation: wide numbers, and what a template can tell to be constant or not.
using I = __int128;
using U = unsigned __int128;
template <class A, class B> constexpr bool same = __is_same(A, B);

constexpr I power(I x, int n) { return n ? x * power(x, n - 1) : 1; }
constexpr I most = ~U(0) >> 1, least = -most - 1;
template <I N> struct Wide { static constexpr I value = N; };
enum Huge { small = 1, huge = I(1) << 100, next };
enum class Fixed : U { all = ~U(0) };
struct Bits { I narrow : 20; U wide : 100; I last : 70; };
constexpr Bits bits = {-5, U(3) << 99, -(I(1) << 68)};
struct Bytes { unsigned char b[4]; };

constexpr int statements(int x) { return ({ int y = x + 1; y * y; }); }

#define IS_CONSTANT(name, ...)                                                    \
    template <class T, class = Wide<(__VA_ARGS__) != 0>> constexpr bool name(int) { return true; } \
    template <class T> constexpr bool name(...) { return false; }
union Either { int i; unsigned u; };
struct Maybe {
    union { char none; int some; };
    constexpr Maybe() : none() {}
    constexpr Maybe(int x) : some(x) {}
};
constexpr Maybe copied(Maybe m) { return m; }
constexpr int number = 1;
const double plain = 1.5;
struct Empty {};
struct Hollow { Empty a, b; };
Hollow hollow;
decltype(nullptr) null;
template <class T> constexpr int take(T) { return 0; }
IS_CONSTANT(shifts_to_sign, T(1) << 31)
IS_CONSTANT(shifts_out, T(4) << 31)
IS_CONSTANT(shifts_negative, T(-1) << 1)
IS_CONSTANT(reinterprets, +*reinterpret_cast<const T *>(&number))
IS_CONSTANT(casts_from_void, +*static_cast<const T *>((const void *)&number))
IS_CONSTANT(reads_active, +Either{T(1)}.i)
IS_CONSTANT(reads_inactive, +Either{T(1)}.u)
IS_CONSTANT(reads_some, +copied(Maybe(T(1))).some)
IS_CONSTANT(reads_none, copied(Maybe()).some + T())
IS_CONSTANT(divides_by_zero, T(1) / 0.0)
IS_CONSTANT(reads_const_double, plain + T())
IS_CONSTANT(copies_hollow, take(hollow) + take(null) + T())
IS_CONSTANT(overflows, most + T(1))
IS_CONSTANT(multiplies, least * T(-1))
IS_CONSTANT(narrows, float{T(16777217)})

__global__ void k()
{
    static_assert(I(-1) < 0 && U(-1) > 0 && I(~0ull) > 0 && U(-1) >> 127 == 1 && least >> 127 == -1, "");
    static_assert(power(10, 38) / power(-10, 19) == -power(10, 19) && -power(10, 30) % 7 == -1, "");
    static_assert(least / 2 * 2 == least && U(most) * 2 + 2 == 0 && bool(I(1) << 64), "");
    static_assert(double(power(2, 100) + power(2, 47) + 1) == 0x1.0000000000001p100 && I(-0x1p100) == -power(2, 100), "");
    static_assert(!same<Wide<I(1) << 64>, Wide<0>> && Wide<least>::value < 0 && Wide<~0ull>::value > 0, "");
    static_assert(sizeof(Huge) == 16 && next - huge == 1 && U(Fixed::all) + 1 == 0, "");
    static_assert(bits.narrow == -5 && bits.wide == U(1) << 99 && bits.last == -power(2, 68), "");

    static_assert(1e4000L > 1e308 && 1 + 0x1p-63L > 1 && (long long)(0x1p62L + 1) % 2 && 0.1L != 0.1, "");
    static_assert(_Float16(2049) == 2048 && _Float16(0.1) == 0x1.998p-4 && 1.5f16 * 3 == 4.5 && 65519.0f16 == 65504, "");
    static_assert(__builtin_bit_cast(unsigned, 1.0f) == 0x3f800000 && __builtin_bit_cast(Bytes, 258).b[1] == 1, "");
    static_assert(statements(2) == 9, "");

    static_assert(shifts_to_sign<int>(0) && !shifts_out<int>(0) && !shifts_negative<int>(0), "");
    static_assert(!reinterprets<unsigned>(0) && !casts_from_void<int>(0), "");
    static_assert(reads_active<int>(0) && !reads_inactive<int>(0) && reads_some<int>(0) && !reads_none<int>(0), "");
    static_assert(!divides_by_zero<int>(0) && !reads_const_double<int>(0) && copies_hollow<int>(0), "");
    static_assert(!overflows<int>(0) && !multiplies<int>(0) && !narrows<int>(0) && narrows<short>(0), "");
}
