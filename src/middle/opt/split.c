/* Scalar replacement: a local variable whose accesses all have known offsets becomes one variable for each piece,
 * which mem2reg can then take.
 *
 *     struct { int a, b; } s;  s.a = 1;  s.b = x;    =>    int a, b;  a = 1;  b = x;
 *
 * A piece ends wherever an access does. So where a union is written as a word and read as bytes, the pieces are
 * bytes, and the store takes the word apart. A local that is only a copy of constant memory is replaced by the
 * original. */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { LARGEST_LOCAL = 4096 };

typedef struct {
    IrUse *address;
    uint64_t offset, size;
} Access;

/* What is known of each byte. */
typedef struct {
    bool starts_piece, is_typed;
    IrType type; /* of the smallest access that starts here; then of the piece */
    IrInst *slot;
} Byte;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrInst *slot;
    VEC(Access) accesses;
    IrInstVec pointers; /* derived from the slot, each after its base */
    bool escapes, is_irregular, has_scalar_access;
    Byte *bytes;
} Splitter;

static bool is_bulk(const IrInst *access)
{
    return access->op == IR_MEMCPY || access->op == IR_MEMSET;
}

static IrType scalar_type(const IrInst *access)
{
    return access->op == IR_LOAD ? access->type : ir_arg(access, 1)->type;
}

static void add_access(Splitter *s, IrUse *use, uint64_t offset)
{
    const IrInst *user = use->user;
    uint64_t size = is_bulk(user) ? ir_arg(user, 2)->as.bits : ir_type_bytes(scalar_type(user));
    bool is_plain = is_bulk(user) ? ir_arg(user, 2)->op == IR_CONST && size : size <= 8 && user->op != IR_ATOMIC;
    s->is_irregular |= !is_plain || offset > s->slot->as.slot.size || size > s->slot->as.slot.size - offset;
    s->has_scalar_access |= !is_bulk(user);
    VEC_PUSH(s->scratch, &s->accesses, ((Access){use, offset, size}));
}

static void collect(Splitter *s, IrInst *pointer, uint64_t offset)
{
    VEC_PUSH(s->scratch, &s->pointers, pointer);
    for (IrUse *use = pointer->uses; use && !s->escapes; use = use->next) {
        IrInst *user = use->user;
        bool is_constant_step = user->op == IR_PTRADD && ir_arg(user, 1)->op == IR_CONST;
        s->is_irregular |= user->op == IR_PTRADD && !is_constant_step && user->uses;
        if (user->op == IR_PTRADD || user->op == IR_SPACECAST)
            collect(s, user, offset + (is_constant_step ? (uint64_t)ir_signed_value(ir_arg(user, 1)) : 0));
        else if (opt_is_address(use) && !(user->flags & IR_VOLATILE))
            add_access(s, use, offset);
        else
            s->escapes = true;
    }
}

static void remove_pointers(Splitter *s)
{
    while (s->pointers.count)
        ir_remove(VEC_POP(&s->pointers));
}

static bool is_write(const Access *access)
{
    return access->address->user->op != IR_LOAD && access->address == access->address->user->args;
}

/* The only write, if it is a memcpy that fills the whole variable. */
static IrInst *only_filling_copy(const Splitter *s)
{
    IrInst *copy = NULL;
    for (uint32_t i = 0; i < s->accesses.count; i++) {
        IrInst *user = s->accesses.items[i].address->user;
        if (!is_write(&s->accesses.items[i]))
            continue;
        if (copy || user->op != IR_MEMCPY || !ir_is_const(ir_arg(user, 2), s->slot->as.slot.size))
            return NULL;
        copy = user;
    }
    return copy;
}

static bool read_original(Splitter *s)
{
    IrInst *copy = only_filling_copy(s);
    if (!copy)
        return false;
    int64_t offset = 0;
    IrInst *source = ir_strip_offsets(ir_arg(copy, 1), &offset);
    while (source->op == IR_SPACECAST)
        source = ir_strip_offsets(ir_arg(source, 0), &offset);
    if (source->block ||
        (source->type != IR_PTR_CONSTANT && (source->op != IR_GLOBAL || !source->as.global->is_immutable)))
        return false;
    for (uint32_t i = 0; i < s->accesses.count; i++) {
        uint32_t *align = &s->accesses.items[i].address->user->as.memory.align;
        *align = MIN(*align, copy->as.memory.align);
    }
    ir_remove(copy);
    IrBuilder b = ir_builder_before(s->slot);
    ir_replace(s->slot, opt_offset_address(&b, source, offset));
    for (uint32_t i = 1; i < s->pointers.count; i++) {
        IrInst *pointer = s->pointers.items[i];
        b = ir_builder_before(pointer);
        if (pointer->op == IR_SPACECAST) {
            ir_replace(pointer, ir_arg(pointer, 0));
        } else {
            pointer->type = source->type;
            ir_set_arg(pointer, 1, ir_convert(&b, IR_SEXT, IR_I64, ir_arg(pointer, 1)));
        }
    }
    return true;
}

static void mark_access(Splitter *s, const Access *access)
{
    Byte *first = &s->bytes[access->offset];
    first->starts_piece = first[access->size].starts_piece = true;
    if (is_bulk(access->address->user))
        return;
    if (first->type == IR_VOID || access->size < ir_type_bytes(first->type))
        first->type = scalar_type(access->address->user);
    for (uint64_t i = 0; i < access->size; i++)
        first[i].is_typed = true;
}

/* Bytes that are only copied go in words. */
static void choose_pieces(Splitter *s)
{
    uint32_t size = s->slot->as.slot.size;
    s->bytes = ARENA_ARRAY(s->scratch, Byte, size + 1);
    for (uint32_t i = 0; i < s->accesses.count; i++)
        mark_access(s, &s->accesses.items[i]);
    for (uint32_t at = 0, length; at < size; at += length) {
        Byte *first = &s->bytes[at];
        uint32_t longest = first->is_typed ? 8 : opt_align_at(4, at);
        for (length = 1; length < longest && at + length < size && !first[length].starts_piece;)
            length++;
        length = 1u << (bit_length(length) - 1);
        if (ir_type_bytes(first->type) != length)
            first->type = ir_int_type(8 * length);
    }
}

static IrInst *piece_slot(IrBuilder *b, Byte *piece)
{
    if (!piece->slot)
        piece->slot = ir_alloca(b, ir_type_bytes(piece->type), ir_type_bytes(piece->type));
    return piece->slot;
}

static IrInst *as_integer(IrBuilder *b, IrInst *value)
{
    return ir_convert(b, IR_BITCAST, ir_int_type(ir_type_bits(value->type)), value);
}

static IrInst *reinterpret(IrBuilder *b, IrType type, IrInst *value)
{
    return value->type == type ? value : ir_convert(b, IR_BITCAST, type, as_integer(b, value));
}

static IrInst *read_pieces(Splitter *s, IrBuilder *b, uint64_t offset, IrType type)
{
    IrInst *whole = NULL;
    for (uint32_t at = 0, length; at < ir_type_bytes(type); at += length) {
        Byte *piece = &s->bytes[offset + at];
        length = ir_type_bytes(piece->type);
        IrInst *part = ir_load(b, piece->type, piece_slot(b, piece), length);
        if (length < ir_type_bytes(type))
            part = ir_convert(b, IR_ZEXT, ir_int_type(ir_type_bits(type)), as_integer(b, part));
        whole = at ? ir_binary(b, IR_OR, whole, ir_binary_const(b, IR_SHL, part, 8 * (uint64_t)at)) : part;
    }
    ASSERT(whole);
    return reinterpret(b, type, whole);
}

static void write_pieces(Splitter *s, IrBuilder *b, uint64_t offset, IrInst *value)
{
    for (uint32_t at = 0, length; at < ir_type_bytes(value->type); at += length) {
        Byte *piece = &s->bytes[offset + at];
        length = ir_type_bytes(piece->type);
        IrInst *part = value;
        if (length < ir_type_bytes(value->type))
            part = ir_convert(b, IR_TRUNC, ir_int_type(8 * length),
                              ir_binary_const(b, IR_LSHR, as_integer(b, value), 8 * (uint64_t)at));
        part = reinterpret(b, piece->type, part);
        ir_store(b, piece_slot(b, piece), part, length);
    }
}

/* The next part of a copy: a piece, or a word of small ones if the other side is aligned for it. */
static IrType chunk_type(const Splitter *s, const Access *access, uint64_t at)
{
    const Byte *first = &s->bytes[access->offset + at];
    uint32_t length = 0;
    if (opt_align_at(access->address->user->as.memory.align, at) < 4 || access->size - at < 4)
        return first->type;
    while (length < 4)
        length += ir_type_bytes(first[length].type);
    return length == 4 && ir_type_bytes(first->type) < 4 ? IR_I32 : first->type;
}

static IrInst *repeated_byte(IrBuilder *b, IrInst *byte, IrType type)
{
    IrInst *wide = ir_convert(b, IR_ZEXT, ir_int_type(ir_type_bits(type)), byte);
    return reinterpret(b, type, ir_binary_const(b, IR_MUL, wide, UINT64_MAX / 0xff));
}

static void rewrite_bulk(Splitter *s, IrBuilder *b, const Access *access)
{
    const IrInst *inst = access->address->user;
    IrInst *other = ir_arg(inst, is_write(access));
    for (uint64_t at = 0; at < access->size;) {
        IrType type = chunk_type(s, access, at);
        uint32_t align = opt_align_at(inst->as.memory.align, at);
        IrInst *address = inst->op == IR_MEMCPY ? opt_offset_address(b, other, (int64_t)at) : NULL;
        if (address && address != other)
            address->flags = IR_IN_BOUNDS;
        if (!is_write(access)) {
            ir_store(b, address, read_pieces(s, b, access->offset + at, type), align)->purpose = inst->purpose;
        } else if (address) {
            IrInst *load = ir_load(b, type, address, align);
            load->purpose = inst->purpose;
            write_pieces(s, b, access->offset + at, load);
        } else {
            write_pieces(s, b, access->offset + at, repeated_byte(b, other, type));
        }
        at += ir_type_bytes(type);
    }
}

static void rewrite(Splitter *s, const Access *access)
{
    IrInst *inst = access->address->user;
    IrBuilder b = ir_builder_before(inst);
    if (inst->op == IR_LOAD)
        ir_replace_uses(inst, read_pieces(s, &b, access->offset, inst->type));
    else if (inst->op == IR_STORE)
        write_pieces(s, &b, access->offset, ir_arg(inst, 1));
    else
        rewrite_bulk(s, &b, access);
    ir_remove(inst);
}

static void survey(Splitter *s, IrInst *slot)
{
    s->slot = slot;
    s->accesses.count = s->pointers.count = 0;
    s->escapes = s->is_irregular = s->has_scalar_access = false;
    collect(s, slot, 0);
}

/* A copy within one variable goes through a new one, so that each access has one end here. */
static bool separate_inner_copies(Splitter *s)
{
    Map seen = {0};
    bool changed = false;
    for (uint32_t i = 0; i < s->accesses.count; i++) {
        IrInst *copy = s->accesses.items[i].address->user;
        void **mark = copy->op == IR_MEMCPY ? map_slot(s->scratch, &seen, copy->id) : NULL;
        if (mark && *mark) {
            IrBuilder b = ir_builder_before(copy);
            IrInst *between = ir_alloca(&b, (uint32_t)s->accesses.items[i].size, copy->as.memory.align);
            ir_build(&b, IR_MEMCPY, IR_VOID, 3, (IrInst *[]){between, ir_arg(copy, 1), ir_arg(copy, 2)})->as = copy->as;
            ir_set_arg(copy, 1, between);
            changed = true;
        } else if (mark) {
            *mark = copy;
        }
    }
    return changed;
}

/* Such a variable is ready for mem2reg. Splitting it would only make another like it. */
static bool is_one_piece(const Splitter *s)
{
    for (uint32_t i = 0; i < s->accesses.count; i++) {
        const IrInst *user = s->accesses.items[i].address->user;
        if (is_bulk(user) || s->accesses.items[i].size != s->slot->as.slot.size ||
            scalar_type(user) != scalar_type(s->accesses.items[0].address->user))
            return false;
    }
    return s->accesses.count && s->pointers.count == 1;
}

static bool split(Splitter *s, IrInst *slot, bool needs_types)
{
    survey(s, slot);
    if (s->escapes)
        return false;
    if (s->is_irregular || slot->as.slot.size > LARGEST_LOCAL)
        return read_original(s);
    if (is_one_piece(s) || (needs_types && !s->has_scalar_access && s->accesses.count))
        return false;
    if (read_original(s))
        return true;
    if (separate_inner_copies(s))
        survey(s, slot);
    choose_pieces(s);
    for (uint32_t i = 0; i < s->accesses.count; i++)
        rewrite(s, &s->accesses.items[i]);
    remove_pointers(s);
    return true;
}

/* A variable that is only copied waits for its neighbours, whose pieces then give it its types. */
bool opt_split_locals(IrFunc *fn, const PassContext *context)
{
    Splitter s = {.fn = fn, .scratch = context->scratch};
    IrInstVec slots = {0};
    bool changed = false;
    IR_EACH_INST(inst, fn->first)
        if (inst->op == IR_ALLOCA)
            VEC_PUSH(s.scratch, &slots, inst);
    for (uint32_t i = 0; i < slots.count; i++)
        changed |= split(&s, slots.items[i], true);
    for (uint32_t i = slots.count; i--;)
        changed |= slots.items[i]->block && split(&s, slots.items[i], false);
    return changed;
}
