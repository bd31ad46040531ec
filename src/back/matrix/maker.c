/* Makes each instruction once, in the best place, and writes tables of lanes as arithmetic on the lane's id.
 *
 *     0 4 8 12 0 4 8 12 ...    =>    (lane & 3) << 2
 */
#include "back/matrix/maker.h"
#include "middle/ir/fold.h"

typedef struct Made Made;
struct Made {
    IrInst *inst;
    const void *scope, *epoch;
    Made *next;
};

/* An instruction that is asked for. */
typedef struct {
    const IrInst *model;
    IrInst *const *args;
    const void *epoch;
} Wanted;

IrInst *make_marker(IrInst *before)
{
    IrBuilder b = ir_builder_before(before);
    return ir_build(&b, IR_LANE_ID, IR_I32, 0, NULL);
}

IrInst *make_block_start(Maker *m, IrBlock *block)
{
    void **start = map_slot(m->scratch, &m->block_starts, block->id);
    if (!*start)
        *start = make_marker(ir_first_after_phis(block));
    return *start;
}

static uint64_t key_of(const Wanted *wanted, const void *scope)
{
    uint64_t key = hash_mix(hash_mix(wanted->model->op, wanted->model->as.bits), POINTER_KEY(scope));
    for (uint32_t i = 0; i < wanted->model->arg_count; i++)
        key = hash_mix(key, wanted->args[i]->id);
    return key;
}

static bool is_wanted(const IrInst *inst, const Wanted *wanted)
{
    const IrInst *model = wanted->model;
    if (inst->op != model->op || inst->type != model->type || inst->as.bits != model->as.bits ||
        (inst->flags ^ model->flags) & ~(uint32_t)IR_DIVERGENT || inst->arg_count != model->arg_count)
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_arg(inst, i) != wanted->args[i])
            return false;
    return true;
}

static IrInst *find(const Maker *m, const Wanted *wanted, Site site)
{
    for (const Made *made = map_get(&m->made, key_of(wanted, site.scope)); made; made = made->next)
        if (made->scope == site.scope && made->epoch == wanted->epoch && is_wanted(made->inst, wanted))
            return made->inst;
    return NULL;
}

static IrInst *find_or_build(Maker *m, const Wanted *wanted, Site site)
{
    const IrInst *model = wanted->model;
    IrInst *inst = find(m, wanted, site);
    if (inst)
        return inst;
    IrBuilder b = ir_builder_before(site.before);
    inst = ir_build(&b, model->op, model->type, model->arg_count, wanted->args);
    inst->as = model->as;
    inst->purpose = model->purpose;
    inst->loc = model->block ? model->loc : b.loc;
    inst->flags = model->op == IR_LANE_ID ? IR_DIVERGENT : model->flags & ~(uint32_t)IR_DIVERGENT;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        inst->flags |= wanted->args[i]->flags & IR_DIVERGENT;
    IrInst *constant = ir_fold(m->fn, inst);
    if (constant) {
        ir_remove(inst);
        return constant;
    }
    void **chain = map_slot(m->scratch, &m->made, key_of(wanted, site.scope));
    *chain = arena_copy(m->scratch, &(Made){inst, site.scope, wanted->epoch, *chain}, sizeof(Made));
    return inst;
}

static bool is_lane_formula(const Maker *m, const Wanted *wanted)
{
    for (uint32_t i = 0; i < wanted->model->arg_count; i++)
        if (wanted->args[i]->op != IR_CONST && !map_get(&m->lane_formulas, wanted->args[i]->id))
            return false;
    return ir_op_is(wanted->model, OP_PURE);
}

/* A shuffle may leave too: if the whole wave is in the loop, it came through the preheader together. */
static bool can_leave(const Maker *m, const Wanted *wanted, const IrLoop *loop)
{
    for (uint32_t i = 0; i < wanted->model->arg_count; i++)
        if (ir_loop_contains(m->loops, loop, wanted->args[i]->block))
            return false;
    /* A constant offset costs nothing where it is used, and would hold a register if it left. */
    if (wanted->model->op == IR_PTRADD)
        return wanted->args[1]->op != IR_CONST;
    return wanted->model->op != IR_LOAD;
}

IrInst *make_like(Maker *m, const IrInst *model, IrInst *const *args, const void *epoch)
{
    Wanted wanted = {model, args, epoch};
    IrBlock *block = m->site.before->block;
    const IrLoop *loop = ir_loop_of(m->loops, block);
    Site outside = site_before(loop ? ir_loop_preheader(m->loops, loop)->last : make_block_start(m, block));
    if (is_lane_formula(m, &wanted)) {
        IrInst *formula = find_or_build(m, &wanted, outside);
        *map_slot(m->scratch, &m->lane_formulas, formula->id) = formula;
        return formula;
    }
    if (!loop || !can_leave(m, &wanted, loop))
        return find_or_build(m, &wanted, m->site);
    IrInst *hoisted = find(m, &wanted, outside);
    return hoisted ? hoisted : find_or_build(m, &wanted, m->site.stays_in_loop ? m->site : outside);
}

static IrInst *make(Maker *m, IrOp op, IrType type, uint32_t arg_count, IrInst *const *args)
{
    return make_like(m, &(IrInst){.op = op, .type = type, .arg_count = arg_count}, args, NULL);
}

static IrInst *word(const Maker *m, uint64_t bits)
{
    return ir_const(m->fn, IR_I32, bits);
}

IrInst *make_binary(Maker *m, IrOp op, IrInst *x, IrInst *y)
{
    if (ir_ops[op].properties & OP_COMMUTES && x->op == IR_CONST)
        SWAP(IrInst *, x, y);
    if (op == IR_MUL && y->op == IR_CONST)
        return make_scaled(m, x, y->as.bits);
    bool ignores_zero = op == IR_ADD || op == IR_PTRADD || op == IR_SHL || op == IR_LSHR;
    return ignores_zero && ir_is_const(y, 0) ? x : make(m, op, x->type, 2, (IrInst *[]){x, y});
}

IrInst *make_scaled(Maker *m, IrInst *x, uint64_t factor)
{
    IrInst *constant = ir_const(m->fn, x->type, factor);
    if (!constant->as.bits)
        return constant;
    if (constant->as.bits == 1)
        return x;
    if (is_power_of_two(constant->as.bits))
        return make(m, IR_SHL, x->type, 2, (IrInst *[]){x, word(m, trailing_zeros(factor))});
    return make(m, IR_MUL, x->type, 2, (IrInst *[]){x, constant});
}

IrInst *make_convert(Maker *m, IrOp op, IrType type, IrInst *x)
{
    return x->type == type ? x : make(m, op, type, 1, &x);
}

IrInst *make_permute(Maker *m, IrInst *high, IrInst *low, IrInst *selectors)
{
    return make(m, IR_PERMUTE, IR_I32, 3, (IrInst *[]){high, low, selectors});
}

/* Values that depend on the lane. */

IrInst *make_lane_id(Maker *m)
{
    return make(m, IR_LANE_ID, IR_I32, 0, (IrInst *[]){NULL});
}

IrInst *make_by_lane_bit(Maker *m, unsigned bit, bool value, IrInst *matching, IrInst *other)
{
    if (matching == other)
        return matching;
    IrInst test = {.op = IR_ICMP, .type = IR_I1, .arg_count = 2, .as.bits = value ? IR_NOT_EQUAL : IR_EQUAL};
    IrInst *masked = make_binary(m, IR_AND, make_lane_id(m), word(m, 1u << bit));
    IrInst *matches = make_like(m, &test, (IrInst *[]){masked, word(m, 0)}, NULL);
    return make(m, IR_SELECT, matching->type, 3, (IrInst *[]){matches, matching, other});
}

/* Halves the list once for each bit of the lane's id. */
static IrInst *choose_by_lane(Maker *m, IrInst **of_lane)
{
    for (unsigned bit = 0; bit < LANE_BITS; bit++)
        for (size_t i = 0; i < (size_t)WAVE_LANES >> (bit + 1); i++)
            of_lane[i] = make_by_lane_bit(m, bit, true, of_lane[2 * i + 1], of_lane[2 * i]);
    return of_lane[0];
}

IrInst *make_choice(Maker *m, IrInst *const *values, const LaneTable *picks)
{
    IrInst *of_lane[WAVE_LANES];
    EACH_LANE(lane)
        of_lane[lane] = values[picks->of[lane]];
    return choose_by_lane(m, of_lane);
}

static uint64_t weight_of(const LaneTable *table, unsigned bit)
{
    return table->of[1u << bit] - table->of[0];
}

/* Whether each bit of the lane's id adds a weight of its own, within 32 bits. */
static bool is_sum_of_weights(const LaneTable *table)
{
    EACH_LANE(lane) {
        uint64_t sum = lane ? table->of[lane & (lane - 1)] + weight_of(table, trailing_zeros(lane)) : table->of[0];
        if (sum != table->of[lane] || sum > UINT32_MAX)
            return false;
    }
    return true;
}

/* Bits `first` to `end - 1` of the lane's id, as a number, times the weight. */
static IrInst *weigh_field(Maker *m, unsigned first, unsigned end, uint32_t weight)
{
    IrInst *field = make_binary(m, IR_AND, make_lane_id(m), word(m, low_mask(end) & ~low_mask(first)));
    unsigned shift = first - MIN(first, trailing_zeros(weight));
    return make_scaled(m, make_binary(m, IR_LSHR, field, word(m, shift)), weight >> (first - shift));
}

static IrInst *sum_weights(Maker *m, const LaneTable *table)
{
    IrInst *sum = word(m, 0);
    for (unsigned first = 0, end; first < LANE_BITS; first = end) {
        uint64_t weight = weight_of(table, first);
        for (end = first + 1; end < LANE_BITS && weight_of(table, end) == weight << (end - first);)
            end++;
        if (weight)
            sum = make_binary(m, IR_ADD, sum, weigh_field(m, first, end, (uint32_t)weight));
    }
    return make_binary(m, IR_ADD, sum, word(m, table->of[0]));
}

IrInst *make_table(Maker *m, IrType type, const LaneTable *table)
{
    IrInst *of_lane[WAVE_LANES];
    if ((type == IR_I32 || type == IR_I64) && is_sum_of_weights(table))
        return make_convert(m, IR_ZEXT, type, sum_weights(m, table));
    EACH_LANE(lane)
        of_lane[lane] = ir_const(m->fn, type, table->of[lane]);
    return choose_by_lane(m, of_lane);
}

IrInst *make_shuffle(Maker *m, IrInst *value, const LaneTable *sources)
{
    bool is_butterfly = true;
    EACH_LANE(lane)
        is_butterfly &= sources->of[lane] == (lane ^ sources->of[0]);
    if (value->op == IR_CONST || value->op == IR_UNDEF || (is_butterfly && !sources->of[0]))
        return value;
    IrInst *lane = is_butterfly ? make_binary(m, IR_XOR, make_lane_id(m), word(m, sources->of[0]))
                                : make_table(m, IR_I32, sources);
    return make_binary(m, IR_SHUFFLE, value, lane);
}
