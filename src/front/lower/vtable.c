/* Virtual tables. As in the Itanium ABI, an object points just past a header (see layout.h). The host never uses them,
 * so a destructor has only one slot, and each table serves one place in one class, which makes every thunk's
 * adjustment of `this` a constant. */
#include "front/lower/emitter.h"

/* What a class's tables hold. Each list starts with that of its primary base. */
typedef struct {
    FunctionVec slots; /* the function that introduced each */
    VEC(const Class *) virtual_bases;
} TableShape;

/* A function with a covariant result gets a slot of its own too, since its callers expect no adjustment. */
static uint32_t find_slot(FunctionVec slots, const Function *function)
{
    uint32_t slot = 0;
    while (slot < slots.count && !(function_overrides(function, slots.items[slot]) &&
                                   function->type->target == slots.items[slot]->type->target))
        slot++;
    return slot;
}

static uint32_t find_virtual_base(const TableShape *shape, const Class *base)
{
    uint32_t index = 0;
    while (index < shape->virtual_bases.count && shape->virtual_bases.items[index] != base)
        index++;
    return index;
}

static const TableShape *shape_of(Lowering *l, const Class *class)
{
    static const TableShape none;
    TableShape *shape = map_get(&l->classes, POINTER_KEY(class));
    if (shape)
        return shape;
    shape = ARENA_NEW(l->arena, TableShape);
    const TableShape *inherited = class->layout->primary ? shape_of(l, class->layout->primary) : &none;
    for (uint32_t i = 0; i < inherited->slots.count; i++)
        VEC_PUSH(l->arena, &shape->slots, inherited->slots.items[i]);
    for (uint32_t i = 0; i < inherited->virtual_bases.count; i++)
        VEC_PUSH(l->arena, &shape->virtual_bases, inherited->virtual_bases.items[i]);
    for (uint32_t i = 0; i < class->virtuals.count; i++)
        if (find_slot(shape->slots, class->virtuals.items[i]) == shape->slots.count)
            VEC_PUSH(l->arena, &shape->slots, class->virtuals.items[i]);
    for (uint32_t i = 0; i < class->virtual_bases.count; i++)
        if (find_virtual_base(shape, class->virtual_bases.items[i]) == shape->virtual_bases.count)
            VEC_PUSH(l->arena, &shape->virtual_bases, class->virtual_bases.items[i]);
    *map_slot(l->arena, &l->classes, POINTER_KEY(class)) = shape;
    return shape;
}

static uint64_t header_size(const Class *class)
{
    return VTABLE_HEADER + (uint64_t) class->virtual_bases.count * POINTER_BYTES;
}

/* In bytes from where an object points. */
static int64_t entry_of_virtual_base(uint32_t index)
{
    return (VTABLE_OFFSET_TO_WHOLE - 1 - (int64_t)index) * POINTER_BYTES;
}

/* Starts a function with the parameters of `model`, and gives the position of `this` among them. */
static IrBuilder start_thunk(Lowering *l, const Function *model, const char *kind, uint32_t *self)
{
    IrFunc *thunk = declare_like(l, model, kind);
    thunk->linkage = IR_LINK_INTERNAL;
    *self = lives_in_memory(model->type->target);
    return ir_builder_at_end(ir_add_block(thunk, NULL), thunk->loc);
}

static IrInst *forward_call(IrBuilder *b, IrInst *callee, uint32_t self, int64_t self_offset)
{
    IrFunc *thunk = b->fn;
    IrInst *adjusted = thunk->params.items[self].value;
    if (self_offset)
        adjusted = ir_binary_const(b, IR_PTRADD, adjusted, (uint64_t)self_offset);
    IrInst *call = ir_build(b, IR_CALL, thunk->result, 1, &callee);
    for (uint32_t i = 0; i < thunk->params.count; i++)
        ir_add_arg(thunk, call, i == self ? adjusted : thunk->params.items[i].value);
    return call;
}

static void finish_thunk(IrBuilder *b, IrInst *result)
{
    ir_build(b, IR_RETURN, IR_VOID, b->fn->result != IR_VOID, &result);
}

/* What the slot that `introducer` began holds, in the table of `owner`. */
static IrFunc *slot_function(Lowering *l, Subobject view, Subobject owner, Function *introducer)
{
    Overrider original = {introducer, owner};
    while (original.owner.class != decl_class(&introducer->decl))
        original.owner = subobject_primary(original.owner);
    Overrider overrider = final_overrider(view, original);
    Function *function = overrider.function;
    ASSERT(function);
    if (function->is_pure || function->is_deleted || !(function->targets & TARGET_DEVICE))
        return NULL;
    const Type *result = function->type->target, *expected = introducer->type->target;
    bool is_covariant = result->unqualified != expected->unqualified;
    int64_t self_offset = (int64_t)(overrider.owner.offset - owner.offset);
    IrFunc *target = function_symbol(l, function);
    if (!self_offset && !is_covariant)
        return target;
    uint32_t self;
    IrBuilder b = start_thunk(l, function, "thunk", &self);
    IrInst *call = forward_call(&b, ir_func_address(b.fn, target), self, self_offset);
    finish_thunk(&b, is_covariant ? emit_to_base(l, &b, call, result->target->class, expected->target->class) : call);
    return b.fn;
}

static void put_offset(uint8_t *entry, uint64_t to, uint64_t from)
{
    memcpy(entry, &(uint64_t){to - from}, POINTER_BYTES);
}

static void put_function(Lowering *l, IrGlobal *table, uint64_t offset, IrFunc *function)
{
    if (function)
        VEC_PUSH(l->module->arena, &table->pointers, ((IrPointerInit){.offset = offset, .func = function}));
}

static IrGlobal *new_table(Lowering *l, Subobject view, Subobject owner)
{
    const TableShape *shape = shape_of(l, owner.class);
    uint64_t header = header_size(owner.class);
    IrGlobal *table =
        new_constant_data(l, ".vtable", header + (uint64_t)shape->slots.count * POINTER_BYTES, POINTER_BYTES);
    table->source_name = arena_printf(l->module->arena, "vtable for %s", decl_text(l->arena, &view.class->decl));
    table->loc = view.class->decl.loc;
    uint8_t *bytes = arena_alloc(l->module->arena, table->size);
    table->bytes = bytes;
    put_offset(bytes + header + (int64_t)VTABLE_OFFSET_TO_WHOLE * POINTER_BYTES, view.offset, owner.offset);
    for (uint32_t i = 0; i < shape->virtual_bases.count; i++)
        put_offset(bytes + header + entry_of_virtual_base(i),
                   layout_virtual_offset(view.whole, shape->virtual_bases.items[i]), owner.offset);
    if (view.class->deallocator && view.class->deallocator->body)
        put_function(l, table, header + (uint64_t)VTABLE_DEALLOCATOR * POINTER_BYTES,
                     function_symbol(l, view.class->deallocator));
    for (uint32_t i = 0; i < shape->slots.count; i++)
        put_function(l, table, header + (uint64_t)i * POINTER_BYTES,
                     slot_function(l, view, owner, shape->slots.items[i]));
    return table;
}

IrGlobal *vtable_symbol(Lowering *l, Subobject view, uint64_t offset)
{
    uint64_t key = hash_mix(hash_mix(0, POINTER_KEY(view.whole)), POINTER_KEY(view.class));
    void **table = map_slot(l->arena, &l->vtables, hash_mix(hash_mix(key, view.offset), offset));
    if (!*table) {
        const Subobject *owner = subobject_vtable_owners(l->arena, view).items;
        while (owner->offset != offset)
            owner++;
        *table = new_table(l, view, *owner);
    }
    return *table;
}

void set_vtable_pointers(Emitter *e)
{
    Subobjects owners = subobject_vtable_owners(e->arena, e->object);
    for (uint32_t i = 0; i < owners.count; i++) {
        Subobject owner = owners.items[i];
        Place table = place_of_global(e, vtable_symbol(e->lowering, e->object, owner.offset));
        Place pointer = place_offset(e, e->self, (int64_t)(owner.offset - e->object.offset));
        table = place_offset(e, table, (int64_t)header_size(owner.class));
        ir_store(&e->b, pointer.address, emit_generic(e, table.address), pointer.align);
    }
}

static IrInst *load_entry(IrBuilder *b, IrInst *self, const Class *class, int64_t offset, IrType type)
{
    IrInst *table = ir_load(b, IR_PTR, self, MIN(class->layout->base_alignment, POINTER_BYTES));
    IrInst *entry = ir_convert(b, IR_SPACECAST, IR_PTR_CONSTANT, table);
    entry->flags = IR_NOT_NULL;
    if (offset) {
        entry = ir_binary_const(b, IR_PTRADD, entry, (uint64_t)offset);
        entry->flags = IR_IN_BOUNDS;
    }
    return ir_load(b, type, entry, POINTER_BYTES);
}

IrInst *load_virtual(Lowering *l, IrBuilder *b, IrInst *self, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    return load_entry(b, self, class, (int64_t)find_slot(shape_of(l, class)->slots, function) * POINTER_BYTES, IR_PTR);
}

IrInst *load_virtual_offset(Lowering *l, IrBuilder *b, IrInst *self, const Class *class, const Class *base)
{
    return load_entry(b, self, class, entry_of_virtual_base(find_virtual_base(shape_of(l, class), base)), IR_I64);
}

/* A pointer to a virtual function holds a function that makes the virtual call, so a call through it tests nothing. */
IrFunc *method_pointer_symbol(Lowering *l, Function *function)
{
    if (!function->is_virtual)
        return function_symbol(l, function);
    IrFunc *dispatcher = map_get(&l->dispatchers, POINTER_KEY(function));
    if (dispatcher)
        return dispatcher;
    uint32_t self;
    IrBuilder b = start_thunk(l, function, "virtual", &self);
    finish_thunk(&b, forward_call(&b, load_virtual(l, &b, b.fn->params.items[self].value, function), self, 0));
    *map_slot(l->arena, &l->dispatchers, POINTER_KEY(function)) = b.fn;
    return b.fn;
}
