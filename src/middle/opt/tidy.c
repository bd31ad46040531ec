/* The clean-up that lowering, inlining and unrolling all need. Its steps repeat, since each gives the others more to
 * do. In
 *
 *     int a[2], &r = a[n - n];  r = 1;
 *
 * mem2reg takes `r`, simplify then makes the index 0, which lets split take `a` apart, which gives mem2reg more. */
#include "middle/opt/opt.h"

/* Each step reuses the memory of the one before, while it is still in the cache. */
static bool step(FunctionPass *pass, IrFunc *fn, const PassContext *context)
{
    arena_reset(context->scratch);
    return pass_run(context, pass, fn);
}

bool opt_lift_locals(IrFunc *fn, const PassContext *context)
{
    bool changed = step(opt_mem2reg, fn, context);
    while (step(opt_split_locals, fn, context)) {
        step(opt_mem2reg, fn, context);
        changed = true;
    }
    return changed;
}

bool opt_tidy(IrFunc *fn, const PassContext *context)
{
    bool changed = pass_run(context, opt_lift_locals, fn);
    do {
        changed |= step(opt_simplify, fn, context);
        changed |= step(opt_remove_dead_code, fn, context);
        changed |= step(opt_simplify_cfg, fn, context);
    } while (pass_run(context, opt_lift_locals, fn));
    ir_renumber(fn);
    return changed;
}
