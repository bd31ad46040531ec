/* Where the bases and fields of a class go: section 2.4 of the Itanium C++ ABI, with GCC's rules for bit-fields and
 * packing. The order is: the primary base or else a vtable pointer, the other non-virtual bases, the fields, and the
 * virtual bases. An empty class takes no room, but may not share an address with another object of its own class. */
#include "front/sema/subobject.h"

#ifdef __aarch64__
enum { UNNAMED_BIT_FIELDS_ALIGN = true };
#else
enum { UNNAMED_BIT_FIELDS_ALIGN = false };
#endif

/* A field, or a base without its virtual bases. */
typedef struct {
    Type *type;
    uint64_t offset;
    bool is_base;
} Part;

typedef VEC(Part) Parts;

/* A virtual base, which may lie inside another base as the primary of some class in that. */
typedef struct {
    const Class *class;
    const Class *host; /* a direct or virtual base, or NULL */
    bool is_host_virtual;
    uint64_t offset_in_host;
} VirtualBase;

typedef struct {
    Arena *arena;
    const Class *class;
    ClassLayout *layout;
    uint64_t next_bit; /* the first that holds no data */
    Parts empty_parts, other_parts;
    VEC(VirtualBase) virtual_bases; /* as a walk from the class meets them, each before its own bases */
} Placement;

static Part base_part(const Class *base, uint64_t offset)
{
    return (Part){base->type, offset, true};
}

static Part field_part(const Class *class, uint32_t index, uint64_t offset)
{
    return (Part){class->fields.items[index]->type, offset + class->layout->fields[index].bit_offset / 8, false};
}

/* Whether `part` has a subobject of the class `empty` at `offset`. */
static bool holds_at(Part part, const Class *empty, uint64_t offset)
{
    const Class *class = type_element(part.type)->class;
    if (offset - part.offset >= layout_size(part.type) || !class || !class->layout)
        return false;
    offset = (offset - part.offset) % class->layout->size;
    bool holds = class == empty && !offset;
    for (uint32_t i = 0; !holds && i < class->bases.count; i++)
        holds = !class->bases.items[i].is_virtual &&
                holds_at(base_part(class->bases.items[i].class, layout_base_offset(class, i)), empty, offset);
    for (uint32_t i = 0; !holds && !part.is_base && i < class->virtual_bases.count; i++)
        holds = holds_at(base_part(class->virtual_bases.items[i], class->layout->virtual_offsets[i]), empty, offset);
    for (uint32_t i = 0; !holds && i < class->fields.count; i++)
        holds = holds_at(field_part(class, i, 0), empty, offset);
    return holds;
}

/* Whether `empty`, or something in it, would lie on an object of its own class in `other`. */
static bool collides(Part empty, Part other)
{
    const Class *class = empty.type->class;
    if (!class || !class->layout)
        return false;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (collides(base_part(class->bases.items[i].class, empty.offset + layout_base_offset(class, i)), other))
            return true;
    for (uint32_t i = 0; i < class->fields.count; i++)
        if (collides(field_part(class, i, empty.offset), other))
            return true;
    return holds_at(other, class, empty.offset);
}

/* Only an empty class can overlap anything, so it is one side of every conflict. */
static bool conflicts(const Placement *p, Part part, bool overlaps)
{
    for (uint32_t i = 0; i < p->empty_parts.count; i++)
        if (collides(p->empty_parts.items[i], part))
            return true;
    for (uint32_t i = 0; overlaps && i < p->other_parts.count; i++)
        if (collides(part, p->other_parts.items[i]))
            return true;
    return false;
}

/* Adds a base, and the virtual bases that lie inside it. */
static void add_with_guests(Placement *p, Parts *group, const Class *base, bool is_virtual, uint64_t offset)
{
    VEC_PUSH(p->arena, group, base_part(base, offset));
    for (uint32_t i = 0; i < p->virtual_bases.count; i++) {
        const VirtualBase *guest = &p->virtual_bases.items[i];
        if (guest->host == base && guest->is_host_virtual == is_virtual)
            add_with_guests(p, group, guest->class, true, offset + guest->offset_in_host);
    }
}

static bool any_conflicts(const Placement *p, const Part *group, uint32_t count, uint64_t offset, bool overlaps)
{
    for (uint32_t i = 0; i < count; i++)
        if (conflicts(p, (Part){group[i].type, offset + group[i].offset, group[i].is_base}, overlaps))
            return true;
    return false;
}

/* Where the search for a free offset starts, and how it goes on. An empty class tries offset 0 first. */
typedef struct {
    bool tries_zero;
    uint64_t start;
    uint32_t step;
} Search;

/* Moves parts, which keep their distances, to the first offset where they fit. */
static uint64_t settle(Placement *p, Part *group, uint32_t count, Search search)
{
    uint64_t offset = 0;
    if (!search.tries_zero || any_conflicts(p, group, count, 0, true))
        for (offset = search.start; any_conflicts(p, group, count, offset, search.tries_zero);)
            offset += search.step;
    for (uint32_t i = 0; i < count; i++) {
        group[i].offset += offset;
        if (type_element(group[i].type)->class && !p->class->is_union)
            VEC_PUSH(p->arena, search.tries_zero ? &p->empty_parts : &p->other_parts, group[i]);
    }
    return offset;
}

static Search search_after_data(const Placement *p, uint32_t natural, uint32_t alignment)
{
    return (Search){false, align_up((p->next_bit + 7) / 8, alignment), MAX(natural, alignment)};
}

static uint32_t within_pack(const Placement *p, uint32_t alignment)
{
    return p->class->pack ? MIN(alignment, p->class->pack) : alignment;
}

static void extend(Placement *p, uint64_t size, uint32_t alignment)
{
    p->layout->size = MAX(p->layout->size, size);
    p->layout->alignment = MAX(p->layout->alignment, alignment);
}

static void occupy(Placement *p, uint64_t end_bit, uint32_t alignment)
{
    p->next_bit = p->class->is_union ? 0 : end_bit;
    extend(p, (end_bit + 7) / 8, alignment);
}

static void set_virtual_offset(Placement *p, Part part)
{
    for (uint32_t i = 0; i < p->class->virtual_bases.count; i++)
        if (p->class->virtual_bases.items[i] == part.type->class)
            p->layout->virtual_offsets[i] = part.offset;
}

static uint64_t place_base(Placement *p, const Class *base, bool is_virtual)
{
    const ClassLayout *inner = layout_of(base);
    uint32_t alignment = base->is_empty ? inner->alignment : within_pack(p, inner->base_alignment);
    Parts group = {0};
    add_with_guests(p, &group, base, is_virtual, 0);
    Search search = search_after_data(p, inner->base_alignment, alignment);
    search.tries_zero = base->is_empty;
    uint64_t offset = settle(p, group.items, group.count, search);
    for (uint32_t i = !is_virtual; i < group.count; i++)
        set_virtual_offset(p, group.items[i]);
    if (base->is_empty)
        extend(p, offset + inner->size, alignment);
    else
        occupy(p, (offset + inner->base_size) * 8, alignment);
    p->layout->has_displaced_empty |= !is_virtual && (inner->has_displaced_empty || (base->is_empty && offset));
    p->layout->has_mutable |= inner->has_mutable;
    p->layout->has_data_pointer |= inner->has_data_pointer;
    return offset;
}

static bool can_pack(const Field *field)
{
    const Class *class = type_element(field->type)->class;
    return !class || class->is_pod_for_layout || class->is_packed;
}

static bool is_packed(const Placement *p, const Field *field)
{
    return field->is_packed || (p->class->is_packed && can_pack(field));
}

static bool packs_vtable_pointer(const Placement *p)
{
    for (uint32_t i = 0; i < p->class->fields.count; i++)
        if (!can_pack(p->class->fields.items[i]))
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

/* GCC lets it start in the last byte of a bit-field, and applies no packing to it. */
static uint64_t place_empty_field(Placement *p, const Field *field)
{
    uint32_t natural = layout_alignment(field->type);
    Search search = {true, align_up(p->next_bit / 8, natural), field->alignment ? field->alignment : natural};
    uint64_t offset = settle(p, &(Part){.type = field->type}, 1, search);
    extend(p, offset + layout_size(field->type), search.step);
    return offset * 8;
}

static uint64_t place_field(Placement *p, const Field *field)
{
    p->layout->has_mutable |= field->is_mutable || layout_has_mutable(field->type);
    if (!p->class->is_union || !field->index)
        p->layout->has_data_pointer |= layout_has_data_pointer(field->type);
    if (field->is_bit_field)
        return place_bit_field(p, field);
    if (field_takes_no_room(field))
        return place_empty_field(p, field);
    uint32_t natural = is_packed(p, field) ? 1 : MAX(layout_alignment(field->type), field->alias_alignment);
    uint32_t alignment = within_pack(p, MAX(natural, field->alignment));
    uint64_t offset =
        settle(p, &(Part){.type = field->type}, 1, search_after_data(p, layout_alignment(field->type), alignment));
    occupy(p, (offset + (field->may_overlap ? layout_data_size : layout_size)(field->type)) * 8, alignment);

    /* Its empty virtual bases may lie past its data, where the next field goes. */
    const Class *class = field->may_overlap ? field->type->class : NULL;
    for (uint32_t i = 0; class && class->layout && i < class->virtual_bases.count; i++)
        if (class->virtual_bases.items[i]->is_empty)
            VEC_PUSH(p->arena, &p->empty_parts,
                     base_part(class->virtual_bases.items[i], offset + class->layout->virtual_offsets[i]));
    return offset * 8;
}

static uint64_t next_data_offset(const Class *class, const ClassLayout *layout, uint32_t index)
{
    for (; index < class->fields.count; index++)
        if (!field_takes_no_room(class->fields.items[index]))
            return layout->fields[index].bit_offset / 8;
    return layout->base_size;
}

/* A run reaches to the next member, so that its padding can be read and written with it. */
static void find_bit_field_runs(const Class *class, ClassLayout *layout)
{
    for (uint32_t first = 0, end; first < class->fields.count; first = MAX(end, first + 1)) {
        for (end = first; end < class->fields.count && class->fields.items[end]->bit_width; end++)
            continue;
        for (uint32_t i = first; i < end; i++) {
            layout->fields[i].run_start = layout->fields[first].bit_offset / 8;
            layout->fields[i].run_end = class->is_union ? layout->base_size : next_data_offset(class, layout, end);
        }
    }
}

static VirtualBase *find_virtual_base(const Placement *p, const Class *class)
{
    for (uint32_t i = 0; i < p->virtual_bases.count; i++)
        if (p->virtual_bases.items[i].class == class)
            return &p->virtual_bases.items[i];
    return NULL;
}

static void list_virtual_bases(Placement *p, const Class *class)
{
    for (uint32_t i = 0; i < class->bases.count && class->virtual_bases.count; i++) {
        const Base *base = &class->bases.items[i];
        if (base->is_virtual && find_virtual_base(p, base->class))
            continue;
        if (base->is_virtual)
            VEC_PUSH(p->arena, &p->virtual_bases, ((VirtualBase){.class = base->class}));
        list_virtual_bases(p, base->class);
    }
}

/* Of the classes that have one virtual base as their primary, the first that the walk meets gets it. `place` is where
 * `class` lies. */
static void find_hosts(Placement *p, const Class *class, VirtualBase place)
{
    VirtualBase *guest = layout_of(class)->has_virtual_primary ? find_virtual_base(p, class->layout->primary) : NULL;
    if (guest && !guest->host) {
        place.class = guest->class;
        *guest = place;
    }
    for (uint32_t i = 0; i < class->bases.count && class->virtual_bases.count; i++) {
        const Base *base = &class->bases.items[i];
        VirtualBase inner = {.host = base->class, .is_host_virtual = base->is_virtual};
        if (!base->is_virtual && class != p->class) {
            inner = place;
            inner.offset_in_host += layout_base_offset(class, i);
        }
        find_hosts(p, base->class, inner);
    }
}

/* The first non-virtual dynamic base; else a nearly empty virtual one, if possible one that no other class uses so. */
static void choose_primary(Placement *p)
{
    for (uint32_t i = 0; i < p->class->bases.count && !p->layout->primary; i++)
        if (!p->class->bases.items[i].is_virtual && class_is_dynamic(p->class->bases.items[i].class))
            p->layout->primary = p->class->bases.items[i].class;
    VirtualBase *chosen = NULL;
    for (uint32_t i = 0; i < p->virtual_bases.count && !p->layout->primary; i++) {
        VirtualBase *base = &p->virtual_bases.items[i];
        if (layout_of(base->class)->is_nearly_empty && (!chosen || (chosen->host && !base->host)))
            chosen = base;
    }
    if (chosen) {
        chosen->host = NULL;
        p->layout->primary = chosen->class;
        p->layout->has_virtual_primary = true;
    }
}

static void place_own_parts(Placement *p)
{
    const Class *class = p->class;
    ClassLayout *layout = p->layout;
    if (layout->primary)
        place_base(p, layout->primary, layout->has_virtual_primary);
    else if (class_is_dynamic(class))
        occupy(p, 8 * (uint64_t)POINTER_BYTES, packs_vtable_pointer(p) ? 1 : within_pack(p, POINTER_BYTES));
    layout->is_nearly_empty = layout->primary ? layout_of(layout->primary)->is_nearly_empty : class_is_dynamic(class);
    uint64_t end_of_primary = p->next_bit;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Base *base = &class->bases.items[i];
        if (!base->is_virtual && (base->class != layout->primary || layout->has_virtual_primary))
            layout->base_offsets[i] = place_base(p, base->class, false);
    }
    for (uint32_t i = 0; i < class->fields.count; i++)
        layout->fields[i].bit_offset = place_field(p, class->fields.items[i]);
    layout->is_nearly_empty &= p->next_bit == end_of_primary && !layout->has_displaced_empty;
}

static void place_virtual_bases(Placement *p)
{
    for (uint32_t i = 0; i < p->virtual_bases.count; i++) {
        const VirtualBase *base = &p->virtual_bases.items[i];
        uint64_t end = 0;
        if (!base->host && !(p->layout->has_virtual_primary && base->class == p->layout->primary))
            end = place_base(p, base->class, true) + layout_of(base->class)->base_size;
        p->layout->data_size = MAX(p->layout->data_size, end);
    }
}

void layout_class(Unit *unit, Class *class)
{
    ClassLayout *layout = ARENA_NEW(unit->arena, ClassLayout);
    *layout = (ClassLayout){.alignment = MAX(class->alignment, 1)};
    layout->base_offsets = ARENA_ARRAY(unit->arena, uint64_t, class->bases.count);
    layout->virtual_offsets = ARENA_ARRAY(unit->arena, uint64_t, class->virtual_bases.count);
    layout->fields = ARENA_ARRAY(unit->arena, FieldLayout, class->fields.count);
    Placement p = {.arena = unit->arena, .class = class, .layout = layout};
    list_virtual_bases(&p, class);
    find_hosts(&p, class, (VirtualBase){0});
    choose_primary(&p);

    place_own_parts(&p);
    layout->data_size = layout->base_size = layout->size;
    layout->base_alignment = layout->alignment;
    place_virtual_bases(&p);
    layout->size = align_up(class->is_empty ? MAX(layout->size, 1) : layout->size, layout->alignment);
    if (class->is_empty)
        layout->data_size = 0;
    else if (class->is_pod_for_layout)
        layout->base_size = layout->data_size = layout->size;
    find_bit_field_runs(class, layout);

    class->layout = layout;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (class->bases.items[i].is_virtual)
            layout->base_offsets[i] = layout_virtual_offset(class, class->bases.items[i].class);
    layout->vtable_owners = subobject_vtable_owners(unit->arena, subobject_whole(class));
}
