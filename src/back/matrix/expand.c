/* Gives each bundle a twin in AMD's layout, and converts a twin back only for the instructions that still need the
 * original. A twin's operands are other twins, or are fetched, or else are converted. */
#include "back/legalize/graph.h"
#include "back/legalize/legalize.h"
#include "back/matrix/bundles.h"
#include "back/matrix/fetch.h"
#include "back/matrix/matrix.h"
#include "back/matrix/rejoin.h"
#include "middle/opt/opt.h"

/* Limits on the registers that are spent to save instructions. */
enum { MAX_EARLY_RESULTS = 8, MAX_RELATED = 64, MAX_WORDS_THROUGH_LOOP = 64 };
/* Of sums and their scales. GFX11 leaves less room, since its factors are twice as large. */
static const uint32_t max_words_of_sums[GENERATION_COUNT] = {[GFX11] = 80, [GFX12] = 96};

/* A factor that is no bundle's, with its twin. */
typedef struct Factor Factor;
struct Factor {
    Tile tile, twin;
    const IrBlock *block; /* where the twin may be used; NULL for phis, which serve wherever the originals do */
    Factor *next;
};

/* Phis whose twins still lack their arguments. */
typedef struct {
    Tile tile, twin;
} OpenPhis;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    bool optimise;
    Wholeness wholeness;
    Maker maker;
    Sweep sweep;
    Fetcher fetcher;
    Bundles bundles;
    Map factors;
    VEC(OpenPhis) open_phis;
    uint32_t *words_through_loop; /* by loop: of the factors that it does not change */
    BundleVec ready;
    /* For the stretch of the block that is being expanded. */
    const void *stretch;
    uint32_t first_load; /* the fetcher's count of loads at its start */
} Expander;

/* Operands. */

static Tile twin_phis(Expander *x, const Tile *tile)
{
    const IrInst *model = tile->words[0];
    Tile twin = {tile->form, layout_word_count(x->fetcher.generation, tile), {0}, false};
    for (uint32_t i = twin.count; i--;) {
        twin.words[i] = ir_phi(model->block, model->type, model->loc);
        twin.words[i]->flags |= IR_DIVERGENT;
    }
    VEC_PUSH(x->scratch, &x->open_phis, ((OpenPhis){*tile, twin}));
    return twin;
}

static bool are_phis(const Expander *x, const Tile *tile)
{
    for (uint32_t i = 0; i < tile->count; i++)
        if (tile->words[i]->op != IR_PHI || tile->words[i]->block != tile->words[0]->block)
            return false;
    return whole_entry(&x->wholeness, tile->words[0]->block);
}

static Tile fetch_or_convert(Expander *x, const Tile *tile)
{
    if (x->optimise && fetch_is_possible(&x->fetcher, tile))
        return fetch_tile(&x->fetcher, tile);
    return layout_to_amd(&x->maker, x->fetcher.generation, *tile);
}

/* GFX11's factors take twice the registers, so only so many are prepared ahead of a loop. */
static bool must_stay_small(Expander *x, const Tile *tile)
{
    const IrLoop *loop = ir_loop_of(x->maker.loops, x->maker.site.before->block);
    uint32_t words = layout_word_count(x->fetcher.generation, tile);
    if (!loop || words == tile->count || ir_loop_contains(x->maker.loops, loop, tile->words[0]->block))
        return false;
    return (x->words_through_loop[loop->index] += words) > MAX_WORDS_THROUGH_LOOP;
}

static Tile twin_of_factor(Expander *x, const Tile *tile)
{
    const IrBlock *block = x->maker.site.before->block;
    uint64_t key = hash_mix(tile->words[0]->id, tile->words[1]->id);
    for (const Factor *known = map_get(&x->factors, key); known; known = known->next)
        if (same_tile(&known->tile, tile) && (!known->block || known->block == block))
            return known->twin;
    Factor factor = {*tile, *tile, block, map_get(&x->factors, key)};
    if (x->optimise && are_phis(x, tile)) {
        factor.twin = twin_phis(x, tile);
        factor.block = NULL;
    } else if (must_stay_small(x, tile)) {
        x->maker.site.stays_in_loop = true;
        factor.twin = layout_to_amd(&x->maker, x->fetcher.generation, *tile);
        x->maker.site.stays_in_loop = false;
    } else {
        factor.twin = fetch_or_convert(x, tile);
    }
    *map_slot(x->scratch, &x->factors, key) = arena_copy(x->scratch, &factor, sizeof factor);
    return factor.twin;
}

static Tile twin_of(Expander *x, const Tile *tile)
{
    if (tile->form == FORM_A || tile->form == FORM_B)
        return twin_of_factor(x, tile);
    const Bundle *bundle = bundle_of(&x->bundles, tile);
    return bundle ? bundle->twin : fetch_or_convert(x, tile);
}

/* Twins. */

/* `count` words from `first` on, with zeros where the tile has none, and anything after them. */
static IrInst *pack(Expander *x, IrType type, const Tile *tile, uint32_t first, uint32_t count)
{
    IrInst *words[MOST_TILE_WORDS], model = {.op = IR_PACK, .type = type, .arg_count = ir_type_bits(type) / 32};
    for (uint32_t i = 0; i < model.arg_count; i++) {
        IrInst *word = first + i < tile->count ? tile->words[first + i] : ir_const(x->fn, IR_I32, 0);
        words[i] = i < count ? word : ir_undef(x->fn, IR_I32);
    }
    return make_like(&x->maker, &model, words, NULL);
}

static Tile multiply(Expander *x, const Product *product)
{
    const IrInst *mma = product->halves[0];
    Tile left = product->a, right = product->b;
    /* A lane's words of two slices are still a known distance apart, so one instruction can load both. */
    left.interleaves = right.interleaves =
        left.count > 2 && (fetch_is_scattered(&x->fetcher, &left) || fetch_is_scattered(&x->fetcher, &right));
    left = twin_of(x, &left);
    right = twin_of(x, &right);
    Tile sums = twin_of(x, &product->addend);
    IrBuilder b = ir_builder_before(x->maker.site.before);
    b.loc = mma->loc;
    IrType type = ir_matrix_factor_type(mma->as.index);
    uint32_t depth = ir_type_bits(type) / 32 / (x->fetcher.generation == GFX12 ? 2 : 1);
    IrInst *result = pack(x, IR_WORDS8, &sums, 0, sums.count);
    for (uint32_t first = 0; first < left.count; first += depth) {
        IrInst *rows = pack(x, type, &left, first, depth), *columns = pack(x, type, &right, first, depth);
        result = ir_build(&b, IR_MATRIX, IR_WORDS8, 3, (IrInst *[]){rows, columns, result});
        result->as = mma->as;
    }
    for (uint32_t i = 0; i < sums.count; i++) {
        sums.words[i] = ir_extract(&b, IR_I32, result, i);
        sums.words[i]->flags |= IR_DIVERGENT;
    }
    return sums;
}

static Tile work_on_each_element(Expander *x, const Tile *tile)
{
    IrInst model = tile_common_operation(tile), *args[MOST_ARGS] = {ir_arg(&model, 0)};
    Tile operands[MOST_ARGS], twin = {tile->form, layout_word_count(x->fetcher.generation, tile), {0}, false};
    uint32_t first = model.op == IR_SELECT; /* its condition is the same everywhere */
    for (uint32_t i = first; i < model.arg_count; i++) {
        Tile originals = tile_of_args(tile, i);
        operands[i] = twin_of(x, &originals);
    }
    for (uint32_t word = 0; word < twin.count; word++) {
        for (uint32_t i = first; i < model.arg_count; i++)
            args[i] = operands[i].words[word];
        twin.words[word] = make_like(&x->maker, &model, args, NULL);
    }
    return twin;
}

static bool try_twin(Expander *x, Bundle *bundle)
{
    const Product *product = bundle->product;
    IrBlock *block = x->sweep.cursor->block;
    if (!bundle->is_wanted || bundle->twin.count || bundle->tile.words[0]->block != block)
        return false;
    if (product && !sweep_pull(&x->sweep, product->halves, COUNT_OF(product->halves)))
        return false;
    if (!sweep_pull(&x->sweep, bundle->tile.words, bundle->tile.count))
        return false;
    x->maker.site = (Site){x->sweep.cursor, x->stretch, false};
    bundle->twin = product ? multiply(x, product) : work_on_each_element(x, &bundle->tile);
    bundle->marker = make_marker(x->sweep.cursor);
    return true;
}

/* What is done to a result follows it at once, which frees its registers. */
static bool try_twin_and_users(Expander *x, Bundle *first)
{
    if (!try_twin(x, first))
        return false;
    VEC_PUSH(x->scratch, &x->ready, first);
    while (x->ready.count) {
        const Bundle *bundle = VEC_POP(&x->ready);
        for (uint32_t i = 0; i < bundle->users.count; i++)
            if (!bundle->users.items[i]->product && try_twin(x, bundle->users.items[i]))
                VEC_PUSH(x->scratch, &x->ready, bundle->users.items[i]);
    }
    return true;
}

/* Whether its result takes registers of its own for a while, rather than those of its addend. */
static bool starts_a_sum(const Expander *x, const Bundle *results)
{
    for (uint32_t i = 0; i < results->users.count; i++)
        if (!results->users.items[i]->product)
            return false;
    return !bundle_of(&x->bundles, &results->product->addend);
}

/* Factors take many registers, so all the products of one are made before the next is loaded. */
static void finish_related(Expander *x, const Product *product)
{
    unsigned early_results = 0;
    for (unsigned i = 0; i < MAX_RELATED && early_results < MAX_EARLY_RESULTS && (product = product->next_related);
         i++) {
        Bundle *results = x->bundles.all.items[product->index];
        if (try_twin_and_users(x, results))
            early_results += starts_a_sum(x, results);
    }
}

static uint32_t carried_words(const Expander *x, const IrBlock *block)
{
    const IrLoop *loop = ir_loop_of(x->maker.loops, block);
    uint32_t words = 0;
    if (loop)
        IR_EACH_PHI(phi, loop->header)
            words += phi->id >= x->bundles.value_count;
    return words;
}

/* A scale that served two words of NVIDIA's layout takes up to eight of AMD's, and merging its load with the next
 * products' doubles that. Where registers are short, a warp_sync keeps the loads apart, and nothing is shared across.
 */
static void end_stretch_if_full(Expander *x)
{
    uint32_t loads = x->fetcher.loads_for_sums - x->first_load;
    if (!loads || carried_words(x, x->sweep.cursor->block) + 2 * loads < max_words_of_sums[x->fetcher.generation])
        return;
    IrBuilder b = ir_builder_before(x->sweep.cursor);
    x->stretch = ir_build(&b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    x->first_load = x->fetcher.loads_for_sums;
}

static void pin(Expander *x, const Tile *tile, bool is_pinned)
{
    for (uint32_t i = 0; i < tile->count; i++)
        x->sweep.is_pinned[tile->words[i]->id] = is_pinned;
}

static void make_twins_in(Expander *x, IrBlock *block)
{
    const Product *latest = NULL;
    x->stretch = block;
    x->first_load = x->fetcher.loads_for_sums;
    sweep_start(&x->sweep, block);
    while (x->sweep.cursor) {
        Bundle *bundle = x->bundles.owners[x->sweep.cursor->id];
        const Product *product = bundle ? bundle->product : NULL;
        if (!bundle) {
            sweep_advance(&x->sweep);
        } else if (latest && (product ? latest->next_related != product : !latest->next_related)) {
            finish_related(x, latest);
            end_stretch_if_full(x);
            latest = NULL;
        } else if (try_twin_and_users(x, bundle)) {
            latest = product ? product : latest;
        } else {
            ASSERT(!product);
            pin(x, &bundle->tile, false);
            bundle_dissolve(&x->bundles, bundle);
        }
    }
}

/* A factor's arguments may be phis too, so the list can grow. */
static void close_phis(Expander *x)
{
    for (uint32_t at = 0; at < x->open_phis.count; at++) {
        OpenPhis phis = x->open_phis.items[at];
        const IrBlockVec *preds = &phis.tile.words[0]->block->preds;
        for (uint32_t i = 0; i < preds->count; i++) {
            Tile args = tile_of_args(&phis.tile, i);
            x->maker.site = site_before(preds->items[i]->last);
            args = twin_of(x, &args);
            for (uint32_t word = 0; word < args.count; word++)
                ir_add_arg(x->fn, phis.twin.words[word], args.words[word]);
        }
    }
}

static void make_twins(Expander *x)
{
    for (uint32_t i = 0; i < x->bundles.all.count; i++) {
        Bundle *bundle = x->bundles.all.items[i];
        if (!bundle->is_wanted)
            continue;
        pin(x, &bundle->tile, true);
        if (bundle->tile.words[0]->op == IR_PHI)
            bundle->twin = twin_phis(x, &bundle->tile);
    }
    IR_EACH_BLOCK(block, x->fn)
        if (whole_block(&x->wholeness, block))
            make_twins_in(x, block);
    close_phis(x);
}

/* The way back. */

static uint32_t loop_depth(const Expander *x, const IrBlock *block)
{
    const IrLoop *loop = ir_loop_of(x->maker.loops, block);
    return loop ? loop->depth : 0;
}

/* The last of the whole blocks between the two that lie in the fewest loops. */
static IrBlock *block_for_conversion(const Expander *x, const IrBlock *definition, IrBlock *use)
{
    IrBlock *best = NULL;
    for (IrBlock *block = use;; block = ir_immediate_dominator(&x->wholeness.uniformity.dominators, block)) {
        if (whole_block(&x->wholeness, block) && (!best || loop_depth(x, block) < loop_depth(x, best)))
            best = block;
        if (block == definition)
            return best;
    }
}

/* `converted` remembers the result for each block. */
static const Tile *converted_for(Expander *x, const Bundle *bundle, const IrUse *use, Map *converted)
{
    const IrBlock *home = bundle->tile.words[0]->block;
    IrBlock *block = block_for_conversion(x, home, ir_use_block(use));
    void **known = map_slot(x->scratch, converted, block->id);
    if (!*known) {
        bool follows_twin = block == home && bundle->marker;
        x->maker.site =
            site_before(follows_twin ? bundle->marker : make_marker(make_block_start(&x->maker, block)->next));
        Tile tile = layout_to_nvidia(&x->maker, x->fetcher.generation, bundle->twin);
        *known = arena_copy(x->scratch, &tile, sizeof tile);
    }
    return *known;
}

static void convert_for_other_users(Expander *x, const Bundle *bundle)
{
    Map converted = {0};
    for (uint32_t i = 0; i < bundle->tile.count; i++) {
        IR_EACH_USE(use, bundle->tile.words[i]) {
            IrInst *user = use->user;
            if (user->id >= x->bundles.value_count || !x->bundles.owners[user->id])
                ir_set_arg(user, (uint32_t)(use - user->args), converted_for(x, bundle, use, &converted)->words[i]);
        }
    }
}

/* The pass. */

static bool is_matrix_work(const IrInst *inst)
{
    return inst->op == IR_MMA || inst->op == IR_TILE_LANE;
}

static bool has_matrix_work(const IrBlock *block)
{
    IR_EACH_INST(inst, block)
        if (is_matrix_work(inst))
            return true;
    return false;
}

/* Conversions need a place on each edge that enters or leaves a loop. */
static void split_loop_edges(IrFunc *fn, Arena *scratch)
{
    IrDominators dominators = ir_dominators(fn, scratch);
    IrLoops loops = ir_find_loops(&dominators, scratch);
    for (uint32_t at = 0; at < dominators.order.count; at++) {
        IrBlock *block = dominators.order.items[at];
        for (uint32_t i = 0; block->succs.count > 1 && i < block->succs.count; i++) {
            const IrBlock *target = block->succs.items[i];
            if (target->preds.count > 1 && ir_loop_of(&loops, target) != ir_loop_of(&loops, block))
                ir_split_edge(block, i);
        }
    }
    graph_order(fn, scratch);
}

static bool prepare(IrFunc *fn, Arena *scratch)
{
    bool has_work = false;
    IR_EACH_BLOCK(block, fn) {
        if (!has_matrix_work(block))
            continue;
        has_work = true;
        sweep_prune_syncs(block);
        for (IrInst *inst = block->first; inst; inst = inst->next)
            if (inst->op == IR_MMA)
                products_name_results(inst);
    }
    if (!has_work)
        return false;
    rejoin_halves(fn);
    split_loop_edges(fn, scratch);
    return true;
}

bool matrix_expand(IrFunc *fn, const PassContext *context)
{
    Arena *scratch = context->scratch;
    if (!prepare(fn, scratch))
        return false;
    Expander x = {fn, scratch, context->optimise, whole_find_blocks(fn, scratch), .sweep = sweep_new(fn, scratch)};
    x.maker = (Maker){fn, scratch, .loops = &x.wholeness.uniformity.loops};
    x.fetcher = (Fetcher){context->processor->generation,
                          &x.maker,
                          &x.wholeness,
                          &x.sweep,
                          addresses_new(&x.maker, &x.wholeness),
                          ARENA_ARRAY(scratch, bool, fn->value_ids),
                          0};
    x.words_through_loop = ARENA_ARRAY(scratch, uint32_t, x.maker.loops->all.count);
    ProductVec products = {0};
    IR_EACH_BLOCK(block, fn)
        if (has_matrix_work(block))
            products_find(&x.sweep, block, x.optimise, &products);
    x.bundles = bundles_find(fn, &x.wholeness, &products, x.optimise, scratch);
    make_twins(&x);
    fetch_tidy_addresses(&x.fetcher);
    for (uint32_t i = 0; i < x.bundles.all.count; i++)
        if (x.bundles.all.items[i]->is_wanted)
            convert_for_other_users(&x, x.bundles.all.items[i]);
    sweep_guard_epochs(&x.sweep);
    opt_remove_dead_code(fn, context);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_TILE_LANE)
                inst->op = IR_LANE_ID;
    pass_run(context, legalize_graph, fn);
    return true;
}
