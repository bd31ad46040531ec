/* Finds the functions and variables that the kernels can reach, numbers their symbols, and gives shared variables
 * their offsets. */
#include "back/mir/layout.h"

#include <inttypes.h>

enum { LEAST_STACK_ALIGNMENT = 16 };
#define NO_SYMBOL UINT32_MAX

typedef struct {
    Layout *layout;
    Diags *diags;
    bool is_complete;
} Collector;

static void reach_function(Collector *c, IrFunc *fn, SourceLoc use)
{
    Layout *layout = c->layout;
    if (layout->function_symbols[fn->index] != NO_SYMBOL)
        return;
    layout->function_symbols[fn->index] = layout->functions.count;
    if (fn->first) {
        VEC_PUSH(layout->arena, &layout->functions, fn);
        return;
    }
    diag_error(c->diags, use, "device function '%s' is used but not defined", fn->source_name);
    c->is_complete = false;
}

static void reach_variable(Collector *c, const IrGlobal *global, SourceLoc use)
{
    if (global->pointer_type == IR_PTR_SHARED || c->layout->data_symbols[global->index] != NO_SYMBOL)
        return;
    c->layout->data_symbols[global->index] = c->layout->data.count;
    VEC_PUSH(c->layout->arena, &c->layout->data, global);
    if (global->is_declaration) {
        diag_error(c->diags, use, "device variable '%s' is used but not defined", global->source_name);
        c->is_complete = false;
    }
}

static void scan_function(Collector *c, const IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (value->uses && value->op == IR_FUNC)
            reach_function(c, value->as.func, value->uses->user->loc);
        else if (value->uses && value->op == IR_GLOBAL)
            reach_variable(c, value->as.global, value->uses->user->loc);
    }
}

static void scan_variable(Collector *c, const IrGlobal *global)
{
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        if (pointer->func) {
            reach_function(c, pointer->func, global->loc);
        } else if (pointer->global->pointer_type == IR_PTR_SHARED) {
            diag_error(c->diags, global->loc, "the address of shared variable '%s' cannot initialise '%s'",
                       pointer->global->source_name, global->source_name);
            c->is_complete = false;
        } else {
            reach_variable(c, pointer->global, global->loc);
        }
    }
}

HsacoSymbol layout_symbol(const Layout *layout, const IrGlobal *global, const IrFunc *func)
{
    if (func)
        return (HsacoSymbol){HSACO_FUNCTION, layout->function_symbols[func->index]};
    return (HsacoSymbol){HSACO_DATA, layout->data_symbols[global->index]};
}

uint32_t layout_callee(const Layout *layout, const IrInst *call)
{
    const IrInst *callee = ir_arg(call, 0);
    return callee->op == IR_FUNC ? layout->function_symbols[callee->as.func->index] : layout->functions.count;
}

static HsacoData describe_variable(const Layout *layout, const IrGlobal *global)
{
    HsacoPointer *pointers = ARENA_ARRAY(layout->arena, HsacoPointer, global->pointers.count);
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        pointers[i] =
            (HsacoPointer){pointer->offset, layout_symbol(layout, pointer->global, pointer->func), pointer->addend};
    }
    return (HsacoData){.name = global->name,
                       .bytes = global->bytes,
                       .size = global->size,
                       .alignment = global->align,
                       .is_writable = !global->is_immutable,
                       .is_exported = global->is_host_visible,
                       .pointers = pointers,
                       .pointer_count = global->pointers.count};
}

static void add_shared_variables(Arena *arena, GlobalVec *variables, Map *seen, const IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (!value->uses || value->op != IR_GLOBAL || value->type != IR_PTR_SHARED)
            continue;
        void **slot = map_slot(arena, seen, value->as.global->index);
        if (!*slot)
            VEC_PUSH(arena, variables, value->as.global);
        *slot = value->as.global;
    }
}

static void note_callee(Layout *layout, const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_THREAD_ID || inst->op == IR_BLOCK_ID || inst->op == IR_BLOCK_DIM ||
                inst->op == IR_GRID_DIM || inst->op == IR_COOPERATIVE || inst->op == IR_SHARED_BYTES)
                layout->callees_read_launch = true;
            else if (inst->op == IR_ALLOCA)
                layout->stack_alignment = MAX(layout->stack_alignment, inst->as.slot.align);
        }
    }
}

static void note_callees(Layout *layout)
{
    Map seen = {0};
    layout->stack_alignment = LEAST_STACK_ALIGNMENT;
    for (uint32_t i = 0; i < layout->functions.count; i++) {
        const IrFunc *fn = layout->functions.items[i];
        if (fn->is_kernel)
            continue;
        note_callee(layout, fn);
        add_shared_variables(layout->arena, &layout->callee_shared, &seen, fn);
    }
    for (uint32_t i = 0; i < layout->callee_shared.count; i++)
        layout->callees_read_launch |= layout->callee_shared.items[i]->is_declaration;
}

/* A kernel that is not legal yet may come to name any __constant__ variable: see legalize_constant_tests. */
static bool is_root(const IrGlobal *global)
{
    return (global->is_host_visible || global->is_in_bank) && !global->is_declaration;
}

static uint32_t *no_symbols(Arena *arena, uint32_t count)
{
    return memset(ARENA_ARRAY(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

bool layout_module(Layout *layout, const IrModule *module, HsacoInput *object, Diags *diags)
{
    Arena *arena = module->arena;
    *layout = (Layout){.arena = arena,
                       .function_symbols = no_symbols(arena, module->funcs.count),
                       .data_symbols = no_symbols(arena, module->globals.count)};
    Collector c = {layout, diags, .is_complete = true};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (module->funcs.items[i]->is_kernel && module->funcs.items[i]->first)
            reach_function(&c, module->funcs.items[i], 0);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (is_root(module->globals.items[i]))
            reach_variable(&c, module->globals.items[i], 0);
    for (uint32_t functions = 0, variables = 0;
         functions < layout->functions.count || variables < layout->data.count;) {
        if (functions < layout->functions.count)
            scan_function(&c, layout->functions.items[functions++]);
        else
            scan_variable(&c, layout->data.items[variables++]);
    }
    for (uint32_t i = 0; c.is_complete && i < layout->data.count; i++)
        VEC_PUSH(arena, &object->data, describe_variable(layout, layout->data.items[i]));
    note_callees(layout);
    return c.is_complete;
}

bool makes_calls(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_CALL)
                return true;
    return false;
}

static void report_too_much_shared(const IrFunc *fn, const GlobalVec *variables, uint64_t bytes, Diags *diags)
{
    const IrGlobal *largest = variables->items[0];
    for (uint32_t i = 1; i < variables->count; i++)
        if (variables->items[i]->size > largest->size)
            largest = variables->items[i];
    diag_error(diags, fn->loc, "'%s' needs %" PRIu64 " bytes of shared memory, and a block can have %d",
               fn->source_name, bytes, MAX_LDS_BYTES);
    diag_note(diags, largest->loc, "'%s' takes %" PRIu64 " bytes; shrink it or move it to global memory",
              largest->source_name, largest->size);
}

bool layout_shared(Layout *layout, const IrFunc *fn, Arena *arena, Diags *diags)
{
    layout->shared_offsets = ARENA_ARRAY(arena, uint32_t, fn->module->globals.count);
    GlobalVec variables = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < layout->callee_shared.count && (!fn->is_kernel || i || makes_calls(fn)); i++) {
        VEC_PUSH(arena, &variables, layout->callee_shared.items[i]);
        *map_slot(arena, &seen, VEC_LAST(&variables)->index) = layout;
    }
    add_shared_variables(arena, &variables, &seen, fn);

    uint64_t bytes = 0;
    uint32_t dynamic_alignment = 1;
    for (uint32_t i = 0; i < variables.count; i++) {
        const IrGlobal *variable = variables.items[i];
        if (variable->is_declaration) {
            /* This is `extern __shared__`. Programs cast it to vector types, whatever they declared it as, so it
             * gets 16 bytes at least. */
            dynamic_alignment = MAX(MAX(dynamic_alignment, variable->align), 16);
            continue;
        }
        bytes = align_up(bytes, variable->align);
        layout->shared_offsets[variable->index] = (uint32_t)bytes;
        bytes += variable->size;
    }
    bytes = align_up(bytes, dynamic_alignment);
    layout->shared = variables;
    layout->shared_bytes = (uint32_t)bytes;
    if (bytes > MAX_LDS_BYTES)
        report_too_much_shared(fn, &variables, bytes, diags);
    return bytes <= MAX_LDS_BYTES;
}
