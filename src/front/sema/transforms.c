/* The builtins that make one type from another, such as `__remove_cv(T)`. */
#include "front/sema/declare.h"
#include "front/sema/expr.h"

static Type *underlying_type(Sema *s, Type *type)
{
    if (type->kind != TYPE_ENUM)
        sema_fail(s, current_loc(s), "'%s' is not an enumeration", TYPE_TEXT(s, type));
    if (type->enumeration->decl.problem)
        sema_fail_unusable(s, &type->enumeration->decl, current_loc(s));
    return type->enumeration->underlying;
}

static Type *remove_cv(Sema *s, Type *type)
{
    return type_without_qualifiers(s, type, QUALIFIERS_CV);
}

static Type *remove_reference(Sema *s, Type *type)
{
    (void)s;
    return type_without_reference(type);
}

static Type *remove_cvref(Sema *s, Type *type)
{
    return remove_cv(s, type_without_reference(type));
}

static Type *remove_pointer(Sema *s, Type *type)
{
    (void)s;
    return type->kind == TYPE_POINTER ? type->target : type;
}

static Type *remove_extent(Sema *s, Type *type)
{
    (void)s;
    return type->kind == TYPE_ARRAY ? type->target : type;
}

static Type *remove_all_extents(Sema *s, Type *type)
{
    (void)s;
    return type_element(type);
}

static Type *add_pointer(Sema *s, Type *type)
{
    return type_is_qualified_function(type) ? type : type_pointer(s->types, type_without_reference(type));
}

static Type *add_reference(Sema *s, Type *type, ReferenceKind kind)
{
    return type->kind == TYPE_VOID || type_is_qualified_function(type) ? type : type_reference(s->types, type, kind);
}

static Type *add_lvalue_reference(Sema *s, Type *type)
{
    return add_reference(s, type, REFERENCE_LVALUE);
}

static Type *add_rvalue_reference(Sema *s, Type *type)
{
    return add_reference(s, type, REFERENCE_RVALUE);
}

static Type *decay(Sema *s, Type *type)
{
    return type_is_qualified_function(type) ? type : type_decayed(s->types, type_without_reference(type));
}

TypeTransform *find_type_transform(const Name *name)
{
    static const struct {
        const char *name;
        TypeTransform *transform;
    } transforms[] = {{"__underlying_type", underlying_type},
                      {"__remove_cv", remove_cv},
                      {"__remove_reference", remove_reference},
                      {"__remove_cvref", remove_cvref},
                      {"__remove_pointer", remove_pointer},
                      {"__remove_extent", remove_extent},
                      {"__remove_all_extents", remove_all_extents},
                      {"__add_pointer", add_pointer},
                      {"__add_lvalue_reference", add_lvalue_reference},
                      {"__add_rvalue_reference", add_rvalue_reference},
                      {"__decay", decay}};
    for (size_t i = 0; name->text[0] == '_' && i < COUNT_OF(transforms); i++)
        if (name_is(name, transforms[i].name))
            return transforms[i].transform;
    return NULL;
}
