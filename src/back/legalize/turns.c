/* The loop that lets lanes take turns.
 *
 * A place may lie inside one of the region's own loops, and the graph must have no way into the middle of a loop. So
 * such a loop gets a *gate* ahead of its header, which passes lanes on by their place, just as the outermost does. As
 * long as no lane yields, lanes part and rejoin exactly as they did before.
 *
 * Live values cross a gate in its *carriers*. A lane is on its way to one place at a time, so all places share them. */
#include "back/legalize/turns.h"

#include "back/legalize/expand.h"
#include "middle/ir/loops.h"
#include "middle/ir/resume.h"

typedef struct Gate Gate;

typedef struct {
    IrBlock *target;
    uint32_t number;
    IrInstVec cargo; /* the target's phis, and the other values that are live there */
    IrInst *answer;
    Gate *gate;
} Place;

/* A block that lanes come to with their place and their cargo, and the values that they leave it with. */
struct Gate {
    IrBlock *block;
    IrInst *place;
    IrInstVec carriers[IR_TYPE_COUNT];
    Request request;
    Gate *outer;
    IrBlock *descent;    /* it leads here from the outer gate */
    const IrLoop *loop;  /* NULL for the region's own */
    VEC(Place *) places; /* those of inner gates too */
};

/* An edge that will lead through a gate. */
typedef struct {
    IrBlock *from;
    Place *place;
    Gate *gate;
    const Yield *yield;
} Trip;

typedef struct {
    Turns *turns;
    IrFunc *fn;
    Arena *scratch;
    IrBlockVec blocks;
    IrLoops loops;
    bool *is_inside, *is_dissolved; /* by block id; a loop dissolves if its back edge yields */
    Place **places;                 /* by the target's id */
    Gate head, latch;
    VEC(Gate *) gates; /* of inner loops */
    Gate **gate_of;    /* by the header's id */
    VEC(Trip) trips;
    VEC(Place *) exits, traps;
    uint32_t place_count;
    IrInst *lot, *next_lot; /* a random number for each pass, if the loop must be fair */
    IrRestored restored;
} Builder;

static IrInst *word(const Builder *b, uint32_t bits)
{
    return ir_const(b->fn, IR_I32, bits);
}

/* Finding the places and the gates. */

static Place *place_at(Builder *b, IrBlock *target)
{
    if (!b->places[target->id]) {
        b->places[target->id] = ARENA_NEW(b->scratch, Place);
        b->places[target->id]->target = target;
    }
    return b->places[target->id];
}

/* The edge gets a block of its own, unless it has one. */
static void add_trip(Builder *b, IrBlock *from, uint32_t succ_index, Gate *gate, const Yield *yield)
{
    Place *place = place_at(b, from->succs.items[succ_index]);
    if (from->succs.count > 1)
        from = ir_split_edge(from, succ_index);
    VEC_PUSH(b->scratch, &b->trips, ((Trip){from, place, gate, yield}));
}

static Gate *gate_around(Builder *b, const IrLoop *loop)
{
    while (loop && b->is_dissolved[loop->header->id])
        loop = loop->parent;
    if (!loop || !b->is_inside[loop->header->id])
        return &b->head;
    if (!b->gate_of[loop->header->id]) {
        Gate *gate = b->gate_of[loop->header->id] = ARENA_NEW(b->scratch, Gate);
        gate->loop = loop;
        gate->outer = gate_around(b, loop->parent);
        VEC_PUSH(b->scratch, &b->gates, gate);
    }
    return b->gate_of[loop->header->id];
}

/* Numbers follow the order of the blocks, so those behind one gate are neighbours. */
static void number_places(Builder *b)
{
    for (uint32_t i = 0; i < b->blocks.count; i++) {
        Place *place = b->places[b->blocks.items[i]->id];
        if (!place)
            continue;
        place->number = ++b->place_count;
        place->gate = gate_around(b, ir_loop_of(&b->loops, place->target));
        for (Gate *gate = place->gate; gate; gate = gate->outer)
            VEC_PUSH(b->scratch, &gate->places, place);
    }
}

/* An inner loop's header is place 0 of its gate. */
static void send_through_gate(Builder *b, Gate *gate)
{
    IrBlock *header = gate->loop->header;
    place_at(b, header)->gate = gate;
    for (uint32_t i = 0; i < header->preds.count; i++)
        add_trip(b, header->preds.items[i], header->preds.items[i]->succs.items[0] != header, gate, NULL);
}

static void add_exit(Builder *b, IrBlock *from, uint32_t succ_index)
{
    IrBlock *target = from->succs.items[succ_index];
    if (!b->places[target->id]) {
        Place *place = place_at(b, target);
        place->gate = &b->latch;
        if (target->first->op == IR_TRAP)
            VEC_PUSH(b->scratch, &b->traps, place);
        else
            VEC_PUSH(b->scratch, &b->exits, place);
    }
    add_trip(b, from, succ_index, &b->latch, NULL);
}

/* Exits have higher numbers than the places inside, and traps the highest. */
static void find_exits(Builder *b, uint32_t block_count)
{
    for (uint32_t at = 0; at < b->blocks.count; at++) {
        IrBlock *block = b->blocks.items[at];
        for (uint32_t i = 0; i < block->succs.count; i++)
            if (block->succs.items[i]->id < block_count && !b->is_inside[block->succs.items[i]->id])
                add_exit(b, block, i);
    }
    for (uint32_t i = 0; i < b->exits.count + b->traps.count; i++) {
        Place *place = i < b->exits.count ? b->exits.items[i] : b->traps.items[i - b->exits.count];
        place->number = ++b->place_count;
        VEC_PUSH(b->scratch, &b->latch.places, place);
    }
}

static void find_trips(Builder *b, const IrDominators *dominators)
{
    const Turns *turns = b->turns;
    uint32_t block_count = b->fn->block_ids;
    add_trip(b, turns->entry, 0, &b->head, NULL);
    for (uint32_t i = 0; i < turns->yields.count; i++) {
        const Yield *yield = &turns->yields.items[i];
        IrBlock *target = yield->from->succs.items[0];
        add_trip(b, yield->from, 0, &b->latch, yield);
        b->places[target->id]->answer = yield->answer;
        b->is_dissolved[target->id] |= ir_dominates(dominators, target, yield->from);
    }
    number_places(b);
    find_exits(b, block_count);
    for (uint32_t i = 0; i < b->gates.count; i++)
        send_through_gate(b, b->gates.items[i]);
}

/* Carriers. */

static IrInst *carrier_for(Gate *gate, const IrInst *value, uint32_t *taken)
{
    return gate->carriers[value->type].items[taken[value->type]++];
}

static void load_cargo(Builder *b, Place *place, const IrInstVec *live)
{
    IR_EACH_PHI(phi, place->target)
        if (phi != place->answer)
            VEC_PUSH(b->scratch, &place->cargo, phi);
    for (uint32_t i = 0; i < live->count; i++)
        VEC_PUSH(b->scratch, &place->cargo, live->items[i]);
}

static void make_room(Builder *b, Gate *gate, const Place *place)
{
    uint32_t taken[IR_TYPE_COUNT] = {0};
    for (uint32_t i = 0; i < place->cargo.count; i++) {
        IrType type = place->cargo.items[i]->type;
        if (taken[type]++ == gate->carriers[type].count)
            VEC_PUSH(b->scratch, &gate->carriers[type], ir_phi(gate->block, type, b->turns->loc));
    }
}

static void open_gate(Builder *b, Gate *gate, IrBlock *block)
{
    gate->block = block;
    gate->place = ir_phi(block, IR_I32, b->turns->loc);
    for (uint32_t i = 0; b->turns->exchanges.count && i < REQUEST_WORDS; i++)
        if (!gate->loop || i == REQUEST_VALUE)
            gate->request.words[i] = ir_phi(block, IR_I32, b->turns->loc);
    for (uint32_t i = 0; i < gate->places.count; i++)
        make_room(b, gate, gate->places.items[i]);
    for (uint32_t i = 0; gate == &b->latch && i < b->head.places.count; i++)
        make_room(b, gate, b->head.places.items[i]);
    if (gate->loop)
        make_room(b, gate, b->places[gate->loop->header->id]);
}

/* For the edge that has just been added to the gate's block. Later, `bring` fills in what matters. */
static void start_edge(const Builder *b, const Gate *gate)
{
    IR_EACH_PHI(phi, gate->block)
        ir_add_arg(b->fn, phi, ir_undef(b->fn, phi->type));
}

static void bring(IrInst *phi, IrInst *value)
{
    if (phi && value)
        ir_set_arg(phi, phi->arg_count - 1, value);
}

/* For an edge on which lanes go from one gate to another unchanged. */
static void pass_on(const Builder *b, const Gate *from, const Request *request, const Gate *to)
{
    start_edge(b, to);
    bring(to->place, from->place);
    for (uint32_t i = 0; i < REQUEST_WORDS; i++)
        bring(to->request.words[i], request->words[i]);
    for (uint32_t type = 0; type < IR_TYPE_COUNT; type++)
        for (uint32_t i = 0; i < MIN(from->carriers[type].count, to->carriers[type].count); i++)
            bring(to->carriers[type].items[i], from->carriers[type].items[i]);
}

static void depart(Builder *b, const Trip *trip)
{
    const Place *place = trip->place;
    Gate *gate = trip->gate;
    uint32_t edge = ir_pred_index(place->target, trip->from), taken[IR_TYPE_COUNT] = {0};
    start_edge(b, gate);
    bring(gate->place, word(b, place->number));
    bring(gate->request.words[REQUEST_KIND], word(b, 0));
    for (uint32_t i = 0; trip->yield && trip->yield->request && i < REQUEST_WORDS; i++)
        bring(gate->request.words[i], ir_arg(trip->yield->request, i));
    for (uint32_t i = 0; i < place->cargo.count; i++) {
        IrInst *value = place->cargo.items[i];
        bring(carrier_for(gate, value, taken), value->block == place->target ? ir_arg(value, edge) : value);
    }
    ir_redirect_edge(trip->from, 0, gate->block);
}

static IrBlock *arrive(Builder *b, Place *place, const Request *request)
{
    IrBlock *target = place->target;
    IrBuilder at = ir_builder_at_end(ir_add_block(b->fn, target->prev), target->first->loc);
    uint32_t taken[IR_TYPE_COUNT] = {0};
    if (place->answer)
        ir_add_arg(b->fn, place->answer,
                   ir_convert(&at, IR_BITCAST, place->answer->type, request->words[REQUEST_VALUE]));
    ir_jump(&at, target);
    for (uint32_t i = 0; i < place->cargo.count; i++) {
        IrInst *value = place->cargo.items[i], *carrier = carrier_for(place->gate, value, taken);
        if (value->block == target)
            ir_add_arg(b->fn, value, carrier);
        else
            ir_note_restored(&b->restored, value, at.block, carrier);
    }
    return at.block;
}

/* Sending lanes on from a gate. */

static IrBlock *way_to(Builder *b, Gate *gate, Place *place, const Request *request)
{
    Gate *inner = place->gate;
    if (inner == gate)
        return arrive(b, place, request);
    while (inner->outer != gate)
        inner = inner->outer;
    if (!inner->descent) {
        inner->descent = ir_add_block(b->fn, inner->block->prev);
        IrBuilder at = ir_builder_at_end(inner->descent, b->turns->loc);
        ir_jump(&at, inner->block);
        pass_on(b, gate, request, inner);
    }
    return inner->descent;
}

/* The last place takes any number that is not another's. */
static void dispatch(Builder *b, IrBuilder *at, Gate *gate, const Request *request)
{
    if (gate->places.count == 1) {
        ir_jump(at, way_to(b, gate, gate->places.items[0], request));
        return;
    }
    IrInst *choice = ir_build(at, IR_SWITCH, IR_VOID, 1, &gate->place);
    ir_add_edge(at->block, way_to(b, gate, VEC_LAST(&gate->places), request));
    for (uint32_t i = 0; i + 1 < gate->places.count; i++) {
        ir_add_arg(b->fn, choice, word(b, gate->places.items[i]->number));
        ir_add_edge(at->block, way_to(b, gate, gate->places.items[i], request));
    }
}

/* Lanes go to `away` if the condition holds, and the others on in a new block. */
static void divert(IrBuilder *at, IrInst *condition, IrBlock *away)
{
    IrBlock *rest = ir_add_block(at->fn, at->block);
    ir_branch(at, condition, away, rest);
    at->block = rest;
}

static void finish_inner_gate(Builder *b, Gate *gate)
{
    IrBuilder at = ir_builder_at_end(gate->block, b->turns->loc);
    IrBlock *usual = arrive(b, b->places[gate->loop->header->id], &gate->request);
    divert(&at, expand_compare_const(&at, IR_EQUAL, gate->place, 0), usual);
    dispatch(b, &at, gate, &gate->request);
}

/* When lanes try for a lock together, the hardware may let the same one win every time. So about one pass in four,
 * never the first, is for a single lane that is drawn by lot. The lots repeat after 512 passes, so that the
 * `sync` check can still tell a deadlock. Returns whether this lane is left out. */
static IrInst *draw_lot(Builder *b, IrBuilder *at)
{
    enum { MULTIPLIER = 157, INCREMENT = 109 << 23, LANE_SHIFT = 27, SOLO_BITS = 3 << 25 };
    IrInst *lot = b->lot, *lanes = b->turns->present;
    IrInst *lowest = ir_binary_const(at, IR_LSHR, lot, LANE_SHIFT);
    IrInst *chosen = exchange_first_of(at, lanes, ir_binary(at, IR_SHL, word(b, UINT32_MAX), lowest));
    IrInst *is_solo = expand_compare_const(at, IR_EQUAL, ir_binary_const(at, IR_AND, lot, SOLO_BITS), SOLO_BITS);
    IrInst *is_other = ir_compare(at, IR_NOT_EQUAL, ir_build(at, IR_LANE_ID, IR_I32, 0, NULL), chosen);
    b->next_lot = ir_binary_const(at, IR_ADD, ir_binary_const(at, IR_MUL, lot, MULTIPLIER), INCREMENT);
    return ir_binary(at, IR_AND, is_solo, is_other);
}

static void sit_out(Builder *b, IrBuilder *at, IrInst *condition, const Request *request)
{
    divert(at, condition, b->latch.block);
    pass_on(b, &b->head, request, &b->latch);
}

/* A lane whose partners have not all come yet sits the pass out. One that has just met them never does. */
static void finish_head(Builder *b)
{
    IrBuilder at = ir_builder_at_end(b->head.block, b->turns->loc);
    Request request = b->head.request;
    IrInst *is_left_out = b->lot ? draw_lot(b, &at) : NULL, *kind = request.words[REQUEST_KIND];
    if (kind) {
        if (is_left_out)
            is_left_out = ir_binary(&at, IR_AND, is_left_out, expand_compare_const(&at, IR_EQUAL, kind, 0));
        exchange_serve(b->turns, &at, &request);
        sit_out(b, &at, expand_compare_const(&at, IR_NOT_EQUAL, request.words[REQUEST_KIND], 0), &request);
    }
    if (is_left_out)
        sit_out(b, &at, is_left_out, &request);
    dispatch(b, &at, &b->head, &request);
}

/* A lane that traps may hold a lock, so it takes all the others out with it. */
static void finish_latch(Builder *b)
{
    Gate *latch = &b->latch;
    IrBuilder at = ir_builder_at_end(latch->block, b->turns->loc);
    if (latch->places.count) {
        IrInst *stays = expand_compare_const(&at, IR_LESS, latch->place, latch->places.items[0]->number);
        if (b->traps.count) {
            IrInst *traps = expand_compare_const(&at, IR_GREATER | IR_EQUAL, latch->place, b->traps.items[0]->number);
            IrInst *trapping = ir_convert(&at, IR_BALLOT, IR_I32, traps);
            stays = ir_binary(&at, IR_AND, stays, expand_compare_const(&at, IR_EQUAL, trapping, 0));
        }
        IrBuilder out = ir_builder_at_end(ir_add_block(b->fn, latch->block), 0);
        ir_branch(&at, stays, b->head.block, out.block);
        dispatch(b, &out, latch, &latch->request);
    } else {
        ir_jump(&at, b->head.block);
    }
    pass_on(b, latch, &latch->request, &b->head);
    bring(b->lot, b->next_lot);
}

/* A trap moves to a block of its own, outside the region. */
static void collect_blocks(Builder *b)
{
    for (IrBlock *block = b->turns->header->next; block != b->turns->end; block = block->next) {
        VEC_PUSH(b->scratch, &b->blocks, block);
        if (block->last->op == IR_TRAP) {
            IrBuilder at = ir_builder_at_end(block, block->last->loc);
            block = ir_split_block(block->last);
            ir_jump(&at, block);
        }
    }
}

static void open_gates(Builder *b)
{
    bool *is_asked = ARENA_ARRAY(b->scratch, bool, b->fn->block_ids);
    for (uint32_t i = 0; i < b->trips.count; i++)
        is_asked[b->trips.items[i].place->target->id] = true;
    const IrInstVec *live = ir_live_values(b->fn, &b->blocks, is_asked, b->scratch);
    IR_EACH_BLOCK(block, b->fn)
        if (is_asked[block->id])
            load_cargo(b, b->places[block->id], &live[block->id]);
    open_gate(b, &b->head, b->turns->header);
    open_gate(b, &b->latch, ir_add_block(b->fn, b->turns->end ? b->turns->end->prev : NULL));
    for (uint32_t i = 0; i < b->gates.count; i++)
        open_gate(b, b->gates.items[i], ir_add_block(b->fn, b->gates.items[i]->loop->header->prev));
}

void turns_build(Turns *turns)
{
    Arena *scratch = turns->scratch;
    Builder b = {.turns = turns, .fn = turns->fn, .scratch = scratch, .restored = {.scratch = scratch}};
    collect_blocks(&b);
    IrDominators dominators = ir_dominators(b.fn, scratch);
    b.loops = ir_find_loops(&dominators, scratch);
    b.is_inside = ARENA_ARRAY(scratch, bool, b.fn->block_ids);
    b.is_dissolved = ARENA_ARRAY(scratch, bool, b.fn->block_ids);
    b.places = ARENA_ARRAY(scratch, Place *, b.fn->block_ids);
    b.gate_of = ARENA_ARRAY(scratch, Gate *, b.fn->block_ids);
    for (uint32_t i = 0; i < b.blocks.count; i++)
        b.is_inside[b.blocks.items[i]->id] = true;

    find_trips(&b, &dominators);
    open_gates(&b);
    for (uint32_t i = 0; i < b.trips.count; i++)
        depart(&b, &b.trips.items[i]);
    if (turns->must_be_fair) {
        b.lot = ir_phi(b.head.block, IR_I32, turns->loc);
        ir_add_arg(b.fn, b.lot, word(&b, 0));
    }
    finish_head(&b);
    for (uint32_t i = 0; i < b.gates.count; i++)
        finish_inner_gate(&b, b.gates.items[i]);
    finish_latch(&b);
    ir_use_restored(&b.restored);
}
