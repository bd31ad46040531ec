/* Reaches an address from an earlier one that lies a uniform distance away, as the rows of an image do. That takes one
 * 64-bit addition, where a new index would have to be summed, widened and scaled first.
 *
 *     a[i] + a[i + w] + a[i + 2 * w]    =>    p = &a[i];  q = p + w;  *p + *q + q[w]
 *
 * A linear form is exact only if the program keeps its promises not to wrap. So the earlier address must have been
 * accessed, and not just computed. */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/linear.h"
#include "middle/opt/opt.h"

/* The distance is in instructions: a pointer that waits for longer is not worth its registers. */
enum { MOST_CANDIDATES = 6, GREATEST_DISTANCE = 400 };

/* A pointer that was accessed, give or take a constant or the lanes' offsets. */
typedef struct Landmark Landmark;
struct Landmark {
    IrInst *pointer;
    Linear form;
    const IrBlock *block;
    uint32_t position;
    const Landmark *older; /* with the same base and divergent terms */
};

typedef struct {
    Arena *scratch;
    LoopNest nest;
    IrFacts facts;
    const bool *is_divergent;
    Map landmarks, steps_taken;
    uint32_t position;
} Strider;

/* An address, in the parts that the hardware adds up. */
typedef struct {
    IrInst *pointer, *lanes; /* the second may be NULL */
    int64_t offset;
} Parts;

static Parts take_apart(const Strider *s, IrInst *address)
{
    Parts parts = {0};
    IrInst *pointer = parts.pointer = ir_strip_offsets(address, &parts.offset);
    if (pointer->op == IR_PTRADD && !s->is_divergent[ir_arg(pointer, 0)->id] && s->is_divergent[pointer->id] &&
        ir_arg(pointer, 1)->op == IR_ZEXT) {
        parts.lanes = ir_arg(pointer, 1);
        parts.pointer = ir_strip_offsets(ir_arg(pointer, 0), &parts.offset);
    }
    return parts;
}

/* Roughly the scalar instructions that it adds, or UINT32_MAX if it will not do. */
static uint32_t cost_of_step(const Strider *s, const Linear *step, const IrLoop *loop)
{
    bool is_invariant = loop != NULL;
    for (uint32_t i = 0; i < step->count; i++) {
        const Term *term = &step->terms[i];
        if (term->is_divergent)
            return UINT32_MAX;
        is_invariant = is_invariant && loop_is_invariant(&s->nest.loops, loop, term->x.value) &&
                       (!term->factor.value || loop_is_invariant(&s->nest.loops, loop, term->factor.value));
    }
    if (step->count > 1U + is_invariant)
        return UINT32_MAX;
    return map_get(&s->steps_taken, linear_hash(step)) ? step->count : 3 * step->count;
}

static const Landmark *find_nearest(const Strider *s, const Landmark *here, Linear *best_step)
{
    const IrLoop *loop = ir_loop_of(&s->nest.loops, here->block);
    const Landmark *best = NULL, *other = here->older;
    uint32_t least = UINT32_MAX;
    for (unsigned i = 0; other && i < MOST_CANDIDATES; i++, other = other->older) {
        Linear step;
        if (here->position - other->position > GREATEST_DISTANCE || ir_loop_of(&s->nest.loops, other->block) != loop ||
            !ir_dominates(&s->nest.dominators, other->block, here->block) ||
            !linear_subtract(&here->form, &other->form, &step))
            continue;
        uint32_t cost = cost_of_step(s, &step, loop);
        if (cost < least) {
            least = cost;
            best = other;
            *best_step = step;
        }
    }
    return best;
}

/* Whether it is one uniform step from some other pointer already. */
static bool is_stepped(const Strider *s, const IrInst *pointer)
{
    return pointer->op != IR_PTRADD || (s->is_divergent[pointer->id] && !s->is_divergent[ir_arg(pointer, 1)->id] &&
                                        ir_arg(pointer, 1)->block != pointer->block);
}

static uint64_t family_of(const Linear *form)
{
    Linear divergent = {.base = form->base};
    for (uint32_t i = 0; i < form->count; i++)
        if (form->terms[i].is_divergent)
            divergent.terms[divergent.count++] = form->terms[i];
    return linear_hash(&divergent);
}

static bool visit(Strider *s, IrInst *access)
{
    Parts parts = take_apart(s, ir_arg(access, 0));
    LinearOptions options = {&s->facts, &s->nest, .is_divergent = s->is_divergent, .splits_products = true};
    Landmark here = {parts.pointer, .block = access->block, .position = s->position};
    if (!linear_from_address(&options, parts.pointer, &here.form))
        return false;
    void **slot = map_slot(s->scratch, &s->landmarks, family_of(&here.form));
    Linear step;
    here.older = *slot;
    const Landmark *from = is_stepped(s, parts.pointer) ? NULL : find_nearest(s, &here, &step);
    bool moves = from && (from->pointer != parts.pointer || step.count);
    if (moves) {
        IrBuilder b = ir_builder_before(access);
        IrInst *distance = linear_add_terms(&b, &step, IR_I64, TERM_INVARIANT, false, NULL);
        here.pointer = distance ? ir_binary(&b, IR_PTRADD, from->pointer, distance) : from->pointer;
        here.form.offset = from->form.offset;
        IrInst *base = parts.lanes ? ir_binary(&b, IR_PTRADD, here.pointer, parts.lanes) : here.pointer;
        ir_set_arg(access, 0, opt_offset_address(&b, base, (int64_t)((uint64_t)parts.offset + step.offset)));
        *map_slot(s->scratch, &s->steps_taken, linear_hash(&step)) = access;
    }
    if (!from || step.count)
        *slot = arena_copy(s->scratch, &here, sizeof here);
    return moves;
}

static bool is_global_access(const IrInst *inst)
{
    bool accesses = (inst->op == IR_LOAD && inst->purpose != IR_FOR_GUESS) || inst->op == IR_STORE;
    return accesses && (ir_arg(inst, 0)->type == IR_PTR_GLOBAL || ir_arg(inst, 0)->type == IR_PTR_CONSTANT);
}

bool opt_step_between_addresses(IrFunc *fn, const PassContext *context)
{
    Strider s = {context->scratch, loop_prepare(fn, context->scratch),
                 .facts = {.fn = fn, .scratch = context->scratch}};
    s.is_divergent = loop_guess_divergence(fn, &s.nest.loops, s.scratch);
    bool changed = s.nest.changed;
    for (uint32_t i = 0; i < s.nest.dominators.preorder.count; i++) {
        IR_EACH_INST(inst, s.nest.dominators.preorder.items[i]) {
            s.position++;
            changed |= is_global_access(inst) && visit(&s, inst);
        }
    }
    return changed;
}
