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
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        IrFunc *fn = module->funcs.items[i];
        for (const Step *step = steps.items; step->phase != PHASE_MACHINE; step++) {
            bool is_wanted = step->phase == PHASE_LEGALIZE && (step->when == ALWAYS || step->when == OPTIMISING);
            if (is_wanted && step->pass->on_function(fn, &context))
                require(ir_verify_func(fn, &scratch), fn, text);
            arena_reset(&scratch);
        }
        require(legalize_verify(fn, &context), fn, text);
    }
    arena_free(&scratch);
    return module;
}
