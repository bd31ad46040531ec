/* opaque.h - the best-known classes of the host-only headers, declared and never defined. A host function or a
 * specialisation that names one can then be read, and so is known not to be what device code asks for. */
#pragma once

namespace std {
template <class> class allocator;
template <class> struct char_traits;
template <class> class complex;
template <class> struct default_delete;
template <class> class function;
template <class> struct hash;
template <class> class shared_ptr;
template <class _T, class = default_delete<_T>> class unique_ptr;
template <class _T, class = allocator<_T>> class vector;
template <class _T, class = allocator<_T>> class deque;
template <class _Key, class = less<_Key>, class = allocator<_Key>> class set;
template <class _Key, class _T, class = less<_Key>, class = allocator<pair<const _Key, _T>>> class map;
template <class _Key, class _T, class = hash<_Key>, class = equal_to<_Key>, class = allocator<pair<const _Key, _T>>>
class unordered_map;

inline namespace __cxx11 {
template <class _C, class = char_traits<_C>, class = allocator<_C>> class basic_string;
}
template <class _C, class = char_traits<_C>> class basic_istream;
template <class _C, class = char_traits<_C>> class basic_ostream;
typedef basic_string<char> string;
typedef basic_istream<char> istream;
typedef basic_ostream<char> ostream;

/* Programs nominate these for their host code. */
namespace chrono {}
namespace placeholders {}
inline namespace literals {
inline namespace chrono_literals {}
inline namespace string_literals {}
}
}
