/* Ids follow the wave's order here, so an instruction's id is its position, and a region is a span of ids. */
#include "back/legalize/regions.h"

#include "back/legalize/legalize.h"
#include "base/index_set.h"
#include "middle/ir/uniformity.h"

/* What an instruction offers to lanes that wait elsewhere. Each kind of meeting has two bits, for the whole warp and
 * for a part of it. A mask that is no constant could be either. */
typedef uint32_t Offers;
enum { WHOLE_WARP = 1, PART_OF_WARP = 2, RELEASE = 1 << 30 };
enum { DEEPEST_MASK = 6, MOST_POLLED_PLACES = 16 };

/* How far a lane can get without the rest of its warp. */
typedef enum {
    IN_STEP,     /* to the next meeting of the whole warp */
    OUT_OF_STEP, /* once lanes have met in different places, they may do so again: to the next aligned operation */
    HORIZON_COUNT
} Horizon;

typedef struct {
    IndexVec parked;                /* the blocks at which lanes may be parked while this one runs, in order */
    Offers ahead[HORIZON_COUNT];    /* what a lane here can come to */
    bool is_covered[HORIZON_COUNT]; /* the ways there are in spans already */
} Node;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrAliases aliases;
    IrFacts facts;
    IrUniformity uniformity;
    IrDominators post_dominators; /* made when first needed */
    const IrWait *waits;          /* NULL if there is none */
    VEC(IrLocation) polled;
    bool polls_anywhere;
    Node *nodes;
    IrInstVec pending;   /* places whose ways ahead are still to be covered */
    IrBlock **blocks;    /* by id */
    IrInst **insts;      /* by id */
    uint32_t *span_ends; /* by the id at which a span starts; 0 if none does */
} Finder;

static const IrBlock *latch_of(const Finder *f, const IrLoop *loop)
{
    return ir_loop_latch(&f->uniformity.loops, loop);
}

static const IrLoop *loop_around(const Finder *f, const IrInst *inst)
{
    return ir_loop_of(&f->uniformity.loops, inst->block);
}

static bool varies(const Finder *f, const IrUse *use)
{
    return use->value->flags & IR_DIVERGENT || ir_use_needs_exit_phi(&f->uniformity, use);
}

/* Where lanes are parked. */

static bool park(Finder *f, uint32_t running, const uint32_t *blocks, uint32_t count)
{
    return index_set_add_above(f->scratch, &f->nodes[running].parked, blocks, count, running);
}

/* The wave goes on at a successor, or at the first block where lanes are parked. The others stay behind. */
static bool pass_parked_on(Finder *f, const IrBlock *block)
{
    const IndexVec *parked = &f->nodes[block->id].parked;
    uint32_t targets[2], count = block->succs.count, resumed = parked->count ? parked->items[0] : UINT32_MAX;
    bool splits = block->last->op == IR_BRANCH && varies(f, block->last->args), changed = false;
    for (uint32_t i = 0; i < count; i++)
        targets[i] = block->succs.items[i]->id;
    if (count == 2 && targets[0] > targets[1])
        SWAP(uint32_t, targets[0], targets[1]);
    for (uint32_t i = 0; i < count && targets[i] <= resumed; i++) {
        changed |= park(f, targets[i], parked->items, parked->count);
        changed |= splits && park(f, targets[i], targets, count);
    }
    if (resumed != UINT32_MAX) {
        changed |= park(f, resumed, parked->items, parked->count);
        changed |= park(f, resumed, targets, count);
    }
    return changed;
}

static IrBlockVec parked_during(const Finder *f, const IrInst *inst)
{
    const IndexVec *parked = &f->nodes[inst->block->id].parked;
    IrBlockVec blocks = {0};
    for (uint32_t i = 0; i < parked->count; i++)
        VEC_PUSH(f->scratch, &blocks, f->blocks[parked->items[i]]);
    return blocks;
}

static void find_parked(Finder *f)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK(block, f->fn)
            changed |= pass_parked_on(f, block);
    }
}

/* What lies ahead of a lane. */

static Offers meeting_offers(const IrInst *inst)
{
    static const uint8_t kinds[IR_OP_COUNT] = {
        [IR_BARRIER] = 1, [IR_WARP_SYNC] = 2, [IR_BALLOT] = 3, [IR_SHUFFLE] = 4, [IR_MATCH] = 5, [IR_REDUCE] = 6};
    const IrInst *mask = ir_named_lanes(inst);
    if (!mask)
        return 0;
    Offers sizes = WHOLE_WARP | PART_OF_WARP;
    if (mask->op == IR_CONST)
        sizes = ir_is_const(mask, UINT32_MAX) ? WHOLE_WARP : PART_OF_WARP;
    return sizes << 2 * kinds[inst->op];
}

/* A volatile or atomic write may also end a wait in another warp, which then ends ours. A trap ends them all. */
static bool may_end_wait(Finder *f, const IrInst *inst)
{
    if (inst->op == IR_ATOMIC || inst->op == IR_CALL || inst->op == IR_TRAP)
        return true;
    if (inst->op == IR_FENCE) /* the host may be watching what was written before it */
        return inst->as.memory.scope == IR_SCOPE_SYSTEM;
    if (inst->op != IR_STORE && inst->op != IR_MEMCPY && inst->op != IR_MEMSET)
        return false;
    IrLocation written = ir_accessed_location(&f->aliases, inst);
    if (written.space == IR_PTR_PRIVATE)
        return false;
    for (uint32_t i = 0; i < f->polled.count; i++)
        if (ir_may_alias(&f->aliases, &written, &f->polled.items[i]))
            return true;
    return inst->flags & IR_VOLATILE || f->polls_anywhere;
}

static Offers offers_of(Finder *f, const IrInst *inst)
{
    return f->waits && may_end_wait(f, inst) ? RELEASE : meeting_offers(inst);
}

static bool is_at_horizon(const IrInst *inst, Horizon horizon)
{
    const IrInst *mask = ir_named_lanes(inst);
    return mask ? horizon == IN_STEP && ir_is_const(mask, UINT32_MAX) : ir_op_is(inst, OP_ALIGNED);
}

static Offers offers_at(const Finder *f, const IrBlockVec *blocks, Horizon horizon)
{
    Offers offers = 0;
    for (uint32_t i = 0; i < blocks->count; i++)
        offers |= f->nodes[blocks->items[i]->id].ahead[horizon];
    return offers;
}

static void find_offers(Finder *f, Horizon horizon)
{
    bool *is_closed = ARENA_ARRAY(f->scratch, bool, f->fn->block_ids);
    IR_EACH_BLOCK(block, f->fn) {
        for (const IrInst *inst = block->first; inst && !is_closed[block->id]; inst = inst->next) {
            f->nodes[block->id].ahead[horizon] |= offers_of(f, inst);
            is_closed[block->id] = is_at_horizon(inst, horizon);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const IrBlock *block = f->fn->last; block; block = block->prev) {
            Offers *ahead = &f->nodes[block->id].ahead[horizon];
            Offers added = is_closed[block->id] ? 0 : offers_at(f, &block->succs, horizon) & ~*ahead;
            *ahead |= added;
            changed |= added != 0;
        }
    }
}

/* Spans. */

static void add_span(Finder *f, const IrInst *one_end, const IrInst *other_end)
{
    uint32_t *end = &f->span_ends[MIN(one_end->id, other_end->id)];
    *end = MAX(*end, MAX(one_end->id, other_end->id));
}

/* A wait needs only what could end it. Lanes that are out of step may need anything of each other. */
static Offers wanted_within(Horizon horizon)
{
    return horizon == IN_STEP ? RELEASE : ~(Offers)0;
}

static void cover_edges(Finder *f, const IrInst *from, const IrBlockVec *targets, Horizon horizon)
{
    for (uint32_t i = 0; i < targets->count; i++) {
        Node *node = &f->nodes[targets->items[i]->id];
        if (!(node->ahead[horizon] & wanted_within(horizon)))
            continue;
        add_span(f, from, targets->items[i]->first);
        if (!node->is_covered[horizon])
            VEC_PUSH(f->scratch, &f->pending, targets->items[i]->first);
        node->is_covered[horizon] = true;
    }
}

/* Covers the ways of the lanes that are parked while `inst` runs, and of any that are pending. */
static void cover_ways(Finder *f, const IrInst *inst, Horizon horizon)
{
    IrBlockVec parked = parked_during(f, inst);
    cover_edges(f, inst, &parked, horizon);
    while (f->pending.count) {
        const IrInst *start = VEC_POP(&f->pending), *at = start;
        for (; at && !is_at_horizon(at, horizon); at = at->next)
            if (offers_of(f, at) & wanted_within(horizon))
                add_span(f, start, at);
        const IrBlock *block = start->block;
        if (!at && offers_at(f, &block->succs, horizon) & wanted_within(horizon)) {
            add_span(f, start, block->last);
            cover_edges(f, block->last, &block->succs, horizon);
        }
    }
}

/* Masks. */

static bool masks_are_equal_or_apart(IrFacts *facts, const IrInst *mask, unsigned depth)
{
    if (!(mask->flags & IR_DIVERGENT))
        return true;
    switch (depth ? mask->op : IR_UNDEF) {
    case IR_BALLOT:
    case IR_MATCH: return true;
    case IR_AND:
        return masks_are_equal_or_apart(facts, ir_arg(mask, 0), depth - 1) &&
               masks_are_equal_or_apart(facts, ir_arg(mask, 1), depth - 1);
    case IR_SHL: /* a tile, as in 0xff << (lane & 24) */
        return !(ir_arg(mask, 0)->flags & IR_DIVERGENT) &&
               ir_fits_unsigned(facts, ir_arg(mask, 0), 1u << MIN(ir_low_zeros(facts, ir_arg(mask, 1)), 5));
    case IR_SELECT: {
        const IrInst *one = ir_arg(mask, 1), *other = ir_arg(mask, 2);
        return one->op == IR_CONST && other->op == IR_CONST && !(one->as.bits & other->as.bits);
    }
    default: return false;
    }
}

bool region_mask_is_agreed(IrFacts *facts, const IrInst *mask)
{
    return masks_are_equal_or_apart(facts, mask, DEEPEST_MASK);
}

/* As with `mask = __activemask()`, if all the lanes that were active there come to the meeting. */
static bool names_only_present_lanes(Finder *f, const IrInst *mask, const IrInst *meeting, unsigned depth)
{
    if (depth && mask->op == IR_AND)
        return names_only_present_lanes(f, ir_arg(mask, 0), meeting, depth - 1) ||
               names_only_present_lanes(f, ir_arg(mask, 1), meeting, depth - 1);
    if (depth && mask->op == IR_MATCH && ir_named_lanes(mask))
        return names_only_present_lanes(f, ir_named_lanes(mask), meeting, depth - 1);
    if (mask->op != IR_BALLOT || ir_named_lanes(mask) || loop_around(f, mask) != loop_around(f, meeting))
        return false;
    if (!f->post_dominators.nodes)
        f->post_dominators = ir_post_dominators(f->fn, f->scratch);
    return ir_dominates(&f->post_dominators, meeting->block, mask->block);
}

static bool has_like_ahead(Finder *f, const IrInst *meeting)
{
    const IrInst *inst = meeting->next;
    Offers ahead = 0;
    for (; inst && !ahead; inst = inst->next) {
        ahead = meeting_offers(inst) & meeting_offers(meeting);
        if (is_at_horizon(inst, IN_STEP))
            return ahead;
    }
    return ahead || offers_at(f, &meeting->block->succs, IN_STEP) & meeting_offers(meeting);
}

/* Conflicts. */

/* Even a lane that is present may be here with another mask, on its way to the meeting that this lane means. */
static bool may_miss_partners(Finder *f, const IrInst *meeting)
{
    const IrInst *mask = ir_named_lanes(meeting);
    IrBlockVec parked = parked_during(f, meeting);
    if (offers_at(f, &parked, IN_STEP) & meeting_offers(meeting) &&
        !names_only_present_lanes(f, mask, meeting, DEEPEST_MASK))
        return true;
    return !region_mask_is_agreed(&f->facts, mask) && has_like_ahead(f, meeting);
}

static void cover_conflicts(Finder *f)
{
    const IrLoops *loops = &f->uniformity.loops;
    find_parked(f);
    find_offers(f, IN_STEP);
    find_offers(f, OUT_OF_STEP);
    for (uint32_t i = 0; f->waits && i < loops->all.count; i++)
        if (f->waits[i].kind)
            cover_ways(f, loops->all.items[i]->header->first, IN_STEP);
    IR_EACH_BLOCK(block, f->fn) {
        bool is_out_of_step = false;
        IR_EACH_INST(inst, block) {
            is_out_of_step &= !ir_is_aligned(inst);
            if (!is_out_of_step && ir_named_lanes(inst) && may_miss_partners(f, inst)) {
                VEC_PUSH(f->scratch, &f->pending, inst);
                cover_ways(f, inst, OUT_OF_STEP);
                is_out_of_step = true;
            }
            /* A barrier waits for other warps, which may be waiting for a lane that is about to exit. */
            if (inst->op == IR_BARRIER && f->waits)
                cover_ways(f, inst, IN_STEP);
        }
    }
}

/* Locks. */

/* The last instruction that is the first to free the lock on some way from the loop, or NULL. `held` notes, by
 * block id, the lock with which the search last came there. */
static const IrInst *find_unlock(Finder *f, const IrLoop *loop, const IrInst *lock, const IrInst **held)
{
    const IrInst *last = NULL;
    uint32_t furthest = loop->header->id, latch = latch_of(f, loop)->id;
    held[loop->header->id] = lock;
    for (const IrBlock *block = loop->header; block && block->id <= furthest; block = block->next) {
        bool is_held = held[block->id] == lock;
        const IrInst *inst = is_held && block->id > latch ? block->first : NULL;
        while (inst && !ir_frees_lock(inst, lock))
            inst = inst->next;
        last = inst ? inst : last;
        for (uint32_t i = 0; is_held && !inst && i < block->succs.count; i++) {
            held[block->succs.items[i]->id] = lock;
            furthest = MAX(furthest, block->succs.items[i]->id);
        }
    }
    return last;
}

static void cover_locks(Finder *f)
{
    const IrInst **held = ARENA_ARRAY(f->scratch, const IrInst *, f->fn->block_ids);
    for (uint32_t i = 0; f->waits && i < f->uniformity.loops.all.count; i++) {
        const IrLoop *loop = f->uniformity.loops.all.items[i];
        const IrWait *wait = &f->waits[i];
        if (wait->kind != IR_WAIT_SPINS || !f->uniformity.is_loop_divergent[i])
            continue;
        for (uint32_t k = 0; k < wait->locks.count; k++) {
            const IrInst *unlock = find_unlock(f, loop, wait->locks.items[k], held);
            if (unlock)
                add_span(f, loop->header->first, unlock);
        }
    }
}

/* From spans to regions. */

/* Takes in what a region must have beside these instructions. Returns whether that is anything. */
static bool widen(Finder *f, Region region)
{
    IrInst *first = region.first, *last = region.last;
    for (const IrLoop *loop = loop_around(f, first); loop; loop = loop->parent)
        if (last->id > latch_of(f, loop)->last->id)
            first = loop->header->first;
    for (const IrBlock *block = region.last->block; block && block->first->id >= first->id; block = block->prev) {
        const IrLoop *loop = ir_loop_of(&f->uniformity.loops, block);
        bool is_header = loop && loop->header == block, is_entry = block->first == first;
        for (uint32_t i = 0; i < block->preds.count && (is_header || !is_entry); i++) {
            IrInst *edge = block->preds.items[i]->last;
            last = edge->id > last->id ? edge : last;
            first = edge->id < first->id && !is_entry ? edge : first;
        }
    }
    add_span(f, first, last);
    return first != region.first || last != region.last;
}

static Regions join_spans(Finder *f)
{
    Regions found = {.waits = ARENA_ARRAY(f->scratch, IrWait, f->fn->block_ids)};
    for (bool changed = true; changed;) {
        found.regions.count = 0;
        for (uint32_t id = 0; id < f->fn->value_ids; id++) {
            Region *open = found.regions.count ? &VEC_LAST(&found.regions) : NULL;
            if (f->span_ends[id] && (!open || id > open->last->id))
                VEC_PUSH(f->scratch, &found.regions, ((Region){f->insts[id], f->insts[f->span_ends[id]]}));
            else if (open && f->span_ends[id] > open->last->id)
                open->last = f->insts[f->span_ends[id]];
        }
        changed = false;
        for (uint32_t i = 0; i < found.regions.count; i++)
            changed |= widen(f, found.regions.items[i]);
    }
    for (uint32_t i = 0; f->waits && i < f->uniformity.loops.all.count; i++)
        found.waits[f->uniformity.loops.all.items[i]->header->id] = f->waits[i];
    return found;
}

static void find_waits(Finder *f)
{
    const IrWait *waits = ir_find_waits(&f->aliases, &f->uniformity.dominators, &f->uniformity.loops);
    for (uint32_t i = 0; i < f->uniformity.loops.all.count; i++) {
        for (uint32_t k = 0; k < waits[i].polls.count; k++) {
            const IrInst *poll = waits[i].polls.items[k];
            f->waits = waits;
            if (poll->op == IR_CALL || poll->op == IR_MEMCPY || f->polled.count == MOST_POLLED_PLACES)
                f->polls_anywhere = true;
            else
                VEC_PUSH(f->scratch, &f->polled, ir_anywhere_near(ir_accessed_location(&f->aliases, poll)));
        }
    }
}

static Finder start(IrFunc *kernel, bool has_wait, Arena *scratch)
{
    ir_renumber(kernel);
    Finder f = {kernel,
                scratch,
                {.fn = kernel, .scratch = scratch},
                {.fn = kernel, .scratch = scratch},
                .uniformity = ir_find_divergence(kernel, scratch),
                .blocks = ARENA_ARRAY(scratch, IrBlock *, kernel->block_ids),
                .insts = ARENA_ARRAY(scratch, IrInst *, kernel->value_ids),
                .span_ends = ARENA_ARRAY(scratch, uint32_t, kernel->value_ids)};
    IR_EACH_BLOCK(block, kernel) {
        f.blocks[block->id] = block;
        IR_EACH_INST(inst, block)
            f.insts[inst->id] = inst;
    }
    if (has_wait)
        find_waits(&f);
    return f;
}

static bool has_company(Region region, const Finder *f)
{
    for (uint32_t id = region.first->id; id <= region.last->id; id++)
        if (ir_named_lanes(f->insts[id]) || ir_op_is(f->insts[id], OP_ALIGNED))
            return true;
    return false;
}

/* A meeting under a lock could have partners outside so small a region. */
Regions regions_around_locks(IrFunc *kernel, Arena *scratch)
{
    Finder f = start(kernel, true, scratch);
    cover_locks(&f);
    Regions found = join_spans(&f);
    for (uint32_t i = found.regions.count; i--;)
        if (has_company(found.regions.items[i], &f))
            VEC_REMOVE(&found.regions, i);
    return found;
}

/* Lanes that run apart read memory at different times, and meet in different groups. */
static bool note_what_runs_apart(const Finder *f, const Regions *found, bool *is_apart)
{
    bool changed = false;
    for (uint32_t i = 0; i < found->regions.count; i++) {
        for (uint32_t id = found->regions.items[i].first->id; id <= found->regions.items[i].last->id; id++) {
            const IrInst *inst = f->insts[id];
            bool is_fixed = inst->op == IR_LOAD && legal_is_unchanging(inst);
            is_apart[id] = ir_op_is(inst, OP_READS | OP_CONVERGENT) && inst->type != IR_VOID && !is_fixed;
            changed |= is_apart[id] && !(inst->flags & IR_DIVERGENT);
        }
    }
    return changed;
}

/* A region makes more values divergent, which can park more lanes, so the search repeats. */
Regions regions_of_conflicts(IrFunc *kernel, bool has_wait, Arena *scratch)
{
    Finder f = start(kernel, has_wait, scratch);
    bool *is_apart = ARENA_ARRAY(scratch, bool, kernel->value_ids);
    for (;;) {
        f.nodes = ARENA_ARRAY(scratch, Node, kernel->block_ids);
        cover_conflicts(&f);
        Regions found = join_spans(&f);
        if (!note_what_runs_apart(&f, &found, is_apart))
            return found;
        f.uniformity = ir_find_divergence_from(kernel, is_apart, scratch);
    }
}
