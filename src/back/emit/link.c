/* link.c - joins the assembled functions into the text of one code object.
 *
 * Symbols were numbered before the kernels were optimised, so some are no longer needed: a table whose loads all
 * folded, or a virtual function that is now inlined. Those are dropped here, and the rest are numbered again. */
#include "back/emit/pass.h"
#include "target/hsaco/bus_map.h"

#define DROPPED UINT32_MAX

typedef struct {
    EmitModule *module;
    Arena *scratch;
    uint32_t *numbers[HSACO_DATA + 1]; /* the new ones, by kind and old number */
    VEC(HsacoSymbol) pending;
} Linker;

static void keep(Linker *linker, HsacoSymbol symbol)
{
    if (linker->numbers[symbol.kind][symbol.index] == DROPPED)
        VEC_PUSH(linker->scratch, &linker->pending, symbol);
    linker->numbers[symbol.kind][symbol.index] = 0;
}

static void keep_targets(Linker *linker, HsacoSymbol symbol)
{
    if (symbol.kind == HSACO_FUNCTION) {
        const EmitFunction *function = &linker->module->functions.items[symbol.index];
        for (uint32_t i = 0; i < function->fixups.count; i++)
            keep(linker, function->fixups.items[i].target);
    } else {
        const HsacoData *data = &linker->module->object.data.items[symbol.index];
        for (uint32_t i = 0; i < data->pointer_count; i++)
            keep(linker, data->pointers[i].target);
    }
}

static void find_needed(Linker *linker)
{
    const EmitModule *module = linker->module;
    for (uint32_t i = 0; i < module->object.kernels.count; i++)
        keep(linker, (HsacoSymbol){HSACO_FUNCTION, module->object.kernels.items[i].function});
    /* The loader fills in the bus map wherever it finds one, which is a waste if no code reads it. */
    for (uint32_t i = 0; i < module->object.data.count; i++)
        if (module->object.data.items[i].is_exported &&
            strcmp(module->object.data.items[i].name, BUS_MAP_VARIABLE) != 0)
            keep(linker, (HsacoSymbol){HSACO_DATA, i});
    while (linker->pending.count)
        keep_targets(linker, VEC_POP(&linker->pending));
}

static uint32_t *all_dropped(Arena *arena, uint32_t count)
{
    return memset(ARENA_ARRAY(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static void number_in_order(uint32_t *numbers, uint32_t count)
{
    for (uint32_t i = 0, next = 0; i < count; i++)
        if (numbers[i] != DROPPED)
            numbers[i] = next++;
}

/* Closes the gaps in a list that has an item for each old number, and returns how many are left. */
static uint32_t close_gaps(void *items, size_t item_size, const uint32_t *numbers, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i] != DROPPED)
            memmove((char *)items + kept++ * item_size, (char *)items + i * item_size, item_size);
    return kept;
}

static void drop_the_rest(const Linker *linker)
{
    EmitModule *module = linker->module;
    HsacoInput *object = &module->object;
    uint32_t *functions = linker->numbers[HSACO_FUNCTION], function_count = module->functions.count;
    uint32_t *data = linker->numbers[HSACO_DATA], data_count = object->data.count;
    number_in_order(functions, function_count);
    number_in_order(data, data_count);
    module->functions.count = close_gaps(module->functions.items, sizeof(EmitFunction), functions, function_count);
    object->data.count = close_gaps(object->data.items, sizeof(HsacoData), data, data_count);
    if (object->debug) {
        close_gaps(object->debug->functions, sizeof(HsacoFunctionSource), functions, function_count);
        close_gaps((void *)object->debug->data, sizeof(HsacoVariable *), data, data_count);
    }
    for (uint32_t i = 0; i < object->kernels.count; i++)
        object->kernels.items[i].function = functions[object->kernels.items[i].function];
}

static void renumber(const Linker *linker, HsacoSymbol *symbol)
{
    symbol->index = linker->numbers[symbol->kind][symbol->index];
}

static void link_function(const Linker *linker, const EmitFunction *function)
{
    EmitModule *module = linker->module;
    HsacoInput *object = &module->object;
    while (function->is_kernel && object->text.size % HSACO_ENTRY_ALIGNMENT)
        emit_write(object->processor, &object->text, object->text.size, &(IsaInst){.op = ISA_s_nop});
    uint32_t start = (uint32_t)object->text.size;
    buffer_append(&object->text, function->bytes, function->size);
    VEC_PUSH(module->arena, &object->functions, ((HsacoFunction){function->name, start, function->size}));
    for (uint32_t i = 0; i < function->fixups.count; i++) {
        HsacoFixup fixup = function->fixups.items[i];
        fixup.offset += start;
        fixup.pc += start;
        renumber(linker, &fixup.target);
        VEC_PUSH(module->arena, &object->fixups, fixup);
    }
    for (uint32_t i = 0; i < function->marks.count; i++) {
        HsacoMark mark = function->marks.items[i];
        mark.offset += start;
        VEC_PUSH(module->arena, &object->debug->marks, mark);
    }
    for (EmitInst *inst = function->code.items; inst && inst < function->code.items + function->code.count; inst++)
        if (inst->fixup == FIXUP_SYMBOL_LOW || inst->fixup == FIXUP_SYMBOL_HIGH)
            renumber(linker, &inst->symbol);
}

static void link_variable(const Linker *linker, HsacoData *data)
{
    HsacoPointer *pointers = arena_copy(linker->module->arena, data->pointers, data->pointer_count * sizeof *pointers);
    for (uint32_t i = 0; i < data->pointer_count; i++)
        renumber(linker, &pointers[i].target);
    data->pointers = pointers;
}

void emit_link(EmitModule *module, Arena *scratch)
{
    HsacoInput *object = &module->object;
    Linker linker = {module, scratch,
                     .numbers = {[HSACO_FUNCTION] = all_dropped(scratch, module->functions.count),
                                 [HSACO_DATA] = all_dropped(scratch, object->data.count)}};
    find_needed(&linker);
    drop_the_rest(&linker);
    object->text.arena = module->arena;
    for (uint32_t i = 0; i < module->functions.count; i++)
        link_function(&linker, &module->functions.items[i]);
    for (uint32_t i = 0; i < object->data.count; i++)
        link_variable(&linker, &object->data.items[i]);
}
