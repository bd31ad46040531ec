// Implicit conversions and their ranking, built-in operators as candidates, the conditional operator and casts.
#include "choices.cuh"

namespace unrelated_bases_tie {
struct Both : B, Other {};
Tag<1> f(A *);
Tag<2> f(Other *);
INVALID(f(V(Both *)))
}

namespace similar_types_are_related {
Tag<1> f(const int *&&);
Tag<2> g(const int *const &);
INVALID(f(V(int *&)))
PICKS(1, f(V(int *)))
PICKS(2, g(V(int *&)))
}

namespace references_through_conversions {
struct Lvalue { operator A &(); };
struct Both { operator A &&(); operator A &(); };
struct Explicit { explicit operator B &(); };
GIVES(const A &, static_cast<const A &>(V(Both)))
struct Mixed { explicit operator A() = delete; operator A() const; };
GIVES(B &, static_cast<B &>(V(Explicit)))
HOLDS(!std::is_constructible<A, Mixed &>::value)
INVALID(static_cast<A &&>(V(Lvalue)))
INVALID(static_cast<A &>(V(Explicit)))
}

namespace conversion_before_constructor {
struct Source;
struct Made { Made(const Source &); };
struct Source { operator Made() noexcept; };
HOLDS(std::is_nothrow_constructible<Made, Source &>::value)
}

namespace static_members_are_hidden {
struct Hides { static Tag<1> f(int); };
struct User : Hides { using Hides::f; Tag<2> f(int) const; };
PICKS(2, V(User &).f(1))
}

namespace builtin_candidates {
struct Two { operator double(); operator Plain() volatile; };
struct Scoped { enum class E {}; operator E(); operator short(); };
struct Number { operator short(); };
struct Fraction { operator double(); };
struct Pointer { operator const char *(); operator int(); };
struct Place { operator long &(); };
Tag<1> operator<<(Number, bool);
Tag<1> operator-(Plain, char);
GIVES(double, V(Two) - V(Two))
GIVES(int, -V(Scoped))
GIVES(const char &, V(Pointer)[1])
GIVES(long &, V(Place) += 1.5)
INVALID(V(Pointer) + 1L)
INVALID(V(int *)[V(Fraction)])
INVALID(V(Number) << 1u)
INVALID(V(Plain) - V(Plain))
INVALID(V(int *) < 0)
INVALID(--V(bool &))
INVALID(V(A).*V(int (A::*)()))
}

namespace conditionals {
struct Bits { unsigned small : 3; };
struct ToA { operator A(); };
struct ToInt { operator int(); };
struct ToFloat { operator float(); };
GIVES(unsigned &, true ? V(Bits &).small : V(unsigned &))
GIVES(const A, true ? V(ToA) : V(const A &))
GIVES(const int *, true ? V(int *&&) : V(const int *&&))
GIVES(float, true ? V(ToInt) : V(ToFloat))
}

namespace casts {
struct ToA { operator A(); };
typedef long A::*LongMember;
GIVES(const A, static_cast<const A>(V(ToA)))
GIVES(B &&, static_cast<B &&>(V(A)))
GIVES(LongMember, reinterpret_cast<LongMember>(V(int Other::*)))
INVALID(static_cast<const B &>(V(A &&)))
INVALID(static_cast<void (*)()>(V(void *)))
INVALID(reinterpret_cast<int>(V(char *)))
INVALID(reinterpret_cast<char *&>(V(const void *&)))
INVALID(const_cast<void (*)()>(V(void (*)())))
INVALID(L(int[2])())
GIVES(void *const &, (void *const &)V(const A *))
struct First { int first; };
struct Last { const int last; };
struct Both : First, Last {};
HOLDS(Both{{1}, {2}}.*(int Both::*)&Last::last == 2)
}

namespace enumerations {
enum Large { large = 0x100000000 };
enum Sizes { letter = 'a', size = sizeof(letter), yes = true, two };
enum class Scoped {};
GIVES(Scoped, L(Scoped){plain})
GIVES(long, +V(Large))
HOLDS(size == 1 && two == 2)
}

namespace narrowing_in_substitution {
enum Byte : unsigned char {};
struct ToLong { operator long(); };
Tag<1> list(int, std::initializer_list<int>);
Tag<2> place(A &);
INVALID(L(Byte){300})
INVALID(L(int){V(ToLong)})
INVALID(L(int){{1}})
INVALID(list(V(int), {1.5}))
PICKS(1, list(V(int), {V(Plain)}))
struct Explicit { explicit Explicit(); };
INVALID(V(Explicit &) = {})
PICKS(2, place({V(A &)}))
}
