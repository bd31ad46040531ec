/* emit.c - the order of the passes. */
#include "back/emit/pass.h"

static const struct {
    const char *name;
    void (*run)(Emitter *emitter);
    bool is_optional;
} passes[] = {
    {"expand", emit_expand, false},   {"shrink", emit_shrink, false},
    {"pair", emit_pair, true},        {"waits", emit_waits, false}, /* from here on nothing moves */
    {"hazards", emit_hazards, false}, {"clauses", emit_clauses, true},
    {"delays", emit_delays, true},    {"far-branches", emit_far_branches, false},
};

const char *emit_pass_name(size_t index, bool *is_optional)
{
    *is_optional = index < COUNT_OF(passes) && passes[index].is_optional;
    return index < COUNT_OF(passes) ? passes[index].name : index == COUNT_OF(passes) ? "assemble" : NULL;
}

static void finish_pass(const EmitModule *module, const EmitFunction *function, const char *pass, bool ran)
{
    const EmitWatcher *watcher = module->watcher;
    if (watcher)
        watcher->after_pass(watcher->context, pass, ran, module, (uint32_t)(function - module->functions.items));
}

static void run_passes(EmitModule *module, EmitFunction *function, Arena *scratch)
{
    Emitter emitter = {.processor = module->object.processor, .scratch = scratch, .function = function};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        bool runs =
            !passes[i].is_optional || (module->optimize && !emit_watcher_skips(module->watcher, passes[i].name));
        internal_error_context(passes[i].name, function->name);
        if (runs)
            passes[i].run(&emitter);
        finish_pass(module, function, passes[i].name, runs);
    }
    EmitCode *code = &function->code;
    code->items = arena_copy(module->arena, code->items, code->count * sizeof *code->items);
    code->capacity = code->count;
}

void emit_encode(EmitModule *module)
{
    Arena scratch = {0};
    module->object.text.arena = module->arena;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        EmitFunction *function = &module->functions.items[i];
        run_passes(module, function, &scratch);
        internal_error_context("assemble", function->name);
        emit_assemble(module, function, &scratch);
        finish_pass(module, function, "assemble", true);
        arena_reset(&scratch);
    }
    if (module->verify)
        emit_verify(module, &scratch);
    internal_error_context(NULL, NULL);
    arena_free(&scratch);
}
