/* The message for a name that lookup did not find. */
#include "pp/library.h"
#include "sema/scope.h"

#include <ctype.h>

enum { LONGEST_SUGGESTED = 63 };

typedef struct {
    const char *wanted, *best;
    size_t distance;
} Search;

/* Counts insertions, deletions, replacements and swaps of neighbours; case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_SUGGESTED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], before[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void consider(Search *search, const char *name)
{
    size_t length = strlen(name), wanted = strlen(search->wanted);
    if (length > LONGEST_SUGGESTED || MAX(length, wanted) - MIN(length, wanted) >= search->distance ||
        !strcmp(name, search->wanted))
        return;
    size_t distance = edit_distance(search->wanted, wanted, name, length);
    if (distance < search->distance)
        *search = (Search){search->wanted, name, distance};
}

static void consider_scope(const Sema *s, Search *search, const Scope *scope)
{
    for (const Binding *binding = scope->newest; binding; binding = binding->previous)
        if (binding->decl->kind != DECL_UNREADABLE &&
            (scope->kind == SCOPE_CLASS || binding->position <= s->context.position))
            consider(search, binding->name->text);
    const Class *class = scope->kind == SCOPE_CLASS ? (Class *)scope->owner : NULL;
    for (uint32_t i = 0; class && i < class->bases.count; i++)
        consider_scope(s, search, class->bases.items[i].class->scope);
}

static const char *similar_name(const Sema *s, const Id *id)
{
    Search search = {id->name->text, NULL, (id->name->length + 1) / 4 + 1};
    if (id->name->length > LONGEST_SUGGESTED || s->context.is_substituting || s->context.is_host_code)
        return NULL;
    if (id->qualifier) {
        consider_scope(s, &search, id->qualifier);
        return search.best;
    }
    for (const Scope *scope = s->context.scope; scope; scope = scope->parent)
        consider_scope(s, &search, scope);
    /* The library declares only what the program spells rightly. Host declarations are too many to search it for. */
    for (uint32_t i = 0; s->context.function && i < device_library.key_count; i++)
        consider(&search, device_library.text + device_library.keys[i].name);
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
    /* Only members and functions can come and go with a template's arguments. */
    bool is_member = id->qualifier && id->qualifier->kind != SCOPE_NAMESPACE;
    problem->is_unknown_name = !is_member;
    problem->is_hard = !is_member && strcmp(what, "function") != 0;
    problem_raise(s, problem);
}
