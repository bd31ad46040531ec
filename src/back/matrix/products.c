/* Two products that share their A make one WMMA, which would otherwise be half wasted. The later one moves up.
 *
 *     x = mma(a, b, x);  c = load;  y = mma(a, c, y);    =>    c = load;  (x, y) = mma(a, (b, c), (x, y));
 */
#include "back/matrix/products.h"

enum { MAX_CANDIDATES = 32 };

typedef struct {
    Sweep *sweep;
    Map next_alike; /* by id: the next `mma` of the block that may have the same A */
    Map product_of; /* by id of an `mma` */
} Pairing;

static uint32_t sum_count(const IrInst *mma)
{
    return mma->as.index == IR_MATRIX_HALF_SUMS ? IR_MMA_SUMS / 2 : IR_MMA_SUMS;
}

void products_name_results(IrInst *mma)
{
    IrBuilder b = ir_builder_before(mma->next);
    IrUse *old_uses = mma->uses;
    IrInst *words[IR_MMA_SUMS], *whole = NULL;
    b.loc = mma->loc;
    for (uint32_t i = 0; i < IR_MMA_SUMS; i++)
        words[i] = i < sum_count(mma) ? ir_extract(&b, IR_I32, mma, i) : ir_undef(b.fn, IR_I32);
    for (IrUse *use = old_uses, *next; use; use = next) {
        IrInst *user = use->user;
        next = use->next;
        if (user->op == IR_EXTRACT && ir_type_bits(user->type) == 32) {
            IrBuilder at_user = ir_builder_before(user);
            ir_replace(user, ir_convert(&at_user, IR_BITCAST, user->type, words[user->as.index]));
            continue;
        }
        whole = whole ? whole : ir_build(&b, IR_PACK, mma->type, IR_MMA_SUMS, words);
        ir_set_arg(user, (uint32_t)(use - user->args), whole);
    }
}

static uint32_t slice_count(const IrInst *mma)
{
    return (mma->arg_count - IR_MMA_SUMS) / IR_MMA_SLICE_ARGS;
}

/* 0 and 1 are the words of A, and 2 is that of B. */
static IrInst *factor_word(const IrInst *mma, uint32_t slice, uint32_t index)
{
    return ir_arg(mma, IR_MMA_SUMS + IR_MMA_SLICE_ARGS * slice + index);
}

/* Whether its lower eight rows only repeat the upper ones. */
static bool repeats_rows(const IrInst *mma)
{
    uint32_t half = sum_count(mma) / 2;
    bool repeats = true;
    for (uint32_t slice = 0; slice < slice_count(mma); slice++)
        repeats &= factor_word(mma, slice, 0) == factor_word(mma, slice, 1);
    for (uint32_t i = 0; i < half; i++)
        repeats &= ir_arg(mma, i) == ir_arg(mma, half + i);
    return repeats;
}

static void read_results(const IrInst *mma, IrInst **results)
{
    uint32_t count = sum_count(mma);
    IR_EACH_USE(use, mma)
        results[use->user->as.index] = use->user;
    /* If nothing reads the padding, the tile looks as the next product's addend will. */
    for (uint32_t i = count / 2; i < count && repeats_rows(mma); i++)
        if (!results[i]->uses)
            results[i] = results[i - count / 2];
}

static Product *new_product(Arena *scratch, IrInst *left, IrInst *right)
{
    uint32_t factor_words = 2 * slice_count(left), sums = sum_count(left);
    Tile of_sums = {sums == IR_MMA_SUMS ? FORM_SUMS : FORM_HALF_SUMS, 2 * sums, {0}, false};
    Product product = {{left, right},
                       {FORM_A, factor_words, {0}, false},
                       {FORM_B, factor_words, {0}, false},
                       of_sums,
                       of_sums,
                       NULL,
                       0};
    for (uint32_t i = 0; i < factor_words; i++) {
        product.a.words[i] = factor_word(left, i / 2, i % 2);
        product.b.words[i] = factor_word(product.halves[i % 2], i / 2, 2);
    }
    for (uint32_t i = 0; i < 2 * sums; i++)
        product.addend.words[i] = ir_arg(product.halves[i / sums], i % sums);
    read_results(left, product.result.words);
    read_results(right, product.result.words + sums);
    return arena_copy(scratch, &product, sizeof product);
}

static bool have_same_a(const IrInst *x, const IrInst *y)
{
    bool is_same = x->as.index == y->as.index && x->arg_count == y->arg_count;
    for (uint32_t i = 0; is_same && i < 2 * slice_count(x); i++)
        is_same = factor_word(x, i / 2, i % 2) == factor_word(y, i / 2, i % 2);
    return is_same;
}

static void link_alike(Pairing *p, const IrBlock *block)
{
    Map latest = {0};
    for (IrInst *inst = block->last; inst; inst = inst->prev) {
        if (inst->op != IR_MMA)
            continue;
        void **next = map_slot(p->sweep->scratch, &latest, factor_word(inst, 0, 0)->id);
        *map_slot(p->sweep->scratch, &p->next_alike, inst->id) = *next;
        *next = inst;
        p->sweep->is_pinned[inst->id] = true;
    }
}

/* The `mma` whose result it adds to, if that is half of a pair; else NULL. */
static const IrInst *paired_source(const Pairing *p, const IrInst *mma)
{
    const IrInst *addend = ir_arg(mma, 0);
    const Product *product = addend->op == IR_EXTRACT ? map_get(&p->product_of, ir_arg(addend, 0)->id) : NULL;
    return product && product->halves[0] != product->halves[1] ? ir_arg(addend, 0) : NULL;
}

/* Whether they add to the two halves of one product, so that nothing need be converted in between. */
static bool continue_pair(const Pairing *p, const IrInst *left, const IrInst *right)
{
    const IrInst *source = paired_source(p, left);
    const Product *product = source ? map_get(&p->product_of, source->id) : NULL;
    return product && product->halves[0] == source && product->halves[1] == paired_source(p, right);
}

/* Whether another A goes with the same two Bs. */
static bool share_columns(const Pairing *p, const IrInst *left, const IrInst *right)
{
    IR_EACH_USE(use, factor_word(left, 0, 2)) {
        const IrInst *next = use->user->op == IR_MMA ? map_get(&p->next_alike, use->user->id) : NULL;
        if (next && !have_same_a(use->user, left) && factor_word(next, 0, 2) == factor_word(right, 0, 2))
            return true;
    }
    return false;
}

static bool continue_either_way(const Pairing *p, const IrInst *x, const IrInst *y)
{
    return continue_pair(p, x, y) || continue_pair(p, y, x);
}

/* Pulls a partner that suits up to just above `mma`, which is at the cursor. Without a test, any will do. */
static IrInst *pull_partner(Pairing *p, IrInst *mma, bool (*suits)(const Pairing *, const IrInst *, const IrInst *))
{
    IrInst *other = mma;
    for (unsigned tries = 0; tries < MAX_CANDIDATES && (other = map_get(&p->next_alike, other->id)); tries++)
        if (!sweep_has_passed(p->sweep, other) && have_same_a(mma, other) && (!suits || suits(p, mma, other)) &&
            sweep_pull(p->sweep, &other, 1))
            return other;
    return NULL;
}

static Product *pair_up(Pairing *p, IrInst *left)
{
    IrInst *right = paired_source(p, left) ? pull_partner(p, left, continue_either_way) : NULL;
    /* A constant A, which sums B's columns, goes with so many that the next is no guide. */
    if (!right && factor_word(left, 0, 0)->op == IR_CONST)
        right = pull_partner(p, left, share_columns);
    right = right ? right : pull_partner(p, left, NULL);
    right = right ? right : left;
    /* A fixed order lets other rows share the pair's B, even if they take their columns backwards. */
    if (!continue_pair(p, left, right) &&
        (continue_pair(p, right, left) || factor_word(right, 0, 2)->id < factor_word(left, 0, 2)->id))
        SWAP(IrInst *, left, right);
    Product *product = new_product(p->sweep->scratch, left, right);
    for (size_t i = 0; i < COUNT_OF(product->halves); i++)
        *map_slot(p->sweep->scratch, &p->product_of, product->halves[i]->id) = product;
    return product;
}

static uint32_t find_leader(uint32_t *leaders, uint32_t index)
{
    while (leaders[index] != index)
        index = leaders[index] = leaders[leaders[index]];
    return index;
}

/* Chains together the products that share factors, directly or through others. */
static void link_related(Arena *scratch, Product *const *products, uint32_t count)
{
    uint32_t *leaders = ARENA_ARRAY(scratch, uint32_t, count);
    Product **later = ARENA_ARRAY(scratch, Product *, count);
    Map users = {0};
    for (uint32_t i = 0; i < count; i++) {
        const IrInst *factors[] = {products[i]->a.words[0], products[i]->b.words[0]};
        leaders[i] = i;
        for (size_t j = factors[0]->op == IR_CONST; j < COUNT_OF(factors); j++) {
            void **user = map_slot(scratch, &users, factors[j]->id);
            if (*user)
                leaders[find_leader(leaders, (uint32_t)((uint32_t *)*user - leaders))] = find_leader(leaders, i);
            *user = &leaders[i];
        }
    }
    for (uint32_t i = count; i--;) {
        products[i]->next_related = later[find_leader(leaders, i)];
        later[find_leader(leaders, i)] = products[i];
    }
}

void products_find(Sweep *sweep, IrBlock *block, bool pairs, ProductVec *products)
{
    Pairing p = {sweep, {0}, {0}};
    uint32_t first = products->count;
    if (pairs)
        link_alike(&p, block);
    for (sweep_start(sweep, block); sweep->cursor; sweep_advance(sweep)) {
        if (sweep->cursor->op != IR_MMA)
            continue;
        Product *product = pair_up(&p, sweep->cursor);
        product->index = products->count;
        VEC_PUSH(sweep->scratch, products, product);
    }
    if (pairs && products->count > first)
        link_related(sweep->scratch, products->items + first, products->count - first);
}
