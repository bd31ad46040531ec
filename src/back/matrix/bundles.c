/* Follows each product's result through the operations that treat all its words alike, and keeps the paths that pay.
 *
 *     for (...)
 *         sum[i] += float(product[i]) * scale[i];     kept: this sums several tiles, so one conversion serves for all
 *     out[i] = expf(sum[i]);                          not kept: it would only put the conversion off
 */
#include "back/matrix/bundles.h"
#include "back/matrix/fetch.h"

static Bundle *owner_of(const Bundles *bundles, const IrInst *value)
{
    return value->id < bundles->value_count ? bundles->owners[value->id] : NULL;
}

Bundle *bundle_of(const Bundles *bundles, const Tile *tile)
{
    Bundle *bundle = owner_of(bundles, tile->words[0]);
    return bundle && same_tile(&bundle->tile, tile) ? bundle : NULL;
}

void bundle_dissolve(Bundles *bundles, Bundle *bundle)
{
    bundle->is_wanted = false;
    for (uint32_t i = 0; i < bundle->tile.count; i++)
        bundles->owners[bundle->tile.words[i]->id] = NULL;
}

static Bundle *add_bundle(Bundles *bundles, const Tile *tile)
{
    Bundle *bundle = ARENA_NEW(bundles->scratch, Bundle);
    bundle->tile = *tile;
    for (uint32_t i = 0; i < tile->count; i++)
        bundles->owners[tile->words[i]->id] = bundle;
    VEC_PUSH(bundles->scratch, &bundles->all, bundle);
    return bundle;
}

static bool treats_halves_alike(const IrInst *inst)
{
    return inst->op == IR_SELECT || (inst->op >= IR_HALF2_ADD && inst->op <= IR_HALF2_MAX);
}

static bool works_on_each_element(const Bundles *bundles, const IrInst *inst, Form form)
{
    if (ir_type_bits(inst->type) != 32)
        return false;
    if (inst->op == IR_PHI)
        return whole_entry(bundles->wholeness, inst->block);
    if (!ir_op_is(inst, OP_PURE) || inst->arg_count > MOST_ARGS || !whole_block(bundles->wholeness, inst->block))
        return false;
    for (uint32_t i = inst->op == IR_SELECT; i < inst->arg_count; i++)
        if (ir_type_bits(ir_arg(inst, i)->type) != 32)
            return false;
    if (inst->op == IR_SELECT && !whole_is_uniform(bundles->wholeness, ir_arg(inst, 0), inst->block))
        return false;
    return form == FORM_SUMS || treats_halves_alike(inst);
}

static bool can_exchange(const IrInst *inst, uint32_t index)
{
    return index < 2 && (ir_op_is(inst, OP_COMMUTES) || inst->op == IR_FMA || inst->op == IR_HALF2_FMA);
}

static bool is_among(const Tile *tile, const IrInst *inst)
{
    for (uint32_t i = 0; i < tile->count; i++)
        if (tile->words[i] == inst)
            return true;
    return false;
}

/* A user of `word`, not yet in `users`, that does with it what the first of those does with its argument `index`. */
static IrInst *find_alike(const Bundles *bundles, const Tile *users, uint32_t index, const IrInst *word)
{
    const IrInst *model = users->words[0];
    IR_EACH_USE(use, word) {
        IrInst *user = use->user;
        uint32_t at = (uint32_t)(use - user->args);
        if (user->block != model->block || !same_operation(user, model) || owner_of(bundles, user) ||
            is_among(users, user) || (model->op == IR_SELECT && ir_arg(user, 0) != ir_arg(model, 0)))
            continue;
        if (at == index || (can_exchange(user, at) && can_exchange(user, index)))
            return user;
    }
    return NULL;
}

static void exchange_args(IrInst *inst)
{
    IrInst *first = ir_arg(inst, 0);
    ir_set_arg(inst, 0, ir_arg(inst, 1));
    ir_set_arg(inst, 1, first);
}

/* Makes a bundle of `first` and the like users of the other words, if all have one. */
static void try_users(Bundles *bundles, const Tile *tile, IrInst *first)
{
    Tile users = {tile->form, 1, {first}, false};
    uint32_t index = 0;
    while (ir_arg(first, index) != tile->words[0])
        index++;
    for (uint32_t i = 1; i < tile->count; i++) {
        uint32_t same = 0;
        while (tile->words[same] != tile->words[i])
            same++;
        IrInst *user = same < i ? users.words[same] : find_alike(bundles, &users, index, tile->words[i]);
        if (!user)
            return;
        users.words[users.count++] = user;
    }
    for (uint32_t i = 1; i < tile->count; i++)
        if (ir_arg(users.words[i], index) != tile->words[i])
            exchange_args(users.words[i]);
    add_bundle(bundles, &users);
}

static void follow(Bundles *bundles, const Tile *tile, IrInstVec *users)
{
    users->count = 0;
    IR_EACH_USE(use, tile->words[0])
        VEC_PUSH(bundles->scratch, users, use->user);
    for (uint32_t i = 0; i < users->count; i++)
        if (!owner_of(bundles, users->items[i]) && works_on_each_element(bundles, users->items[i], tile->form))
            try_users(bundles, tile, users->items[i]);
}

static Bundle *operand_of(const Bundles *bundles, const Bundle *bundle, uint32_t index)
{
    Tile args = bundle->product ? bundle->product->addend : tile_of_args(&bundle->tile, index);
    return bundle_of(bundles, &args);
}

static uint32_t operand_count(const Bundle *bundle)
{
    return bundle->product ? 1 : bundle->tile.words[0]->arg_count;
}

static bool joins_tiles(const Bundles *bundles, const Bundle *bundle)
{
    const Bundle *first = NULL;
    for (uint32_t i = 0; bundle->tile.words[0]->op != IR_PHI && i < operand_count(bundle); i++) {
        const Bundle *operand = operand_of(bundles, bundle, i);
        if (first && operand && operand != first)
            return true;
        first = first ? first : operand;
    }
    return false;
}

static void want(const Bundles *bundles, Bundle *bundle, BundleVec *pending)
{
    if (!bundle->is_wanted)
        VEC_PUSH(bundles->scratch, pending, bundle);
    bundle->is_wanted = true;
}

static void keep_what_pays(Bundles *bundles)
{
    BundleVec pending = {0};
    for (uint32_t i = 0; i < bundles->all.count; i++)
        if (bundles->all.items[i]->product || joins_tiles(bundles, bundles->all.items[i]))
            want(bundles, bundles->all.items[i], &pending);
    while (pending.count) {
        Bundle *user = VEC_POP(&pending);
        for (uint32_t i = 0; i < operand_count(user); i++) {
            Bundle *operand = operand_of(bundles, user, i);
            if (operand) {
                VEC_PUSH(bundles->scratch, &operand->users, user);
                want(bundles, operand, &pending);
            }
        }
    }
    for (uint32_t i = 0; i < bundles->all.count; i++)
        if (!bundles->all.items[i]->is_wanted)
            bundle_dissolve(bundles, bundles->all.items[i]);
}

Bundles bundles_find(const IrFunc *fn, const Wholeness *wholeness, const ProductVec *products, bool follows,
                     Arena *scratch)
{
    Bundles bundles = {scratch, wholeness, fn->value_ids, ARENA_ARRAY(scratch, Bundle *, fn->value_ids), {0}};
    IrInstVec users = {0};
    for (uint32_t i = 0; i < products->count; i++) {
        const Product *product = products->items[i];
        Bundle *results = add_bundle(&bundles, &product->result);
        results->product = product;
        bundles.owners[product->halves[0]->id] = bundles.owners[product->halves[1]->id] = results;
    }
    for (uint32_t i = 0; follows && i < bundles.all.count; i++)
        follow(&bundles, &bundles.all.items[i]->tile, &users);
    keep_what_pays(&bundles);
    return bundles;
}
