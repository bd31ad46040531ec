/* subobject.h - the bases within one whole object, and which function a virtual call on each of them reaches.
 *
 *     struct A { virtual void f(); };          struct L : virtual A { void f(); };
 *     struct R : virtual A {};                 struct D : L, R {};
 *
 * A whole D has four subobjects, of which L and R share the A. Seen from the D, the final overrider of A::f is L::f.
 * Seen from the R alone, as it is while R's constructor runs, it is A::f. */
#ifndef BARRACUDA_SEMA_SUBOBJECT_H
#define BARRACUDA_SEMA_SUBOBJECT_H
#include "front/sema/layout.h"

typedef struct {
    Function *function; /* NULL for none */
    Subobject owner;
} Overrider;

static inline Subobject subobject_whole(const Class *class)
{
    return (Subobject){class, class, 0};
}

/* A direct base. */
Subobject subobject_base(Subobject derived, uint32_t index);
Subobject subobject_primary(Subobject derived);
/* For each vtable pointer within `view`, the most derived of the subobjects that share it. */
Subobjects subobject_vtable_owners(Arena *arena, Subobject view);

/* Whether it is `other`, or overrides that at any distance. */
bool function_overrides(const Function *function, const Function *other);
Overrider final_overrider(Subobject view, Overrider original);
#endif
