/* Finds the object that a pointer leads into, and from that whether two accesses can overlap. */
#include "middle/ir/alias.h"

enum { MAX_SOURCES = 32 };

typedef struct {
    bool escapes, is_written;
} Usage;

IrInst *ir_strip_offsets(IrInst *address, int64_t *offset)
{
    for (; address->op == IR_PTRADD && ir_arg(address, 1)->op == IR_CONST; address = ir_arg(address, 0))
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)ir_signed_value(ir_arg(address, 1)));
    return address;
}

static bool is_object(const IrInst *value)
{
    return value->op == IR_ALLOCA || value->op == IR_GLOBAL || value->op == IR_PARAM;
}

static bool is_merge(const IrInst *value)
{
    return value->op == IR_PHI || value->op == IR_SELECT;
}

static IrInst *strip_arithmetic(const IrAliases *aliases, IrInst *pointer)
{
    while (pointer->op == IR_PTRADD || pointer->op == IR_SPACECAST) {
        IrInst *remembered = map_get(&aliases->objects, pointer->id);
        pointer = remembered ? remembered : ir_arg(pointer, 0);
    }
    return pointer;
}

/* The one object that a web of phis and selects points into, or else the merge itself. */
static IrInst *merged_object(const IrAliases *aliases, IrInst *merge)
{
    IrInst *merges[MAX_SOURCES] = {merge}, *object = NULL;
    for (uint32_t at = 0, count = 1; at < count; at++) {
        for (uint32_t i = merges[at]->op == IR_SELECT; i < merges[at]->arg_count; i++) {
            IrInst *source = strip_arithmetic(aliases, ir_arg(merges[at], i));
            uint32_t seen = 0;
            while (seen < count && merges[seen] != source)
                seen++;
            if (seen < count || source == object || source->op == IR_UNDEF)
                continue;
            if (is_merge(source) && count < MAX_SOURCES)
                merges[count++] = source;
            else if (is_object(source) && !object)
                object = source;
            else
                return merge;
        }
    }
    return object ? object : merge;
}

static const IrInst *find_object(IrAliases *aliases, IrInst *pointer)
{
    IrInst *source = is_object(pointer) ? pointer : map_get(&aliases->objects, pointer->id);
    if (!source) {
        source = strip_arithmetic(aliases, pointer);
        if (is_merge(source))
            source = merged_object(aliases, source);
        *map_slot(aliases->scratch, &aliases->objects, pointer->id) = source;
    }
    return is_object(source) ? source : NULL;
}

IrLocation ir_location(IrAliases *aliases, IrInst *address, uint64_t size)
{
    IrLocation location = {.size = size, .space = address->type};
    location.base = ir_strip_offsets(address, &location.offset);
    location.object = find_object(aliases, location.base);
    if (location.object && location.object->type != IR_PTR)
        location.space = location.object->type;
    return location;
}

static uint64_t access_size(const IrInst *access)
{
    if (access->op == IR_MEMCPY || access->op == IR_MEMSET)
        return ir_arg(access, 2)->op == IR_CONST ? ir_arg(access, 2)->as.bits : IR_UNKNOWN_SIZE;
    return ir_type_bytes(access->op == IR_LOAD ? access->type : ir_arg(access, 1)->type);
}

IrLocation ir_accessed_location(IrAliases *aliases, const IrInst *access)
{
    return ir_location(aliases, ir_arg(access, 0), access_size(access));
}

static Usage find_usage(Arena *scratch, const IrInst *object)
{
    Usage usage = {0};
    Map seen = {0};
    IrInstVec pending = {0};
    for (const IrInst *pointer = object; pointer; pointer = pending.count ? VEC_POP(&pending) : NULL) {
        IR_EACH_USE(use, pointer) {
            IrInst *user = use->user;
            if (user->op == IR_PTRADD || user->op == IR_SPACECAST || is_merge(user)) {
                void **mark = map_slot(scratch, &seen, user->id);
                if (!*mark)
                    VEC_PUSH(scratch, &pending, user);
                *mark = user;
            } else if (use == user->args && user->op != IR_CALL && ir_op_is(user, OP_READS | OP_WRITES)) {
                /* Volatile memory is as good as written: by the host, or by another launch. */
                usage.is_written |= ir_has_side_effect(user);
            } else if (user->op != IR_ICMP && user->op != IR_MEMCPY) {
                return (Usage){true, true};
            }
        }
    }
    return usage;
}

static Usage usage_of(IrAliases *aliases, const IrInst *object)
{
    void **slot = map_slot(aliases->scratch, &aliases->usages, object->id);
    if (!*slot) {
        Usage usage = find_usage(aliases->scratch, object);
        *slot = arena_copy(aliases->scratch, &usage, sizeof usage);
    }
    return *(Usage *)*slot;
}

bool ir_escapes(IrAliases *aliases, const IrInst *object)
{
    return object->op == IR_GLOBAL || usage_of(aliases, object).escapes;
}

static bool is_restrict(const IrAliases *aliases, const IrInst *object)
{
    return object->op == IR_PARAM && aliases->fn->params.items[object->as.index].is_restrict;
}

/* Whether only pointers that are derived from it reach its memory. */
static bool is_exclusive(const IrAliases *aliases, const IrInst *object)
{
    return object->op == IR_ALLOCA || is_restrict(aliases, object);
}

/* Whether an access whose object is unknown can still be said to miss `object`. A merge may have it as a source. */
static bool is_hidden_from(IrAliases *aliases, const IrInst *object, const IrLocation *other)
{
    return object && is_exclusive(aliases, object) && !is_merge(strip_arithmetic(aliases, other->base)) &&
           !ir_escapes(aliases, object);
}

static bool objects_are_apart(IrAliases *aliases, const IrLocation *a, const IrLocation *b)
{
    if (!a->object || !b->object)
        return is_hidden_from(aliases, a->object, b) || is_hidden_from(aliases, b->object, a);
    if (a->object == b->object)
        return false;
    /* Every declaration of dynamic shared memory names the same bytes. */
    if (a->object->op == IR_GLOBAL && b->object->op == IR_GLOBAL)
        return !a->object->as.global->is_declaration || !b->object->as.global->is_declaration;
    return is_exclusive(aliases, a->object) || is_exclusive(aliases, b->object);
}

/* The first byte of its object that an access may touch, and one past the last. Fails unless both are modest. */
static bool find_extent(IrFacts *facts, const IrLocation *location, int64_t extent[2])
{
    enum { MAX_STEPS = 6 };
    const int64_t limit = (int64_t)1 << 48;
    const IrInst *pointer = location->base;
    if (location->size > (uint64_t)limit || location->offset < -limit || location->offset > limit)
        return false;
    extent[0] = location->offset;
    extent[1] = location->offset + (int64_t)location->size;
    for (unsigned steps = 0; pointer->op == IR_PTRADD && steps < MAX_STEPS; steps++, pointer = ir_arg(pointer, 0)) {
        IrKnown index = ir_known(facts, ir_arg(pointer, 1));
        if (index.signed_min < -limit || index.signed_max > limit)
            return false;
        extent[0] += index.signed_min;
        extent[1] += index.signed_max;
    }
    return pointer == location->object;
}

static bool extents_are_apart(IrFacts *facts, const IrLocation *a, const IrLocation *b)
{
    int64_t x[2], y[2];
    if (!find_extent(facts, a, x) || !find_extent(facts, b, y))
        return false;
    bool may_wrap = ir_type_bits(a->space) == 32 && MAX(x[1], y[1]) - MIN(x[0], y[0]) > UINT32_MAX;
    return !may_wrap && (x[1] <= y[0] || y[1] <= x[0]);
}

bool ir_may_alias(IrAliases *aliases, const IrLocation *a, const IrLocation *b)
{
    if (a->base == b->base) {
        uint64_t distance = (uint64_t)b->offset - (uint64_t)a->offset;
        return a->size == IR_UNKNOWN_SIZE || b->size == IR_UNKNOWN_SIZE || distance < a->size || -distance < b->size;
    }
    if (a->space != b->space && a->space != IR_PTR && b->space != IR_PTR)
        return false;
    if (a->object && a->object == b->object && aliases->facts)
        return !extents_are_apart(aliases->facts, a, b);
    return !objects_are_apart(aliases, a, b);
}

bool ir_is_read_only(IrAliases *aliases, const IrLocation *location)
{
    const IrInst *object = location->object;
    if (location->space == IR_PTR_CONSTANT || (object && object->op == IR_GLOBAL && object->as.global->is_immutable))
        return true;
    return object && aliases->fn->is_kernel && is_restrict(aliases, object) && !usage_of(aliases, object).is_written;
}

/* For a barrier, a fence or a call. */
static bool can_reach(IrAliases *aliases, const IrInst *inst, const IrLocation *location)
{
    if (inst->op != IR_CALL)
        return location->space != IR_PTR_PRIVATE;
    return !location->object || location->object->op != IR_ALLOCA || ir_escapes(aliases, location->object);
}

static bool touches(IrAliases *aliases, const IrInst *access, uint32_t address_index, const IrLocation *location)
{
    IrLocation accessed = ir_location(aliases, ir_arg(access, address_index), access_size(access));
    return ir_may_alias(aliases, &accessed, location);
}

static bool has_address(const IrInst *inst)
{
    return inst->arg_count && !ir_op_is(inst, OP_CONVERGENT);
}

bool ir_may_write(IrAliases *aliases, const IrInst *inst, const IrLocation *location)
{
    if (!ir_op_is(inst, OP_WRITES) || ir_is_read_only(aliases, location))
        return false;
    return has_address(inst) ? touches(aliases, inst, 0, location) : can_reach(aliases, inst, location);
}

bool ir_may_read(IrAliases *aliases, const IrInst *inst, const IrLocation *location)
{
    if (!ir_op_is(inst, OP_READS))
        return false;
    if (!has_address(inst))
        return can_reach(aliases, inst, location);
    return touches(aliases, inst, inst->op == IR_MEMCPY, location);
}

bool ir_is_dereferenceable(const IrAliases *aliases, const IrLocation *location)
{
    const IrInst *base = location->base;
    uint64_t size = 0, offset = (uint64_t)location->offset;
    if (base->op == IR_ALLOCA)
        size = base->as.slot.size;
    else if (base->op == IR_GLOBAL)
        size = base->as.global->size;
    else if (base->op == IR_PARAM && aliases->fn->is_kernel && aliases->fn->params.items[base->as.index].is_aggregate)
        size = aliases->fn->params.items[base->as.index].size;
    return offset <= size && location->size <= size - offset;
}
