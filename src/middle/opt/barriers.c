/* Builds named barriers from what the hardware has: one barrier, for the whole block, which counts no votes.
 *
 * A barrier for part of a block is a word of shared memory, which one lane of each warp updates for all:
 *
 *     31      26 25         15 14         5 4       0
 *     | round   | last votes  | votes      | warps   |
 *
 * The last warp to arrive starts the next round, and those that wait watch for that. */
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { VOTES_SHIFT = 5, LAST_VOTES_SHIFT = 15, ROUND_SHIFT = 26, WARP_LANES = 32 };

typedef struct {
    IrModule *module;
    IrGlobal *states, *total; /* made when first needed */
    uint64_t announced;       /* a bit for each barrier that the current function arrives at without waiting */
} Barriers;

/* One barrier while it is built. */
typedef struct {
    IrBuilder b;
    IrInst *mask; /* NULL if it is aligned */
} Site;

static IrInst *word(const Site *site, uint32_t bits)
{
    return ir_const(site->b.fn, IR_I32, bits);
}

static IrInst *shared_words(Barriers *barriers, IrFunc *fn, IrGlobal **variable, const char *name, uint32_t count)
{
    if (!*variable) {
        *variable = ir_add_global(barriers->module, name, IR_PTR_SHARED);
        (*variable)->loc = fn->loc;
        (*variable)->size = 4 * (uint64_t)count;
        (*variable)->align = count > 1 ? 8 : 4;
    }
    return ir_global_address(fn, *variable);
}

static IrInst *bits_between(Site *site, IrInst *state, uint32_t low, uint32_t end)
{
    return ir_binary_const(&site->b, IR_AND, ir_binary_const(&site->b, IR_LSHR, state, low), low_mask(end - low));
}

static void hardware_barrier(Site *site)
{
    ir_among(ir_build(&site->b, IR_BARRIER, IR_VOID, 0, NULL), site->mask);
}

static void gather_warp(Site *site)
{
    if (!site->mask)
        ir_build(&site->b, IR_CONVERGE, IR_VOID, 0, NULL);
    ir_among(ir_build(&site->b, IR_WARP_SYNC, IR_VOID, 0, NULL), site->mask);
}

static IrInst *ballot(Site *site, IrInst *vote)
{
    return ir_among(ir_convert(&site->b, IR_BALLOT, IR_I32, vote), site->mask);
}

/* What is built next runs in that lane alone. Returns the block where the others go on. */
static IrBlock *single_out(Site *site, IrInst *lane)
{
    IrBuilder *b = &site->b;
    IrInst *is_chosen = ir_compare(b, IR_EQUAL, ir_build(b, IR_LANE_ID, IR_I32, 0, NULL), lane);
    IrBlock *rest = ir_split_block(b->before), *alone = ir_add_block(b->fn, b->block);
    b->before = NULL;
    ir_branch(b, is_chosen, alone, rest);
    b->block = alone;
    return rest;
}

static void rejoin(Site *site, IrBlock *rest)
{
    ir_jump(&site->b, rest);
    site->b.block = rest;
    site->b.before = rest->first;
}

static IrBlock *start_loop(Site *site)
{
    IrBlock *loop = ir_add_block(site->b.fn, site->b.block);
    ir_jump(&site->b, loop);
    return site->b.block = loop;
}

static void end_loop(Site *site, IrInst *goes_on)
{
    IrBlock *after = ir_add_block(site->b.fn, site->b.block);
    ir_branch(&site->b, goes_on, site->b.block, after);
    site->b.block = after;
}

static IrInst *peek(Site *site, IrInst *address)
{
    return ir_make_relaxed(ir_load(&site->b, IR_I32, address, 4));
}

static IrInst *count_in_block(Barriers *barriers, Site *site, IrInst *vote)
{
    IrBuilder *b = &site->b;
    IrInst *total = shared_words(barriers, b->fn, &barriers->total, "__barrier_votes", 1);
    hardware_barrier(site); /* until every warp has read the last total */
    ir_make_relaxed(ir_store(b, total, word(site, 0), 4));
    hardware_barrier(site);
    IrInst *votes = ballot(site, vote);
    IrBlock *rest = single_out(site, ir_unary(b, IR_CTZ, votes));
    ir_atomic(b, IR_ATOMIC_ADD, IR_SCOPE_BLOCK, total, ir_unary(b, IR_POPCOUNT, votes), NULL);
    rejoin(site, rest);
    hardware_barrier(site);
    return ir_load(b, IR_I32, total, 4);
}

/* Counts one warp in, and returns the state that it found. */
static IrInst *arrive(Site *site, IrInst *address, IrInst *threads, IrInst *votes)
{
    IrBuilder *b = &site->b;
    IrInst *guess = peek(site, address), *state = ir_phi(start_loop(site), IR_I32, b->loc);
    IrInst *warps = ir_binary_const(b, IR_ADD, bits_between(site, state, 0, VOTES_SHIFT), 1);
    IrInst *is_early = ir_compare(b, IR_LESS, ir_binary_const(b, IR_MUL, warps, WARP_LANES), threads);
    IrInst *step = ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_SHL, votes, VOTES_SHIFT), 1);
    IrInst *all_votes = ir_binary(b, IR_ADD, bits_between(site, state, VOTES_SHIFT, LAST_VOTES_SHIFT), votes);
    IrInst *round = ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_OR, state, low_mask(ROUND_SHIFT)), 1);
    IrInst *opened = ir_binary(b, IR_OR, round, ir_binary_const(b, IR_SHL, all_votes, LAST_VOTES_SHIFT));
    IrInst *updated = ir_select(b, is_early, ir_binary(b, IR_ADD, state, step), opened);
    IrInst *found = ir_atomic(b, IR_ATOMIC_CAS, IR_SCOPE_BLOCK, address, updated, state);
    end_loop(site, ir_compare(b, IR_NOT_EQUAL, found, state));
    ir_add_arg(b->fn, state, guess);
    ir_add_arg(b->fn, state, found);
    return found;
}

static IrInst *await_next_round(Site *site, IrInst *address, IrInst *found)
{
    IrBuilder *b = &site->b;
    start_loop(site);
    ir_build(b, IR_SLEEP, IR_VOID, 0, NULL);
    IrInst *state = peek(site, address);
    end_loop(site, ir_compare(b, IR_LESS, ir_binary(b, IR_XOR, state, found), word(site, 1u << ROUND_SHIFT)));
    return state;
}

/* Returns the count of votes, or NULL if nothing needs it. */
static IrInst *meet_in_memory(Barriers *barriers, Site *site, const IrInst *barrier, IrInst *threads)
{
    IrBuilder *b = &site->b;
    IrInst *states = shared_words(barriers, b->fn, &barriers->states, "__named_barriers", IR_NAMED_BARRIERS);
    IrInst *address = ir_binary(b, IR_PTRADD, states, ir_binary_const(b, IR_SHL, ir_arg(barrier, 0), 2));
    gather_warp(site);
    ir_fence(b, IR_SCOPE_BLOCK, IR_ORDER_RELEASE);
    IrInst *votes = barrier->uses ? ir_unary(b, IR_POPCOUNT, ballot(site, ir_arg(barrier, 2))) : word(site, 0);
    IrInst *leader = ir_unary(b, IR_CTZ, ballot(site, ir_const(b->fn, IR_I1, 1)));
    IrBlock *rest = single_out(site, leader);
    IrInst *state = arrive(site, address, threads, votes);
    if (barrier->as.index == IR_ARRIVE_AND_WAIT)
        state = await_next_round(site, address, state);
    rejoin(site, rest);
    if (barrier->as.index == IR_ARRIVE_AND_WAIT) {
        gather_warp(site);
        ir_fence(b, IR_SCOPE_BLOCK, IR_ORDER_ACQUIRE);
    }
    if (!barrier->uses)
        return NULL;
    IrInst *seen = ir_phi(rest, IR_I32, b->loc);
    ir_add_arg(b->fn, seen, word(site, 0));
    ir_add_arg(b->fn, seen, state);
    return bits_between(site, ir_among(ir_binary(b, IR_SHUFFLE, seen, leader), site->mask), LAST_VOTES_SHIFT,
                        ROUND_SHIFT);
}

static IrInst *block_size(Site *site)
{
    IrInst *size = word(site, 1);
    for (uint32_t axis = 0; axis < 3; axis++) {
        IrInst *length = ir_build(&site->b, IR_BLOCK_DIM, IR_I32, 0, NULL);
        length->as.index = axis;
        size = ir_binary(&site->b, IR_MUL, size, length);
    }
    return size;
}

/* None if the number is not known. */
static uint64_t bit_for(const IrInst *barrier)
{
    const IrInst *number = ir_arg(barrier, 0);
    return number->op == IR_CONST && number->as.bits < IR_NAMED_BARRIERS ? (uint64_t)1 << number->as.bits : 0;
}

/* A barrier for the whole block is the hardware's, whatever its number, unless some warps only arrive at it. */
static void expand(Barriers *barriers, IrInst *barrier)
{
    Site site = {ir_builder_before(barrier), ir_named_lanes(barrier)};
    IrInst *votes = NULL;
    if (!ir_is_const(ir_arg(barrier, 1), 0))
        votes = meet_in_memory(barriers, &site, barrier, ir_arg(barrier, 1));
    else if (barriers->announced & bit_for(barrier))
        votes = meet_in_memory(barriers, &site, barrier, block_size(&site));
    else if (barrier->uses)
        votes = count_in_block(barriers, &site, ir_arg(barrier, 2));
    else
        hardware_barrier(&site);
    if (votes)
        ir_replace_uses(barrier, votes);
    ir_remove(barrier);
}

/* Shared memory starts with any contents. Every function that has such a barrier is part of its kernel by now. */
static void clear_states(IrFunc *kernel, IrInst *states)
{
    IrInst *start = kernel->first->first;
    while (start->op == IR_ALLOCA)
        start = start->next;
    Site site = {ir_builder_before(start), NULL};
    site.b.loc = kernel->loc;
    IrBlock *rest = single_out(&site, word(&site, 0));
    for (uint32_t offset = 0; offset < states->as.global->size; offset += 8)
        ir_make_relaxed(ir_store(&site.b, opt_offset_address(&site.b, states, offset), ir_const(kernel, IR_I64, 0), 8));
    rejoin(&site, rest);
    hardware_barrier(&site);
}

static bool expand_function(Barriers *barriers, IrFunc *fn, Arena *scratch)
{
    IrInstVec found = {0};
    barriers->announced = 0;
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_NAMED_BARRIER)
                VEC_PUSH(scratch, &found, inst);
            if (inst->op == IR_NAMED_BARRIER && inst->as.index == IR_ARRIVE_ONLY)
                barriers->announced |= bit_for(inst);
        }
    }
    if (!found.count)
        return false;
    opt_gather_allocas(fn);
    while (found.count)
        expand(barriers, VEC_POP(&found));
    IrInst *states = fn->is_kernel && barriers->states ? ir_global_address(fn, barriers->states) : NULL;
    if (states && states->uses)
        clear_states(fn, states);
    return true;
}

bool opt_expand_barriers(IrModule *module, const PassContext *context)
{
    Barriers barriers = {.module = module};
    bool changed = false;
    for (uint32_t i = 0; i < module->funcs.count; i++)
        changed |= expand_function(&barriers, module->funcs.items[i], context->scratch);
    return changed;
}
