/* basic_algorithms.h - the part of <algorithm> that every CUDA file sees, since <cmath> includes it. */
#pragma once
#include <utility>

namespace std {
struct __less_than {
    template <class _A, class _B> constexpr bool operator()(const _A &a, const _B &b) const { return a < b; }
};

template <class _T> constexpr const _T &min(const _T &a, const _T &b) { return b < a ? b : a; }
template <class _T> constexpr const _T &max(const _T &a, const _T &b) { return a < b ? b : a; }
template <class _T, class _Less> constexpr const _T &min(const _T &a, const _T &b, _Less is_less) { return is_less(b, a) ? b : a; }
template <class _T, class _Less> constexpr const _T &max(const _T &a, const _T &b, _Less is_less) { return is_less(a, b) ? b : a; }

template <class _In, class _Out> constexpr _Out copy(_In first, _In last, _Out out)
{
    for (; first != last; ++first, ++out)
        *out = *first;
    return out;
}
template <class _Out, class _T> constexpr void fill(_Out first, _Out last, const _T &value)
{
    for (; first != last; ++first)
        *first = value;
}
template <class _Out, class _Count, class _T> constexpr _Out fill_n(_Out first, _Count n, const _T &value)
{
    for (; n > 0; --n, ++first)
        *first = value;
    return first;
}
template <class _A, class _B> constexpr bool equal(_A first, _A last, _B other)
{
    while (first != last && *first == *other)
        ++first, ++other;
    return first == last;
}
template <class _A, class _B, class _Less = __less_than>
constexpr bool lexicographical_compare(_A a, _A a_end, _B b, _B b_end, _Less is_less = _Less())
{
    for (; a != a_end && b != b_end; ++a, ++b)
        if (is_less(*a, *b) || is_less(*b, *a))
            return is_less(*a, *b);
    return b != b_end;
}

/* The searches take iterators with random access. */
#define __BC_SEARCH(name, lies_before) \
    template <class _It, class _T, class _Less = __less_than> \
    constexpr _It name(_It first, _It last, const _T &value, _Less is_less = _Less()) \
    { \
        while (first != last) { \
            _It __middle = first + (last - first) / 2; \
            if (lies_before) \
                first = ++__middle; \
            else \
                last = __middle; \
        } \
        return first; \
    }
__BC_SEARCH(lower_bound, is_less(*__middle, value))
}
