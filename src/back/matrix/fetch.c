/* Each word of AMD's layout is some word of NVIDIA's in some other lane. If that was loaded, this lane can load it for
 * itself, and repeat what little was computed from it.
 *
 *     scale = float(scales[row])    =>    scale = float(scales[the row that this word has in AMD's layout])
 */
#include "back/matrix/fetch.h"
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "back/matrix/rejoin.h"

/* Beyond this many operations on each word, converting the result is cheaper. */
enum { MAX_FACTOR_OPERATIONS = 4, MAX_SUM_OPERATIONS = 10, SLICE_BYTES = 16 };

Tile tile_of_args(const Tile *tile, uint32_t index)
{
    Tile args = *tile;
    for (uint32_t i = 0; i < tile->count; i++)
        args.words[i] = ir_arg(tile->words[i], index);
    return args;
}

IrInst tile_common_operation(const Tile *tile)
{
    IrInst model = *tile->words[0];
    for (uint32_t i = 1; i < tile->count; i++) {
        model.flags &= tile->words[i]->flags;
        if (model.op == IR_LOAD)
            model.as.memory.align = MIN(model.as.memory.align, tile->words[i]->as.memory.align);
    }
    return model;
}

static bool is_uniform(const Fetcher *f, const Tile *tile)
{
    for (uint32_t i = 0; i < tile->count; i++)
        if (tile->words[i]->type != tile->words[0]->type ||
            !whole_is_uniform(f->wholeness, tile->words[i], f->maker->site.before->block))
            return false;
    return true;
}

/* Another lane cannot reach private memory. Global memory is far slower word by word, from shuffled addresses. */
static bool can_repeat(Fetcher *f, IrInst *load, const IrInst *first)
{
    if (load->op != IR_LOAD)
        return false;
    IrType space = ir_arg(first, 0)->type;
    if (load->flags & IR_VOLATILE || load->type != first->type || ir_arg(load, 0)->type != space ||
        f->sweep->epochs[load->id] != f->sweep->epochs[first->id] || !whole_block(f->wholeness, load->block))
        return false;
    if (space == IR_PTR_SHARED)
        return true;
    bool is_shared_by_lanes =
        f->addresses.is_tiled[ir_arg(load, 0)->id] || space == IR_PTR_GLOBAL || space == IR_PTR_CONSTANT;
    return is_shared_by_lanes && space != IR_PTR_PRIVATE && !address_needs_shuffle(&f->addresses, load);
}

static bool can_fetch(Fetcher *f, const Tile *tile, int *operations)
{
    const IrInst *first = tile->words[0];
    if (is_uniform(f, tile))
        return ir_type_bits(first->type) <= 64;
    for (uint32_t i = 0; i < tile->count; i++)
        if (first->op == IR_LOAD ? !can_repeat(f, tile->words[i], first) : !same_operation(tile->words[i], first))
            return false;
    if (first->op == IR_LOAD)
        return true;
    *operations -= first->op != IR_BITCAST && first->op != IR_ZEXT;
    if (*operations < 0 || !ir_op_is(first, OP_PURE) || !first->arg_count || first->arg_count > MOST_ARGS)
        return false;
    for (uint32_t i = 0; i < first->arg_count; i++) {
        Tile args = tile_of_args(tile, i);
        if (!can_fetch(f, &args, operations))
            return false;
    }
    return true;
}

bool fetch_is_possible(Fetcher *f, const Tile *tile)
{
    int operations = tile->form == FORM_SUMS ? MAX_SUM_OPERATIONS : MAX_FACTOR_OPERATIONS;
    return tile->form != FORM_HALF_SUMS && can_fetch(f, tile, &operations);
}

bool fetch_is_scattered(Fetcher *f, const Tile *tile)
{
    IrInst *word = tile->words[0];
    return word->op == IR_LOAD && fetch_is_possible(f, tile) && !address_fills_slice(&f->addresses, word) &&
           address_needs_shuffle(&f->addresses, word);
}

/* Knowing where in its slice a word lies lets the loads of a line become one. */
static uint32_t alignment_along(Fetcher *f, const Tile *loads, const Route *route, uint32_t align)
{
    uint64_t places = 0;
    for (uint32_t i = 0; i < loads->count; i++)
        if (!address_fills_slice(&f->addresses, loads->words[i]))
            return align;
    EACH_LANE(lane)
        places |= route->sources.of[lane];
    return expand_align_at(SLICE_BYTES, 4 * places);
}

/* The load is made as late as memory stays the same, since AMD's layout may take more registers. */
static IrInst *repeat_load(Fetcher *f, const Tile *loads, const Route *route, IrInst model)
{
    Epoch *epoch = f->sweep->epochs[model.id];
    Site site = f->maker->site;
    if (epoch != f->sweep->epoch)
        f->maker->site = site_before(epoch->closer);
    IrInst *address = address_along(&f->addresses, loads->words, loads->count, route);
    model.as.memory.align = alignment_along(f, loads, route, model.as.memory.align);
    uint32_t first_new_id = f->maker->fn->value_ids;
    IrInst *load = make_like(f->maker, &model, &address, epoch);
    f->loads_for_sums += loads->form == FORM_SUMS && load->id >= first_new_id;
    f->maker->site = site;
    epoch->is_read_across |= !legal_is_unchanging(load);
    for (uint32_t i = 0; i < loads->count; i++)
        f->is_repeated[loads->words[i]->id] = true;
    return load;
}

static IrInst *fetch_word(Fetcher *f, const Tile *tile, const Route *route)
{
    if (is_uniform(f, tile))
        return make_choice(f->maker, tile->words, &route->picks);
    if (tile->words[0]->op == IR_LOAD)
        return repeat_load(f, tile, route, tile_common_operation(tile));
    IrInst model = tile_common_operation(tile), *args[MOST_ARGS];
    for (uint32_t i = 0; i < model.arg_count; i++) {
        Tile of_args = tile_of_args(tile, i);
        args[i] = fetch_word(f, &of_args, route);
    }
    return make_like(f->maker, &model, args, NULL);
}

/* Transposed factors. */

/* If each word joins two loads of halves, lists those of the low halves and then those of the high ones. */
static bool find_halves(Fetcher *f, const Tile *tile, Tile *loads)
{
    *loads = (Tile){tile->form, 2 * tile->count, {0}, false};
    for (uint32_t i = 0; i < tile->count; i++)
        if (!joins_halves(tile->words[i], &loads->words[i], &loads->words[tile->count + i]))
            return false;
    for (uint32_t i = 0; i < loads->count; i++)
        if (!can_repeat(f, loads->words[i], loads->words[0]) || !address_splits_words(&f->addresses, loads->words[i]))
            return false;
    return true;
}

/* The lanes of two neighbouring lines need the two halves of the same two words. Each loads one, and they trade. */
static IrInst *fetch_transposed(Fetcher *f, const Tile *loads, Route route)
{
    IrInst model = tile_common_operation(loads);
    unsigned line_bit = 0;
    while (!(route.sources.of[1u << line_bit] & QUAD))
        line_bit++;
    EACH_LANE(lane) {
        route.picks.of[lane] += route.sources.of[lane] & QUAD ? loads->count / 2 : 0;
        route.sources.of[lane] &= ~(uint64_t)QUAD;
    }
    model.type = IR_I32;
    model.as.memory.align = 4;
    return layout_swap_halves(f->maker, repeat_load(f, loads, &route, model), line_bit);
}

Tile fetch_tile(Fetcher *f, const Tile *tile)
{
    Tile result = {tile->form, layout_word_count(f->generation, tile), {0}, false}, halves;
    bool is_transposed = tile->form != FORM_SUMS && find_halves(f, tile, &halves);
    for (uint32_t i = 0; i < result.count; i++) {
        Route route = layout_route(f->generation, tile, i);
        result.words[i] = is_transposed ? fetch_transposed(f, &halves, route) : fetch_word(f, tile, &route);
    }
    return result;
}

/* What is left. */

static bool needs_tidying(const Fetcher *f, const IrInst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->id < f->sweep->value_count &&
           !f->is_repeated[inst->id] && f->addresses.is_tiled[ir_arg(inst, 0)->id];
}

void fetch_tidy_addresses(Fetcher *f)
{
    Route in_place = {{{0}}, {{0}}};
    EACH_LANE(lane)
        in_place.sources.of[lane] = lane;
    IR_EACH_BLOCK(block, f->maker->fn) {
        /* Registers are dear in an inner loop, so nothing more is made to last through one. */
        const IrLoop *loop = ir_loop_of(f->maker->loops, block);
        const void *scope = &f->wholeness->is_whole[block->id];
        IR_EACH_INST(inst, block) {
            if (!whole_block(f->wholeness, block) || !needs_tidying(f, inst))
                continue;
            f->maker->site = (Site){inst, scope, loop && loop->has_inner_loop};
            ir_set_arg(inst, 0, address_along(&f->addresses, &inst, 1, &in_place));
        }
    }
}
