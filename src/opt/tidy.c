/* The clean-up that lowering, inlining and unrolling all need. Lifting a reference can expose the variable that it
 * names, and folding an index can expose an array, so the steps repeat. */
#include "opt/opt.h"

static bool lift_locals(IrFunc *fn, const PassContext *context)
{
    bool changed = opt_promote_locals(fn, context);
    while (opt_split_locals(fn, context)) {
        opt_promote_locals(fn, context);
        changed = true;
    }
    return changed;
}

bool opt_tidy(IrFunc *fn, const PassContext *context)
{
    bool changed = lift_locals(fn, context);
    do
        changed |= opt_simplify(fn, context);
    while (lift_locals(fn, context));
    changed |= opt_remove_dead_code(fn, context);
    changed |= opt_simplify_cfg(fn, context);
    ir_renumber(fn);
    return changed;
}
