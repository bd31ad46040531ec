/* Declarations of namespaces, aliases and enumerations, and of what could not be read. */
#include "front/sema/declare.h"

#include "front/sema/class.h"
#include "front/sema/overload.h"

void fail_redefinition(Sema *s, const Decl *earlier, SourceLoc loc)
{
    Problem *problem = problem_new(s, loc, "'%s' is already defined", decl_text(s->arena, earlier));
    problem_note(s, problem, earlier->loc, "this is the earlier one");
    problem_raise(s, problem);
}

static bool conflicts(const Sema *s, const Binding *binding)
{
    DeclKind kind = binding->decl->kind;
    return kind != DECL_CLASS && kind != DECL_ENUM && kind != DECL_UNREADABLE && !binding->friend_of &&
           !position_is_in_library(s, binding->position);
}

void declare_unique(Sema *s, Scope *scope, Decl *decl)
{
    for (const Binding *binding = scope_find(scope, decl->name); binding; binding = binding->same_name)
        if (conflicts(s, binding) && !position_is_in_library(s, s->context.position))
            fail_redefinition(s, binding->decl, decl->loc);
    scope_bind(s, scope, decl->name, decl);
}

static void give_linkage_name(const Type *type, const Name *name)
{
    if (type->qualifiers)
        return;
    if (type->class && !type->class->decl.name && !type->class->linkage_name && !type->class->closure)
        type->class->linkage_name = name;
    if (type->enumeration && !type->enumeration->decl.name && !type->enumeration->linkage_name)
        type->enumeration->linkage_name = name;
}

uint32_t alignment_from_alias(const Declaration *declaration)
{
    const Specifiers *specifiers = &declaration->specifiers;
    bool holds_it = specifiers->alias_alignment && type_element(declaration->type) == type_element(specifiers->type);
    return holds_it ? specifiers->alias_alignment : 0;
}

Alias *declare_alias(Sema *s, const Id *id, Type *type, Access access, bool defines_type, uint32_t alignment)
{
    Scope *scope = scope_for_declarations(s);
    const Binding *earlier = scope_find(scope, id->name);
    if (earlier && earlier->decl->kind == DECL_ALIAS && ((Alias *)earlier->decl)->type == type)
        return NULL;
    if (earlier && earlier->decl == (type->class ? &type->class->decl : (Decl *)type->enumeration) &&
        !type->qualifiers && !alignment)
        return NULL;
    Alias *alias = NEW_DECL(s, Alias, DECL_ALIAS, id->name, id->loc);
    alias->decl.access = access;
    alias->type = type;
    alias->alignment = alignment;
    if (defines_type)
        give_linkage_name(type, id->name);
    declare_unique(s, scope, &alias->decl);
    return alias;
}

static Class *direct_base(const Class *class, const Type *type)
{
    for (uint32_t i = 0; type && i < class->bases.count; i++)
        if (class->bases.items[i].class == type->class)
            return type->class;
    return NULL;
}

void declare_using(Sema *s, const Id *id, Access access)
{
    Scope *scope = scope_for_declarations(s);
    if (scope->kind == SCOPE_CLASS && id->name == s->constructor_name) {
        Class *class = (Class *)scope->owner, *base = direct_base(class, id->qualifier_type);
        if (!base)
            sema_fail(s, id->loc, "only the constructors of a direct base can be inherited");
        PUSH(s, &class->inherited_constructors, base);
        return;
    }
    if (id->name == s->destructor_name)
        sema_fail(s, id->loc, "'using' cannot name a destructor");
    if (!id->found.count)
        fail_undeclared(s, id, "identifier");
    for (uint32_t i = 0; i < id->found.count; i++) {
        Decl *decl = id->found.items[i]->decl;
        if (is_hidden_by_member(id->found.items[i]))
            continue;
        const Binding *known = scope_find(scope, id->name);
        while (known && known->decl != decl)
            known = known->same_name;
        if (!known)
            scope_bind(s, scope, id->name, decl)->access = access;
    }
}

void declare_enumerators_here(Sema *s, Type *type, Access access, SourceLoc loc)
{
    if (type->kind != TYPE_ENUM)
        sema_fail(s, loc, "'%s' is not an enumeration", TYPE_TEXT(s, type));
    require_complete(s, type, loc);
    for (const Binding *binding = require_scope(s, type, loc)->newest; binding; binding = binding->previous)
        scope_bind(s, s->context.scope, binding->name, binding->decl)->access = access;
}

Namespace *declare_namespace(Sema *s, const Name *name, bool is_inline, SourceLoc loc)
{
    Scope *scope = s->context.scope;
    const Name *key = name ? name : names_get(s->names, "(unnamed namespace)");
    for (const Binding *binding = scope_find(scope, key); binding; binding = binding->same_name)
        if (binding->decl->kind == DECL_NAMESPACE)
            return (Namespace *)binding->decl;
    Namespace *namespace = NEW_DECL(s, Namespace, DECL_NAMESPACE, name, loc);
    namespace->scope = scope_new(s, SCOPE_NAMESPACE, &namespace->decl);
    namespace->is_inline = is_inline;
    scope_bind(s, scope, key, &namespace->decl);
    if (is_inline || !name)
        scope_nominate(s, scope, namespace->scope);
    return namespace;
}

Decl *unreadable_new(Sema *s, const Name *name, Problem *problem, bool is_for_host)
{
    Unreadable *unreadable = NEW_DECL(s, Unreadable, DECL_UNREADABLE, name, problem->loc);
    unreadable->decl.problem = problem;
    unreadable->is_for_host = is_for_host;
    return &unreadable->decl;
}

Enum *enum_new(Sema *s, const Name *name, Type *underlying, bool is_scoped, SourceLoc loc)
{
    if (underlying && !type_is_integer(underlying))
        sema_fail(s, loc, "an enumeration is stored as an integer, not as '%s'", TYPE_TEXT(s, underlying));
    Enum *enumeration = NEW_DECL(s, Enum, DECL_ENUM, name, loc);
    enumeration->type = type_intern(s->types, (Type){.kind = TYPE_ENUM, .enumeration = enumeration});
    enumeration->underlying = underlying ? underlying->unqualified : basic_type(s, TYPE_INT);
    enumeration->is_fixed = underlying || is_scoped;
    enumeration->is_scoped = is_scoped;
    enumeration->scope = scope_new(s, SCOPE_ENUM, &enumeration->decl);
    return enumeration;
}

static Expr *next_enumerator(Sema *s, const Enum *enumeration, SourceLoc loc)
{
    const Binding *last = enumeration->scope->newest;
    if (!last)
        return node_integer(s, enumeration->underlying, 0, loc);
    const Expr *previous = ((Enumerator *)last->decl)->value;
    if (previous->type->kind == TYPE_ENUM)
        previous = constant_value(s, to_integral(s, ((Enumerator *)last->decl)->value));
    Int128 value = int128_add(previous->as.bits, (Int128){1, 0});
    Expr *next = node_wide_integer(s, previous->type, value, loc);
    if (int128_equal(next->as.bits, value))
        return next;
    if (enumeration->is_fixed)
        sema_fail(s, loc, "this enumerator does not fit in '%s'", TYPE_TEXT(s, enumeration->underlying));
    if (previous->type->kind < TYPE_INT && value.low <= INT32_MAX)
        return node_integer(s, basic_type(s, TYPE_INT), value.low, loc);
    return node_wide_integer(s, basic_type(s, value.high || value.low >> 63 ? TYPE_INT128 : TYPE_LONG), value, loc);
}

void enum_add(Sema *s, Enum *enumeration, const Name *name, Expr *value, SourceLoc loc)
{
    /* Until the closing brace, it has the type of its value, [dcl.enum]/5. */
    Type *type = value && type_is_integer(type_underlying(value->type)) ? value->type->unqualified : NULL;
    value = value ? constant_value(s, to_integral(s, value)) : next_enumerator(s, enumeration, loc);
    if (enumeration->is_fixed || !type)
        type = enumeration->is_fixed ? enumeration->underlying : value->type;
    Enumerator *enumerator = NEW_DECL(s, Enumerator, DECL_ENUMERATOR, name, loc);
    enumerator->decl.parent = &enumeration->decl;
    enumerator->value = node_wide_integer(s, type, value->as.bits, loc);
    declare_unique(s, enumeration->scope, &enumerator->decl);
    if (enumeration->is_scoped)
        return;
    Scope *outer = enumeration->scope->parent;
    declare_unique(s, outer, &enumerator->decl);
    outer->newest->access = enumeration->decl.access;
}

void enum_finish(Sema *s, Enum *enumeration)
{
    bool is_signed = false;
    unsigned bits = 0; /* without a sign */
    for (const Binding *binding = enumeration->scope->newest; binding; binding = binding->previous) {
        Expr *value = ((Enumerator *)binding->decl)->value;
        Int128 x = value->as.bits;
        bool is_negative = int128_is_negative(x, value->type->is_signed);
        is_signed |= is_negative;
        bits = MAX(bits, int128_bit_length(is_negative ? (Int128){~x.low, ~x.high} : x));
        value->type = enumeration->type;
    }
    enumeration->is_defined = true;
    if (enumeration->is_fixed)
        return;
    TypeKind kind = bits + is_signed <= 32 ? TYPE_INT : TYPE_LONG;
    enumeration->underlying = basic_type(s, (TypeKind)((bits + is_signed > 64 ? TYPE_INT128 : kind) + !is_signed));
    bool needs_top_bit = !is_signed && bits == 8 * type_scalar_size(enumeration->underlying->kind);
    enumeration->promoted = basic_type(s, (TypeKind)(enumeration->underlying->kind - (!is_signed && !needs_top_bit)));
}
