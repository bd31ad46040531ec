/* Explicit conversions. Each attempt returns NULL if its kind of cast does not apply. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"
#include "front/sema/template.h"

/* The same value or place, as exactly `type`. A cast's result is no name, bit-field or literal zero. */
static Expr *retyped(Sema *s, Type *type, Expr *a)
{
    if (type_is_reference(type) || a->type->unqualified != type->unqualified || expr_bit_field(a))
        return node_cast(s, CAST_NOOP, type, a);
    if (a->is_null_literal || a->declared_type || (type->class && a->type != type)) {
        a = node_copy(s, a, a->loc);
        a->type = type->class ? type : a->type;
        a->is_null_literal = false;
        a->declared_type = NULL;
    }
    return a;
}

static Expr *to_derived(Sema *s, Expr *expr, Class *derived, Class *base, bool checks_access)
{
    IndexVec path = class_fixed_path(s, derived, base, checks_access, expr->loc);
    Class **classes = ARENA_ARRAY(s->arena, Class *, path.count + 1);
    classes[0] = derived;
    for (uint32_t i = 0; i < path.count; i++)
        classes[i + 1] = classes[i]->bases.items[path.items[i]].class;
    for (uint32_t i = path.count; i--;) {
        bool is_pointer = expr->type->kind == TYPE_POINTER;
        Expr *step = node_cast(s, CAST_TO_DERIVED,
                               is_pointer ? type_pointer(s->types, classes[i]->type) : classes[i]->type, expr);
        step->as.cast.base_index = path.items[i];
        step->category = expr->category;
        expr = step;
    }
    return expr;
}

static Expr *member_pointer_to_base(Sema *s, Expr *value, Class *base, bool checks_access)
{
    Class *class = value->type->owner->class;
    IndexVec path = class_fixed_path(s, class, base, checks_access, value->loc);
    for (uint32_t i = 0; i < path.count; i++) {
        class = class->bases.items[path.items[i]].class;
        value =
            node_cast(s, CAST_TO_BASE, checked_member_pointer(s, class->type, value->type->target, value->loc), value);
        value->as.cast.base_index = path.items[i];
    }
    return value;
}

static bool drops_qualifiers(const Type *from, const Type *to)
{
    return !keeps_qualifiers(from, to);
}

static bool points(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_MEMBER_POINTER;
}

/* Of what two pointers or references lead to, at every level that both have, [expr.const.cast]/7. */
static bool casts_away_const(const Type *from, const Type *to)
{
    for (bool all_const = true;; from = from->target, to = to->target) {
        if (from->kind == TYPE_FUNCTION || to->kind == TYPE_FUNCTION)
            return false;
        if (drops_qualifiers(from, to) || (!all_const && drops_qualifiers(to, from)))
            return true;
        if (!points(from) || from->kind != to->kind)
            return false;
        all_const &= to->qualifiers & QUALIFIER_CONST;
    }
}

/* Between a class and its bases, in either direction. */
static Expr *along_hierarchy(Sema *s, Expr *a, const Type *from, const Type *to, bool is_c_style)
{
    if (!is_c_style && drops_qualifiers(from, to))
        return NULL;
    if (from->unqualified == to->unqualified)
        return a;
    if (class_distance(s, from->class, to->class) > 0)
        return to_base(s, a, to->class, !is_c_style);
    return class_distance(s, to->class, from->class) > 0 ? to_derived(s, a, to->class, from->class, !is_c_style) : NULL;
}

static bool converts_directly(Sema *s, Type *type, Expr *a)
{
    return classify_direct(s, a, type, DIRECT).rank != RANK_NONE;
}

/* A cast in C's style may follow a conversion with a const_cast. This does the second step first. */
static Expr *with_qualifiers_dropped(Sema *s, Type *to, Expr *a)
{
    if (!points(to) || a->type->kind != to->kind || !drops_qualifiers(a->type->target, to->target))
        return a;
    Type shape = *a->type->unqualified;
    shape.target = shape.target->unqualified;
    Expr *bare = retyped(s, type_intern(s->types, shape), to_prvalue(s, a));
    return converts_directly(s, to, bare) ? bare : a;
}

static Expr *static_to_reference(Sema *s, Type *type, Expr *a, bool is_c_style)
{
    bool keeps_place = a->category == LVALUE ||
                       (type->kind == TYPE_RVALUE_REFERENCE && (a->category == XVALUE || a->type->class)) ||
                       ((a->category == XVALUE || a->type->class) && is_c_style && reference_takes_rvalues(type));
    bool is_related =
        reference_distance(s, a->type, type->target) >= 0 || reference_distance(s, type->target, a->type) >= 0;
    Expr *place = keeps_place && is_related && !expr_bit_field(a)
                      ? along_hierarchy(s, to_glvalue(s, a), a->type, type->target, is_c_style)
                      : NULL;
    if (!place && is_c_style && reference_takes_rvalues(type))
        a = with_qualifiers_dropped(s, type->target, a);
    if (!place && converts_directly(s, type, a))
        place = direct_initialize(s, type, expr_list(s, 1, a, NULL, NULL), a->loc);
    return place ? retyped(s, type, place) : NULL;
}

static Expr *try_static(Sema *s, Type *type, Expr *a, bool is_c_style)
{
    if (type->kind == TYPE_VOID)
        return node_cast(s, CAST_TO_VOID, type, to_discarded(s, a));
    if (type_is_reference(type))
        return static_to_reference(s, type, a, is_c_style);
    Type *from = type_decayed(s->types, a->type);
    if (type->kind == TYPE_POINTER && from->kind == TYPE_POINTER) {
        Expr *value = to_prvalue(s, a);
        bool is_from_void = from->target->kind == TYPE_VOID && type->target->kind != TYPE_FUNCTION &&
                            (is_c_style || !drops_qualifiers(from->target, type->target));
        Expr *moved = is_from_void ? value : along_hierarchy(s, value, from->target, type->target, is_c_style);
        if (moved)
            return retyped(s, type, moved);
    }
    if (type->kind == TYPE_MEMBER_POINTER && from->kind == TYPE_MEMBER_POINTER &&
        type->target->unqualified == from->target->unqualified &&
        (is_c_style || !drops_qualifiers(from->target, type->target))) {
        Class *owner = type->owner->class;
        if (class_distance(s, from->owner->class, owner) > 0)
            return retyped(s, type, member_pointer_to_base(s, to_prvalue(s, a), owner, !is_c_style));
        if (is_c_style && class_distance(s, owner, from->owner->class) > 0)
            return retyped(s, type, member_pointer_to_derived(s, to_prvalue(s, a), owner, false));
    }
    if ((type_is_arithmetic(type) || type->kind == TYPE_ENUM) && (type_is_arithmetic(from) || from->kind == TYPE_ENUM))
        return retyped(s, type, to_arithmetic(s, to_prvalue(s, a), type));
    a = is_c_style ? with_qualifiers_dropped(s, type, a) : a;
    if (type->kind == TYPE_CLASS || converts_directly(s, type, a))
        return retyped(s, type, direct_initialize(s, type, expr_list(s, 1, a, NULL, NULL), a->loc));
    return NULL;
}

static Expr *try_const(Sema *s, Type *type, Expr *a, bool is_c_style)
{
    if (!type->target || type->target->kind == TYPE_FUNCTION)
        return NULL;
    if (type_is_reference(type)) {
        bool has_place =
            a->category == LVALUE || (type->kind == TYPE_RVALUE_REFERENCE && (a->category == XVALUE || a->type->class));
        has_place |= is_c_style && reference_takes_rvalues(type) && type_is_scalar(a->type);
        return has_place && !expr_bit_field(a) && types_are_similar(a->type, type->target)
                   ? retyped(s, type, to_glvalue(s, a))
                   : NULL;
    }
    return points(type) && types_are_similar(type_decayed(s->types, a->type), type) ? retyped(s, type, to_prvalue(s, a))
                                                                                    : NULL;
}

static Expr *try_reinterpret(Sema *s, Type *type, Expr *a, bool is_c_style)
{
    require_typed(s, a);
    if (type_is_reference(type)) {
        bool is_allowed =
            a->category != PRVALUE && !expr_bit_field(a) && (is_c_style || !casts_away_const(a->type, type->target));
        return is_allowed ? node_cast(s, CAST_REINTERPRET, type, a) : NULL;
    }
    Type *from = type_decayed(s->types, a->type);
    if (type->kind == TYPE_VECTOR || from->kind == TYPE_VECTOR)
        return expr_bit_cast(s, type, a, a->loc);
    bool is_from_pointer = from->kind == TYPE_POINTER,
         is_from_integer = type_is_integer(from) || from->kind == TYPE_ENUM;
    if (from == type->unqualified && (is_from_integer || from->kind == TYPE_MEMBER_POINTER))
        return retyped(s, type, to_prvalue(s, a));
    if (points(type) && type->kind == from->kind && !is_c_style && casts_away_const(from->target, type->target))
        return NULL;
    if (type->kind == TYPE_MEMBER_POINTER && from->kind == TYPE_MEMBER_POINTER)
        return type_is_method_pointer(type) == type_is_method_pointer(from) ? retyped(s, type, to_prvalue(s, a)) : NULL;
    if (type->kind == TYPE_POINTER && is_from_integer)
        return node_cast(s, CAST_REINTERPRET, type, to_arithmetic(s, to_prvalue(s, a), basic_type(s, TYPE_ULONG)));
    if (type->kind == TYPE_POINTER && is_from_pointer)
        return node_cast(s, CAST_REINTERPRET, type, to_prvalue(s, a));
    /* Like nvcc, we let an address be cut short, except where that decides whether a template is chosen. */
    if (type_is_integer(type) && (is_from_pointer || from->kind == TYPE_NULLPTR) &&
        (type->kind >= TYPE_LONG || !s->context.is_substituting))
        return to_arithmetic(s, node_cast(s, CAST_REINTERPRET, basic_type(s, TYPE_ULONG), to_prvalue(s, a)), type);
    return NULL;
}

/* In code that runs, the destructor is checked where it is needed. */
static void require_temporary(Sema *s, Type *type, SourceLoc loc)
{
    require_concrete(s, type, loc);
    if (s->context.is_unevaluated)
        destructor_for(s, type, loc);
}

Expr *expr_cast(Sema *s, CastStyle style, Type *type, Expr *a, SourceLoc loc)
{
    static const DependentForm forms[] = {DEPENDENT_CONVERT, DEPENDENT_STATIC_CAST, DEPENDENT_CONST_CAST,
                                          DEPENDENT_REINTERPRET_CAST};
    static const char *const names[] = {"a cast", "static_cast", "const_cast", "reinterpret_cast"};
    if (type->is_dependent || a->is_dependent)
        return node_dependent(s, (Dependent){.form = forms[style], .type = type}, OPERATOR_NONE,
                              expr_list(s, 1, a, NULL, NULL), loc);
    if (type->class)
        require_temporary(s, type, loc);
    bool is_c_style = style == CAST_STYLE_C;
    Expr *result = NULL;
    if (is_c_style || style == CAST_STYLE_CONST)
        result = try_const(s, type, a, is_c_style);
    if (!result && (is_c_style || style == CAST_STYLE_STATIC))
        result = try_static(s, type, a, is_c_style);
    if (!result && (is_c_style || style == CAST_STYLE_REINTERPRET))
        result = try_reinterpret(s, type, a, is_c_style);
    if (!result)
        sema_fail(s, loc, "%s cannot turn '%s' into '%s'", names[style], TYPE_TEXT(s, a->type), TYPE_TEXT(s, type));
    return keeps_written_forms(s) ? node_as_written(s, result, (Dependent){.form = forms[style], .type = type},
                                                    OPERATOR_NONE, expr_list(s, 1, a, NULL, NULL))
                                  : result;
}

Expr *expr_construct(Sema *s, Type *type, Initializer initializer, SourceLoc loc)
{
    bool has_braces = initializer.style == INIT_BRACES;
    if (type->is_dependent || any_is_dependent(initializer.arguments)) {
        Dependent form = {.form = has_braces ? DEPENDENT_BRACED : DEPENDENT_CONVERT, .type = type};
        return node_dependent(s, form, OPERATOR_NONE,
                              has_braces ? expr_operands(initializer.arguments.items[0]) : initializer.arguments, loc);
    }
    if (type->kind == TYPE_DEDUCED)
        type = deduce_placeholder(s, type, initializer, loc);
    if (!has_braces && initializer.arguments.count == 1 && initializer.arguments.items[0]->kind != EXPR_BRACED)
        return expr_cast(s, CAST_STYLE_C, type, initializer.arguments.items[0], loc);
    if (type->kind == TYPE_VOID)
        return expr_cast(s, CAST_STYLE_C, type, node_integer(s, basic_type(s, TYPE_INT), 0, loc), loc);
    if (type->kind == TYPE_ARRAY && !has_braces)
        sema_fail(s, loc, "an array is initialised with a braced list");
    require_temporary(s, type, loc);
    Expr *value = initialize(s, type, initializer, loc);
    value = retyped(s, type->is_unbounded ? value->type : type, value);
    if (!keeps_written_forms(s) || !type_is_scalar(type))
        return value;
    return node_as_written(s, value, (Dependent){.form = DEPENDENT_CONVERT, .type = type}, OPERATOR_NONE,
                           has_braces ? expr_operands(initializer.arguments.items[0]) : initializer.arguments);
}
