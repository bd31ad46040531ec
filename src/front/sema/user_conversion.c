/* User-defined conversions: which constructor or conversion function turns one type into another, [over.match.copy],
 * [over.match.conv] and [over.match.ref]. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

static bool is_hidden_conversion(const Found *found, uint32_t nearer, const Function *function)
{
    for (uint32_t i = 0; function && i < nearer; i++) {
        const Function *other = declared_function(found->items[i]->decl);
        if (other && other->kind == FUNCTION_CONVERSION && other->type->target == function->type->target)
            return true;
    }
    return false;
}

static void find_conversions(Sema *s, const Class *class, Found *found)
{
    uint32_t nearer = found->count;
    for (Binding *binding = scope_find(class->scope, s->conversion_name); binding; binding = binding->same_name)
        if (!is_hidden_conversion(found, nearer, declared_function(binding->decl)))
            PUSH(s, found, binding);
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (!class->bases.items[i].is_virtual)
            find_conversions(s, class->bases.items[i].class, found);
}

Found conversion_functions(Sema *s, const Class *class)
{
    Found found = {0};
    find_conversions(s, class, &found);
    for (uint32_t i = class->virtual_bases.count; i--;)
        find_conversions(s, class->virtual_bases.items[i], &found);
    return found;
}

static Resolution resolve_towards(Sema *s, Expr *from, Type *to, bool is_direct, UserConversion *found)
{
    Call *call = &found->call;
    *call = (Call){.loc = from->loc, .converts_to = to, .skips_explicit = !is_direct, .first_is_standard = true};
    call->arguments = expr_list(s, 1, from, NULL, NULL);
    if (to->kind == TYPE_CLASS && class_is_complete(s, to->class, from->loc))
        call_add_constructors(s, call, to->class);
    Class *source = from->type->class;
    if (source && source->closure)
        closure_offer_conversion(s, source, to, from->loc);
    if (source && class_is_complete(s, source, from->loc))
        call_add(s, call, conversion_functions(s, source));
    return call->found.count ? call_resolve(s, call, &found->best) : RESOLVED_NONE;
}

Resolution find_user_conversion(Sema *s, Expr *from, Type *to, Directness directness, UserConversion *found)
{
    Resolution resolution = resolve_towards(s, from, to, directness != NOT_DIRECT, found);
    if (resolution != RESOLVED_NONE || !type_is_reference(to) || !reference_takes_rvalues(to))
        return resolution;
    /* Nothing gives what the reference could refer to directly, so a temporary is made for it. */
    resolution = resolve_towards(s, from, to->target->unqualified, directness == DIRECT_TO_COPY, found);
    if (resolution != RESOLVED || found->best.function->kind != FUNCTION_CONVERSION)
        return resolution;
    Expr *result = node_placeholder(s, found->best.function->type->target, from->loc);
    found->best.result = classify_conversion(s, result, to, false);
    return found->best.result.rank == RANK_NONE ? RESOLVED_NONE : RESOLVED;
}

bool converts_to_place(Sema *s, Expr *from, Type *reference)
{
    UserConversion found;
    return resolve_towards(s, from, reference, false, &found) != RESOLVED_NONE;
}

TypeVec offered_types(Sema *s, const Expr *object, bool counts_explicit)
{
    TypeVec types = {0};
    if (!class_is_complete(s, object->type->class, object->loc))
        return types;
    Found found = conversion_functions(s, object->type->class);
    check_unreadable(s, found, object->loc);
    for (uint32_t i = 0; i < found.count; i++) {
        Decl *decl = found.items[i]->decl;
        Function *function = declared_function(decl);
        if (!function || function->type->target->is_dependent)
            continue;
        if (decl->kind == DECL_TEMPLATE)
            function = deduce_conversion(s, (Template *)decl, function->type->target, object->loc);
        if (!function || (function->is_explicit && !counts_explicit))
            continue;
        require_result_type(s, function, object->loc);
        PUSH(s, &types, function->type->target);
    }
    return types;
}

Expr *to_offered(Sema *s, Expr *object, TypeTest *is_wanted)
{
    TypeVec offered = object->type->class ? offered_types(s, object, false) : (TypeVec){0};
    Type *only = NULL;
    for (uint32_t i = 0; i < offered.count; i++) {
        Type *type = type_decayed(s->types, type_without_reference(offered.items[i]));
        if (!is_wanted(type))
            continue;
        if (only && only != type)
            sema_fail(s, object->loc, "'%s' could be converted to either '%s' or '%s' here", TYPE_TEXT(s, object->type),
                      TYPE_TEXT(s, only), TYPE_TEXT(s, type));
        only = type;
    }
    return only ? copy_initialize(s, only, object) : object;
}
