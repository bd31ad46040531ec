/* PCIe carries only three atomics: add, swap and compare-and-swap. GFX11 may drop any other on memory that lies across
 * it, as managed and pinned memory do. So such an atomic looks its address up in the loader's map, and there takes the
 * system's scope, for which atomics.c makes a loop. The GPU's own memory keeps the hardware's instruction. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "target/hsaco/bus_map.h"

static bool is_in_variable(const IrInst *address)
{
    while (address->op == IR_PTRADD || address->op == IR_SPACECAST)
        address = ir_arg(address, 0);
    return address->op == IR_GLOBAL;
}

static bool may_be_dropped(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC || legal_atomic_is_expanded(inst) || legal_atomic_crosses_any_bus(inst))
        return false;
    const IrInst *address = ir_arg(inst, 0);
    return address->type != IR_PTR_SHARED && !is_in_variable(address);
}

IrGlobal *legalize_bus_map(IrModule *module)
{
    for (uint32_t i = module->globals.count; i--;)
        if (!strcmp(module->globals.items[i]->name, BUS_MAP_VARIABLE))
            return module->globals.items[i];
    IrGlobal *variable = ir_add_global(module, BUS_MAP_VARIABLE, IR_PTR_GLOBAL);
    variable->linkage = IR_LINK_INLINE;
    variable->is_host_visible = true;
    variable->size = variable->align = sizeof(uint64_t);
    return variable;
}

static IrInst *load_invariant(IrBuilder *b, IrType type, IrInst *address)
{
    IrInst *load = ir_load(b, type, address, ir_type_bytes(type));
    load->flags |= IR_INVARIANT;
    return load;
}

static IrInst *is_across_bus(IrBuilder *b, IrInst *map, IrInst *address)
{
    IrInst *granule = ir_binary_const(b, IR_LSHR, ir_convert(b, IR_BITCAST, IR_I64, address), BUS_GRANULE_BITS);
    IrInst *index = ir_binary_const(b, IR_AND, expand_low(b, granule), BUS_MAP_WORDS - 1);
    IrInst *offset = ir_convert(b, IR_ZEXT, IR_I64, ir_binary_const(b, IR_SHL, index, 2));
    IrInst *word = ir_binary(b, IR_PTRADD, ir_convert(b, IR_BITCAST, IR_PTR_GLOBAL, map), offset);
    return expand_compare_const(b, IR_NOT_EQUAL, load_invariant(b, IR_I32, word), 0);
}

static void add_path_across_bus(IrInst *atomic, IrGlobal *variable)
{
    IrBlock *head = atomic->block, *near = ir_split_block(atomic), *tail = ir_split_block(atomic->next);
    IrBlock *lookup = ir_add_block(head->func, head), *far = ir_add_block(head->func, near);
    IrBuilder b = ir_builder_at_end(head, atomic->loc);
    IrInst *address = ir_arg(atomic, 0), *map = load_invariant(&b, IR_I64, ir_global_address(b.fn, variable));
    ir_branch(&b, expand_compare_const(&b, IR_NOT_EQUAL, map, 0), lookup, near);
    b.block = lookup;
    ir_branch(&b, is_across_bus(&b, map, address), far, near);
    b.block = near;
    ir_jump(&b, tail);
    b.block = far;
    IrInst *old = ir_atomic(&b, atomic->as.memory.atomic, IR_SCOPE_SYSTEM, address, ir_arg(atomic, 1), NULL);
    ir_jump(&b, tail);
    if (!atomic->uses)
        return;
    IrInst *result = ir_phi(tail, atomic->type, atomic->loc);
    ir_replace_uses(atomic, result);
    ir_add_arg(b.fn, result, atomic);
    ir_add_arg(b.fn, result, old);
}

static void subtract_by_adding(IrInst *atomic)
{
    IrBuilder b = ir_builder_before(atomic);
    ir_set_arg(atomic, 1, expand_negate(&b, ir_arg(atomic, 1)));
    atomic->as.memory.atomic = IR_ATOMIC_ADD;
}

bool legalize_bus_atomics(IrFunc *fn, const PassContext *context)
{
    if (context->processor->generation != GFX11)
        return false;
    IrInstVec atomics = expand_collect(fn, context->scratch, may_be_dropped);
    for (uint32_t i = atomics.count; i--;) {
        IrInst *atomic = atomics.items[i];
        if (atomic->as.memory.atomic == IR_ATOMIC_SUB)
            subtract_by_adding(atomic);
        else
            add_path_across_bus(atomic, legalize_bus_map(fn->module));
    }
    return atomics.count;
}
