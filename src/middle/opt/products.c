/* Turns multiplications into additions, since a 32-bit one takes four times as long.
 *
 *     (x + 1) * y,  (x + 2) * y        =>    t = x * y;  t + y,  t + 2 * y
 *     for (i = 0; ...; i++) f(i * y)   =>    for (t = 0; ...; t += y) f(t)
 *
 * The new sums may wrap, so the pass `addresses` could no longer take them apart. It therefore runs first. */
#include "middle/ir/known.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

/* The products (x + c) * y, for one x and y in one loop, in the order of the dominator tree. */
typedef struct {
    IrInst *x, *y;
    const IrLoop *loop;
    IrBlock *place; /* dominates them all */
    IrInstVec members;
} Family;

typedef struct {
    Arena *scratch;
    LoopNest nest;
    IrFacts facts;
    Map index;
    VEC(Family *) families;
} Reducer;

/* The hardware multiplies 24-bit numbers at full speed. */
static bool is_slow(IrFacts *facts, const IrInst *product)
{
    const IrInst *x = ir_arg(product, 0), *y = ir_arg(product, 1);
    return !(ir_fits_unsigned(facts, x, 24) && ir_fits_unsigned(facts, y, 24)) &&
           !(ir_fits_signed(facts, x, 24) && ir_fits_signed(facts, y, 24));
}

static IrInst *strip_constant(IrInst *value)
{
    return value->op == IR_ADD && ir_arg(value, 1)->op == IR_CONST ? ir_arg(value, 0) : value;
}

static void add_to_family(Reducer *r, IrInst *product)
{
    IrInst *first = strip_constant(ir_arg(product, 0)), *second = strip_constant(ir_arg(product, 1));
    bool is_swapped = first == ir_arg(product, 0) && second->block && (second != ir_arg(product, 1) || !first->block);
    IrInst *x = is_swapped ? second : first, *y = ir_arg(product, !is_swapped);
    const IrLoop *loop = ir_loop_of(&r->nest.loops, product->block);
    void **slot = map_slot(r->scratch, &r->index, (uint64_t)x->id << 32 | y->id);
    Family *family = *slot;
    if (!family || family->loop != loop) {
        family = *slot = arena_copy(r->scratch, &(Family){x, y, loop, .place = product->block}, sizeof *family);
        VEC_PUSH(r->scratch, &r->families, family);
    }
    family->place = ir_common_dominator(&r->nest.dominators, family->place, product->block);
    VEC_PUSH(r->scratch, &family->members, product);
}

/* x * y as a counter, if x is one and y is invariant; otherwise NULL. */
static IrInst *build_counter(const Reducer *r, const Family *family)
{
    const IrLoops *loops = &r->nest.loops;
    Counter counter;
    if (!family->loop || !loop_is_invariant(loops, family->loop, family->y) ||
        !loop_find_counter(loops, family->loop, family->x, &counter))
        return NULL;
    IrBlock *header = family->loop->header, *preheader = ir_loop_preheader(loops, family->loop);
    IrBuilder b = ir_builder_before(preheader->last);
    IrInst *start = ir_binary(&b, IR_MUL, counter.start, family->y),
           *step = ir_binary(&b, IR_MUL, counter.step, family->y);
    IrInst *phi = ir_phi(header, IR_I32, b.loc);
    b = ir_builder_before(ir_loop_latch(loops, family->loop)->last);
    IrInst *next = ir_binary(&b, counter.next->op, phi, step);
    for (uint32_t i = 0; i < 2; i++)
        ir_add_arg(b.fn, phi, header->preds.items[i] == preheader ? start : next);
    return phi;
}

/* Each member becomes a sum in place, since it may be a factor of another family. */
static bool reduce(const Reducer *r, const Family *family)
{
    IrInst *first = family->members.items[0], *shared = build_counter(r, family);
    if (!shared && family->members.count < 2)
        return false;
    IrBuilder b = ir_builder_before(first->block == family->place ? first : family->place->last);
    shared = shared ? shared : ir_binary(&b, IR_MUL, family->x, family->y);
    for (uint32_t i = 0; i < family->members.count; i++) {
        IrInst *product = family->members.items[i];
        const IrInst *factor = ir_arg(product, ir_arg(product, 1) != family->y);
        b = ir_builder_before(product);
        IrInst *rest =
            factor == family->x ? ir_const(b.fn, IR_I32, 0) : ir_binary(&b, IR_MUL, family->y, ir_arg(factor, 1));
        product->op = IR_ADD;
        product->flags = 0;
        ir_set_arg(product, 0, shared);
        ir_set_arg(product, 1, rest);
    }
    return true;
}

bool opt_reduce_products(IrFunc *fn, const PassContext *context)
{
    Reducer r = {context->scratch, loop_prepare(fn, context->scratch),
                 .facts = {.fn = fn, .scratch = context->scratch}};
    bool changed = r.nest.changed;
    for (uint32_t i = 0; i < r.nest.dominators.preorder.count; i++)
        IR_EACH_INST(inst, r.nest.dominators.preorder.items[i])
            if (inst->op == IR_MUL && inst->type == IR_I32 && is_slow(&r.facts, inst))
                add_to_family(&r, inst);
    for (uint32_t i = 0; i < r.families.count; i++)
        changed |= reduce(&r, r.families.items[i]);
    return changed;
}
