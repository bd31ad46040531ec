#include "tests/support/legal.h"
#include "back/legalize/legalize.h"
#include "driver/pass_table.h"
#include "middle/ir/verify.h"
#include "tests/support/ir_text.h"

static void require(const char *fault, const IrFunc *fn, const char *text)
{
    if (fault)
        internal_error("%s\nfrom:\n%s\nto:\n%s", fault, text, func_to_text(fn->module->arena, fn));
}

IrModule *legal_module(Arena *arena, const char *text, const char *processor, bool optimise)
{
    StepVec steps = pass_steps(arena);
    IrModule *module = module_from_text(arena, text);
    Arena scratch = {0};
    PassContext context = {.scratch = &scratch, .processor = processor_named(processor), .optimise = optimise};
    for (const Step *step = steps.items; step->phase != PHASE_MACHINE; step++) {
        if (step->phase != PHASE_LEGALIZE || (step->when != ALWAYS && step->when != OPTIMISING))
            continue;
        bool changed_module = step->pass->on_module && step->pass->on_module(module, &context);
        for (uint32_t i = 0; i < module->funcs.count; i++) {
            IrFunc *fn = module->funcs.items[i];
            if (step->pass->on_function ? step->pass->on_function(fn, &context) : changed_module)
                require(ir_verify_func(fn, &scratch), fn, text);
            arena_reset(&scratch);
        }
    }
    for (uint32_t i = 0; i < module->funcs.count; i++)
        require(legalize_verify(module->funcs.items[i], &context), module->funcs.items[i], text);
    arena_free(&scratch);
    return module;
}
