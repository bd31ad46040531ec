/* Questions about the sizes and offsets of types. placement.c works out those of a class. */
#include "front/sema/layout.h"

/* Of a vector. */
#ifdef __aarch64__
enum { MOST_NATURAL_ALIGNMENT = 16 };
#else
enum { MOST_NATURAL_ALIGNMENT = 1 << 28 };
#endif

static const Type *innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

const ClassLayout *layout_of(const Class *class)
{
    static const ClassLayout missing = {.size = 1, .alignment = 1, .base_alignment = 1};
    return class->layout ? class->layout : &missing;
}

uint64_t layout_size(const Type *type)
{
    switch (type->kind) {
    case TYPE_ENUM: return layout_size(type_underlying(type));
    case TYPE_CLASS: return layout_of(type->class)->size;
    case TYPE_COMPLEX:
    case TYPE_VECTOR:
    case TYPE_ARRAY: return type->length * layout_size(type->target);
    case TYPE_POINTER:
    case TYPE_LVALUE_REFERENCE:
    case TYPE_RVALUE_REFERENCE: return POINTER_BYTES;
    case TYPE_MEMBER_POINTER: return type_is_method_pointer(type) ? 2 * POINTER_BYTES : POINTER_BYTES;
    default: return type->kind <= TYPE_NULLPTR ? type_scalar_size(type->kind) : 1;
    }
}

uint64_t layout_data_size(const Type *type)
{
    return type->kind == TYPE_CLASS ? layout_of(type->class)->data_size : layout_size(type);
}

uint32_t layout_alignment(const Type *type)
{
    type = innermost(type);
    if (type->kind == TYPE_CLASS)
        return layout_of(type->class)->alignment;
    if (type->kind == TYPE_MEMBER_POINTER)
        return POINTER_BYTES;
    return (uint32_t)MIN(layout_size(type->kind == TYPE_COMPLEX ? type->target : type), MOST_NATURAL_ALIGNMENT);
}

uint32_t layout_least_alignment(const Type *type)
{
    return type->kind == TYPE_CLASS ? layout_of(type->class)->base_alignment : layout_alignment(type);
}

const FieldLayout *layout_field(const Field *field)
{
    return &decl_class(&field->decl)->layout->fields[field->index];
}

uint64_t layout_field_offset(const Field *field)
{
    return layout_field(field)->bit_offset / 8;
}

uint64_t layout_base_offset(const Class *class, uint32_t base_index)
{
    return class->layout->base_offsets[base_index];
}

uint64_t layout_virtual_offset(const Class *whole, const Class *base)
{
    uint32_t index = 0;
    while (whole->virtual_bases.items[index] != base)
        index++;
    return whole->layout->virtual_offsets[index];
}

const Class *layout_class_behind(const Type *type)
{
    if (type->kind == TYPE_MEMBER_POINTER)
        return type->owner->class;
    return type->kind == TYPE_POINTER ? type->target->class : type->class;
}

bool layout_is_virtual_cast(const Expr *expr)
{
    return expr->kind == EXPR_CAST && expr->as.cast.kind == CAST_TO_BASE &&
           layout_class_behind(expr->operands[0]->type)->bases.items[expr->as.cast.base_index].is_virtual;
}

int64_t layout_cast_offset(const Expr *cast)
{
    bool to_base = cast->as.cast.kind == CAST_TO_BASE;
    const Class *derived = layout_class_behind(to_base ? cast->operands[0]->type : cast->type);
    int64_t offset = (int64_t)layout_base_offset(derived, cast->as.cast.base_index);
    return to_base == (cast->type->kind != TYPE_MEMBER_POINTER) ? offset : -offset;
}

bool layout_has_mutable(const Type *type)
{
    type = innermost(type);
    return type->kind == TYPE_CLASS && layout_of(type->class)->has_mutable;
}

bool layout_is_immutable(const Type *type)
{
    return (type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST && !layout_has_mutable(type);
}

bool layout_has_data_pointer(const Type *type)
{
    type = innermost(type);
    if (type->kind == TYPE_CLASS)
        return layout_of(type->class)->has_data_pointer;
    return type->kind == TYPE_MEMBER_POINTER && !type_is_method_pointer(type);
}

void layout_each_data_pointer(const Type *type, uint64_t offset, LayoutVisitor *visit, void *context)
{
    if (!layout_has_data_pointer(type) || !layout_size(type))
        return;
    if (type->kind == TYPE_MEMBER_POINTER)
        visit(context, type, offset);
    for (uint64_t i = 0; i < type->length; i++)
        layout_each_data_pointer(type->target, offset + i * layout_size(type->target), visit, context);
    const Class *class = type->class;
    for (uint32_t i = 0; class && i < class->bases.count; i++)
        layout_each_data_pointer(class->bases.items[i].class->type, offset + layout_base_offset(class, i), visit,
                                 context);
    for (uint32_t i = 0; class && i < (class->is_union ? 1 : class->fields.count); i++)
        layout_each_data_pointer(class->fields.items[i]->type, offset + layout_field_offset(class->fields.items[i]),
                                 visit, context);
}
