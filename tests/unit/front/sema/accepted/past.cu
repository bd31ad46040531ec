// Tokens that are read late see only what came before them, [temp.nondep] and [temp.point].
#include <type_traits>
#define BOTH __host__ __device__

// A call that is not dependent is bound where the template stands, and any other where it is instantiated.
namespace n {
struct S {};
BOTH constexpr int pick(S, long) { return 1; }
BOTH constexpr int operator+(S, long) { return 1; }
}
template <class T> BOTH constexpr int plain(T) { return pick(n::S{}, 0); }
template <class T> BOTH constexpr int by_operator(T) { return n::S{} + 0; }
template <class T> BOTH constexpr int by_local(T) { n::S s; auto copy = s; return pick(copy, 0); }
template <class T> BOTH constexpr int by_cast(T t) { return pick(n::S{}, (int)t) + pick(n::S{}, int(sizeof t)) - 1; }
template <int N> BOTH constexpr int by_value() { return pick(n::S{}, N); }
template <class T> BOTH constexpr int by_argument(T t) { return pick(n::S{}, t); }
template <class T> BOTH constexpr int by_deduced(T t) { auto copy = t; return pick(n::S{}, copy); }
template <class T> struct Holder {
    n::S fixed;
    T held;
    BOTH constexpr int by_field() const { return pick(fixed, 0) * 10 + pick(fixed, held); }
};
namespace n {
BOTH constexpr int pick(S, int) { return 2; }
BOTH constexpr int operator+(S, int) { return 2; }
}
static_assert(plain(0) == 1 && by_operator(0) == 1 && by_local(0) == 1 && by_cast(0) == 1 && by_value<0>() == 1, "");
static_assert(by_argument(0) == 2 && by_deduced(0) == 2 && Holder<int>{}.by_field() == 12, "");

// A later default argument does not reach an earlier body.
BOTH constexpr int g(long) { return 1; }
BOTH constexpr int g(int, int);
BOTH constexpr int early() { return g(0); }
BOTH constexpr int g(int, int = 0) { return 2; }
static_assert(early() == 1 && g(0) == 2, "");

// Nor does a later definition.
struct Base {};
struct Later;
BOTH constexpr int to_base(Base *) { return 1; }
BOTH constexpr int to_base(void *) { return 2; }
BOTH constexpr int before(Later *p) { return to_base(p); }
constexpr bool was_assignable = std::is_copy_assignable<Later &>::value;
struct Later : Base {};
static_assert(before(nullptr) == 2 && to_base((Later *)nullptr) == 1 && !was_assignable, "");

// `struct X` in a template declares the class that the namespace defines afterwards.
template <class T, class> struct Pass : T {};
template <class T> constexpr int through = Pass<struct Defined, T>::n;
struct Defined { static constexpr int n = 7; };
static_assert(through<int> == 7, "");

// A typedef of a plain class is no dependent base.
struct Plain { static constexpr int value = 1; };
constexpr int value = 2;
template <class T> struct Outer {
    typedef Plain Fixed;
    struct Inner : Fixed { static constexpr int seen = value; };
    struct Other : T { static constexpr int seen = value; };
};
static_assert(Outer<Plain>::Inner::seen == 1 && Outer<Plain>::Other::seen == 2, "");
