/* sizeof, alignof and offsetof. */
#include "front/sema/class.h"
#include "front/sema/expr.h"
#include "front/sema/layout.h"

static Expr *size_literal(Sema *s, uint64_t value, SourceLoc loc)
{
    return node_integer(s, basic_type(s, TYPE_ULONG), value, loc);
}

Expr *dependent_query(Sema *s, DependentForm form, Type *type, Expr *a, SourceLoc loc)
{
    if (!(type ? type->is_dependent : a->is_dependent))
        return NULL;
    return node_dependent(s, (Dependent){.form = form, .type = type}, OPERATOR_NONE, expr_list(s, !type, a, NULL, NULL),
                          loc);
}

static Type *measured_type(Sema *s, Type *type, const Expr *a, SourceLoc loc)
{
    if (!type) {
        require_typed(s, a);
        type = a->type;
    }
    type = type_without_reference(type);
    if (type->kind == TYPE_FUNCTION)
        sema_fail(s, loc, "a function has no size");
    return type;
}

Expr *expr_sizeof(Sema *s, Type *type, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_SIZEOF, type, a, loc);
    if (dependent)
        return dependent;
    type = measured_type(s, type, a, loc);
    require_complete(s, type, loc);
    return size_literal(s, layout_size(type), loc);
}

Expr *expr_alignof(Sema *s, Type *type, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_ALIGNOF, type, a, loc);
    if (dependent)
        return dependent;
    uint32_t asked = type                       ? 0
                     : a->kind == EXPR_VARIABLE ? a->as.variable->alignment
                     : a->kind == EXPR_FIELD    ? MAX(a->as.field->alignment, a->as.field->alias_alignment)
                                                : 0;
    type = type_element(measured_type(s, type, a, loc));
    /* g++ and clang give different answers, and those of g++ depend on its flags. */
    if (type->kind == TYPE_VECTOR && layout_alignment(type) > 16)
        sema_refuse(s, loc, "alignof of a vector of more than 16 bytes is");
    if (type->kind != TYPE_VOID || s->context.is_substituting)
        require_complete(s, type, loc);
    return size_literal(s, MAX(asked, layout_alignment(type)), loc);
}

static uint64_t offset_of(Sema *s, const Expr *expr)
{
    const Expr *inner = expr->operand_count ? expr->operands[0] : NULL;
    if (!inner)
        return 0;
    uint64_t offset = offset_of(s, inner);
    if (expr->kind == EXPR_FIELD && expr->as.field->is_bit_field)
        sema_fail(s, expr->loc, "a bit-field has no offset");
    if (expr->kind == EXPR_FIELD)
        return offset + layout_field_offset(expr->as.field);
    if (expr->kind == EXPR_POINTER_ADD)
        return offset + (uint64_t)constant_integer(s, expr->operands[1]) * layout_size(expr->type->target);
    if (layout_is_virtual_cast(expr))
        sema_fail(s, expr->loc, "a member of a virtual base has no fixed offset");
    if (expr->kind == EXPR_CAST && expr->as.cast.kind == CAST_TO_BASE)
        return offset + layout_base_offset(inner->type->class, expr->as.cast.base_index);
    if (expr->kind != EXPR_CAST && expr->kind != EXPR_DEREF)
        sema_fail(s, expr->loc, "offsetof needs a field, perhaps with subscripts and further fields");
    return offset;
}

Expr *expr_offsetof(Sema *s, Expr *designator)
{
    return designator->is_dependent ? designator : size_literal(s, offset_of(s, designator), designator->loc);
}
