/* Gives the accesses of a small local variable constant addresses, so that split and mem2reg can take it out of
 * scratch memory.
 *
 *     x = a[i];           =>    x = i & 1 ? a[1] : a[0];       with int a[2]
 *     x = *(c ? p : q);   =>    if (c) x = *p; else x = *q;    as after std::max, which returns a reference
 */
#include "middle/ir/alias.h"
#include "middle/ir/known.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { LARGEST_LOCAL = 256, MAX_PLACES = 16, MAX_TOTAL_PLACES = 192, MAX_CHOICES = 4, MAX_POINTERS = 1024 };

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrFacts facts;
    IrInst *slot;
    IrInstVec chosen, indexed; /* accesses */
    uint32_t places, pointers;
} Exposer;

/* The offsets that an indexed access may have: `count` of them, `stride` apart. */
typedef struct {
    uint32_t first, stride, count;
} Places;

static IrType accessed_type(const IrInst *access)
{
    return access->op == IR_LOAD ? access->type : ir_arg(access, 1)->type;
}

/* Gives no places unless each offset that the access may have is a multiple of its size. */
static Places places_of(Exposer *e, const IrInst *access)
{
    uint32_t size = ir_type_bytes(accessed_type(access)), constant = 0;
    unsigned zeros = trailing_zeros(LARGEST_LOCAL);
    for (const IrInst *at = ir_arg(access, 0); at != e->slot; at = ir_arg(at, 0)) {
        if (at->op != IR_PTRADD)
            return (Places){0};
        if (ir_arg(at, 1)->op == IR_CONST)
            constant += (uint32_t)ir_arg(at, 1)->as.bits;
        else
            zeros = MIN(zeros, ir_low_zeros(&e->facts, ir_arg(at, 1)));
    }
    uint32_t stride = 1u << zeros, first = constant % stride, end = e->slot->as.slot.size;
    if (stride < size || first % size || first + size > end)
        return (Places){0};
    return (Places){first, stride, (end - size - first) / stride + 1};
}

static bool add_access(Exposer *e, IrInst *access, uint32_t choices, bool is_indexed)
{
    bool is_scalar = access->op == IR_LOAD || access->op == IR_STORE;
    if (!is_scalar && (access->op == IR_ATOMIC || ir_arg(access, 2)->op != IR_CONST))
        return false;
    if (choices)
        VEC_PUSH(e->scratch, &e->chosen, access);
    if (!is_indexed)
        return true;
    uint32_t count = is_scalar && !choices ? places_of(e, access).count : 0;
    VEC_PUSH(e->scratch, &e->indexed, access);
    e->places += count;
    return count && count <= MAX_PLACES && e->places <= MAX_TOTAL_PLACES;
}

static bool survey(Exposer *e, const IrInst *pointer, uint32_t choices, bool is_indexed)
{
    if (choices > MAX_CHOICES || ++e->pointers > MAX_POINTERS)
        return false;
    IR_EACH_USE(use, pointer) {
        IrInst *user = use->user;
        bool adds_variable = user->op == IR_PTRADD && ir_arg(user, 1)->op != IR_CONST;
        if (user->op == IR_PTRADD || user->op == IR_SPACECAST || user->op == IR_SELECT) {
            if (!survey(e, user, choices + (user->op == IR_SELECT), is_indexed || adds_variable))
                return false;
        } else if (!opt_is_address(use) || user->flags & IR_VOLATILE || !add_access(e, user, choices, is_indexed)) {
            return false;
        }
    }
    return true;
}

static IrInst *copy_access(IrBuilder *b, const IrInst *access)
{
    IrInst *copy = ir_build(b, access->op, access->type, 0, NULL);
    copy->as = access->as;
    copy->purpose = access->purpose;
    for (uint32_t i = 0; i < access->arg_count; i++)
        ir_add_arg(b->fn, copy, ir_arg(access, i));
    return copy;
}

static IrInst *strip_to_choice(IrInst *address, int64_t *offset)
{
    address = ir_strip_offsets(address, offset);
    while (address->op == IR_SPACECAST)
        address = ir_strip_offsets(ir_arg(address, 0), offset);
    return address->op == IR_SELECT ? address : NULL;
}

static void branch_on_choices(IrInst *access, uint32_t depth)
{
    int64_t offset = 0;
    uint32_t index = access->op == IR_MEMCPY && !strip_to_choice(ir_arg(access, 0), &(int64_t){0});
    const IrInst *choice = depth ? strip_to_choice(ir_arg(access, index), &offset) : NULL;
    if (!choice)
        return;
    IrBlock *head = access->block, *join = ir_split_block(access), *sides[2];
    IrInst *phi = access->uses ? ir_phi(join, access->type, access->loc) : NULL, *copies[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrBuilder b = ir_builder_at_end(sides[i] = ir_add_block(head->func, head), access->loc);
        IrInst *address = opt_offset_address(&b, ir_arg(choice, i + 1), offset);
        ir_set_arg(copies[i] = copy_access(&b, access), index, address);
        ir_jump(&b, join);
        if (phi)
            ir_add_arg(b.fn, phi, copies[i]);
    }
    IrBuilder b = ir_builder_at_end(head, access->loc);
    ir_branch(&b, ir_arg(choice, 0), sides[0], sides[1]);
    if (phi)
        ir_replace_uses(access, phi);
    ir_remove(access);
    for (uint32_t i = 0; i < 2; i++)
        branch_on_choices(copies[i], depth - 1);
}

static IrInst *place_address(IrBuilder *b, const Exposer *e, Places places, uint32_t index)
{
    return opt_offset_address(b, e->slot, places.first + (int64_t)index * places.stride);
}

/* A tree over the bits of the offset, for the `span` places from `first` on. */
static IrInst *load_among(IrBuilder *b, const Exposer *e, const IrInst *load, IrInst *offset, Places places,
                          uint32_t first, uint32_t span)
{
    if (span == 1)
        return ir_load(b, load->type, place_address(b, e, places, first), 1);
    IrInst *low = load_among(b, e, load, offset, places, first, span / 2);
    if (first + span / 2 >= places.count)
        return low;
    IrInst *high = load_among(b, e, load, offset, places, first + span / 2, span / 2);
    IrInst *bit = ir_binary_const(b, IR_AND, offset, (uint64_t)span / 2 * places.stride);
    return ir_select(b, ir_compare(b, IR_EQUAL, bit, ir_const(b->fn, IR_I32, 0)), low, high);
}

static void select_by_index(Exposer *e, IrInst *access)
{
    Places places = places_of(e, access);
    IrBuilder b = ir_builder_before(access);
    IrInst *offset = ir_const(e->fn, IR_I32, 0);
    for (const IrInst *at = ir_arg(access, 0); at != e->slot; at = ir_arg(at, 0))
        offset = ir_binary(&b, IR_ADD, offset, ir_arg(at, 1));
    if (access->op == IR_LOAD)
        ir_replace_uses(access, load_among(&b, e, access, offset, places, 0, 1u << bit_length(places.count - 1)));
    for (uint32_t i = 0; access->op == IR_STORE && i < places.count; i++) {
        IrInst *address = place_address(&b, e, places, i), *old = ir_load(&b, accessed_type(access), address, 1);
        IrInst *is_here =
            ir_compare(&b, IR_EQUAL, offset, ir_const(e->fn, IR_I32, places.first + (uint64_t)i * places.stride));
        ir_store(&b, address, ir_select(&b, is_here, ir_arg(access, 1), old), 1);
    }
    ir_remove(access);
}

static bool expose(Exposer *e, IrInst *slot)
{
    e->slot = slot;
    e->chosen.count = e->indexed.count = e->places = e->pointers = 0;
    if (slot->as.slot.size > LARGEST_LOCAL || !survey(e, slot, 0, false))
        return false;
    for (uint32_t i = 0; i < e->indexed.count; i++)
        select_by_index(e, e->indexed.items[i]);
    for (uint32_t i = 0; i < e->chosen.count; i++)
        if (e->chosen.items[i]->block)
            branch_on_choices(e->chosen.items[i], MAX_CHOICES);
    return e->indexed.count || e->chosen.count;
}

bool opt_expose_locals(IrFunc *fn, const PassContext *context)
{
    Exposer e = {fn, context->scratch, .facts = {.fn = fn, .scratch = context->scratch}};
    IrInstVec slots = {0};
    bool changed = false;
    IR_EACH_INST(inst, fn->first)
        if (inst->op == IR_ALLOCA)
            VEC_PUSH(e.scratch, &slots, inst);
    opt_gather_allocas(fn);
    for (uint32_t i = 0; i < slots.count; i++)
        changed |= expose(&e, slots.items[i]);
    if (changed) {
        pass_run(context, opt_remove_dead_code, fn);
        opt_tidy(fn, context);
    }
    return changed;
}
