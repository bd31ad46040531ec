/* Turns a local array that is only ever given constants into a constant variable, which every thread shares. Otherwise
 * each thread would write the whole array to scratch memory, to read one element back.
 *
 *     char t[64];  t[0] = 1;  t[1] = 0;  ...  return t[i];    =>    const char t[64] = {1, 0, ...};  return t[i];
 *
 * The order of the stores does not matter, since a byte that has not been written yet may hold anything. */
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

/* `expose` does better with an array that has few elements. */
enum { MOST_EXPOSED_ELEMENTS = 16, LARGEST_TABLE = 1 << 16, MAX_DEPTH = 8 };

typedef struct {
    Arena *scratch;
    IrInst *slot;
    uint8_t *bytes;
    bool *is_written;
    IrInstVec stores, loads;
    bool is_indexed;
} Table;

static bool note_store(Table *t, IrInst *store, uint64_t offset)
{
    const IrInst *value = ir_arg(store, 1);
    uint32_t size = ir_type_bytes(value->type), end = t->slot->as.slot.size;
    if (value->op != IR_CONST || offset > end || size > end - offset)
        return false;
    if (!t->bytes) {
        t->bytes = ARENA_ARRAY(t->scratch, uint8_t, end);
        t->is_written = ARENA_ARRAY(t->scratch, bool, end);
    }
    for (uint32_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)(value->as.bits >> 8 * i);
        if (t->is_written[offset + i] && t->bytes[offset + i] != byte)
            return false;
        t->bytes[offset + i] = byte;
        t->is_written[offset + i] = true;
    }
    VEC_PUSH(t->scratch, &t->stores, store);
    return true;
}

/* Whether all uses of a pointer into the slot suit a table. It points to `offset` unless it `varies`. */
static bool survey(Table *t, const IrInst *pointer, uint64_t offset, bool varies, unsigned depth)
{
    IR_EACH_USE(use, pointer) {
        IrInst *user = use->user;
        bool suits = use == user->args && !(user->flags & IR_VOLATILE);
        if (suits && user->op == IR_LOAD) {
            VEC_PUSH(t->scratch, &t->loads, user);
            t->is_indexed |= varies && t->slot->as.slot.size > MOST_EXPOSED_ELEMENTS * ir_type_bytes(user->type);
        } else if (suits && user->op == IR_STORE) {
            suits = !varies && note_store(t, user, offset);
        } else if (suits && depth && user->op == IR_PTRADD && ir_arg(user, 1)->op == IR_CONST) {
            suits = survey(t, user, offset + (uint64_t)ir_signed_value(ir_arg(user, 1)), varies, depth - 1);
        } else {
            suits = suits && depth && (user->op == IR_PTRADD || user->op == IR_SPACECAST) &&
                    survey(t, user, offset, varies || user->op == IR_PTRADD, depth - 1);
        }
        if (!suits)
            return false;
    }
    return true;
}

/* The same place in the variable as `pointer` is in the slot. */
static IrInst *redirected(IrBuilder *b, const IrInst *pointer, IrGlobal *variable)
{
    if (pointer->op == IR_ALLOCA)
        return ir_global_address(b->fn, variable);
    IrInst *base = redirected(b, ir_arg(pointer, 0), variable);
    if (pointer->op == IR_SPACECAST)
        return base;
    return ir_binary(b, IR_PTRADD, base, ir_convert(b, IR_SEXT, IR_I64, ir_arg(pointer, 1)));
}

static void make_variable(IrFunc *fn, const Table *t)
{
    IrModule *module = fn->module;
    const char *name = arena_printf(module->arena, "%s.table.%u", fn->name, module->globals.count);
    IrGlobal *variable = ir_add_global(module, name, IR_PTR_CONSTANT);
    variable->loc = t->slot->loc;
    variable->linkage = IR_LINK_INTERNAL;
    variable->is_immutable = true;
    variable->size = t->slot->as.slot.size;
    variable->align = t->slot->as.slot.align;
    variable->bytes = arena_copy(module->arena, t->bytes, variable->size);
    for (uint32_t i = 0; i < t->loads.count; i++) {
        IrBuilder b = ir_builder_before(t->loads.items[i]);
        ir_set_arg(t->loads.items[i], 0, redirected(&b, ir_arg(t->loads.items[i], 0), variable));
    }
    for (uint32_t i = 0; i < t->stores.count; i++)
        ir_remove(t->stores.items[i]);
}

static bool share_tables_of(IrFunc *fn, const PassContext *context)
{
    VEC(Table) tables = {0};
    IR_EACH_INST(inst, fn->first) {
        Table t = {context->scratch, .slot = inst};
        if (inst->op == IR_ALLOCA && inst->as.slot.size <= LARGEST_TABLE && survey(&t, inst, 0, false, MAX_DEPTH) &&
            t.is_indexed && t.bytes)
            VEC_PUSH(context->scratch, &tables, t);
    }
    for (uint32_t i = 0; i < tables.count; i++)
        make_variable(fn, &tables.items[i]);
    return tables.count;
}

bool opt_share_tables(IrModule *module, const PassContext *context)
{
    bool changed = false;
    for (uint32_t f = 0; f < module->funcs.count; f++) {
        IrFunc *fn = module->funcs.items[f];
        if (fn->first && share_tables_of(fn, context))
            changed |= pass_run(context, opt_remove_dead_code, fn);
    }
    return changed;
}
