/* Access to members and bases, [class.access].  */
#include "front/sema/class.h"

static bool is_befriended(const Class *class, const Decl *decl)
{
    for (uint32_t i = 0; i < class->friends.count; i++) {
        const Decl *friend = class->friends.items[i];
        if (friend == decl || (decl->template && friend == &decl->template->decl))
            return true;
    }
    for (uint32_t i = 0; decl->kind == DECL_FUNCTION && i < class->friend_names.count; i++)
        if (class->friend_names.items[i] == decl->name)
            return true;
    return false;
}

static bool has_access_from(Sema *s, const Decl *user, const Class *class, Access access)
{
    for (; user; user = user->parent) {
        if (user == &class->decl || is_befriended(class, user))
            return true;
        if (access == ACCESS_PROTECTED && user->kind == DECL_CLASS && class_distance(s, (Class *)user, class) > 0)
            return true;
    }
    return false;
}

static bool has_access(Sema *s, const Class *class, Access access)
{
    if (access == ACCESS_PUBLIC || has_access_from(s, (Decl *)s->context.function, class, access))
        return true;
    const Frame *frame = s->context.is_substituting ? s->context.frame : NULL;
    if (frame && frame->decl->kind == DECL_TEMPLATE && has_access_from(s, frame->decl, class, access))
        return true;
    /* A friend that is defined inside a class has that class's scope around it. */
    for (const Scope *scope = s->context.scope; scope; scope = scope->parent)
        if (scope->kind == SCOPE_CLASS && has_access_from(s, scope->owner, class, access))
            return true;
    return false;
}

static const char *access_text(Access access)
{
    return access == ACCESS_PRIVATE ? "private" : "protected";
}

void check_access(Sema *s, const Binding *binding, SourceLoc loc)
{
    if (binding->access == ACCESS_PUBLIC || binding->scope->kind != SCOPE_CLASS ||
        has_access(s, (Class *)binding->scope->owner, binding->access))
        return;
    /* What a declaration outside any function may see depends on the name that it goes on to declare. */
    if (!s->context.function && !s->context.is_substituting)
        return;
    Problem *problem =
        problem_new(s, loc, "'%s' is %s", decl_text(s->arena, binding->decl), access_text(binding->access));
    problem_note(s, problem, binding->decl->loc, "it is declared here");
    problem_raise(s, problem);
}

/* The access that a member has as a member of `class`, by the best way there; or worse than private if it has none. */
static int inherited_access(const Binding *binding, const Class *class)
{
    enum { NO_ACCESS = ACCESS_PRIVATE + 1 };
    if (&class->decl == binding->scope->owner)
        return binding->access;
    int best = NO_ACCESS;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        int in_base = inherited_access(binding, class->bases.items[i].class);
        if (in_base < ACCESS_PRIVATE)
            best = MIN(best, MAX(in_base, (int)class->bases.items[i].access));
    }
    return best;
}

/* [class.access.base]/5 */
static bool is_accessible_in(Sema *s, const Binding *binding, const Class *class)
{
    int access = inherited_access(binding, class);
    if (access <= ACCESS_PRIVATE && has_access(s, class, (Access)access))
        return true;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (has_access(s, class, class->bases.items[i].access) &&
            is_accessible_in(s, binding, class->bases.items[i].class))
            return true;
    return false;
}

void check_access_in(Sema *s, const Binding *binding, const Type *named, SourceLoc loc)
{
    bool is_inherited = named && binding->scope->kind == SCOPE_CLASS &&
                        class_distance(s, named->class, (Class *)binding->scope->owner) > 0;
    if (is_inherited && is_accessible_in(s, binding, named->class))
        return;
    check_access(s, binding, loc);
    if (is_inherited && s->context.is_substituting)
        sema_fail(s, loc, "'%s' is in a base of '%s' that is not public", decl_text(s->arena, binding->decl),
                  TYPE_TEXT(s, named));
}

/* [class.protected]: whether we are a member or friend of `class`, or of one between it and `owner`. */
static bool is_within_own_class(Sema *s, Class *class, const Class *owner)
{
    if (class_distance(s, class, owner) < 0)
        return false;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (is_within_own_class(s, class->bases.items[i].class, owner))
            return true;
    return has_access(s, class, ACCESS_PRIVATE);
}

void check_access_through(Sema *s, const Binding *binding, const Expr *object, SourceLoc loc)
{
    /* A protected base makes its public members protected. */
    bool is_protected =
        binding->access == ACCESS_PROTECTED || (s->context.is_substituting && object->type->class &&
                                                inherited_access(binding, object->type->class) == ACCESS_PROTECTED);
    if (!is_protected || binding->scope->kind != SCOPE_CLASS) {
        check_access(s, binding, loc);
        return;
    }
    while (object->kind == EXPR_CAST && object->operands[0]->type->class &&
           class_distance(s, object->operands[0]->type->class, object->type->class) >= 0)
        object = object->operands[0];
    if (binding->access == ACCESS_PROTECTED
            ? is_within_own_class(s, object->type->class, (Class *)binding->scope->owner)
            : has_access(s, object->type->class, ACCESS_PRIVATE))
        return;
    check_access(s, binding, loc);
    if (s->context.function || s->context.is_substituting)
        sema_fail(s, loc, "'%s' is protected, so a derived class can use it only on its own objects, not on a '%s'",
                  decl_text(s->arena, binding->decl), TYPE_TEXT(s, object->type));
}

static uint32_t count_without_virtual(const Class *class, const Class *base)
{
    uint32_t count = class == base;
    for (uint32_t i = 0; i < class->bases.count; i++)
        count += class->bases.items[i].is_virtual ? 0 : count_without_virtual(class->bases.items[i].class, base);
    return count;
}

bool class_has_twice(const Class *class, const Class *base)
{
    uint32_t count = count_without_virtual(class, base);
    for (uint32_t i = 0; i < class->virtual_bases.count; i++)
        count += count_without_virtual(class->virtual_bases.items[i], base);
    return count > 1;
}

/* Adds the steps of the first way that there is, or of the first that may be taken here. */
static bool find_path(Sema *s, const Class *class, const Class *base, bool checks_access, IndexVec *path)
{
    uint32_t length = path->count;
    for (uint32_t i = 0; class != base && i < class->bases.count; i++) {
        const Base *step = &class->bases.items[i];
        PUSH(s, path, i);
        if (find_path(s, step->class, base, checks_access, path) &&
            (!checks_access || has_access(s, class, step->access)))
            return true;
        path->count = length;
    }
    return class == base;
}

IndexVec class_path(Sema *s, Class *derived, const Class *base, bool checks_access, SourceLoc loc)
{
    IndexVec path = {0};
    if (derived == base)
        return path;
    if (derived->decl.problem)
        sema_fail_unusable(s, &derived->decl, loc);
    if (derived->progress != PROGRESS_DONE && !s->context.is_unevaluated)
        require_complete(s, derived->type, loc);
    if (class_has_twice(derived, base))
        sema_fail(s, loc, "'%s' is an ambiguous base of '%s'", DECL_TEXT(s, base), DECL_TEXT(s, derived));
    if (find_path(s, derived, base, checks_access, &path))
        return path;
    if (!find_path(s, derived, base, false, &path))
        sema_fail(s, loc, "'%s' is no base of '%s'", DECL_TEXT(s, base), DECL_TEXT(s, derived));
    const Base *step = &derived->bases.items[path.items[0]];
    for (uint32_t i = 1; has_access(s, derived, step->access); i++) {
        derived = step->class;
        step = &derived->bases.items[path.items[i]];
    }
    sema_fail(s, loc, "'%s' is a %s base of '%s'", DECL_TEXT(s, step->class), access_text(step->access),
              DECL_TEXT(s, derived));
}

IndexVec class_fixed_path(Sema *s, Class *derived, const Class *base, bool checks_access, SourceLoc loc)
{
    IndexVec path = class_path(s, derived, base, checks_access, loc);
    if (!count_without_virtual(derived, base))
        sema_fail(s, loc, "this cannot be converted, because '%s' is, or lies in, a virtual base of '%s'",
                  DECL_TEXT(s, base), DECL_TEXT(s, derived));
    return path;
}
