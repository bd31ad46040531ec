/* Infers the address spaces of generic pointers, through arithmetic, phis and selects, and moves the arithmetic and
 * the accesses into those spaces.
 *
 *     p = spacecast ptr tile;  load p + i    =>    load tile + i     which reads shared memory directly
 *
 * Each generic pointer whose space is known gets a twin: the same address, with the type of that space. A pointer
 * that is loaded from constant memory, kernel arguments included, came from the host and is global. So is every
 * pointer in a kernel that never makes a generic one to shared or private memory. */
#include "middle/ir/dominators.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

typedef struct {
    IrType space; /* IR_VOID while nothing is known, and IR_PTR if it may be several */
    bool may_be_null;
} Origin;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    bool all_are_global;
    IrInstVec pointers; /* the generic ones, each after its base */
    Origin *origins;
    IrInst **twins; /* the same address in its own space */
    uint32_t value_count;
} Inference;

static bool is_derived(const IrInst *pointer)
{
    return pointer->op == IR_PTRADD || pointer->op == IR_PHI || pointer->op == IR_SELECT;
}

static bool is_narrow(IrType space)
{
    return ir_type_bits(space) == 32;
}

static bool is_nowhere(const IrInst *pointer)
{
    return pointer->op == IR_UNDEF || ir_is_const(pointer, 0);
}

static Origin origin_of(const Inference *inference, const IrInst *pointer)
{
    if (is_nowhere(pointer))
        return (Origin){IR_VOID, pointer->op == IR_CONST};
    return pointer->block ? inference->origins[pointer->id] : (Origin){IR_PTR, true};
}

/* The space of a pointer that may come from either. IR_VOID means that nothing is known yet. */
static IrType common_space(IrType a, IrType b)
{
    if (a == IR_VOID || a == b)
        return b;
    if (b == IR_VOID)
        return a;
    bool are_global_or_constant = a != IR_PTR && b != IR_PTR && !is_narrow(a) && !is_narrow(b);
    return are_global_or_constant ? IR_PTR_GLOBAL : IR_PTR;
}

static Origin meet(Origin a, Origin b)
{
    return (Origin){common_space(a.space, b.space), a.may_be_null || b.may_be_null};
}

static Origin source_origin(const Inference *inference, const IrInst *pointer)
{
    if (pointer->op == IR_SPACECAST) {
        const IrInst *source = ir_arg(pointer, 0);
        return (Origin){source->type,
                        !(pointer->flags & IR_NOT_NULL) && source->op != IR_ALLOCA && source->op != IR_GLOBAL};
    }
    bool is_from_host =
        pointer->op == IR_LOAD && (ir_arg(pointer, 0)->type == IR_PTR_CONSTANT ||
                                   (pointer->flags & IR_INVARIANT && ir_arg(pointer, 0)->type == IR_PTR_GLOBAL));
    return (Origin){is_from_host || inference->all_are_global ? IR_PTR_GLOBAL : IR_PTR, true};
}

static Origin derived_origin(const Inference *inference, const IrInst *pointer)
{
    Origin origin = inference->origins[pointer->id];
    for (uint32_t i = 0; i < pointer->arg_count; i++)
        if (ir_arg(pointer, i)->type == IR_PTR)
            origin = meet(origin, origin_of(inference, ir_arg(pointer, i)));
    /* Arithmetic on null itself makes a number, not an address. */
    if (pointer->op == IR_PTRADD && is_nowhere(ir_arg(pointer, 0)))
        origin.space = IR_PTR;
    return origin;
}

static void propagate(Inference *inference)
{
    IrInstVec pending = {0};
    for (uint32_t i = inference->pointers.count; i--;)
        VEC_PUSH(inference->scratch, &pending, inference->pointers.items[i]);
    while (pending.count) {
        const IrInst *pointer = VEC_POP(&pending);
        Origin *known = &inference->origins[pointer->id];
        Origin origin = is_derived(pointer) ? derived_origin(inference, pointer) : source_origin(inference, pointer);
        if (origin.space == known->space && origin.may_be_null == known->may_be_null)
            continue;
        *known = origin;
        IR_EACH_USE(use, pointer)
            if (use->user->type == IR_PTR && is_derived(use->user))
                VEC_PUSH(inference->scratch, &pending, use->user);
    }
}

static IrInst *twin_of(const Inference *inference, const IrInst *pointer)
{
    return pointer->id < inference->value_count ? inference->twins[pointer->id] : NULL;
}

static IrInst *in_space(const Inference *inference, IrInst *pointer, IrType space)
{
    if (is_nowhere(pointer))
        return pointer->op == IR_UNDEF ? ir_undef(inference->fn, space) : ir_null(inference->fn, space);
    IrInst *twin = twin_of(inference, pointer);
    if (twin && twin->type == space)
        return twin;
    IrBuilder b = opt_builder_after(inference->fn, pointer);
    return ir_convert(&b, IR_SPACECAST, space, pointer);
}

/* One that is derived gets its arguments once all have twins. */
static IrInst *make_twin(IrFunc *fn, IrInst *pointer, IrType space)
{
    if (pointer->op == IR_SPACECAST)
        return ir_arg(pointer, 0);
    IrBuilder b = is_derived(pointer) ? ir_builder_before(pointer) : opt_builder_after(fn, pointer);
    if (!is_derived(pointer))
        return ir_convert(&b, IR_SPACECAST, space, pointer);
    IrInst *twin = ir_new_inst(fn, pointer->op, space, pointer->arg_count);
    twin->flags = pointer->flags;
    twin->loc = pointer->loc;
    ir_place(twin, pointer->block, pointer);
    return twin;
}

static void fill_twin(const Inference *inference, const IrInst *pointer, IrInst *twin)
{
    IrBuilder b = ir_builder_before(twin);
    for (uint32_t i = 0; i < pointer->arg_count; i++) {
        IrInst *arg = ir_arg(pointer, i);
        if (arg->type == IR_PTR)
            arg = in_space(inference, arg, twin->type);
        else if (pointer->op == IR_PTRADD && is_narrow(twin->type))
            arg = arg->op == IR_CONST ? ir_const(b.fn, IR_I32, arg->as.bits) : ir_convert(&b, IR_TRUNC, IR_I32, arg);
        ir_add_arg(b.fn, twin, arg);
    }
}

/* Narrow pointers are ordered as signed, so that one just before the variable at address 0 is still below it. */
static void move_comparison(const Inference *inference, IrInst *compare, const IrInst *pointer)
{
    IrInst *x = ir_arg(compare, 0), *y = ir_arg(compare, 1);
    const IrInst *other = x == pointer ? y : x, *other_twin = twin_of(inference, other);
    IrType space = twin_of(inference, pointer)->type;
    if (is_nowhere(other) ? !origin_of(inference, pointer).may_be_null : !other_twin || other_twin->type != space)
        return;
    ir_set_arg(compare, 0, in_space(inference, x, space));
    ir_set_arg(compare, 1, in_space(inference, y, space));
    if (is_narrow(space) && compare->as.predicate != IR_EQUAL && compare->as.predicate != IR_NOT_EQUAL)
        compare->as.predicate |= IR_SIGNED;
}

static bool move_uses(const Inference *inference, IrInst *pointer, IrInst *twin)
{
    IrInstVec comparisons = {0};
    bool changed = false;
    IR_EACH_USE(use, pointer) {
        if (opt_is_address(use)) {
            opt_set_use(use, twin);
            changed = true;
        } else if (use->user->op == IR_ICMP) {
            VEC_PUSH(inference->scratch, &comparisons, use->user);
        }
    }
    for (uint32_t i = 0; i < comparisons.count; i++)
        if (ir_arg(comparisons.items[i], 0)->type == IR_PTR)
            move_comparison(inference, comparisons.items[i], pointer);
    return changed;
}

/* What still needs the generic pointer gets a cast of the twin. */
static void retire(const Inference *inference, IrInst *pointer, IrInst *twin)
{
    if (pointer->uses) {
        IrBuilder b = opt_builder_after(inference->fn, pointer);
        IrInst *generic = ir_convert(&b, IR_SPACECAST, IR_PTR, twin);
        generic->flags = inference->origins[pointer->id].may_be_null ? 0 : IR_NOT_NULL;
        ir_replace_uses(pointer, generic);
    }
    ir_remove(pointer);
}

static bool rewrite(Inference *inference)
{
    IrInstVec moved = {0};
    bool changed = false;
    for (uint32_t i = 0; i < inference->pointers.count; i++) {
        IrInst *pointer = inference->pointers.items[i];
        IrType space = inference->origins[pointer->id].space;
        if (space != IR_VOID && space != IR_PTR) {
            inference->twins[pointer->id] = make_twin(inference->fn, pointer, space);
            VEC_PUSH(inference->scratch, &moved, pointer);
        }
    }
    for (uint32_t i = 0; i < moved.count; i++)
        if (is_derived(moved.items[i]))
            fill_twin(inference, moved.items[i], twin_of(inference, moved.items[i]));
    for (uint32_t i = 0; i < moved.count; i++)
        changed |= move_uses(inference, moved.items[i], twin_of(inference, moved.items[i]));
    for (uint32_t i = moved.count; i--;)
        if (is_derived(moved.items[i]))
            retire(inference, moved.items[i], twin_of(inference, moved.items[i]));
    return changed;
}

/* Returns whether any access is still generic. */
static bool survey(Inference *inference)
{
    IrBlockVec order = ir_block_order(inference->fn, inference->scratch);
    bool has_generic_access = false;
    for (uint32_t i = 0; i < order.count; i++) {
        IR_EACH_INST(inst, order.items[i]) {
            if (inst->op == IR_CALL ||
                (inst->op == IR_SPACECAST && (is_narrow(inst->type) || is_narrow(ir_arg(inst, 0)->type))))
                inference->all_are_global = false;
            if (inst->type != IR_PTR)
                continue;
            VEC_PUSH(inference->scratch, &inference->pointers, inst);
            IR_EACH_USE(use, inst)
                has_generic_access |= opt_is_address(use);
        }
    }
    return has_generic_access;
}

static bool infer_once(IrFunc *fn, Arena *scratch)
{
    Inference inference = {fn, scratch, fn->is_kernel, .value_count = fn->value_ids};
    if (!survey(&inference))
        return false;
    inference.origins = ARENA_ARRAY(scratch, Origin, fn->value_ids);
    inference.twins = ARENA_ARRAY(scratch, IrInst *, fn->value_ids);
    propagate(&inference);
    return rewrite(&inference);
}

/* A round can show that a load is from constant memory, or remove the last cast of a shared pointer. */
bool opt_infer_spaces(IrFunc *fn, const PassContext *context)
{
    enum { MAX_ROUNDS = 3 };
    bool changed = ir_remove_unreachable_blocks(fn, context->scratch);
    for (uint32_t round = 0; round < MAX_ROUNDS && infer_once(fn, context->scratch); round++) {
        pass_run(context, opt_remove_dead_code, fn);
        changed = true;
    }
    return changed;
}
