/* Section 2.4 of the Itanium C++ ABI, without virtual bases, and with GCC's rules for bit-fields and packing. */
#include "front/sema/layout.h"

#ifdef __aarch64__
enum { UNNAMED_BIT_FIELDS_ALIGN = true, MOST_NATURAL_ALIGNMENT = 16 };
#else
enum { UNNAMED_BIT_FIELDS_ALIGN = false, MOST_NATURAL_ALIGNMENT = 1 << 28 };
#endif

typedef struct {
    const Class *class;
    ClassLayout *layout;
    uint64_t next_bit; /* the first that holds no data */
    IndexVec placed_bases;
} Placement;

static const Type *innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

/* A class whose definition had an error has no layout, and stands in as one byte. */
static const ClassLayout *layout_of(const Class *class)
{
    static const ClassLayout missing = {.size = 1, .alignment = 1, .primary_base = NO_PRIMARY_BASE};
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

static const Class *class_behind(const Type *type)
{
    return type->kind == TYPE_MEMBER_POINTER ? type->owner->class
           : type->kind == TYPE_POINTER      ? type->target->class
                                             : type->class;
}

int64_t layout_cast_offset(const Expr *cast)
{
    bool to_base = cast->as.cast.kind == CAST_TO_BASE;
    const Class *derived = class_behind(to_base ? cast->operands[0]->type : cast->type);
    int64_t offset = (int64_t)layout_base_offset(derived, cast->as.cast.base_index);
    return to_base == (cast->type->kind != TYPE_MEMBER_POINTER) ? offset : -offset;
}

static bool has_mutable(const Type *type)
{
    type = innermost(type);
    return type->kind == TYPE_CLASS && layout_of(type->class)->has_mutable;
}

bool layout_is_immutable(const Type *type)
{
    return (type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST && !has_mutable(type);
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

void layout_each_vtable_pointer(const Class *class, uint64_t offset, LayoutVisitor *visit, void *context)
{
    if (class->is_polymorphic)
        visit(context, class->type, offset);
    while (class->layout->primary_base != NO_PRIMARY_BASE) {
        uint32_t primary = (uint32_t) class->layout->primary_base;
        for (uint32_t i = primary + 1; i < class->bases.count; i++)
            layout_each_vtable_pointer(class->bases.items[i].class, offset + layout_base_offset(class, i), visit,
                                       context);
        class = class->bases.items[primary].class;
    }
}

/* Whether an object of `type` has a subobject of the class `empty` at `offset`. */
static bool holds_at(const Type *type, const Class *empty, uint64_t offset)
{
    if (offset >= layout_size(type) || innermost(type)->kind != TYPE_CLASS)
        return false;
    const Class *class = innermost(type)->class;
    if (!class->layout)
        return false;
    offset %= class->layout->size;
    if (class == empty)
        return offset == 0;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (holds_at(class->bases.items[i].class->type, empty, offset - layout_base_offset(class, i)))
            return true;
    for (uint32_t i = 0; i < class->fields.count; i++)
        if (holds_at(class->fields.items[i]->type, empty, offset - class->layout->fields[i].bit_offset / 8))
            return true;
    return false;
}

/* Whether `empty`, or a base of it, would lie on a subobject of its own class in `other`. */
static bool collides(const Class *empty, uint64_t empty_offset, const Type *other, uint64_t other_offset)
{
    for (uint32_t i = 0; i < empty->bases.count; i++)
        if (collides(empty->bases.items[i].class, empty_offset + layout_base_offset(empty, i), other, other_offset))
            return true;
    return holds_at(other, empty, empty_offset - other_offset);
}

/* Only an empty base can overlap anything, so it is one side of every conflict. */
static bool conflicts(const Placement *p, const Type *type, uint64_t offset, bool is_empty_base)
{
    for (uint32_t i = 0; i < p->placed_bases.count; i++) {
        const Class *base = p->class->bases.items[p->placed_bases.items[i]].class;
        uint64_t base_offset = p->layout->base_offsets[p->placed_bases.items[i]];
        if (base->is_empty ? collides(base, base_offset, type, offset)
                           : is_empty_base && collides(type->class, offset, base->type, base_offset))
            return true;
    }
    return false;
}

static uint32_t within_pack(const Placement *p, uint32_t alignment)
{
    return p->class->pack ? MIN(alignment, p->class->pack) : alignment;
}

static uint64_t first_free_offset(const Placement *p, const Type *type, uint32_t alignment, bool is_empty_base)
{
    uint64_t offset = align_up((p->next_bit + 7) / 8, alignment);
    while (conflicts(p, type, offset, is_empty_base))
        offset = align_up(offset + layout_alignment(type), alignment);
    return offset;
}

static void occupy(Placement *p, uint64_t end_bit, uint32_t alignment)
{
    p->next_bit = p->class->is_union ? 0 : end_bit;
    p->layout->size = MAX(p->layout->size, (end_bit + 7) / 8);
    p->layout->alignment = MAX(p->layout->alignment, alignment);
}

static void place_base(Arena *arena, Placement *p, uint32_t index)
{
    const Class *base = p->class->bases.items[index].class;
    const ClassLayout *inner = layout_of(base);
    uint64_t offset = 0;
    if (base->is_empty) {
        if (conflicts(p, base->type, 0, true))
            offset = first_free_offset(p, base->type, inner->alignment, true);
        p->layout->size = MAX(p->layout->size, offset + inner->size);
        p->layout->alignment = MAX(p->layout->alignment, inner->alignment);
    } else {
        offset = first_free_offset(p, base->type, within_pack(p, inner->alignment), false);
        occupy(p, (offset + inner->data_size) * 8, within_pack(p, inner->alignment));
    }
    p->layout->base_offsets[index] = offset;
    p->layout->has_mutable |= inner->has_mutable;
    p->layout->has_data_pointer |= inner->has_data_pointer;
    VEC_PUSH(arena, &p->placed_bases, index);
}

static bool is_packed(const Placement *p, const Field *field)
{
    const Type *element = innermost(field->type);
    bool can_pack = element->kind != TYPE_CLASS || element->class->is_pod_for_layout || element->class->is_packed;
    return field->is_packed || (p->class->is_packed && can_pack);
}

static bool packs_vtable_pointer(const Placement *p)
{
    for (uint32_t i = 0; i < p->class->fields.count; i++)
        if (!is_packed(p, p->class->fields.items[i]))
            return false;
    return p->class->is_packed;
}

static uint64_t place_bit_field(Placement *p, const Field *field)
{
    uint32_t natural = layout_alignment(field->type);
    uint64_t unit = 8 * (uint64_t)natural, bit = p->next_bit;
    bool is_tight = is_packed(p, field) || p->class->pack;
    if (field->alignment)
        bit = align_up(bit, 8 * (uint64_t)within_pack(p, field->alignment));
    if (!field->bit_width || (!is_tight && bit % unit + field->bit_width > unit))
        bit = align_up(bit, unit);

    uint32_t alignment = is_packed(p, field) && !p->class->pack ? 1 : natural;
    alignment = within_pack(p, MAX(alignment, field->alignment));
    occupy(p, bit + field->bit_width, field->decl.name || UNNAMED_BIT_FIELDS_ALIGN ? alignment : 1);
    return bit;
}

static uint64_t place_field(Placement *p, const Field *field)
{
    p->layout->has_mutable |= field->is_mutable || has_mutable(field->type);
    if (!p->class->is_union || !field->index)
        p->layout->has_data_pointer |= layout_has_data_pointer(field->type);
    if (field->is_bit_field)
        return place_bit_field(p, field);
    uint32_t natural = is_packed(p, field) ? 1 : MAX(layout_alignment(field->type), field->alias_alignment);
    uint32_t alignment = within_pack(p, MAX(natural, field->alignment));
    uint64_t offset = first_free_offset(p, field->type, alignment, false);
    occupy(p, (offset + layout_size(field->type)) * 8, alignment);
    return offset * 8;
}

/* A run reaches to the next member, so that its padding can be read and written with it. */
static void find_bit_field_runs(const Class *class, ClassLayout *layout)
{
    for (uint32_t first = 0, end; first < class->fields.count; first = MAX(end, first + 1)) {
        for (end = first; end < class->fields.count && class->fields.items[end]->bit_width; end++)
            continue;
        bool is_last = class->is_union || end == class->fields.count;
        for (uint32_t i = first; i < end; i++) {
            layout->fields[i].run_start = layout->fields[first].bit_offset / 8;
            layout->fields[i].run_end = is_last ? layout->data_size : layout->fields[end].bit_offset / 8;
        }
    }
}

void layout_class(Unit *unit, Class *class)
{
    ClassLayout *layout = ARENA_NEW(unit->arena, ClassLayout);
    *layout = (ClassLayout){.alignment = MAX(class->alignment, 1), .primary_base = NO_PRIMARY_BASE};
    layout->base_offsets = ARENA_ARRAY(unit->arena, uint64_t, class->bases.count);
    layout->fields = ARENA_ARRAY(unit->arena, FieldLayout, class->fields.count);
    Placement p = {.class = class, .layout = layout};

    for (uint32_t i = class->bases.count; i-- > 0;)
        if (class->bases.items[i].class->is_polymorphic)
            layout->primary_base = (int32_t)i;
    if (layout->primary_base != NO_PRIMARY_BASE)
        place_base(unit->arena, &p, (uint32_t)layout->primary_base);
    else if (class->is_polymorphic)
        occupy(&p, 8 * (uint64_t)POINTER_BYTES, packs_vtable_pointer(&p) ? 1 : within_pack(&p, POINTER_BYTES));
    for (uint32_t i = 0; i < class->bases.count; i++)
        if ((int32_t)i != layout->primary_base)
            place_base(unit->arena, &p, i);
    for (uint32_t i = 0; i < class->fields.count; i++)
        layout->fields[i].bit_offset = place_field(&p, class->fields.items[i]);

    layout->data_size = layout->size;
    layout->size = align_up(class->is_empty ? MAX(layout->size, 1) : layout->size, layout->alignment);
    if (class->is_empty || class->is_pod_for_layout)
        layout->data_size = class->is_empty ? 0 : layout->size;
    find_bit_field_runs(class, layout);
    class->layout = layout;
}
