/* Places, and the loads, stores and copies that use them. */
#include "front/lower/emitter.h"

static uint32_t alignment_after(uint32_t align, int64_t offset)
{
    uint64_t both = (uint64_t)offset | align;
    return (uint32_t)(both & (0 - both));
}

Place place_at(IrInst *address, const Type *type)
{
    return (Place){address, layout_least_alignment(type), NULL};
}

Place place_of_global(Emitter *e, IrGlobal *global)
{
    return (Place){ir_global_address(e->b.fn, global), global->align, NULL};
}

Place new_place(Emitter *e, const Type *type)
{
    uint64_t size = layout_size(type);
    if (size > INT32_MAX)
        lower_error(e, "a local object of type '%s' is too large", type_text(e->arena, type));
    return place_at(ir_alloca(&e->b, (uint32_t)MAX(size, 1), layout_alignment(type)), type);
}

static IrType offset_type(Place place)
{
    return ir_int_type(ir_type_bits(place.address->type));
}

Place place_offset(Emitter *e, Place place, int64_t offset)
{
    IrInst *bytes = emit_const(e, offset_type(place), (uint64_t)offset);
    return (Place){emit_binary(e, IR_PTRADD, place.address, bytes, IR_IN_BOUNDS), alignment_after(place.align, offset),
                   NULL};
}

Place place_index(Emitter *e, Place place, IrInst *index, bool index_is_signed, int64_t stride)
{
    index = emit_resize(e, index, offset_type(place), index_is_signed);
    if (index->op == IR_CONST)
        return place_offset(e, place, (int64_t)((uint64_t)ir_signed_value(index) * (uint64_t)stride));
    IrInst *bytes = emit_binary(e, IR_MUL, index, emit_const(e, index->type, (uint64_t)stride), IR_NO_SIGNED_WRAP);
    return (Place){emit_binary(e, IR_PTRADD, place.address, bytes, IR_IN_BOUNDS), alignment_after(place.align, stride),
                   NULL};
}

Place place_of_field(Emitter *e, Place whole, const Field *field)
{
    if (field->is_bit_field)
        return (Place){whole.address, whole.align, field};
    return place_offset(e, whole, (int64_t)layout_field_offset(field));
}

static uint32_t access_flags(const Type *type)
{
    return type->qualifiers & QUALIFIER_VOLATILE ? IR_VOLATILE : 0;
}

static IrInst *load(Emitter *e, Place place, IrType type, uint32_t flags)
{
    IrInst *value = ir_load(&e->b, type, place.address, place.align);
    value->flags = flags;
    return value;
}

static void store(Emitter *e, Place place, IrInst *value, uint32_t flags)
{
    ir_store(&e->b, place.address, value, place.align)->flags = flags;
}

/* A run of bit-fields is cut into aligned units of up to four bytes, the same way whichever field is accessed. This is
 * the part of one field that lies in one unit. */
typedef struct {
    Place place;
    IrType type;
    uint32_t shift, count;
} BitPiece;

static BitPiece bit_piece(Emitter *e, Place whole, uint32_t done, uint32_t width)
{
    const FieldLayout *field = layout_field(whole.bit_field);
    uint64_t bit = field->bit_offset + done, size = 4, start = bit / 32 * 4;
    while (size > 1 && (start < field->run_start || start + size > field->run_end)) {
        size /= 2;
        start = bit / 8 / size * size;
    }
    uint32_t shift = (uint32_t)(bit - 8 * start), bits = 8 * (uint32_t)size;
    return (BitPiece){place_offset(e, whole, (int64_t)start), ir_int_type(bits), shift,
                      MIN(width - done, bits - shift)};
}

/* How many of a bit-field's bits belong in the word of its value that starts at bit `first`. */
static uint32_t word_width(Place place, uint32_t first)
{
    return MIN(place.bit_field->bit_width - first, 64);
}

static IrInst *load_bit_field(Emitter *e, Place place, const Type *type, uint32_t first)
{
    uint32_t width = word_width(place, first), bits = width > 32 ? 64 : 32;
    IrInst *value = NULL;
    for (uint32_t done = 0; done < width;) {
        BitPiece piece = bit_piece(e, place, first + done, first + width);
        IrInst *part = emit_resize(e, load(e, piece.place, piece.type, access_flags(type)), IR_I32, false);
        part = emit_resize(e, emit_binary_const(e, IR_LSHR, part, piece.shift), ir_int_type(bits), false);
        part = emit_binary_const(e, IR_SHL, part, done);
        value = value ? emit_binary(e, IR_OR, value, part, 0) : part;
        done += piece.count;
    }
    if (is_signed(type))
        return emit_binary_const(e, IR_ASHR, emit_binary_const(e, IR_SHL, value, bits - width), bits - width);
    return emit_binary_const(e, IR_AND, value, low_mask(width));
}

static void store_bit_field(Emitter *e, Place place, const Type *type, IrInst *value, uint32_t first)
{
    uint32_t width = word_width(place, first);
    value = emit_resize(e, value, width > 32 ? IR_I64 : IR_I32, false);
    for (uint32_t done = 0; done < width;) {
        BitPiece piece = bit_piece(e, place, first + done, first + width);
        uint64_t mask = low_mask(piece.count) << piece.shift;
        IrInst *part = emit_resize(e, emit_binary_const(e, IR_LSHR, value, done), IR_I32, false);
        part = emit_binary_const(e, IR_AND, emit_binary_const(e, IR_SHL, part, piece.shift), mask);
        if (piece.count < ir_type_bits(piece.type)) {
            IrInst *unit = load(e, piece.place, piece.type, access_flags(type));
            IrInst *old = emit_resize(e, unit, IR_I32, false);
            unit->purpose = IR_FOR_GUESS; /* the program only writes */
            part = emit_binary(e, IR_OR, emit_binary_const(e, IR_AND, old, ~mask), part, 0);
        }
        store(e, piece.place, emit_resize(e, part, piece.type, false), access_flags(type));
        done += piece.count;
    }
}

/* An __int128, to or from a bit-field, a word at a time. */
static void copy_wide_bit_field(Emitter *e, Place to, Place from, const Type *type)
{
    IrInst *word = NULL;
    for (uint32_t first = 0; first < 128; first += 64) {
        if (!from.bit_field)
            word = load(e, place_offset(e, from, first / 8), IR_I64, 0);
        else if (!word || first < from.bit_field->bit_width)
            word = emit_resize(e, load_bit_field(e, from, type, first), IR_I64, is_signed(type));
        else
            word = is_signed(type) ? emit_binary_const(e, IR_ASHR, word, 63) : emit_const(e, IR_I64, 0);
        if (!to.bit_field)
            store(e, place_offset(e, to, first / 8), word, 0);
        else if (first < to.bit_field->bit_width)
            store_bit_field(e, to, type, word, first);
    }
}

IrInst *load_place(Emitter *e, Place place, const Type *type)
{
    IrType wanted = ir_type_of(type);
    IrInst *value = place.bit_field ? load_bit_field(e, place, type, 0)
                                    : load(e, place, wanted == IR_I1 ? IR_I8 : wanted, access_flags(type));
    return wanted == IR_I1 ? emit_is_nonzero(e, value) : emit_resize(e, value, wanted, is_signed(type));
}

void store_place(Emitter *e, Place place, const Type *type, IrInst *value)
{
    if (place.bit_field)
        store_bit_field(e, place, type, value, 0);
    else
        store(e, place, value->type == IR_I1 ? emit_resize(e, value, IR_I8, false) : value, access_flags(type));
}

/* Like float4 or __half2: one of the library's classes of numbers, all of one type. */
static bool is_vector(const Emitter *e, const Type *type)
{
    if (!e->b.fn->module->has_line_info || type->kind != TYPE_CLASS || !type->class->fields.count ||
        type->class->decl.template || !sources_in_library(e->lowering->unit->diags->sources, type->class->decl.loc))
        return false;
    const Type *element = type->class->fields.items[0]->type;
    return element->kind != TYPE_ARRAY && layout_size(type) == type->class->fields.count * layout_size(element);
}

IrInst *emit_copy(Emitter *e, Place to, Place from, uint64_t size)
{
    if (!size)
        return NULL;
    IrInst *copy =
        ir_build(&e->b, IR_MEMCPY, IR_VOID, 3, (IrInst *[]){to.address, from.address, emit_const(e, IR_I64, size)});
    copy->as.memory.align = MIN(to.align, from.align);
    copy->purpose = IR_FOR_COPY;
    return copy;
}

IrInst *emit_object_copy(Emitter *e, Place to, Place from, const Type *type)
{
    if (to.bit_field || from.bit_field) {
        copy_wide_bit_field(e, to, from, type);
        return NULL;
    }
    IrInst *copy = emit_copy(e, to, from, layout_data_size(type));
    if (copy && is_vector(e, type))
        copy->purpose = IR_FOR_VALUE;
    return copy;
}

typedef struct {
    Place place;
    const Type *type;
} Elements;

static void null_data_pointers(Emitter *e, Place place, const Type *type, uint64_t count);

static void null_element(Emitter *e, IrInst *index, const void *context)
{
    const Elements *elements = context;
    Place element = place_index(e, elements->place, index, false, (int64_t)layout_size(elements->type));
    null_data_pointers(e, element, elements->type, 1);
}

static void null_in_base(Emitter *e, Place place, const Class *class)
{
    if (!class->layout->has_data_pointer)
        return;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (!class->bases.items[i].is_virtual)
            null_in_base(e, place_offset(e, place, (int64_t)layout_base_offset(class, i)), class->bases.items[i].class);
    for (uint32_t i = 0; i < (class->is_union ? 1 : class->fields.count); i++)
        if (layout_has_data_pointer(class->fields.items[i]->type))
            null_data_pointers(e, place_of_field(e, place, class->fields.items[i]), class->fields.items[i]->type, 1);
}

/* A null pointer to a data member has every bit set. */
static void null_data_pointers(Emitter *e, Place place, const Type *type, uint64_t count)
{
    const Class *class = type->class;
    if (!layout_has_data_pointer(type) || !count || !layout_size(type))
        return;
    if (type->kind == TYPE_ARRAY) {
        null_data_pointers(e, place, type->target, count * type->length);
    } else if (count > 1) {
        emit_counted_loop(e, 0, count, null_element, &(Elements){place, type});
    } else if (!class) {
        store_place(e, place, type, emit_const(e, IR_I64, UINT64_MAX));
    } else {
        null_in_base(e, place, class);
        for (uint32_t i = 0; i < class->virtual_bases.count; i++)
            null_in_base(e, place_offset(e, place, (int64_t) class->layout->virtual_offsets[i]),
                         class->virtual_bases.items[i]);
    }
}

static void clear_bytes(Emitter *e, Place place, uint64_t size)
{
    IrInst *arguments[] = {place.address, emit_const(e, IR_I8, 0), emit_const(e, IR_I64, size)};
    if (size)
        ir_build(&e->b, IR_MEMSET, IR_VOID, 3, arguments)->as.memory.align = place.align;
}

void emit_zero_base(Emitter *e, Place place, const Class *class)
{
    clear_bytes(e, place, class->layout->base_size);
    null_in_base(e, place, class);
}

void emit_zero(Emitter *e, Place place, const Type *type, uint64_t count)
{
    clear_bytes(e, place, count == 1 ? layout_data_size(type) : count * layout_size(type));
    null_data_pointers(e, place, type, count);
}
