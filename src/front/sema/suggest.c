/* The message for a name that lookup did not find. */
#include "base/spelling.h"
#include "front/pp/library.h"
#include "front/sema/scope.h"

static void consider_scope(const Sema *s, SpellingSearch *search, const Scope *scope)
{
    for (const Binding *binding = scope->newest; binding; binding = binding->previous)
        if (binding->decl->kind != DECL_UNREADABLE &&
            (scope->kind == SCOPE_CLASS || binding->position <= s->context.position))
            spelling_consider(search, binding->name->text);
    const Class *class = scope->kind == SCOPE_CLASS ? (Class *)scope->owner : NULL;
    for (uint32_t i = 0; class && i < class->bases.count; i++)
        consider_scope(s, search, class->bases.items[i].class->scope);
}

static const char *similar_name(const Sema *s, const Id *id)
{
    SpellingSearch search = spelling_search(id->name->text);
    if (s->context.is_substituting || s->context.is_host_code)
        return NULL;
    if (id->qualifier) {
        consider_scope(s, &search, id->qualifier);
        return search.best;
    }
    for (const Scope *scope = s->context.scope; scope; scope = scope->parent)
        consider_scope(s, &search, scope);
    /* The library declares only what the program spells rightly. Host declarations are too many to search it for. */
    for (uint32_t i = 0; s->context.function && i < device_library.key_count; i++)
        spelling_consider(&search, device_library.text + device_library.keys[i].name);
    return search.best;
}

static bool is_in_dependent_base(Sema *s, const Name *name)
{
    for (Scope *scope = s->context.scope; scope; scope = scope->parent)
        if (scope->kind == SCOPE_CLASS && lookup_qualified(s, scope, name, LOOKUP_ANY).count)
            return true;
    return false;
}

static Problem *undeclared(Sema *s, const Id *id, const char *what)
{
    const char *name = id->name->text;
    const Decl *owner = id->qualifier ? id->qualifier->owner : NULL;
    if (!owner && is_in_dependent_base(s, id->name))
        return problem_new(s, id->loc, "'%s' is in a base class that depends on a template parameter; write 'this->%s'",
                           name, name);
    if (owner && owner->name && name_is(owner->name, "std"))
        return problem_new(s, id->loc, "'std::%s' is not available in device code", name);

    const char *similar = similar_name(s, id);
    const char *hint = similar ? arena_printf(s->arena, "; did you mean '%s'?", similar) : "";
    if (owner && owner->parent)
        return problem_new(s, id->loc, "no member named '%s' in '%s'%s", name, decl_text(s->arena, owner), hint);
    return problem_new(s, id->loc, "undeclared %s '%s'%s", what, name, hint);
}

void fail_undeclared(Sema *s, const Id *id, const char *what)
{
    if (id->qualifier && id->qualifier->owner->problem)
        sema_fail_unusable(s, id->qualifier->owner, id->loc);
    Problem *problem = undeclared(s, id, what);
    /* Only members and functions can come and go with a template's arguments. The small headers lack some of both. */
    bool is_member = id->qualifier && id->qualifier->kind != SCOPE_NAMESPACE, is_function = !strcmp(what, "function");
    s->unit->is_in_doubt |= is_function && s->context.is_substituting && !position_is_in_library(s, id->position + 1);
    problem_raise_as(s, problem, is_member || is_function ? PROBLEM_ILL_FORMED : PROBLEM_UNKNOWN_NAME);
}
