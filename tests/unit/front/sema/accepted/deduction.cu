// Template argument deduction and partial ordering.
#include "choices.cuh"

namespace functions_are_not_const {
template <class T> Tag<1> f(const T *);
template <class T> Tag<1> g(const T A::*);
INVALID(f(V(void (*)())))
INVALID(g(V(void (A::*)())))
}

namespace values_keep_their_types {
template <long N> Tag<1> f(Tag<N>);
template <int N> Tag<2> g(Tag<N>);
INVALID(f(V(Tag<2>)))
PICKS(2, g(V(Tag<2>)))
}

namespace address_of_overloads {
int g(int);
long g(int, int);
template <class R, class T> Tag<1> f(int, R (&)(T));
PICKS(1, f(V(int), g))
INVALID(f(V(int), &g))
}

namespace ordering {
template <class T> Tag<1> unused(const T &, const T &);
template <class T = int, class U> Tag<2> unused(typename Second<T, T>::type, U);
INVALID(unused(V(int), 1))
template <class T, class... U> Tag<1> empty_pack(T *, U...);
template <class T> Tag<2> empty_pack(T, ...);
PICKS(1, empty_pack(V(int *)))
template <class T, class... U> Tag<1> last_pack(T, U...);
template <class T> Tag<2> last_pack(T);
PICKS(2, last_pack(V(int)))
}
