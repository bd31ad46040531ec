/* Takes an address apart, so that only what differs between lanes in an unknown way has to be shuffled.
 *
 *     tile + k + 4 * row(threadIdx.x) + 16 * lane + 64,  as lane s has it
 *         =>    tile + k + shuffle(4 * row(threadIdx.x), s) + 16 * s + 64
 *
 * Nothing is assumed about threadIdx, since a block may have any shape. */
#include "back/matrix/address.h"
#include "middle/ir/fold.h"

enum { MAX_PARTS = 16, MAX_NODES = 96, MAX_FORMULA_DEPTH = 12 };
/* Each shuffle that leaves a loop holds a register all through it. */
enum { MAX_HOISTED_SHUFFLES = 40 };

/* A value that only the lane's id and constants decide. */
struct Formula {
    LaneTable table;
    bool reads_lane_id; /* as opposed to a tile_lane */
};

typedef enum {
    PART_COMMON, /* serves every lane as it is */
    PART_TILED,  /* can be computed anew for another lane */
    PART_OWN     /* has to be shuffled */
} PartKind;

typedef struct {
    IrInst *value;
    uint64_t scale;
    PartKind kind;
} Part;

/* An address, as base + parts + offsets. */
typedef struct {
    IrInst *address, *base; /* the second may be NULL */
    const IrBlock *block;
    Part parts[MAX_PARTS];
    uint32_t count, nodes;
    LaneTable offsets;
    const LaneTable *owners; /* if set, each lane has the PART_OWNs of the lane that this names */
} Sum;

/* Marking what depends on a tile_lane. */

static bool passes_tiling(const IrUse *use)
{
    const IrInst *user = use->user;
    if (user->op == IR_SHUFFLE)
        return use == user->args + 1 && !ir_named_lanes(user);
    return ir_op_is(user, OP_PURE) && user->arg_count <= MOST_ARGS;
}

static bool is_address_use(const IrUse *use)
{
    return (use->user->op == IR_LOAD || use->user->op == IR_STORE) && use == use->user->args;
}

/* Adds its dependants to the list. Fails if one reaches anything but an address: a phi, say, would hide it. */
static bool follow_tiling(Addresses *a, IrInstVec *found)
{
    for (uint32_t i = 0; i < found->count; i++) {
        IR_EACH_USE(use, found->items[i]) {
            if (!passes_tiling(use) && !is_address_use(use))
                return false;
            if (passes_tiling(use) && !a->is_tiled[use->user->id]) {
                a->is_tiled[use->user->id] = true;
                VEC_PUSH(a->maker->scratch, found, use->user);
            }
        }
    }
    return true;
}

static void mark_tiling(Addresses *a, IrInst *tile_lane, IrInstVec *found)
{
    found->count = 0;
    VEC_PUSH(a->maker->scratch, found, tile_lane);
    a->is_tiled[tile_lane->id] = true;
    if (follow_tiling(a, found))
        return;
    while (found->count)
        a->is_tiled[VEC_POP(found)->id] = false;
    tile_lane->op = IR_LANE_ID;
}

Addresses addresses_new(Maker *maker, const Wholeness *wholeness)
{
    const IrFunc *fn = maker->fn;
    Arena *scratch = maker->scratch;
    Addresses a = {maker,
                   wholeness,
                   {.fn = fn, .scratch = scratch},
                   ARENA_ARRAY(scratch, bool, fn->value_ids),
                   ARENA_ARRAY(scratch, const Formula *, fn->value_ids),
                   .hoisted_shuffles = ARENA_ARRAY(scratch, uint32_t, maker->loops->all.count)};
    IrInstVec found = {0};
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_TILE_LANE)
                mark_tiling(&a, inst, &found);
    return a;
}

/* Formulas. */

static const Formula *formula_of(Addresses *a, const IrInst *value, unsigned depth);

static bool evaluate(Addresses *a, const IrInst *value, unsigned depth, Formula *result)
{
    const Formula *args[MOST_ARGS] = {0};
    result->reads_lane_id = value->op == IR_LANE_ID;
    if (value->op == IR_CONST || value->op == IR_LANE_ID || value->op == IR_TILE_LANE) {
        EACH_LANE(lane)
            result->table.of[lane] = value->op == IR_CONST ? value->as.bits : lane;
        return true;
    }
    if (!depth || !ir_op_is(value, OP_PURE) || value->arg_count > COUNT_OF(args))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++) {
        if (!(args[i] = formula_of(a, ir_arg(value, i), depth - 1)))
            return false;
        result->reads_lane_id |= args[i]->reads_lane_id;
    }
    EACH_LANE(lane) {
        uint64_t bits[COUNT_OF(args)] = {0};
        for (uint32_t i = 0; i < value->arg_count; i++)
            bits[i] = args[i]->table.of[lane];
        if (!ir_evaluate(value, bits, &result->table.of[lane]))
            return false;
    }
    return true;
}

static const Formula *formula_of(Addresses *a, const IrInst *value, unsigned depth)
{
    static const Formula none;
    const Formula **known = &a->formulas[value->id];
    Formula formula;
    if (!*known) {
        bool is_one = ir_is_int(value->type) && evaluate(a, value, depth, &formula);
        *known = is_one ? arena_copy(a->maker->scratch, &formula, sizeof formula) : &none;
    }
    return *known == &none ? NULL : *known;
}

/* NULL unless tile_lanes and constants alone decide the value. */
static const LaneTable *tile_formula(Addresses *a, const IrInst *value)
{
    const Formula *formula = formula_of(a, value, MAX_FORMULA_DEPTH);
    return formula && !formula->reads_lane_id ? &formula->table : NULL;
}

/* Taking an address apart. `owners` is set inside a shuffle. */

static bool add_value(Addresses *a, Sum *sum, IrInst *value, uint64_t scale, const LaneTable *owners);

static PartKind kind_of(const Addresses *a, const Sum *sum, const IrInst *value, const LaneTable *owners)
{
    if (a->is_tiled[sum->address->id] && !owners)
        return a->is_tiled[value->id] ? PART_TILED : PART_COMMON;
    return whole_is_uniform(a->wholeness, value, sum->block) ? PART_COMMON : PART_OWN;
}

/* The parts are kept in the order of their ids, so that equal sums are built alike. */
static bool add_part(Sum *sum, Part part)
{
    if (part.kind == PART_COMMON && part.value->type == sum->address->type && part.scale == 1 && !sum->base) {
        sum->base = part.value;
        return true;
    }
    if (sum->count == MAX_PARTS)
        return false;
    uint32_t at = sum->count++;
    for (; at && sum->parts[at - 1].value->id > part.value->id; at--)
        sum->parts[at] = sum->parts[at - 1];
    sum->parts[at] = part;
    return true;
}

static bool is_addition(Addresses *a, const IrInst *inst)
{
    if (inst->op != IR_OR)
        return inst->op == IR_ADD || inst->op == IR_SUB || inst->op == IR_PTRADD;
    return (ir_known(&a->facts, ir_arg(inst, 0)).zeros | ir_known(&a->facts, ir_arg(inst, 1)).zeros) ==
           low_mask(ir_type_bits(inst->type));
}

/* What it multiplies its first argument by, or 0. */
static uint64_t factor_of(const IrInst *inst)
{
    if (inst->op == IR_BITCAST)
        return ir_is_int(ir_arg(inst, 0)->type) || ir_is_pointer(ir_arg(inst, 0)->type);
    if ((inst->op != IR_MUL && inst->op != IR_SHL) || ir_arg(inst, 1)->op != IR_CONST)
        return 0;
    uint64_t bits = ir_arg(inst, 1)->as.bits;
    return inst->op == IR_MUL ? bits : (uint64_t)1 << bits % ir_type_bits(inst->type);
}

static bool add_value(Addresses *a, Sum *sum, IrInst *value, uint64_t scale, const LaneTable *owners)
{
    PartKind kind = kind_of(a, sum, value, owners);
    const Formula *formula = formula_of(a, value, MAX_FORMULA_DEPTH);
    bool is_tile_part = a->is_tiled[sum->address->id] && !owners;
    if (formula && !(is_tile_part && formula->reads_lane_id)) {
        EACH_LANE(lane)
            sum->offsets.of[lane] += scale * formula->table.of[owners ? owners->of[lane] % WAVE_LANES : lane];
        return true;
    }
    if (++sum->nodes > MAX_NODES)
        return false;
    if (is_addition(a, value))
        return add_value(a, sum, ir_arg(value, 0), scale, owners) &&
               add_value(a, sum, ir_arg(value, 1), value->op == IR_SUB ? -scale : scale, owners);
    if (factor_of(value))
        return add_value(a, sum, ir_arg(value, 0), scale * factor_of(value), owners);
    if (kind == PART_TILED && value->op == IR_SHUFFLE && !sum->owners &&
        (sum->owners = tile_formula(a, ir_arg(value, 1))))
        return add_value(a, sum, ir_arg(value, 0), scale, sum->owners);
    return add_part(sum, (Part){value, scale, kind});
}

static const Sum *sum_of(Addresses *a, IrInst *access)
{
    Sum *sum = map_get(&a->sums, access->id);
    if (sum)
        return sum;
    Sum empty = {.address = ir_arg(access, 0), .block = access->block};
    *map_slot(a->maker->scratch, &a->sums, access->id) = sum = arena_copy(a->maker->scratch, &empty, sizeof empty);
    if (!add_value(a, sum, empty.address, 1, NULL)) {
        *sum = empty;
        add_part(sum, (Part){empty.address, 1, PART_OWN});
    }
    return sum;
}

bool address_needs_shuffle(Addresses *a, IrInst *access)
{
    const Sum *sum = sum_of(a, access);
    for (uint32_t i = 0; i < sum->count; i++)
        if (sum->parts[i].kind == PART_OWN)
            return true;
    return false;
}

bool address_fills_slice(Addresses *a, IrInst *access)
{
    const Sum *sum = sum_of(a, access);
    EACH_LANE(lane)
        if ((uint32_t)(sum->offsets.of[lane] - sum->offsets.of[lane - lane % QUAD]) != 4 * (lane % QUAD))
            return false;
    return a->is_tiled[sum->address->id] && access->type == IR_I32;
}

bool address_splits_words(Addresses *a, IrInst *access)
{
    const Sum *sum = sum_of(a, access);
    EACH_LANE(lane)
        if ((uint32_t)(sum->offsets.of[lane | QUAD] - sum->offsets.of[lane & ~(uint32_t)QUAD]) != 2 ||
            (sum->owners && sum->owners->of[lane] != sum->owners->of[lane ^ QUAD]))
            return false;
    return a->is_tiled[sum->address->id] && access->type == IR_I16;
}

/* Putting it together again. */

/* The value that it would have if each tile_lane gave these numbers. */
static IrInst *retile(Addresses *a, IrInst *value, const LaneTable *lanes, Map *done)
{
    IrInst *args[MOST_ARGS] = {0}, *result = map_get(done, value->id);
    if (result || !a->is_tiled[value->id])
        return result ? result : value;
    const LaneTable *formula = tile_formula(a, value);
    if (formula) {
        LaneTable table;
        EACH_LANE(lane)
            table.of[lane] = formula->of[lanes->of[lane]];
        return make_table(a->maker, value->type, &table);
    }
    for (uint32_t i = 0; i < value->arg_count; i++)
        args[i] = retile(a, ir_arg(value, i), lanes, done);
    bool may_fold = value->op == IR_ADD || value->op == IR_MUL;
    result = may_fold ? make_binary(a->maker, value->op, args[0], args[1]) : make_like(a->maker, value, args, NULL);
    *map_slot(a->maker->scratch, done, value->id) = result;
    return result;
}

/* The parts of an address, summed by how they are brought to the lane that asks. */
enum { UNIFORM, IN_PLACE, TO_SHUFFLE, GROUPS };

static void sum_groups(Addresses *a, const Sum *sum, const LaneTable *sources, IrInst **groups)
{
    Maker *m = a->maker;
    const IrLoop *loop = ir_loop_of(m->loops, m->site.before->block);
    IrType type = ir_int_type(ir_type_bits(sum->address->type));
    IrInst *changing[GROUPS];
    Map done = {0};
    for (unsigned group = 0; group < GROUPS; group++)
        groups[group] = changing[group] = ir_const(m->fn, type, 0);
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++) {
        IrInst *value = part->kind == PART_TILED ? retile(a, part->value, sources, &done) : part->value;
        unsigned group = value->flags & IR_DIVERGENT ? IN_PLACE : UNIFORM;
        IrInst **totals = loop && ir_loop_contains(m->loops, loop, value->block) ? changing : groups;
        IrInst **total = &totals[part->kind == PART_OWN ? TO_SHUFFLE : group];
        *total = make_binary(m, IR_ADD, *total, make_scaled(m, make_convert(m, IR_BITCAST, type, value), part->scale));
    }
    for (unsigned group = 0; group < GROUPS; group++)
        groups[group] = make_binary(m, IR_ADD, groups[group], changing[group]);
}

static IrInst *shuffle_within_budget(Addresses *a, IrInst *value, const LaneTable *sources)
{
    Maker *m = a->maker;
    Site site = m->site;
    const IrLoop *loop = ir_loop_of(m->loops, site.before->block);
    uint32_t first_new_id = m->fn->value_ids;
    m->site.stays_in_loop |= loop && a->hoisted_shuffles[loop->index] >= MAX_HOISTED_SHUFFLES;
    IrInst *result = make_shuffle(m, value, sources);
    if (loop && result->id >= first_new_id && result->block != site.before->block)
        a->hoisted_shuffles[loop->index]++;
    m->site = site;
    return result;
}

/* Takes the least of the offsets out of all of them. Accesses that differ only in that then share their base. */
static uint64_t split_off_least(LaneTable *offsets, unsigned bits)
{
    int64_t least = INT64_MAX;
    EACH_LANE(lane)
        least = MIN(least, sign_extend(offsets->of[lane], bits));
    EACH_LANE(lane)
        offsets->of[lane] = (offsets->of[lane] - (uint64_t)least) & low_mask(bits);
    return (uint64_t)least;
}

IrInst *address_along(Addresses *a, IrInst *const *accesses, uint32_t count, const Route *route)
{
    Maker *m = a->maker;
    IrType pointer = ir_arg(accesses[0], 0)->type, type = ir_int_type(ir_type_bits(pointer));
    const Sum *sums[MOST_TILE_WORDS] = {0};
    LaneTable offsets, owners;
    EACH_LANE(lane) {
        uint64_t pick = route->picks.of[lane], source = route->sources.of[lane];
        const Sum *sum = sums[pick] = sums[pick] ? sums[pick] : sum_of(a, accesses[pick]);
        offsets.of[lane] = sum->offsets.of[source];
        owners.of[lane] = sum->owners ? sum->owners->of[source] % WAVE_LANES : source;
    }
    IrInst *bases[MOST_TILE_WORDS] = {0}, *uniform[MOST_TILE_WORDS] = {0}, *varying[MOST_TILE_WORDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        IrInst *groups[GROUPS];
        if (!sums[i])
            continue;
        sum_groups(a, sums[i], &route->sources, groups);
        bases[i] = sums[i]->base ? sums[i]->base : ir_const(m->fn, pointer, 0);
        uniform[i] = groups[UNIFORM];
        varying[i] = make_binary(m, IR_ADD, groups[IN_PLACE], shuffle_within_budget(a, groups[TO_SHUFFLE], &owners));
    }
    IrInst *constant = ir_const(m->fn, type, split_off_least(&offsets, ir_type_bits(type)));
    IrInst *start = make_choice(m, bases, &route->picks);
    start = make_binary(m, IR_PTRADD, start, make_choice(m, uniform, &route->picks));
    IrInst *own = make_choice(m, varying, &route->picks);
    own = make_binary(m, IR_ADD, own, make_table(m, type, &offsets));
    return make_binary(m, IR_PTRADD, make_binary(m, IR_PTRADD, start, own), constant);
}
