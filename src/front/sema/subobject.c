#include "front/sema/subobject.h"

static Subobject virtual_base(const Class *whole, const Class *base)
{
    return (Subobject){whole, base, layout_virtual_offset(whole, base)};
}

Subobject subobject_base(Subobject derived, uint32_t index)
{
    const Base *base = &derived.class->bases.items[index];
    if (base->is_virtual)
        return virtual_base(derived.whole, base->class);
    return (Subobject){derived.whole, base->class, derived.offset + layout_base_offset(derived.class, index)};
}

Subobject subobject_primary(Subobject derived)
{
    const ClassLayout *layout = derived.class->layout;
    if (layout->has_virtual_primary)
        return virtual_base(derived.whole, layout->primary);
    return (Subobject){derived.whole, layout->primary, derived.offset};
}

static bool contains(Subobject outer, Subobject inner)
{
    bool is_inside = outer.class == inner.class && outer.offset == inner.offset;
    for (uint32_t i = 0; !is_inside && i < outer.class->bases.count; i++)
        is_inside = contains(subobject_base(outer, i), inner);
    return is_inside;
}

static void add_vtable_owners(Arena *arena, Subobject part, Subobjects *owners)
{
    if (!class_is_dynamic(part.class))
        return;
    uint32_t index = 0;
    while (index < owners->count && owners->items[index].offset != part.offset)
        index++;
    if (index == owners->count)
        VEC_PUSH(arena, owners, part);
    else if (part.class->depth > owners->items[index].class->depth)
        owners->items[index] = part;
    for (uint32_t i = 0; i < part.class->bases.count; i++)
        add_vtable_owners(arena, subobject_base(part, i), owners);
}

Subobjects subobject_vtable_owners(Arena *arena, Subobject view)
{
    Subobjects owners = view.class == view.whole ? view.class->layout->vtable_owners : (Subobjects){0};
    if (!owners.count)
        add_vtable_owners(arena, view, &owners);
    return owners;
}

bool function_overrides(const Function *function, const Function *other)
{
    for (uint32_t i = 0; i < function->overrides.count; i++)
        if (function_overrides(function->overrides.items[i], other))
            return true;
    return function == other;
}

Overrider final_overrider(Subobject view, Overrider original)
{
    Overrider found = {0};
    if (view.class == original.owner.class)
        return view.offset == original.owner.offset ? original : found;
    for (uint32_t i = 0; i < view.class->bases.count; i++) {
        Overrider next = final_overrider(subobject_base(view, i), original);
        if (next.function && (!found.function || contains(next.owner, found.owner)))
            found = next;
    }
    for (uint32_t i = 0; found.function && i < view.class->virtuals.count; i++)
        if (function_overrides(view.class->virtuals.items[i], original.function))
            return (Overrider){view.class->virtuals.items[i], view};
    return found;
}
