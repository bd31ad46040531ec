/* Whether an address is in constant memory. The hardware has no such space, so the address is compared with each
 * __constant__ variable. That waits until now, when any separately compiled files have been linked. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"

static bool asks_for_constant_memory(const IrInst *inst)
{
    return inst->op == IR_IN_BANK;
}

static IrInst *lies_within(IrBuilder *b, IrInst *address, IrGlobal *variable)
{
    IrInst *start = ir_convert(b, IR_BITCAST, IR_I64, ir_global_address(b->fn, variable));
    return expand_compare_const(b, IR_LESS, ir_binary(b, IR_SUB, address, start), variable->size);
}

bool legalize_constant_tests(IrFunc *fn, const PassContext *context)
{
    IrInstVec tests = expand_collect(fn, context->scratch, asks_for_constant_memory);
    for (uint32_t i = 0; i < tests.count; i++) {
        IrBuilder b = ir_builder_before(tests.items[i]);
        IrInst *address = ir_arg(tests.items[i], 0), *is_found = ir_const(fn, IR_I1, 0);
        for (uint32_t g = 0; g < fn->module->globals.count; g++)
            if (fn->module->globals.items[g]->is_in_bank)
                is_found = ir_binary(&b, IR_OR, is_found, lies_within(&b, address, fn->module->globals.items[g]));
        ir_replace(tests.items[i], is_found);
    }
    return tests.count;
}
