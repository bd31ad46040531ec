/* Tables of virtual functions. As in the Itanium ABI, an object points just past a header whose first word leads back
 * to the whole object. The host never calls through them, so a destructor has only one slot. */
#include "front/lower/emitter.h"

typedef struct {
    FunctionVec slots; /* the function that introduced each */
    Map tables;        /* of a whole object of the class, by the offset of the base that uses each */
} ClassTables;

typedef struct {
    Function *function;
    uint64_t offset; /* of its class in the whole object */
} Overrider;

static bool overrides(const Function *function, const Function *other)
{
    for (uint32_t i = 0; i < function->overrides.count; i++)
        if (overrides(function->overrides.items[i], other))
            return true;
    return function == other;
}

/* A function with a covariant result gets a slot of its own too, since its callers expect no adjustment. */
static uint32_t find_slot(FunctionVec slots, const Function *function)
{
    uint32_t slot = 0;
    while (slot < slots.count &&
           !(overrides(function, slots.items[slot]) && function->type->target == slots.items[slot]->type->target))
        slot++;
    return slot;
}

static ClassTables *tables_of(Lowering *l, const Class *class)
{
    ClassTables *tables = map_get(&l->classes, POINTER_KEY(class));
    if (tables)
        return tables;
    tables = ARENA_NEW(l->arena, ClassTables);
    if (class->layout->primary_base != NO_PRIMARY_BASE) {
        FunctionVec inherited = tables_of(l, class->bases.items[class->layout->primary_base].class)->slots;
        for (uint32_t i = 0; i < inherited.count; i++)
            VEC_PUSH(l->arena, &tables->slots, inherited.items[i]);
    }
    for (uint32_t i = 0; i < class->virtuals.count; i++)
        if (find_slot(tables->slots, class->virtuals.items[i]) == tables->slots.count)
            VEC_PUSH(l->arena, &tables->slots, class->virtuals.items[i]);
    *map_slot(l->arena, &l->classes, POINTER_KEY(class)) = tables;
    return tables;
}

/* Searches `class`, which lies at `offset`, for the last function to override `original` in its own subobject. */
static Overrider final_overrider(const Class *class, uint64_t offset, Overrider original)
{
    if (class == decl_class(&original.function->decl))
        return offset == original.offset ? original : (Overrider){0};
    Overrider found = {0};
    for (uint32_t i = 0; !found.function && i < class->bases.count; i++)
        found = final_overrider(class->bases.items[i].class, offset + layout_base_offset(class, i), original);
    for (uint32_t i = 0; found.function && i < class->virtuals.count; i++)
        if (overrides(class->virtuals.items[i], original.function))
            return (Overrider){class->virtuals.items[i], offset};
    return found;
}

/* Negative if it is not a base. */
static int64_t offset_of_base(const Class *derived, const Class *base)
{
    for (uint32_t i = 0; derived != base && i < derived->bases.count; i++) {
        int64_t offset = offset_of_base(derived->bases.items[i].class, base);
        if (offset >= 0)
            return offset + (int64_t)layout_base_offset(derived, i);
    }
    return derived == base ? 0 : -1;
}

/* Starts a function with the parameters of `model`, and gives the position of `this` among them. */
static IrBuilder start_thunk(Lowering *l, const Function *model, const char *kind, uint32_t *self)
{
    IrFunc *thunk = declare_like(l, model, kind);
    thunk->linkage = IR_LINK_INTERNAL;
    *self = lives_in_memory(model->type->target);
    return ir_builder_at_end(ir_add_block(thunk, NULL), thunk->loc);
}

static void finish_thunk(IrBuilder *b, IrInst *callee, uint32_t self, int64_t self_offset, int64_t result_offset)
{
    IrFunc *thunk = b->fn;
    IrInst *adjusted = thunk->params.items[self].value;
    if (self_offset)
        adjusted = ir_binary_const(b, IR_PTRADD, adjusted, (uint64_t)self_offset);
    IrInst *call = ir_build(b, IR_CALL, thunk->result, 1, &callee);
    for (uint32_t i = 0; i < thunk->params.count; i++)
        ir_add_arg(thunk, call, i == self ? adjusted : thunk->params.items[i].value);
    IrInst *result = emit_offset_unless_null(b, call, result_offset);
    ir_build(b, IR_RETURN, IR_VOID, thunk->result != IR_VOID, &result);
}

static IrFunc *slot_function(Lowering *l, const Class *whole, Overrider original)
{
    Overrider overrider = final_overrider(whole, 0, original);
    Function *function = overrider.function;
    ASSERT(function);
    if (function->is_pure || function->is_deleted || !(function->targets & TARGET_DEVICE))
        return NULL;
    const Type *result = function->type->target, *expected = original.function->type->target;
    int64_t self_offset = (int64_t)(overrider.offset - original.offset);
    int64_t result_offset = result->unqualified == expected->unqualified
                                ? 0
                                : offset_of_base(result->target->class, expected->target->class);
    IrFunc *target = function_symbol(l, function);
    if (!self_offset && !result_offset)
        return target;
    uint32_t self;
    IrBuilder b = start_thunk(l, function, "thunk", &self);
    finish_thunk(&b, ir_func_address(b.fn, target), self, self_offset, result_offset);
    return b.fn;
}

typedef struct {
    uint64_t offset;
    const Class *class;
} Subobject;

static void match_subobject(void *context, const Type *type, uint64_t offset)
{
    Subobject *wanted = context;
    if (offset == wanted->offset)
        wanted->class = type->class;
}

IrGlobal *vtable_symbol(Lowering *l, const Class *whole, uint64_t base_offset)
{
    Map *tables = &tables_of(l, whole)->tables;
    IrGlobal *table = map_get(tables, base_offset);
    if (table)
        return table;
    Subobject base = {base_offset, whole};
    layout_each_vtable_pointer(whole, 0, match_subobject, &base);
    FunctionVec slots = tables_of(l, base.class)->slots;
    table = new_constant_data(l, ".vtable", VTABLE_HEADER + (uint64_t)slots.count * POINTER_BYTES, POINTER_BYTES);
    uint64_t to_whole = 0 - base_offset;
    table->bytes = memcpy(arena_alloc(l->module->arena, table->size), &to_whole, sizeof to_whole);
    table->source_name = arena_printf(l->module->arena, "vtable for %s", decl_text(l->arena, &whole->decl));
    table->loc = whole->decl.loc;
    *map_slot(l->arena, tables, base_offset) = table;
    for (uint32_t i = 0; i < slots.count; i++) {
        IrPointerInit slot = {.offset = VTABLE_HEADER + (uint64_t)i * POINTER_BYTES};
        slot.func = slot_function(l, whole, (Overrider){slots.items[i], base_offset});
        if (slot.func)
            VEC_PUSH(l->module->arena, &table->pointers, slot);
    }
    return table;
}

IrInst *load_virtual(Lowering *l, IrBuilder *b, IrInst *self, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    uint32_t slot = find_slot(tables_of(l, class)->slots, function);
    IrInst *table = ir_load(b, IR_PTR, self, MIN(class->layout->alignment, POINTER_BYTES));
    IrInst *entry = ir_convert(b, IR_SPACECAST, IR_PTR_CONSTANT, table);
    entry->flags = IR_NOT_NULL;
    if (slot) {
        entry = ir_binary_const(b, IR_PTRADD, entry, (uint64_t)slot * POINTER_BYTES);
        entry->flags = IR_IN_BOUNDS;
    }
    return ir_load(b, IR_PTR, entry, POINTER_BYTES);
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
    finish_thunk(&b, load_virtual(l, &b, b.fn->params.items[self].value, function), self, 0, 0);
    *map_slot(l->arena, &l->dispatchers, POINTER_KEY(function)) = b.fn;
    return b.fn;
}
