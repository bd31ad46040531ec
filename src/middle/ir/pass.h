/* pass.h - what every pass over the IR is given. Each returns whether it changed anything. */
#ifndef BARRACUDA_IR_PASS_H
#define BARRACUDA_IR_PASS_H
#include "base/diag.h"
#include "middle/ir/ir.h"
#include "target/isa/processor.h"

typedef struct PassContext PassContext;
typedef bool FunctionPass(IrFunc *fn, const PassContext *context);
typedef bool ModulePass(IrModule *module, const PassContext *context);

struct PassContext {
    Arena *scratch; /* nothing taken from it outlives the pass */
    Diags *diags;
    const Processor *processor;
    bool optimise; /* false at -O0 */
    /* The driver's side of pass_run. Both are NULL where a test calls a pass directly. */
    struct Runner *runner;
    bool (*run_inner)(const PassContext *context, FunctionPass *pass, IrFunc *fn);
};

/* How one pass runs another. It goes through driver/passes.def, so the other can be disabled, timed and dumped. */
static inline bool pass_run(const PassContext *context, FunctionPass *pass, IrFunc *fn)
{
    return context->run_inner ? context->run_inner(context, pass, fn) : pass(fn, context);
}
#endif
