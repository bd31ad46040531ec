// Special members that come out deleted or not trivial, temporaries' destructors, and access as a part of SFINAE.
#include "choices.cuh"
#include <new>

struct Lasting { ~Lasting() = delete; };
struct Busy { Busy(); Busy(const Busy &); ~Busy(); };
struct Throwing { ~Throwing() noexcept(false); };

namespace deleted_by_parts {
struct HoldsLasting { Lasting part; };
struct Unset { const int value; };
struct Set { const int value = 1; };
union Ends { int i; Busy busy; };
struct Starts { union { int i; Busy busy; }; ~Starts(); };
union Fixed { int i; const int c; };
HOLDS(!std::is_destructible<HoldsLasting>::value)
INVALID(new L(HoldsLasting))
HOLDS(!std::is_default_constructible<Unset>::value && std::is_default_constructible<Set>::value)
HOLDS(!std::is_destructible<Ends>::value)
HOLDS(std::is_destructible<Starts>::value && !std::is_default_constructible<Starts>::value)
HOLDS(!std::is_copy_assignable<Fixed>::value)
}

namespace copied_by_a_template {
struct Greedy { template <class T> Greedy(T &&); template <class T> void operator=(T &&); };
struct Holder { mutable Greedy parts[2]; };
struct Defaulted { Greedy part; Defaulted(Defaulted &) = default; };
HOLDS(!std::is_trivially_copyable<Defaulted>::value)
HOLDS(!std::is_trivially_copy_constructible<Holder>::value && !std::is_trivially_copy_assignable<Holder>::value)
}

namespace temporaries {
Tag<1> take(Lasting);
INVALID(L(Lasting)())
INVALID(take(V(Lasting &)))
HOLDS(std::is_nothrow_assignable<Throwing &, Throwing &>::value && noexcept(new (nullptr) Throwing))
HOLDS(!noexcept(Throwing()))
}

namespace allocation {
struct Handle { operator int *(); };
INVALID(new L(const int))
INVALID(delete V(void (*)()))
GIVES(void, delete V(Handle))
struct Incomplete;
GIVES(void, delete V(Incomplete *))
}

namespace inherited_constructors {
struct Base { Base(int); protected: Base(double); };
struct Derived : Base { using Base::Base; };
struct Unbound : Base { using Base::Base; int &reference; };
GIVES(Derived, Derived(V(int)))
INVALID(Derived(V(double)))
INVALID(Unbound(V(int)))
}

namespace access_through_bases {
struct Base { typedef int type; static int shared; static int get(); int own; protected: int kept; };
struct Closed : private Base {};
struct Guarded : protected Base {};
struct Left : A {};
struct Twice : B, Left {};
INVALID(L(Closed)::type())
INVALID(V(Closed).shared)
INVALID(V(Closed).get())
INVALID(&Second<Late, Closed>::type::own)
INVALID(&Second<Late, Twice>::type::field)
struct Child : Guarded {
    template <class Late> static auto own(int) -> decltype(V(Guarded &).own);
    template <class> static Invalid own(...);
};
struct Sibling : Base {
    template <class Late> static auto kept_by(int) -> decltype(V(Base &).kept);
    template <class> static Invalid kept_by(...);
};
GIVES(Invalid, Child::own<Late>(0))
GIVES(Invalid, Sibling::kept_by<Late>(0))
}

namespace dominance_needs_every_path {
struct Hides : virtual A { long field; };
struct Shares : virtual A {};
struct Once : Hides, Shares {};
struct Twice : Hides, B {};
GIVES(long, V(Once).field)
INVALID(V(Twice).field)
}

namespace allocation_may_throw {
HOLDS(!noexcept(new int) && !noexcept(new int[2]) && !noexcept(delete std::declval<Throwing *>()))
}

namespace mutable_lambdas_convert {
__device__ auto counter() { return [](int x) mutable { return x; }; }
HOLDS(std::is_invocable<const decltype(counter()) &, int>::value)
}
