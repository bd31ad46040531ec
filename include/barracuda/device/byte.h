/* byte.h - std::byte, which <cstddef> has from C++17 on. Older programs define a `byte` of their own. */
#pragma once

namespace std {
enum class byte : unsigned char {};

/* `% 1` refuses floating types, pointers and scoped enumerations. */
template <class T, class = decltype(T() % 1)> __host__ __device__ constexpr T to_integer(byte __b) noexcept { return T(__b); }

#define __BC_BYTE_OPERATOR(op) \
    __host__ __device__ constexpr byte operator op(byte __a, byte __b) noexcept { return byte(unsigned(__a) op unsigned(__b)); } \
    __host__ __device__ constexpr byte &operator op##=(byte &__a, byte __b) noexcept { return __a = __a op __b; }
__BC_BYTE_OPERATOR(|)
__BC_BYTE_OPERATOR(&)
__BC_BYTE_OPERATOR(^)
__host__ __device__ constexpr byte operator~(byte __a) noexcept { return byte(~unsigned(__a)); }

#define __BC_BYTE_SHIFT(op) \
    template <class T, class = decltype(T() % 1)> \
    __host__ __device__ constexpr byte operator op(byte __a, T __count) noexcept { return byte(unsigned(__a) op __count); } \
    template <class T, class = decltype(T() % 1)> \
    __host__ __device__ constexpr byte &operator op##=(byte &__a, T __count) noexcept { return __a = __a op __count; }
__BC_BYTE_SHIFT(<<)
__BC_BYTE_SHIFT(>>)
}
