/* The types that declarators build, with the checks that make an invalid one a substitution failure. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/expr.h"
#include "front/sema/layout.h"

#include <inttypes.h>

static void check_depth(Sema *s, const Type *target, SourceLoc loc)
{
    sema_check_limit(s, loc, target->depth + 1, MAX_NESTING, "the type has too many levels of pointers and arrays");
}

Type *checked_pointer(Sema *s, Type *target, SourceLoc loc)
{
    check_depth(s, target, loc);
    if (type_is_qualified_function(target))
        sema_fail(s, loc, "there is no pointer to '%s'", TYPE_TEXT(s, target));
    if (type_is_reference(target))
        sema_fail(s, loc, "there is no pointer to the reference type '%s'", TYPE_TEXT(s, target));
    return type_pointer(s->types, target);
}

Type *checked_member_pointer(Sema *s, Type *owner, Type *target, SourceLoc loc)
{
    check_depth(s, target, loc);
    if (!owner || (owner->kind != TYPE_CLASS && !owner->is_dependent))
        sema_fail(s, loc, "a pointer to a member needs a class before '::*'");
    if (type_is_reference(target) || target->kind == TYPE_VOID)
        sema_fail(s, loc, "there is no pointer to a member of type '%s'", TYPE_TEXT(s, target));
    return type_intern(s->types, (Type){.kind = TYPE_MEMBER_POINTER, .owner = owner->unqualified, .target = target});
}

Type *checked_reference(Sema *s, Type *target, ReferenceKind kind, SourceLoc loc)
{
    if (target->kind == TYPE_VOID || type_is_qualified_function(target))
        sema_fail(s, loc, "there is no reference to '%s'", TYPE_TEXT(s, target));
    return type_reference(s->types, target, kind);
}

Type *checked_array(Sema *s, Type *element, Expr *length, SourceLoc loc)
{
    enum { LARGEST_ARRAY_BITS = 48 };
    check_depth(s, element, loc);
    if (type_is_reference(element) || element->kind == TYPE_VOID || element->kind == TYPE_FUNCTION ||
        element->is_unbounded || element->kind == TYPE_AUTO)
        sema_fail(s, loc, "there is no array of '%s'", TYPE_TEXT(s, element));
    if (!length)
        return type_unbounded_array(s->types, element);
    if (length->is_dependent)
        return type_intern(s->types, (Type){.kind = TYPE_ARRAY, .target = element, .expression = length});

    int64_t count = constant_integer(s, length);
    if (count < 0 || (count == 0 && s->context.is_substituting))
        sema_fail(s, length->loc, "an array cannot have %" PRId64 " elements", count);
    unsigned bits = bit_length((uint64_t)count);
    for (const Type *inner = element; inner->kind == TYPE_ARRAY; inner = inner->target)
        bits += bit_length(inner->length) - (inner->length > 0);
    if (bits > LARGEST_ARRAY_BITS)
        sema_fail(s, length->loc, "an array of %" PRId64 " elements of '%s' is too large", count,
                  TYPE_TEXT(s, element));
    return type_array(s->types, element, (uint64_t)count);
}

Type *checked_function(Sema *s, Type shape, SourceLoc loc)
{
    if (shape.target->kind == TYPE_ARRAY || shape.target->kind == TYPE_FUNCTION)
        sema_fail(s, loc, "a function cannot return '%s'", TYPE_TEXT(s, shape.target));
    for (uint32_t i = 0; i < shape.parameters.count; i++)
        if (shape.parameters.items[i]->kind == TYPE_VOID)
            sema_fail(s, loc, "a parameter cannot have type 'void'");
    return type_intern(s->types, shape);
}

Type *type_with_result(Sema *s, const Type *function, Type *result)
{
    Type shape = *function;
    shape.target = result;
    return type_intern(s->types, shape);
}

Type *type_with_noexcept(Sema *s, const Type *function, bool is_noexcept)
{
    Type shape = *function;
    shape.is_noexcept = is_noexcept;
    shape.expression = NULL;
    return type_intern(s->types, shape);
}

Type *type_without_qualifiers(Sema *s, Type *type, unsigned qualifiers)
{
    if (!(type->qualifiers & qualifiers))
        return type;
    return type_qualified(s->types, type->unqualified, type->qualifiers & ~qualifiers);
}

bool same_parameters(const Type *a, const Type *b)
{
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic ||
        a->this_qualifiers != b->this_qualifiers || a->this_reference != b->this_reference)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++)
        if (a->parameters.items[i] != b->parameters.items[i])
            return false;
    return true;
}
