/* Shapes addresses for the hardware, which adds a constant for free, and a 32-bit offset to a scalar base.
 *
 * Accesses that differ by constants share one base. That base is summed with what is uniform or invariant first, so
 * that the scalar unit does it or it leaves the loop; a part that grows steadily becomes a pointer that is stepped.
 *
 *     for (i = 0; i < n; i++)              for (p = a + threadIdx.x; ...; p += w)
 *         s += a[i * w + threadIdx.x]  =>      s += p[0]
 *            * a[i * w + threadIdx.x + 1];        * p[1];
 *
 * The accesses are first sorted into groups by their linear form (see linear.h). Then each group is planned, and
 * only then is any rewritten. */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/linear.h"
#include "middle/opt/opt.h"

/* The constants that every generation can fold into a global access. */
enum { LEAST_OFFSET = -4096, GREATEST_OFFSET = 4095 };

typedef struct {
    IrUse *address;
    int64_t offset;
} Member;

/* The first member comes first in a walk of the dominator tree. */
typedef struct {
    Linear form;
    const IrLoop *loop;
    IrBlock *place; /* dominates them all */
    VEC(Member) members;
    /* The plan: a new form of the first member, or else its address as it is. */
    bool is_rebuilt, has_scalar_base;
    int64_t least_divergent;
} Group;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    LoopNest nest;
    IrFacts facts;
    bool *is_divergent;
    Map group_index;
    VEC(Group *) groups;
} Shaper;

static void add_to_group(Shaper *s, IrUse *address, bool is_accessed)
{
    IrBlock *block = address->user->block;
    LinearOptions options = {.facts = &s->facts, .nest = &s->nest};
    Linear form, distance;
    if (!linear_from_address(&options, address->value, &form) || !form.count)
        return;
    const IrLoop *loop = ir_loop_of(&s->nest.loops, block);
    void **slot = map_slot(s->scratch, &s->group_index, hash_mix(linear_hash(&form), loop ? loop->index + 1 : 0));
    Group *group = *slot;
    if (!group || group->loop != loop || !linear_subtract(&form, &group->form, &distance) || distance.count) {
        if (!is_accessed)
            return;
        group = *slot = arena_copy(s->scratch, &(Group){form, loop, .place = block}, sizeof *group);
        VEC_PUSH(s->scratch, &s->groups, group);
    }
    group->place = ir_common_dominator(&s->nest.dominators, group->place, block);
    group->form.is_in_bounds &= form.is_in_bounds && (int64_t)form.offset >= 0;
    VEC_PUSH(s->scratch, &group->members, ((Member){address, (int64_t)(form.offset - group->form.offset)}));
}

/* A select may share the base of accesses before it, as when a search notes the best element so far. */
static void add_addresses(Shaper *s, IrInst *inst)
{
    if (inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_ATOMIC)
        add_to_group(s, inst->args, true);
    for (uint32_t i = 1; inst->op == IR_SELECT && ir_is_pointer(inst->type) && i < 3; i++)
        add_to_group(s, &inst->args[i], false);
}

static uint32_t count_terms(const Linear *form, TermKind kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < form->count; i++)
        count += form->terms[i].kind == kind;
    return count;
}

/* Adds the least and greatest values of a term, if they are modest. */
static bool add_range(IrFacts *facts, const Term *term, int64_t range[2])
{
    int64_t scale = (int64_t)term->scale;
    if (term->kind == TERM_STRIDE || term->factor.value || scale < -(1 << 24) || scale > 1 << 24)
        return false;
    IrKnown known = ir_known(facts, term->x.value);
    bool is_signed = term->x.extension == IR_SEXT;
    if (is_signed ? !ir_fits_signed(facts, term->x.value, 32) : known.max > UINT32_MAX)
        return false;
    range[scale < 0] += scale * (is_signed ? known.signed_min : (int64_t)known.min);
    range[scale >= 0] += scale * (is_signed ? known.signed_max : (int64_t)known.max);
    return true;
}

static bool fits_scalar_base(Shaper *s, Group *group, const Linear *form)
{
    int64_t range[2] = {0, 0};
    if (!s->fn->is_kernel || form->base->type == IR_PTR || s->is_divergent[form->base->id])
        return false;
    for (uint32_t i = 0; i < form->count; i++)
        if (form->terms[i].is_divergent && !add_range(&s->facts, &form->terms[i], range))
            return false;
    group->least_divergent = MIN(range[0], 0);
    return range[1] - group->least_divergent <= UINT32_MAX;
}

static bool has_uniform_varying_term(const Linear *form)
{
    for (uint32_t i = 0; i < form->count; i++)
        if (form->terms[i].kind == TERM_VARYING && !form->terms[i].is_divergent)
            return true;
    return false;
}

static bool can_step(const Shaper *s, const Group *group, const Linear *form)
{
    return count_terms(form, TERM_STRIDE) && loop_is_invariant(&s->nest.loops, group->loop, form->base);
}

static bool plan_scalar_base(Shaper *s, Group *group, LinearOptions options, IrInst *address)
{
    Linear plain, stepped;
    options.is_divergent = s->is_divergent;
    bool fits_plain = linear_from_address(&options, address, &plain) && fits_scalar_base(s, group, &plain);
    options.finds_strides = group->loop && (!fits_plain || has_uniform_varying_term(&plain));
    if (options.finds_strides && linear_from_address(&options, address, &stepped) && can_step(s, group, &stepped) &&
        fits_scalar_base(s, group, &stepped)) {
        group->form = stepped;
        return true;
    }
    if (fits_plain)
        group->form = plain;
    return fits_plain && fits_scalar_base(s, group, &plain);
}

/* Stepping a pointer in vector registers pays if it saves a multiplication, or replaces a sum that would take the
 * same registers. */
static bool is_worth_stepping(const Shaper *s, const Linear *plain, const Linear *stepped)
{
    for (uint32_t i = 0; i < stepped->count; i++)
        if (stepped->terms[i].kind == TERM_STRIDE && stepped->terms[i].x.value && !count_terms(stepped, TERM_VARYING) &&
            (stepped->terms[i].factor.value || ir_type_bits(plain->base->type) == 64))
            return true;
    bool has_divergent_part = s->is_divergent[plain->base->id];
    for (uint32_t i = 0; i < plain->count; i++)
        has_divergent_part |= plain->terms[i].kind == TERM_INVARIANT && s->is_divergent[plain->terms[i].x.value->id];
    return ir_type_bits(plain->base->type) == 64 && (has_divergent_part || !count_terms(stepped, TERM_VARYING));
}

static uint32_t count_variable_steps(const IrInst *address)
{
    uint32_t count = 0;
    for (; address->op == IR_PTRADD && count < LINEAR_MAX_TERMS; address = ir_arg(address, 0))
        count += ir_arg(address, 1)->op != IR_CONST;
    return count;
}

static bool is_available(const Shaper *s, const Group *group, const IrInst *value)
{
    return !value || !value->block || ir_dominates(&s->nest.dominators, value->block, group->place);
}

static bool has_available_terms(const Shaper *s, const Group *group)
{
    for (uint32_t i = 0; i < group->form.count; i++)
        if (!is_available(s, group, group->form.terms[i].x.value) ||
            !is_available(s, group, group->form.terms[i].factor.value))
            return false;
    return is_available(s, group, group->form.base);
}

/* Returns whether to use group->form. */
static bool choose_form(Shaper *s, Group *group)
{
    const IrUse *first = group->members.items[0].address;
    LinearOptions options = {&s->facts, &s->nest, group->loop, .place = group->place};
    bool is_wide = ir_type_bits(first->value->type) == 64;
    Linear plain, stepped;
    if ((group->has_scalar_base = is_wide && plan_scalar_base(s, group, options, first->value)))
        return true;
    if (!linear_from_address(&options, first->value, &plain))
        return false;
    options.finds_strides = group->loop;
    bool steps = group->loop && linear_from_address(&options, first->value, &stepped) && can_step(s, group, &stepped) &&
                 is_worth_stepping(s, &plain, &stepped);
    group->form = steps ? stepped : plain;
    /* Each term of a wide address costs a 64-bit addition. If the first member has its address for fewer, it keeps
     * it. */
    uint32_t additions = group->loop ? count_terms(&plain, TERM_VARYING) : plain.count;
    return steps || !is_wide || first->user->block != group->place || additions <= count_variable_steps(first->value);
}

static bool has_only_forward_terms(Shaper *s, const Linear *form)
{
    int64_t range[2] = {0, 0};
    for (uint32_t i = 0; i < form->count; i++) {
        int64_t before = range[0];
        if (!add_range(&s->facts, &form->terms[i], range) || range[0] < before)
            return false;
    }
    return range[1] <= INT32_MAX;
}

static void plan(Shaper *s, Group *group)
{
    bool is_in_bounds = group->form.is_in_bounds;
    uint64_t offset = group->form.offset;
    group->is_rebuilt = choose_form(s, group) && has_available_terms(s, group);
    group->form.is_in_bounds =
        group->is_rebuilt && is_in_bounds && group->form.offset == offset && has_only_forward_terms(s, &group->form);
}

static IrInst *advance(IrBuilder *b, const Linear *form, IrInst *pointer, IrInst *offset)
{
    if (!offset)
        return pointer;
    pointer = ir_binary(b, IR_PTRADD, pointer, offset);
    pointer->flags = form->is_in_bounds ? IR_IN_BOUNDS : 0;
    return pointer;
}

static IrInst *add_to_pointer(IrBuilder *b, const Group *group, IrInst *pointer, TermKind kind)
{
    IrType type = ir_int_type(ir_type_bits(pointer->type));
    IrInst *offset = linear_add_terms(b, &group->form, type, kind, false, NULL);
    return advance(b, &group->form, pointer, offset);
}

static IrInst *build_stepped_pointer(const Shaper *s, const Group *group, IrInst *base)
{
    const IrLoop *loop = group->loop;
    IrBlock *preheader = ir_loop_preheader(&s->nest.loops, loop);
    IrBuilder b = ir_builder_before(preheader->last);
    IrType type = ir_int_type(ir_type_bits(base->type));
    IrInst *start = add_to_pointer(&b, group, base, TERM_INVARIANT), *phi = ir_phi(loop->header, base->type, b.loc);
    IrInst *stride = linear_add_terms(&b, &group->form, type, TERM_STRIDE, false, NULL);
    b = ir_builder_before(ir_loop_latch(&s->nest.loops, loop)->last);
    IrInst *next = ir_binary(&b, IR_PTRADD, phi, stride);
    for (uint32_t i = 0; i < 2; i++)
        ir_add_arg(s->fn, phi, loop->header->preds.items[i] == preheader ? start : next);
    return phi;
}

/* The form with `offset` in place of its own constant. */
static IrInst *build_base(const Shaper *s, const Group *group, IrBuilder *b, int64_t offset)
{
    const Linear *form = &group->form;
    IrInst *pointer = count_terms(form, TERM_STRIDE) ? build_stepped_pointer(s, group, form->base)
                                                     : add_to_pointer(b, group, form->base, TERM_INVARIANT);
    pointer = add_to_pointer(b, group, opt_offset_address(b, pointer, offset), TERM_VARYING);
    if (!group->has_scalar_base)
        return pointer;
    IrInst *lanes = group->least_divergent ? ir_const(s->fn, IR_I32, -(uint64_t)group->least_divergent) : NULL;
    lanes = linear_add_terms(b, form, IR_I32, TERM_VARYING, true,
                             linear_add_terms(b, form, IR_I32, TERM_INVARIANT, true, lanes));
    return advance(b, form, pointer, lanes ? ir_convert(b, IR_ZEXT, IR_I64, lanes) : NULL);
}

/* The part of the constants that goes into the base, so that the rest can be folded. */
static int64_t offset_in_base(const Group *group, int64_t first)
{
    int64_t least = first;
    for (uint32_t i = 0; i < group->members.count; i++)
        least = MIN(least, (int64_t)((uint64_t)first + (uint64_t)group->members.items[i].offset));
    if (ir_type_bits(group->form.base->type) == 32)
        return MIN(least, 0);
    return least < LEAST_OFFSET || least > GREATEST_OFFSET ? least : 0;
}

static void rewrite(const Shaper *s, Group *group)
{
    const IrUse *first = group->members.items[0].address;
    bool first_dominates = first->user->block == group->place;
    IrBuilder b = ir_builder_before(first_dominates ? first->user : group->place->last);
    int64_t offset = 0;
    IrInst *base = ir_strip_offsets(first->value, &offset);
    if (group->is_rebuilt) {
        offset = (int64_t)(group->form.offset + (uint64_t)(group->has_scalar_base ? group->least_divergent : 0));
        int64_t inside = offset_in_base(group, offset);
        group->form.is_in_bounds &= !inside;
        base = build_base(s, group, &b, inside);
        offset = (int64_t)((uint64_t)offset - (uint64_t)inside);
    } else if (!first_dominates) {
        return;
    }
    for (uint32_t i = !group->is_rebuilt; i < group->members.count; i++) {
        const Member *member = &group->members.items[i];
        uint64_t bytes = (uint64_t)offset + (uint64_t)member->offset;
        b = ir_builder_before(member->address->user);
        IrInst *constant = bytes ? ir_const(s->fn, ir_int_type(ir_type_bits(base->type)), bytes) : NULL;
        opt_set_use(member->address, advance(&b, &group->form, base, constant));
    }
}

bool opt_shape_addresses(IrFunc *fn, const PassContext *context)
{
    Shaper s = {fn, context->scratch, loop_prepare(fn, context->scratch),
                .facts = {.fn = fn, .scratch = context->scratch}};
    s.is_divergent = loop_guess_divergence(fn, &s.nest.loops, s.scratch);
    for (uint32_t i = 0; i < s.nest.dominators.preorder.count; i++)
        IR_EACH_INST(inst, s.nest.dominators.preorder.items[i])
            add_addresses(&s, inst);
    for (uint32_t i = 0; i < s.groups.count; i++)
        plan(&s, s.groups.items[i]);
    for (uint32_t i = 0; i < s.groups.count; i++)
        rewrite(&s, s.groups.items[i]);
    return (s.groups.count && pass_run(context, opt_remove_dead_code, fn)) || s.nest.changed;
}
