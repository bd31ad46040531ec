/* Which implicit conversion exists between two types. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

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

bool keeps_qualifiers(const Type *from, const Type *to)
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

static Conversion between_classes(Type *target, Class *derived, Class *base)
{
    Conversion conversion = standard(derived == base ? RANK_EXACT : RANK_CONVERSION, target);
    if (derived != base)
        conversion.derived = derived, conversion.base = base;
    return conversion;
}

static Conversion classify_member_pointer(Sema *s, const Type *from, Type *to)
{
    Type *moved = checked_member_pointer(s, to->owner, from->target, current_loc(s));
    bool fits = adds_only_qualifiers(moved, to) || drops_only_noexcept(s, from->target, to->target);
    if (!fits || class_distance(s, to->owner->class, from->owner->class) < 0)
        return no_conversion;
    return between_classes(to, to->owner->class, from->owner->class);
}

static Conversion classify_plain_pointer(Sema *s, const Type *from, Type *to)
{
    if (adds_only_qualifiers(from, to) || drops_only_noexcept(s, from->target, to->target))
        return standard(RANK_EXACT, to);
    if (!keeps_qualifiers(from->target, to->target))
        return no_conversion;
    if (to->target->kind == TYPE_VOID && from->target->kind != TYPE_FUNCTION) {
        Conversion conversion = standard(RANK_CONVERSION, to);
        conversion.derived = from->target->class;
        return conversion;
    }
    bool goes_to_base = class_distance(s, from->target->class, to->target->class) > 0;
    return goes_to_base ? between_classes(to, from->target->class, to->target->class) : no_conversion;
}

static Conversion classify_pointer(Sema *s, const Type *from, Type *to)
{
    if (from->kind != to->kind)
        return no_conversion;
    Conversion conversion =
        to->kind == TYPE_POINTER ? classify_plain_pointer(s, from, to) : classify_member_pointer(s, from, to);
    conversion.adds_qualifiers = conversion.rank == RANK_EXACT || from->target->qualifiers != to->target->qualifiers ||
                                 (to->owner && from->target != to->target);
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
    conversion.is_second_promotion = promoted == to;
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

    return class_distance(s, type->class, to->class) > 0 ? between_classes(to, type->class, to->class) : no_conversion;
}

static Conversion classify_user(Sema *s, Expr *from, Type *to, Directness directness)
{
    UserConversion found;
    Resolution resolution = find_user_conversion(s, from, to, directness, &found);
    if (resolution == RESOLVED_NONE)
        return no_conversion;
    /* One that is ambiguous counts as a conversion, neither better nor worse than any other of the user's. */
    Conversion conversion = standard(RANK_EXACT, NULL);
    if (resolution == RESOLVED) {
        Function *via = found.best.function;
        conversion = via->kind == FUNCTION_CONVERSION ? found.best.result : standard(RANK_EXACT, to);
        conversion.target = type_without_reference(to);
        conversion.via = via;
    }
    conversion.rank = RANK_USER;
    return conversion;
}

int reference_distance(Sema *s, const Type *from, const Type *to)
{
    if (types_are_similar(from, to) || drops_only_noexcept(s, from, to) ||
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

bool reference_is_compatible(Sema *s, Type *from, Type *to)
{
    if (types_are_similar(from, to))
        return adds_only_qualifiers(type_pointer(s->types, from), type_pointer(s->types, to));
    return keeps_qualifiers(from, to) && reference_distance(s, from, to) >= 0;
}

/* Of a reference to the very object, or to a base of it. */
static Conversion classify_binding(Sema *s, const Expr *from, const Type *to)
{
    Type *target = to->target;
    bool has_category = from->category == LVALUE ? to->kind == TYPE_LVALUE_REFERENCE || target->kind == TYPE_FUNCTION
                                                 : reference_takes_rvalues(to);
    if (!has_category || !keeps_qualifiers(from->type, target))
        return no_conversion;
    Conversion conversion = between_classes(target, from->type->class, target->class);
    if (from->type->unqualified == target->unqualified || !types_are_similar(from->type, target))
        return conversion;
    /* An `int *` can be seen as a `const int *const`. A temporary need not be const for that. */
    Type *seen = from->category == LVALUE ? target : type_qualified(s->types, target, QUALIFIER_CONST);
    conversion.adds_qualifiers = true;
    return reference_is_compatible(s, from->type, seen) ? conversion : no_conversion;
}

static Conversion as_reference(Conversion conversion, const Type *to)
{
    if (conversion.target)
        conversion.target = to->target;
    conversion.reference = to->kind == TYPE_LVALUE_REFERENCE ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    return conversion;
}

/* [dcl.init.ref] */
static Conversion classify_reference(Sema *s, Expr *from, Type *to, bool allows_user)
{
    Type *target = to->target;
    if (from->kind == EXPR_BRACED && from->operand_count == 1 &&
        reference_distance(s, from->operands[0]->type, target) >= 0)
        from = from->operands[0];
    if (target->kind == TYPE_FUNCTION && from->kind == EXPR_OVERLOADS)
        return from->op == OPERATOR_AND ? no_conversion : classify_overloads(s, from, target);
    if (reference_distance(s, from->type, target) >= 0)
        return classify_binding(s, from, to);
    if (from->type->kind == TYPE_CLASS)
        return allows_user ? classify_user(s, from, to, NOT_DIRECT) : no_conversion;
    return reference_takes_rvalues(to) ? classify_conversion(s, from, target, allows_user) : no_conversion;
}

Conversion classify_conversion(Sema *s, Expr *from, Type *to, bool allows_user)
{
    if (type_is_reference(to))
        return as_reference(classify_reference(s, from, to, allows_user), to);
    to = to->unqualified;
    if (from->kind == EXPR_BRACED)
        return classify_list(s, from, to, allows_user);
    Conversion conversion = classify_standard(s, from, to);
    if (conversion.rank == RANK_NONE && allows_user && (to->kind == TYPE_CLASS || from->type->kind == TYPE_CLASS))
        return classify_user(s, from, to, NOT_DIRECT);
    return conversion;
}

Conversion classify_direct(Sema *s, Expr *from, Type *to, Directness directness)
{
    if (to->kind == TYPE_BOOL && from->type->kind == TYPE_NULLPTR)
        return standard(RANK_CONVERSION, to);
    if (!from->type->class || reference_distance(s, from->type, type_without_reference(to)) >= 0)
        return classify_conversion(s, from, to, true);
    Conversion conversion = classify_user(s, from, to->unqualified, directness);
    return type_is_reference(to) ? as_reference(conversion, to) : conversion;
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
    Conversion conversion = between_classes(target, object->type->class, class);
    conversion.reference = function->this_reference ? function->this_reference : REFERENCE_LVALUE;
    conversion.ignores_category = !function->this_reference;
    return conversion;
}
