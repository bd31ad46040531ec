/* The last pass: it marks the divergent values, and gives everything its final id. */
#include "back/legalize/legalize.h"
#include "middle/ir/uniformity.h"

bool legalize_divergence(IrFunc *fn, const PassContext *context)
{
    ir_close_divergent_loops(fn, context->scratch);
    ir_renumber(fn);
    return true;
}
