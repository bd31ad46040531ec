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

namespace template_template_arguments {
template <class> struct One;
template <class, class = int> struct Two;
template <class...> struct Many;
template <template <class> class> Tag<1> one(int);
template <template <class, class> class> Tag<2> two(int);
template <template <class...> class> Tag<3> many(int);
PICKS(1, one<One>(V(int)))
PICKS(2, two<Two>(V(int)))
PICKS(3, many<Two>(V(int)))
INVALID(one<Tag>(V(int)))
INVALID(two<One>(V(int)))
INVALID(many<Tag>(V(int)))
}

namespace explicit_arguments_allow_qualifiers {
template <class T, class U> Tag<1> f(T U::*);
PICKS(1, f<const int>(V(int A::*)))
}

namespace lookup_by_arguments {
namespace inner {
struct X {};
Tag<1> f(...);
}
PICKS(1, f(V(int inner::X::*)))

struct Y {};
__device__ Tag<1> g(...);
template <class T> __device__ auto in_parentheses(T t) { return (g)(t); }
__device__ Tag<2> g(Y);
PICKS(1, in_parentheses(V(Y)))
}

namespace bindings_to_references {
struct Holder { int &reference; };
__device__ auto f(Holder holder)
{
    auto [named] = holder;
    return std::is_same<decltype(named), int &>();
}
GIVES(std::true_type::type, typename decltype(f(V(Holder)))::type())
}

namespace results_gain_qualifiers {
struct Source { template <class T> operator T **(); };
Tag<1> f(const int *const *);
PICKS(1, f(V(Source)))
}

namespace references_order_each_pair {
template <class T> Tag<1> f(int, T &);
template <class T, class U> Tag<2> f(U, const T &);
INVALID(f(V(int), V(const int &)))
template <class T, class U> Tag<1> given(Second<const T, U>);
PICKS(1, given<const int>(V(Second<const int, char>)))
}
