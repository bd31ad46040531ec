/* Name lookup, [basic.lookup]. */
#include "front/sema/scope.h"

#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/expr.h"

enum { SEARCHED_WITHOUT_INDEX = 8 };

Scope *scope_new(Sema *s, ScopeKind kind, Decl *owner)
{
    Scope *scope = NEW(s, Scope), *parent = s->context.scope;
    scope->kind = kind;
    scope->parent = parent;
    scope->owner = owner;
    if (parent) {
        scope->owner = owner ? owner : parent->owner;
        scope->is_templated = parent->is_templated || kind == SCOPE_TEMPLATE;
        scope->has_packs = parent->has_packs;
        scope->has_placeholders = parent->has_placeholders;
    }
    return scope;
}

Scope *scope_push(Sema *s, ScopeKind kind)
{
    return s->context.scope = scope_new(s, kind, NULL);
}

void scope_pop(Sema *s)
{
    s->context.scope = s->context.scope->parent;
}

static Scope *copy_template_scopes(Sema *s, const Scope *scope, Scope *target)
{
    if (scope->kind != SCOPE_TEMPLATE)
        return target;
    Scope *copy = arena_copy(s->arena, scope, sizeof *scope);
    copy->parent = copy_template_scopes(s, scope->parent, target);
    copy->owner = target->owner;
    copy->has_packs |= target->has_packs;
    return copy;
}

void scope_reenter(Sema *s, Scope *target)
{
    s->context.scope = copy_template_scopes(s, s->context.scope, target);
}

Scope *scope_for_declarations(const Sema *s)
{
    Scope *scope = s->context.scope;
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    return scope;
}

Scope *scope_namespace(Scope *scope)
{
    while (scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    return scope;
}

Binding *scope_find(const Scope *scope, const Name *name)
{
    if (scope->count > SEARCHED_WITHOUT_INDEX)
        return map_get(&scope->index, name->id);
    Binding *binding = scope->newest;
    while (binding && binding->name != name)
        binding = binding->previous;
    return binding;
}

static void build_index(Sema *s, Scope *scope)
{
    for (Binding *binding = scope->newest; binding; binding = binding->previous) {
        void **slot = map_slot(s->arena, &scope->index, binding->name->id);
        if (!*slot)
            *slot = binding;
    }
}

Binding *scope_bind(Sema *s, Scope *scope, const Name *name, Decl *decl)
{
    Binding *binding = NEW(s, Binding);
    *binding =
        (Binding){name, decl, scope, s->context.position, decl->access, NULL, scope->newest, scope_find(scope, name)};
    scope->newest = binding;
    scope->has_packs |= decl->kind == DECL_PACK;
    if (++scope->count == SEARCHED_WITHOUT_INDEX + 1)
        build_index(s, scope);
    else if (scope->count > SEARCHED_WITHOUT_INDEX)
        *map_slot(s->arena, &scope->index, name->id) = binding;
    return binding;
}

void scope_nominate(Sema *s, Scope *scope, Scope *nominated)
{
    for (uint32_t i = 0; i < scope->directives.count; i++)
        if (scope->directives.items[i].nominated == nominated)
            return;
    PUSH(s, &scope->directives, ((Directive){nominated, s->context.position}));
}

bool decl_is_function(const Decl *decl)
{
    return decl->kind == DECL_FUNCTION ||
           (decl->kind == DECL_TEMPLATE && ((const Template *)decl)->kind == TEMPLATE_FUNCTION);
}

bool decl_is_type(const Decl *decl)
{
    switch (decl->kind) {
    case DECL_CLASS:
    case DECL_ENUM:
    case DECL_ALIAS: return true;
    case DECL_TEMPLATE:
        return !decl_is_function(decl) && ((const Template *)decl)->kind != TEMPLATE_VARIABLE &&
               ((const Template *)decl)->kind != TEMPLATE_CONCEPT;
    case DECL_ARGUMENT: return ((const Argument *)decl)->value.kind != ARG_VALUE;
    case DECL_PACK: return ((const Pack *)decl)->kind != ARG_VALUE;
    default: return false;
    }
}

bool position_is_in_library(const Sema *s, uint32_t position)
{
    return s->tokens[position ? position - 1 : 0].flags & TOKEN_IN_LIBRARY;
}

static void add_once(Sema *s, Found *found, uint32_t known, Binding *binding)
{
    for (uint32_t i = 0; i < known; i++)
        if (found->items[i]->decl == binding->decl)
            return;
    PUSH(s, found, binding);
}

/* Builtins and the allocation functions need no declaration, so a standard header that precedes ours may use them. */
static bool is_known_everywhere(const Binding *binding)
{
    const Function *function = binding->decl->kind == DECL_FUNCTION ? (const Function *)binding->decl : NULL;
    if (!function || !(function->source->is_in_library || function->source->is_in_standard))
        return false;
    return (function->op >= OPERATOR_NEW && function->op <= OPERATOR_DELETE_ARRAY) ||
           is_builtin_function(binding->name);
}

static bool is_wanted(const Sema *s, const Binding *binding, LookupMode mode)
{
    ScopeKind kind = binding->scope->kind;
    bool is_ordered = kind == SCOPE_NAMESPACE || kind == SCOPE_BLOCK;
    if (binding->friend_of || (is_ordered && binding->position > s->context.position && !is_known_everywhere(binding)))
        return false;
    const Decl *decl = binding->decl;
    return mode != LOOKUP_TYPES || decl_is_type(decl) || decl->kind == DECL_NAMESPACE || decl->kind == DECL_UNREADABLE;
}

static bool is_tag(const Decl *decl)
{
    return decl->kind == DECL_CLASS || decl->kind == DECL_ENUM;
}

/* A class or enumeration is hidden by anything else of its name in the same scope. */
static void search_scope(Sema *s, const Scope *scope, const Name *name, LookupMode mode, Found *found)
{
    uint32_t known = found->count;
    Binding *tag = NULL;
    bool has_other = false;
    for (Binding *binding = scope_find(scope, name); binding; binding = binding->same_name) {
        if (!is_wanted(s, binding, mode))
            continue;
        if (is_tag(binding->decl)) {
            tag = tag ? tag : binding;
            continue;
        }
        has_other |= binding->decl->kind != DECL_UNREADABLE && (!tag || !position_is_in_library(s, binding->position));
        add_once(s, found, known, binding);
    }
    if (tag && !has_other) {
        found->count = known;
        add_once(s, found, known, tag);
    }
}

static const Type *declared_type(const Decl *decl)
{
    if (decl->kind == DECL_ALIAS)
        return ((const Alias *)decl)->type;
    if (decl->kind == DECL_ENUM)
        return ((const Enum *)decl)->type;
    return decl->kind == DECL_CLASS ? ((const Class *)decl)->type : NULL;
}

static bool same_meaning(const Decl *a, const Decl *b)
{
    return a == b || (declared_type(a) && declared_type(a) == declared_type(b));
}

static NO_RETURN void fail_ambiguous(Sema *s, const Binding *a, const Binding *b)
{
    Problem *problem = problem_new(s, current_loc(s), "'%s' is ambiguous", a->name->text);
    problem_note(s, problem, a->decl->loc, "it could be '%s'", decl_text(s->arena, a->decl));
    problem_note(s, problem, b->decl->loc, "or '%s'", decl_text(s->arena, b->decl));
    problem_raise(s, problem);
}

static bool is_overloadable(const Decl *decl)
{
    return decl_is_function(decl) || decl->kind == DECL_UNREADABLE;
}

/* The library declares more than NVIDIA's does, so for the program its own names win. For the library, the library's.
 */
static bool is_foreign(const Sema *s, const Binding *binding)
{
    return position_is_in_library(s, binding->position) != position_is_in_library(s, s->context.position);
}

/* Leaves one entity, or only functions. */
static Found settle(Sema *s, Found found)
{
    if (found.count < 2)
        return found;
    Binding *best = NULL;
    for (uint32_t i = 0; i < found.count; i++) {
        Binding *binding = found.items[i];
        if (binding->decl->kind == DECL_UNREADABLE)
            continue;
        if (!best || (is_foreign(s, best) && !is_foreign(s, binding)))
            best = binding;
        else if (!is_foreign(s, binding) && binding->scope != best->scope && !same_meaning(best->decl, binding->decl) &&
                 !(decl_is_function(best->decl) && decl_is_function(binding->decl)))
            fail_ambiguous(s, best, binding);
    }
    if (!best)
        return found;
    Found kept = {0};
    PUSH(s, &kept, best);
    for (uint32_t i = 0; decl_is_function(best->decl) && i < found.count; i++)
        if (found.items[i] != best && is_overloadable(found.items[i]->decl))
            PUSH(s, &kept, found.items[i]);
    return kept;
}

static bool dominates(Sema *s, const Class *whole, Found a, Found b)
{
    Class *hidden = (Class *)b.items[0]->scope->owner;
    return a.count && class_dominates(s, (Class *)a.items[0]->scope->owner, hidden) && !class_has_twice(whole, hidden);
}

static Found search_class(Sema *s, Class *class, const Name *name, LookupMode mode, bool skips_dependent)
{
    if (name == s->operator_names[OPERATOR_ASSIGN] || name == s->constructor_name || name == s->destructor_name)
        class_declare_specials(s, class);
    Found found = {0};
    search_scope(s, class->scope, name, mode, &found);
    if (found.count || name == s->constructor_name || name == s->destructor_name)
        return settle(s, found);
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Base *base = &class->bases.items[i];
        if (skips_dependent && base->is_dependent)
            continue;
        Found inherited = search_class(s, base->class, name, mode, false);
        if (!found.count || dominates(s, class, inherited, found)) {
            found = inherited;
        } else if (inherited.count && !dominates(s, class, found, inherited)) {
            const Decl *a = found.items[0]->decl, *b = inherited.items[0]->decl;
            if (!same_meaning(a, b) && !(a->kind == DECL_CLASS && a->template && a->template == b->template))
                fail_ambiguous(s, found.items[0], inherited.items[0]);
        }
    }
    return found;
}

bool scope_encloses(const Scope *outer, const Scope *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static bool is_nominated(const Sema *s, const Scope *scope)
{
    for (uint32_t i = 0; i < s->nominated.count; i++)
        if (s->nominated.items[i] == scope)
            return true;
    return false;
}

static bool is_inline_child(const Scope *scope, const Scope *child)
{
    return child->parent == scope && ((const Namespace *)child->owner)->is_inline;
}

static void follow_directives(Sema *s, const Scope *scope, bool only_inline)
{
    for (uint32_t i = 0; i < scope->directives.count; i++) {
        const Directive *directive = &scope->directives.items[i];
        if (is_nominated(s, directive->nominated) ||
            (only_inline ? !is_inline_child(scope, directive->nominated) : directive->position > s->context.position))
            continue;
        PUSH(s, &s->nominated, directive->nominated);
        follow_directives(s, directive->nominated, only_inline);
    }
}

Found lookup_unqualified(Sema *s, const Name *name, LookupMode mode)
{
    Found found = {0};
    const Class *unsure = NULL;
    s->nominated.count = 0;
    for (Scope *scope = s->context.scope; scope && !found.count; scope = scope->parent) {
        if (scope->kind == SCOPE_CLASS) {
            if (mode != LOOKUP_OUTSIDE_CLASSES)
                found = search_class(s, (Class *)scope->owner, name, mode, true);
            if (mode != LOOKUP_OUTSIDE_CLASSES && !found.count && ((Class *)scope->owner)->has_unreadable_base)
                unsure = (Class *)scope->owner;
            continue;
        }
        search_scope(s, scope, name, mode, &found);
        follow_directives(s, scope, false);
        /* A nominated name counts as declared in the nearest namespace around both it and the directive. */
        for (uint32_t i = 0; scope->kind == SCOPE_NAMESPACE && i < s->nominated.count; i++)
            if (scope_encloses(scope, s->nominated.items[i]))
                search_scope(s, s->nominated.items[i], name, mode, &found);
    }
    /* The base that could not be read might have hidden it. */
    if (unsure && found.count && found.items[0]->scope->kind != SCOPE_TEMPLATE && !s->context.is_host_code)
        sema_fail_unusable(s, &unsure->decl, current_loc(s));
    return settle(s, found);
}

static void search_namespace(Sema *s, Scope *scope, const Name *name, LookupMode mode, Found *found, Map *visited)
{
    search_scope(s, scope, name, mode, found);
    if (!scope->directives.count)
        return;
    s->nominated.count = 0;
    follow_directives(s, scope, true);
    for (uint32_t i = 0; i < s->nominated.count; i++)
        search_scope(s, s->nominated.items[i], name, mode, found);
    if (found->count)
        return;
    *map_slot(s->arena, visited, POINTER_KEY(scope)) = scope;
    for (uint32_t i = 0; i < scope->directives.count; i++) {
        const Directive *directive = &scope->directives.items[i];
        Found more = {0};
        if (directive->position <= s->context.position && !map_get(visited, POINTER_KEY(directive->nominated)))
            search_namespace(s, directive->nominated, name, mode, &more, visited);
        for (uint32_t m = 0, known = found->count; m < more.count; m++)
            add_once(s, found, known, more.items[m]);
    }
}

Found lookup_qualified(Sema *s, Scope *scope, const Name *name, LookupMode mode)
{
    if (scope->kind == SCOPE_CLASS)
        return search_class(s, (Class *)scope->owner, name, mode, false);
    Found found = {0};
    Map visited = {0};
    search_namespace(s, scope, name, mode, &found, &visited);
    return settle(s, found);
}

Decl *lookup_standard(Sema *s, const char *name)
{
    const Binding *std = scope_find(s->global->scope, names_get(s->names, "std"));
    if (!std || std->decl->kind != DECL_NAMESPACE)
        return NULL;
    sema_keep(s);
    s->context.position = s->token_count - 1;
    Found found = lookup_qualified(s, ((Namespace *)std->decl)->scope, names_get(s->names, name), LOOKUP_ANY);
    sema_leave(s);
    return found.count && found.items[0]->decl->kind != DECL_UNREADABLE ? found.items[0]->decl : NULL;
}

bool is_in_namespace_std(const Decl *decl)
{
    const Decl *parent = decl->parent;
    while (parent->kind == DECL_NAMESPACE && ((const Namespace *)parent)->is_inline)
        parent = parent->parent;
    return parent->name && name_is(parent->name, "std");
}

bool is_standard_template(const Decl *decl, const char *name)
{
    return decl->name && name_is(decl->name, name) && is_in_namespace_std(decl);
}

bool is_standard_wrapper(const Decl *decl)
{
    static const char *const names[] = {"array", "pair", "reference_wrapper", "tuple", "_Tuple_impl", "_Head_base"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_standard_template(decl, names[i]))
            return true;
    return false;
}

/* Argument-dependent lookup, [basic.lookup.argdep]. */

typedef struct {
    DeclVec namespaces;
    Map seen;
} Associated;

static bool associate_once(Sema *s, Associated *associated, Decl *decl)
{
    void **slot = map_slot(s->arena, &associated->seen, POINTER_KEY(decl));
    bool is_new = !*slot;
    *slot = decl;
    return is_new;
}

static void associate_namespace(Sema *s, Associated *associated, Decl *decl)
{
    while (decl->kind != DECL_NAMESPACE)
        decl = decl->parent;
    if (!associate_once(s, associated, decl))
        return;
    PUSH(s, &associated->namespaces, decl);
    const Namespace *namespace = (Namespace *)decl;
    if (namespace->is_inline)
        associate_namespace(s, associated, decl->parent);
    for (uint32_t i = 0; i < namespace->scope->directives.count; i++)
        if (is_inline_child(namespace->scope, namespace->scope->directives.items[i].nominated))
            associate_namespace(s, associated, namespace->scope->directives.items[i].nominated->owner);
}

static void associate_type(Sema *s, Associated *associated, const Type *type);

static void associate_arguments(Sema *s, Associated *associated, TemplateArgs arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++) {
        const TemplateArg *argument = &arguments.items[i];
        if (argument->kind == ARG_TYPE)
            associate_type(s, associated, argument->type);
        else if (argument->kind == ARG_TEMPLATE)
            associate_namespace(s, associated, &argument->template->decl);
        associate_arguments(s, associated, argument->pack);
    }
}

static void associate_type(Sema *s, Associated *associated, const Type *type)
{
    for (; type; type = type->target) {
        associate_type(s, associated, type->owner);
        for (uint32_t i = 0; i < type->parameters.count; i++)
            associate_type(s, associated, type->parameters.items[i]);
        Decl *decl = type->class ? &type->class->decl : type->enumeration ? &type->enumeration->decl : NULL;
        if (!decl || !associate_once(s, associated, decl))
            continue;
        associate_namespace(s, associated, decl);
        associate_arguments(s, associated, decl->arguments);
        if (decl_class(decl))
            associate_type(s, associated, decl_class(decl)->type);
        for (uint32_t i = 0; type->class && i < type->class->bases.count; i++)
            associate_type(s, associated, type->class->bases.items[i].class->type);
    }
}

void lookup_by_arguments(Sema *s, const Name *name, ExprVec arguments, Found *found)
{
    Associated associated = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (arguments.items[i]->type->kind == TYPE_CLASS)
            class_is_complete(s, arguments.items[i]->type->class, arguments.items[i]->loc);
        associate_type(s, &associated, arguments.items[i]->type);
    }
    for (uint32_t i = 0; i < associated.namespaces.count; i++) {
        const Scope *scope = ((Namespace *)associated.namespaces.items[i])->scope;
        for (Binding *binding = scope_find(scope, name); binding; binding = binding->same_name) {
            bool is_visible = binding->friend_of ? map_get(&associated.seen, POINTER_KEY(binding->friend_of)) != NULL
                                                 : binding->position <= call_horizon(s);
            if (is_visible && is_overloadable(binding->decl))
                add_once(s, found, found->count, binding);
        }
    }
}
