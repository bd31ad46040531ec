/* The constant evaluator's objects, and the checked ways to read and write them. */
#include "front/sema/eval.h"

#include <inttypes.h>

/* Locals of up to this size are used again once they end, so that a long loop needs little memory. */
enum { SMALL_OBJECT = 16 };

static void *allocate(Evaluator *e, bool is_lasting, uint64_t size)
{
    e->bytes_used += size;
    if (e->bytes_used >> 20 > CONSTEVAL_MEGABYTE_LIMIT)
        eval_give_up(e, "its evaluation needs more than the limit of %d MiB", CONSTEVAL_MEGABYTE_LIMIT);
    return arena_alloc(is_lasting ? e->unit->arena : &e->scratch, size);
}

ConstObject *eval_static_object(Unit *unit, Variable *variable)
{
    if (!variable->constant) {
        ConstObject *object = ARENA_NEW(unit->arena, ConstObject);
        *object = (ConstObject){OBJECT_VARIABLE, variable, variable->type, .is_lasting = true};
        variable->constant = object;
    }
    ConstObject *object = variable->constant;
    bool has_bound = variable->type->kind != TYPE_ARRAY || variable->type->length;
    object->size = has_bound ? layout_size(variable->type) : INT64_MAX;
    return object;
}

ConstObject *eval_entity(Evaluator *e, ObjectKind kind, const void *entity)
{
    void **slot = map_slot(&e->scratch, &e->entities, POINTER_KEY(entity) + kind);
    if (*slot)
        return *slot;
    ConstObject *object = allocate(e, true, sizeof *object);
    *object = (ConstObject){kind, entity, .is_lasting = true};
    if (kind == OBJECT_STRING) {
        const Expr *string = entity;
        object->type = string->type;
        object->size = layout_size(string->type);
        object->bytes = (uint8_t *)string->as.bytes;
    }
    return *slot = object;
}

ConstObject *eval_lasting_temporary(Evaluator *e, const Type *type)
{
    ConstObject *object = allocate(e, true, sizeof *object);
    *object = (ConstObject){OBJECT_TEMPORARY, NULL, type, layout_size(type), .owner = e, .is_lasting = true};
    return object;
}

ConstObject *eval_new_local(Evaluator *e, const Type *type, const Variable *variable)
{
    uint64_t size = layout_size(type), room = MAX(size, SMALL_OBJECT);
    bool is_reused = size <= SMALL_OBJECT && e->spare.count;
    ConstObject *object = is_reused ? VEC_POP(&e->spare) : allocate(e, false, sizeof *object + 2 * room);
    uint8_t *bytes = (uint8_t *)(object + 1);
    ConstObject **targets = object->targets;
    memset(bytes, 0, 2 * room);
    if (targets)
        memset((void *)targets, 0, room * sizeof(ConstObject *));
    *object = (ConstObject){variable ? OBJECT_VARIABLE : OBJECT_TEMPORARY,
                            variable,
                            type,
                            size,
                            bytes,
                            targets,
                            .is_set = bytes + room,
                            .owner = e};
    VEC_PUSH(&e->scratch, &e->locals, object);
    return object;
}

void eval_end_locals(Evaluator *e, uint32_t remaining)
{
    while (e->locals.count > remaining) {
        ConstObject *object = VEC_POP(&e->locals);
        object->is_dead = true;
        if (object->size <= SMALL_OBJECT && !object->has_escaped)
            VEC_PUSH(&e->scratch, &e->spare, object);
    }
}

bool eval_same_object(const ConstObject *a, const ConstObject *b)
{
    return a == b || (a && b && a->kind >= OBJECT_STRING && a->kind == b->kind && a->entity == b->entity);
}

static const char *describe(const Evaluator *e, const ConstObject *object)
{
    if (object->kind == OBJECT_VARIABLE)
        return arena_printf(e->unit->arena, "'%s'", decl_text(e->unit->arena, object->entity));
    return object->kind == OBJECT_STRING ? "a string literal" : "a temporary";
}

static void require_inside(Evaluator *e, ConstValue address, uint64_t size)
{
    if (!address.object)
        eval_fail(e, address.bits ? "it goes through an integer cast to a pointer" : "it goes through a null pointer");
    if (address.object->is_dead)
        eval_fail(e, "it uses %s after the end of its lifetime", describe(e, address.object));
    if (address.bits > address.object->size || size > address.object->size - address.bits)
        eval_fail(e, "it goes past the end of %s", describe(e, address.object));
}

static void require_constant_variable(Evaluator *e, const ConstObject *object)
{
    Variable *variable = (Variable *)object->entity;
    bool is_fixed =
        type_is_reference(variable->type) || (variable->type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST;
    if (variable->is_parameter || !is_fixed)
        eval_fail(e, "it reads %s, which is %s", describe(e, object),
                  variable->is_parameter ? "a parameter" : "not const");
    if (!variable_is_standard_constant(variable))
        eval_frown(e, "it reads a variable that is neither constexpr nor an integer");
    SourceLoc loc = e->loc;
    if (!consteval_variable(e->unit, variable, NULL)) {
        const NotConstant *why = &((const ConstObject *)variable->constant)->why;
        e->loc = loc;
        e->why.root = why->root ? why->root : arena_copy(e->unit->arena, why, sizeof *why);
        e->why.unusable = why->unusable;
        e->why.is_our_limit = why->is_our_limit;
        eval_fail(e, "it reads %s, whose initialiser is not a constant", describe(e, object));
    }
    bool is_static_initializer = e->root && e->root->storage != STORAGE_AUTOMATIC;
    if (variable_is_left_to_host(variable) && !is_static_initializer &&
        !(type_is_integer(type_underlying(variable->type)) && variable->source.scope))
        eval_fail(e, "it reads %s, which the host may fill", describe(e, object));
}

static const ConstObject *readable(Evaluator *e, ConstValue address, uint64_t size)
{
    const ConstObject *object = address.object;
    if (object && object->kind == OBJECT_VARIABLE && object->owner != e)
        require_constant_variable(e, object);
    require_inside(e, address, size);
    if (address.as.inactive)
        eval_frown(e, "it reads a member of a union that holds another");
    return object;
}

/* Also forgets the pointers that the write will cover. */
static ConstObject *writable(Evaluator *e, ConstValue address, uint64_t size)
{
    require_inside(e, address, size);
    ConstObject *object = address.object;
    if (object->owner != e)
        eval_fail(e, "it changes %s, which was made outside the expression", describe(e, object));
    if (address.as.inactive)
        eval_frown(e, "it writes a member of a union that holds another");
    if (object->is_set)
        memset(object->is_set + address.bits, 1, size);
    if (object->targets)
        memset((void *)(object->targets + address.bits), 0, size * sizeof(ConstObject *));
    e->effects += object->bytes != NULL;
    return object;
}

static uint8_t *bytes_of(Evaluator *e, ConstObject *object)
{
    if (!object->bytes)
        object->bytes = allocate(e, object->is_lasting, object->size);
    e->effects++;
    return object->bytes;
}

static void set_target(Evaluator *e, ConstValue address, ConstObject *target)
{
    ConstObject *object = address.object;
    if (!object->targets)
        object->targets = allocate(e, object->is_lasting, MAX(object->size, SMALL_OBJECT) * sizeof(ConstObject *));
    object->targets[address.bits] = target;
    target->has_escaped = true;
    e->effects++;
}

/* Where the bits of a value are: a pointer to a member function keeps its adjustment in the second word. */
typedef struct {
    uint64_t first;
    uint32_t count;
} BitRange;

static BitRange bits_of(ConstPlace place, const Type *type)
{
    uint64_t first = 8 * place.address.bits;
    uint32_t count = 8 * (uint32_t)(type_is_method_pointer(type) ? POINTER_BYTES : layout_size(type));
    if (place.bit_field)
        return (BitRange){first + layout_field(place.bit_field)->bit_offset, MIN(place.bit_field->bit_width, count)};
    return (BitRange){first + (type_is_method_pointer(type) ? 64 : 0), count};
}

static ConstValue first_byte(ConstPlace place, BitRange range)
{
    return place.bit_field ? eval_offset(place.address, range.first / 8 - place.address.bits) : place.address;
}

static uint64_t byte_count(const Type *type, BitRange range)
{
    return type_is_method_pointer(type) ? layout_size(type) : (range.first % 8 + range.count + 7) / 8;
}

/* Up to 64 bits. */
static uint64_t read_bits(const uint8_t *bytes, uint64_t first, uint32_t count)
{
    uint64_t bits = 0;
    if (bytes && !((first | count) % 8)) {
        memcpy(&bits, bytes + first / 8, count / 8);
        return bits;
    }
    for (uint32_t done = 0; bytes && done < count; done += 8 - (first + done) % 8)
        bits |= (uint64_t)(bytes[(first + done) / 8] >> (first + done) % 8) << done;
    return bits & low_mask(count);
}

static void write_bits(uint8_t *bytes, uint64_t first, uint32_t count, uint64_t bits)
{
    if (!((first | count) % 8)) {
        memcpy(bytes + first / 8, &bits, count / 8);
        return;
    }
    for (uint32_t done = 0; done < count; done += 8 - (first + done) % 8) {
        uint64_t at = first + done, mask = low_mask(count - done) << at % 8;
        bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~mask) | (bits >> done << at % 8 & mask));
    }
}

ConstValue eval_load(Evaluator *e, ConstPlace place, const Type *type)
{
    if (type->qualifiers & QUALIFIER_VOLATILE)
        eval_fail(e, "it reads a volatile object");
    BitRange range = bits_of(place, type);
    ConstValue start = first_byte(place, range);
    const ConstObject *object = readable(e, start, byte_count(type, range));
    if (object->is_set && !object->is_set[start.bits])
        eval_fail(e, "it reads an uninitialised part of %s", describe(e, object));

    Int128 bits = {read_bits(object->bytes, range.first, MIN(range.count, 64)),
                   range.count > 64 ? read_bits(object->bytes, range.first + 64, range.count - 64) : 0};
    ConstObject *target = object->targets ? object->targets[start.bits] : NULL;
    if (target && target->kind == OBJECT_LONG_DOUBLE)
        target = NULL;
    type = type_underlying(type);
    if (target && type_is_arithmetic(type))
        eval_fail(e, "it reads an address as a number");
    bits = type->is_signed ? int128_wrap(bits, range.count, true) : bits;
    return (ConstValue){bits.low, target, {bits.high}};
}

void eval_store(Evaluator *e, ConstPlace place, const Type *type, ConstValue value)
{
    BitRange range = bits_of(place, type);
    ConstValue start = first_byte(place, range);
    ConstObject *object = writable(e, start, byte_count(type, range));
    if (value.object)
        set_target(e, start, value.object);
    if (!value.bits && (range.count <= 64 || !value.as.high) && !object->bytes)
        return;
    if (type_format(type) == TYPE_LONG_DOUBLE)
        set_target(e, start, eval_entity(e, OBJECT_LONG_DOUBLE, type));
    write_bits(bytes_of(e, object), range.first, MIN(range.count, 64), value.bits);
    if (range.count > 64)
        write_bits(object->bytes, range.first + 64, range.count - 64, value.as.high);
}

static const Field **active_members(Evaluator *e, ConstObject *object)
{
    if (!object->active)
        object->active = (const Field **)allocate(e, object->is_lasting, object->size * sizeof(Field *));
    return object->active;
}

/* Of two unions that start at one byte, only the inner is remembered. */
void eval_activate(Evaluator *e, ConstValue whole, const Field *member)
{
    if (decl_class(&member->decl)->is_union && whole.object && whole.bits < whole.object->size)
        active_members(e, whole.object)[whole.bits] = member;
}

ConstValue eval_enter_member(ConstValue whole, const Field *member)
{
    const ConstObject *object = whole.object;
    const Field *held = object && object->active && whole.bits < object->size ? object->active[whole.bits] : NULL;
    if (held && held != member && held->decl.parent == member->decl.parent)
        whole.as.inactive = member;
    return whole;
}

void eval_copy(Evaluator *e, ConstValue to, ConstValue from, uint64_t size)
{
    if (!size || (to.object == from.object && to.bits == from.bits))
        return;
    const ConstObject *source = readable(e, from, size);
    ConstObject *object = writable(e, to, size);
    e->steps += size / 64;
    if (source->bytes)
        memmove(bytes_of(e, object) + to.bits, source->bytes + from.bits, size);
    else if (object->bytes)
        memset(object->bytes + to.bits, 0, size);
    if (source->is_set && object->is_set)
        memmove(object->is_set + to.bits, source->is_set + from.bits, size);
    if (source->active)
        memmove((void *)(active_members(e, object) + to.bits), (const void *)(source->active + from.bits),
                size * sizeof(Field *));
    else if (object->active)
        memset((void *)(object->active + to.bits), 0, size * sizeof(Field *));
    for (uint64_t i = 0; source->targets && i < size; i++)
        if (source->targets[from.bits + i])
            set_target(e, eval_offset(to, i), source->targets[from.bits + i]);
}

ConstValue eval_pointer_add(Evaluator *e, const Expr *expr)
{
    ConstValue pointer = eval_value(e, expr->operands[0]);
    uint64_t count = eval_value(e, expr->operands[1]).bits, size = layout_size(expr->type->target);
    count = expr->op == OPERATOR_MINUS ? 0 - count : count;
    pointer.bits += count * size;
    uint64_t distance = MIN(count, 0 - count);
    e->loc = expr->loc;
    if (pointer.object && pointer.object->kind == OBJECT_VTABLE)
        eval_give_up(e, "it deletes an object through a virtual destructor");
    if (!pointer.object && count)
        eval_frown(e, "it moves a null pointer");
    if (pointer.object && size && (pointer.bits > pointer.object->size || distance > pointer.object->size))
        eval_fail(e, "moving a pointer by %" PRId64 " takes it outside its array", (int64_t)count);
    return pointer;
}

ConstValue eval_null(const Type *type)
{
    return (ConstValue){.bits = layout_has_data_pointer(type) ? UINT64_MAX : 0};
}

typedef struct {
    Evaluator *e;
    ConstValue address;
} Zeroing;

static void store_null_data_pointer(void *context, const Type *type, uint64_t offset)
{
    const Zeroing *zeroing = context;
    eval_store(zeroing->e, eval_place_at(eval_offset(zeroing->address, offset)), type, eval_null(type));
}

void eval_zero(Evaluator *e, ConstValue address, const Type *type, uint64_t count)
{
    uint64_t size = count == 1 ? layout_data_size(type) : count * layout_size(type);
    ConstObject *object = writable(e, address, size);
    if (object->bytes) {
        memset(object->bytes + address.bits, 0, size);
        e->steps += size / 64;
    }
    Zeroing zeroing = {e, address};
    for (uint64_t i = 0; layout_has_data_pointer(type) && size && i < count; i++)
        layout_each_data_pointer(type, i * layout_size(type), store_null_data_pointer, &zeroing);
}
