/* Puts cheap invariants back into a loop that has too many of them. Each would hold a register all through the loop,
 * and a spilled one costs far more than computing it again.
 *
 *     a = t + 1;  b = t + 2;  ...
 *     for (...) { f(a);  g(b);  ... }    =>    for (...) { f(t + 1);  g(t + 2);  ... }
 *
 * A value only goes back if that frees a register, so its operands must be uniform or shared with others. */
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

/* In words: what a loop may keep and carry in each kind of register, and what it may keep whatever it carries. */
enum { MOST_VECTOR_WORDS = 88, MOST_SCALAR_WORDS = 64, LEAST_KEPT_WORDS = 32 };
enum { DEAREST = 2, DEEPEST = 3, LEAST_SHARERS = 3 };

typedef struct {
    Arena *scratch;
    LoopNest nest;
    const bool *is_divergent;
    uint32_t value_count; /* that is_divergent knows */
    uint32_t *seen_in;    /* by id: one more than the index of the loop that last counted it */
    const IrLoop *loop;
} Reliever;

static bool is_vector(const Reliever *r, const IrInst *value)
{
    return value->type != IR_I1 && r->is_divergent[value->id];
}

static bool is_shared(const IrInst *value)
{
    unsigned count = 0;
    for (const IrUse *use = value->uses; use && count < LEAST_SHARERS; use = use->next)
        count++;
    return !value->block || count == LEAST_SHARERS;
}

/* Whether keeping `operand` in place of `value` costs next to nothing. */
static bool may_stay(const Reliever *r, const IrInst *operand, const IrInst *value)
{
    return is_shared(operand) || (is_vector(r, value) && !is_vector(r, operand));
}

static bool is_cheap_to_repeat(const Reliever *r, const IrInst *value, unsigned depth)
{
    if (!depth || !ir_op_is(value, OP_PURE) || !value->arg_count || opt_cost(value) > DEAREST)
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!may_stay(r, ir_arg(value, i), value) && !is_cheap_to_repeat(r, ir_arg(value, i), depth - 1))
            return false;
    return true;
}

static IrInst *repeat(const Reliever *r, IrBuilder *b, const IrInst *value)
{
    IrInst *copy = ir_new_inst(b->fn, value->op, value->type, value->arg_count);
    for (uint32_t i = 0; i < value->arg_count; i++) {
        IrInst *arg = ir_arg(value, i);
        bool goes_too = !may_stay(r, arg, value) && is_cheap_to_repeat(r, arg, DEEPEST);
        ir_add_arg(b->fn, copy, goes_too ? repeat(r, b, arg) : arg);
    }
    return copy_place_like(b, copy, value);
}

/* The first invariants that the loop uses stay, for as long as there is room. */
static bool relieve(Reliever *r)
{
    uint32_t carried = MIN(opt_carried_words(r->loop->header), MOST_VECTOR_WORDS - LEAST_KEPT_WORDS);
    uint32_t room[2] = {MOST_SCALAR_WORDS, MOST_VECTOR_WORDS - carried};
    bool changed = false;
    for (uint32_t at = 0; at < r->loop->blocks.count; at++) {
        Map copies = {0}; /* in this block */
        IR_EACH_INST(inst, r->loop->blocks.items[at]) {
            for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++) {
                IrInst *value = ir_arg(inst, i);
                if (!value->block || value->id >= r->value_count || r->seen_in[value->id] == r->loop->index + 1 ||
                    !loop_is_invariant(&r->nest.loops, r->loop, value) || !opt_cost(value))
                    continue;
                uint32_t words = (ir_type_bytes(value->type) + 3) / 4, *left = &room[is_vector(r, value)];
                if (words <= *left || !is_cheap_to_repeat(r, value, DEEPEST)) {
                    *left -= MIN(words, *left);
                    r->seen_in[value->id] = r->loop->index + 1;
                    continue;
                }
                void **copy = map_slot(r->scratch, &copies, value->id);
                IrBuilder b = ir_builder_before(inst);
                ir_set_arg(inst, i, *copy ? *copy : (*copy = repeat(r, &b, value)));
                changed = true;
            }
        }
    }
    return changed;
}

bool opt_relieve_loops(IrFunc *fn, const PassContext *context)
{
    if (fn->value_ids < 2 * LEAST_KEPT_WORDS || !fn->first->next)
        return false;
    Reliever r = {context->scratch, .nest = loop_prepare(fn, context->scratch)};
    r.value_count = fn->value_ids;
    r.is_divergent = loop_guess_divergence(fn, &r.nest.loops, r.scratch);
    r.seen_in = ARENA_ARRAY(r.scratch, uint32_t, fn->value_ids);
    bool changed = false;
    for (uint32_t i = 0; i < r.nest.loops.all.count; i++) {
        r.loop = r.nest.loops.all.items[i];
        changed |= !r.loop->parent && relieve(&r);
    }
    return (changed && pass_run(context, opt_remove_dead_code, fn)) || changed || r.nest.changed;
}
