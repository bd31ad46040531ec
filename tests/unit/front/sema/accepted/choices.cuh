// Claims about expressions that may be invalid. In one, V(T) is a value of type T, and L(T) is T, both known only when
// a template is substituted. Each file that includes this is also valid C++, which g++ and clang accept.
#include <initializer_list>
#include <type_traits>
#ifndef __CUDACC__
#define __device__
#endif
template <int N> struct Tag {};
struct Invalid {};
template <class, class T> struct Second { typedef T type; };
template <class Late, class T> typename Second<Late, T>::type value();
#define L(...) typename Second<Late, __VA_ARGS__>::type
#define V(...) value<Late, __VA_ARGS__>()
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
// Each claim stands in a device function, so one that cannot even be read is an error too.
#define HOLDS(...) __device__ void JOIN(claim, __LINE__)() { static_assert(__VA_ARGS__); }
#define GIVES(Result, ...)                                                   \
    template <class Late> auto JOIN(probe, __LINE__)(int) -> decltype(__VA_ARGS__); \
    template <class> Invalid JOIN(probe, __LINE__)(...);                     \
    HOLDS(std::is_same<decltype(JOIN(probe, __LINE__)<void>(0)), Result>::value)
#define PICKS(number, ...) GIVES(Tag<number>, __VA_ARGS__)
#define INVALID(...) GIVES(Invalid, __VA_ARGS__)

struct A { int field; };
struct B : A {};
struct Other {};
enum Plain { plain };
