/* range_access.h - std::begin and its kin, which every container header brings. */
#pragma once
#include <stddef.h>

namespace std {
template <class _C> constexpr auto begin(_C &c) -> decltype(c.begin()) { return c.begin(); }
template <class _C> constexpr auto begin(const _C &c) -> decltype(c.begin()) { return c.begin(); }
template <class _C> constexpr auto end(_C &c) -> decltype(c.end()) { return c.end(); }
template <class _C> constexpr auto end(const _C &c) -> decltype(c.end()) { return c.end(); }
template <class _C> constexpr auto size(const _C &c) -> decltype(c.size()) { return c.size(); }
template <class _T, size_t _N> constexpr _T *begin(_T (&a)[_N]) noexcept { return a; }
template <class _T, size_t _N> constexpr _T *end(_T (&a)[_N]) noexcept { return a + _N; }
template <class _T, size_t _N> constexpr size_t size(const _T (&)[_N]) noexcept { return _N; }
}
