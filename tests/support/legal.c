#include "tests/support/legal.h"
#include "back/legalize/legalize.h"
#include "middle/ir/verify.h"
#include "tests/support/ir_text.h"

static void require(const char *fault, const IrFunc *fn, const char *text)
{
    if (fault)
        internal_error("%s\nfrom:\n%s\nto:\n%s", fault, text, func_to_text(fn->module->arena, fn));
}

IrModule *legal_module(Arena *arena, const char *text, const char *processor, bool optimise)
{
    static FunctionPass *const passes[] = {legalize_copies,   legalize_atomics,   legalize_switches,
                                           legalize_division, legalize_floats,    legalize_int64,
                                           legalize_graph,    legalize_calls,     legalize_merge_accesses,
                                           legalize_narrow,   legalize_divergence};
    IrModule *module = module_from_text(arena, text);
    Arena scratch = {0};
    PassContext context = {.scratch = &scratch, .processor = processor_named(processor), .optimise = optimise};
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        IrFunc *fn = module->funcs.items[i];
        for (size_t k = 0; k < COUNT_OF(passes); k++) {
            if (passes[k](fn, &context))
                require(ir_verify_func(fn, &scratch), fn, text);
            arena_reset(&scratch);
        }
        require(legalize_verify(fn, &context), fn, text);
    }
    arena_free(&scratch);
    return module;
}
