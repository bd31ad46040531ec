/* Which implicit conversion exists between two types, and which of two is better. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

enum { DISTANCE_TO_VOID = 1 << 20 };

static const Conversion no_conversion = {.rank = RANK_NONE};

static Conversion standard(Rank rank, Type *target)
{
    return (Conversion){.rank = rank, .standard = rank, .target = target};
}

static bool is_indirect(const Type *a, const Type *b)
{
    if (a->kind != b->kind)
        return false;
    return a->kind == TYPE_POINTER || (a->kind == TYPE_MEMBER_POINTER && a->owner == b->owner) ||
           (a->kind == TYPE_ARRAY && a->length == b->length);
}

bool types_are_similar(const Type *a, const Type *b)
{
    while (is_indirect(a, b))
        a = a->target, b = b->target;
    return a->unqualified == b->unqualified;
}

/* [conv.qual]: a qualifier may be added only where every level above is const. */
bool adds_only_qualifiers(const Type *from, const Type *to)
{
    for (bool all_const = true; is_indirect(from, to);) {
        bool is_array = from->kind == TYPE_ARRAY;
        from = from->target, to = to->target;
        unsigned had = from->qualifiers & QUALIFIERS_CV, has = to->qualifiers & QUALIFIERS_CV;
        if (!is_array && (had & ~has || (had != has && !all_const)))
            return false;
        all_const &= is_array || has & QUALIFIER_CONST;
    }
    return from->unqualified == to->unqualified;
}

static bool keeps_qualifiers(const Type *from, const Type *to)
{
    return !(from->qualifiers & ~to->qualifiers & QUALIFIERS_CV);
}

Type *initializer_list_element(const Type *type)
{
    const Decl *decl = type->kind == TYPE_CLASS ? &type->class->decl : NULL;
    return decl && decl->template && is_standard_template(decl, "initializer_list") ? decl->arguments.items[0].type
                                                                                    : NULL;
}

/* [conv.fctptr] */
static bool drops_only_noexcept(Sema *s, const Type *from, const Type *to)
{
    return from->is_noexcept && type_with_noexcept(s, from, false) == to;
}

static Conversion classify_pointer(Sema *s, const Type *from, Type *to)
{
    Conversion conversion = standard(RANK_EXACT, to);
    conversion.adds_qualifiers = true;
    bool drops_noexcept = drops_only_noexcept(s, from->target, to->target);
    if (adds_only_qualifiers(from, to) || (drops_noexcept && is_indirect(from, to)))
        return conversion;
    if (from->kind != to->kind || !keeps_qualifiers(from->target, to->target))
        return no_conversion;

    int distance = -1;
    if (to->kind == TYPE_MEMBER_POINTER && (drops_noexcept || from->target->unqualified == to->target->unqualified))
        distance = class_distance(s, to->owner->class, from->owner->class);
    else if (to->kind == TYPE_POINTER && to->target->kind == TYPE_VOID && from->target->kind != TYPE_FUNCTION)
        distance = DISTANCE_TO_VOID;
    else if (to->kind == TYPE_POINTER && from->target->class && to->target->class)
        distance = class_distance(s, from->target->class, to->target->class);
    if (distance < 0)
        return no_conversion;
    conversion = standard(RANK_CONVERSION, to);
    conversion.distance = (uint32_t)distance;
    conversion.adds_qualifiers = from->target->qualifiers != to->target->qualifiers;
    return conversion;
}

static Conversion classify_arithmetic(Sema *s, const Expr *from, Type *type, Type *to)
{
    if (type->kind == TYPE_ENUM && type->enumeration->is_fixed && type->enumeration->underlying == to)
        return standard(RANK_PROMOTION, to);
    const Field *bits = type_is_integer(type) ? expr_bit_field(from) : NULL;
    Type *promoted = type->kind == TYPE_FLOAT       ? basic_type(s, TYPE_DOUBLE)
                     : bits && bits->bit_width < 32 ? basic_type(s, TYPE_INT)
                                                    : promoted_type(s, type);
    Conversion conversion = standard(promoted == to ? RANK_PROMOTION : RANK_CONVERSION, to);
    conversion.distance = promoted == to;
    return conversion;
}

static Conversion classify_overloads(Sema *s, const Expr *from, Type *to)
{
    Type *function = to->kind == TYPE_POINTER || to->kind == TYPE_MEMBER_POINTER ? to->target : to;
    const Function *chosen = function->kind == TYPE_FUNCTION ? select_overload(s, from->as.overloads, function) : NULL;
    return chosen && chosen->has_this == (to->kind == TYPE_MEMBER_POINTER) ? standard(RANK_EXACT, to) : no_conversion;
}

static Conversion classify_standard(Sema *s, const Expr *from, Type *to)
{
    if (from->kind == EXPR_OVERLOADS)
        return classify_overloads(s, from, to);
    Type *type = type_decayed(s->types, from->type);
    if (type == to)
        return standard(RANK_EXACT, to);
    if (type_is_arithmetic(to) && (type_is_arithmetic(type) || is_unscoped_enum(type)))
        return classify_arithmetic(s, from, type, to);
    if (complex_converts(type, to))
        return standard(RANK_CONVERSION, to);

    bool is_pointer = type->kind == TYPE_POINTER || type->kind == TYPE_MEMBER_POINTER;
    bool wants_pointer = to->kind == TYPE_POINTER || to->kind == TYPE_MEMBER_POINTER;
    Conversion conversion = standard(RANK_CONVERSION, to);
    if (is_pointer && to->kind == TYPE_BOOL) {
        conversion.is_pointer_to_bool = true;
        return conversion;
    }
    if ((wants_pointer || to->kind == TYPE_NULLPTR) && is_null_constant(from))
        return conversion;
    /* A string literal still converts to `char *`, as every compiler allows. */
    if (from->kind == EXPR_STRING && to->kind == TYPE_POINTER && to->target == type->target->unqualified)
        return conversion;
    if (is_pointer && wants_pointer)
        return classify_pointer(s, type, to);

    int distance = type->class && to->class ? class_distance(s, type->class, to->class) : -1;
    conversion.distance = (uint32_t)distance;
    return distance > 0 ? conversion : no_conversion;
}

static Conversion classify_user(Sema *s, Expr *from, Type *to)
{
    Call call = user_conversion_call(s, from, to, false);
    Candidate best;
    Resolution resolution = call.found.count ? call_resolve(s, &call, &best) : RESOLVED_NONE;
    if (resolution == RESOLVED_NONE)
        return no_conversion;
    Conversion conversion = standard(RANK_EXACT, NULL);
    if (resolution == RESOLVED) {
        conversion = best.function->kind == FUNCTION_CONVERSION ? best.result : standard(RANK_EXACT, to);
        conversion.via = best.function;
    }
    conversion.rank = RANK_USER;
    return conversion;
}

int reference_distance(Sema *s, const Type *from, const Type *to)
{
    if (from->unqualified == to->unqualified || drops_only_noexcept(s, from, to) ||
        (to->kind == TYPE_ARRAY && to->is_unbounded && from->kind == TYPE_ARRAY &&
         from->target->unqualified == to->target->unqualified))
        return 0;
    return from->class && to->class ? class_distance(s, from->class, to->class) : -1;
}

bool reference_takes_rvalues(const Type *reference)
{
    return reference->kind == TYPE_RVALUE_REFERENCE ||
           (reference->target->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST;
}

/* [dcl.init.ref] */
static Conversion classify_reference(Sema *s, Expr *from, Type *to, bool allows_user)
{
    Type *target = to->target;
    Conversion conversion = no_conversion;
    int distance = reference_distance(s, from->type, target);
    if (target->kind == TYPE_FUNCTION && from->kind == EXPR_OVERLOADS) {
        conversion = classify_overloads(s, from, target);
    } else if (distance >= 0) {
        bool fits = from->category == LVALUE ? to->kind == TYPE_LVALUE_REFERENCE || target->kind == TYPE_FUNCTION
                                             : reference_takes_rvalues(to);
        if (!fits || !keeps_qualifiers(from->type, target))
            return no_conversion;
        conversion = standard(distance ? RANK_CONVERSION : RANK_EXACT, target);
        conversion.distance = (uint32_t)distance;
    } else {
        if (allows_user && from->type->kind == TYPE_CLASS && !reference_takes_rvalues(to))
            conversion = classify_user(s, from, to);
        else if (reference_takes_rvalues(to))
            conversion = classify_conversion(s, from, target, allows_user);
        /* An rvalue reference is not bound to the lvalue that a conversion function gives, but to a copy of it. */
        if (conversion.via && to->kind == TYPE_RVALUE_REFERENCE &&
            conversion.via->type->target->kind == TYPE_LVALUE_REFERENCE)
            conversion.standard = RANK_CONVERSION;
    }
    if (conversion.target)
        conversion.target = target;
    conversion.reference = to->kind == TYPE_LVALUE_REFERENCE ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    return conversion;
}

Conversion classify_conversion(Sema *s, Expr *from, Type *to, bool allows_user)
{
    if (type_is_reference(to))
        return classify_reference(s, from, to, allows_user);
    to = to->unqualified;
    if (from->kind == EXPR_BRACED)
        return classify_list(s, from, to, allows_user);
    Conversion conversion = classify_standard(s, from, to);
    if (conversion.rank == RANK_NONE && allows_user && (to->kind == TYPE_CLASS || from->type->kind == TYPE_CLASS))
        return classify_user(s, from, to);
    return conversion;
}

Conversion classify_object(Sema *s, const Expr *object, Class *class, const Type *function)
{
    Type *target = type_qualified(s->types, class->type, function->this_qualifiers);
    int distance = class_distance(s, object->type->class, class);
    bool is_lvalue = object->category == LVALUE;
    if (distance < 0 || !keeps_qualifiers(object->type, target) ||
        (function->this_reference == REFERENCE_RVALUE && is_lvalue) ||
        (function->this_reference == REFERENCE_LVALUE && !is_lvalue && function->this_qualifiers != QUALIFIER_CONST))
        return no_conversion;
    Conversion conversion = standard(distance ? RANK_CONVERSION : RANK_EXACT, target);
    conversion.distance = (uint32_t)distance;
    conversion.reference = function->this_reference ? function->this_reference : REFERENCE_LVALUE;
    conversion.ignores_category = !function->this_reference;
    return conversion;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return a < b ? -1 : a > b;
}

static int compare_qualifiers(const Type *a, const Type *b)
{
    return keeps_qualifiers(b, a) - keeps_qualifiers(a, b);
}

static int compare_standard(const Conversion *a, const Conversion *b)
{
    int order = compare_numbers(a->standard, b->standard);
    order = order ? order : compare_numbers(a->is_pointer_to_bool, b->is_pointer_to_bool);
    if (!order && (a->standard == RANK_PROMOTION || (a->distance && b->distance)))
        order = compare_numbers(a->distance, b->distance);
    order = order ? order : compare_numbers(a->adds_qualifiers, b->adds_qualifiers);
    if (order)
        return order;
    if (a->reference && b->reference && a->reference != b->reference && !a->ignores_category && !b->ignores_category)
        return (a->reference == REFERENCE_RVALUE) == (a->target->kind != TYPE_FUNCTION) ? -1 : 1;
    if (a->target->unqualified != b->target->unqualified)
        return a->adds_qualifiers
                   ? adds_only_qualifiers(b->target, a->target) - adds_only_qualifiers(a->target, b->target)
                   : 0;
    return a->reference && b->reference ? compare_qualifiers(a->target, b->target) : 0;
}

int compare_conversions(const Conversion *a, const Conversion *b)
{
    if (a->is_initializer_list != b->is_initializer_list)
        return a->is_initializer_list ? -1 : 1;
    if (a->rank != b->rank && (a->rank >= RANK_USER || b->rank >= RANK_USER))
        return compare_numbers(a->rank, b->rank);
    if (!a->target || !b->target)
        return 0;
    if (a->rank == RANK_USER && (a->via != b->via || (!a->via && a->target->unqualified != b->target->unqualified)))
        return 0;
    return compare_standard(a, b);
}
