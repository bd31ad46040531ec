// Macros and declarations that come from the host compiler, its flags and its headers.
#include "both_sides.h"
#include <array>
#include <atomic>
#include <functional>
#include <ios>
#include <limits>

#ifdef __OPTIMIZE__
struct alignas(32) Tuned { char c; };
#else
struct alignas(16) Tuned { char c; };
#endif
#if __has_cpp_attribute(no_unique_address)
struct Packed { [[no_unique_address]] std::less<> order; int value; };
#else
struct Packed { std::less<> order; int value; };
#endif
#define HAS(name) __has_builtin(__##name)

BOTH int pick(std::streamsize) { return 1; }
BOTH int pick(int) { return 2; }
template <class T> BOTH int reversible(typename T::reverse_iterator *) { return 1; }
template <class T> BOTH int reversible(...) { return 0; }
template <class T> BOTH auto parses(T text) -> decltype(atoi(text)) { return 1; }
BOTH int parses(...) { return 0; }

BOTH void probe(Values &values, int one)
{
    values.add(__GNUC__, __cplusplus, __cpp_constexpr, __LDBL_MANT_DIG__, __GLIBCXX__, ATOMIC_LLONG_LOCK_FREE, FROM_FLAG);
    values.add(from_forced_header);
    values.add(sizeof(Tuned), sizeof(Packed), sizeof(std::atomic<int>), std::numeric_limits<__int128>::digits);
    values.add(pick(5L), reversible<std::array<int, 2>>(0), parses(""), parses(one));
#if HAS(builtin_shuffle)
    values.add(1);
#endif
#if HAS(builtin_shufflevector) || __has_attribute(noipa)
    values.add(2, 3);
#endif
}
