/* function_objects.h - std::plus and its kin, which most headers of C++ bring. */
#pragma once
#include <type_traits>

namespace std {
#define __BC_BINARY_OBJECT(name, Result, sign) \
    template <class _T = void> struct name { \
        constexpr Result operator()(const _T &a, const _T &b) const { return a sign b; } \
    }; \
    template <> struct name<void> { \
        template <class _A, class _B> \
        constexpr auto operator()(_A &&a, _B &&b) const __BC_RETURNS(static_cast<_A &&>(a) sign static_cast<_B &&>(b)) \
    };
#define __BC_UNARY_OBJECT(name, Result, sign) \
    template <class _T = void> struct name { \
        constexpr Result operator()(const _T &a) const { return sign a; } \
    }; \
    template <> struct name<void> { \
        template <class _A> constexpr auto operator()(_A &&a) const __BC_RETURNS(sign static_cast<_A &&>(a)) \
    };

__BC_BINARY_OBJECT(plus, _T, +) __BC_BINARY_OBJECT(minus, _T, -) __BC_BINARY_OBJECT(multiplies, _T, *)
__BC_BINARY_OBJECT(divides, _T, /) __BC_BINARY_OBJECT(modulus, _T, %) __BC_UNARY_OBJECT(negate, _T, -)
__BC_BINARY_OBJECT(bit_and, _T, &) __BC_BINARY_OBJECT(bit_or, _T, |) __BC_BINARY_OBJECT(bit_xor, _T, ^)
__BC_UNARY_OBJECT(bit_not, _T, ~)
__BC_BINARY_OBJECT(equal_to, bool, ==) __BC_BINARY_OBJECT(not_equal_to, bool, !=)
__BC_BINARY_OBJECT(less, bool, <) __BC_BINARY_OBJECT(less_equal, bool, <=)
__BC_BINARY_OBJECT(greater, bool, >) __BC_BINARY_OBJECT(greater_equal, bool, >=)
__BC_BINARY_OBJECT(logical_and, bool, &&) __BC_BINARY_OBJECT(logical_or, bool, ||) __BC_UNARY_OBJECT(logical_not, bool, !)
}
