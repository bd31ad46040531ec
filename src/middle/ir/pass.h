/* pass.h - what every pass over the IR is given. Each returns whether it changed anything. */
#ifndef BARRACUDA_IR_PASS_H
#define BARRACUDA_IR_PASS_H
#include "base/diag.h"
#include "middle/ir/ir.h"
#include "target/isa/processor.h"

typedef struct {
    Arena *scratch; /* nothing taken from it outlives the pass */
    Diags *diags;
    const Processor *processor;
    bool optimise; /* false at -O0 */
} PassContext;

typedef bool FunctionPass(IrFunc *fn, const PassContext *context);
typedef bool ModulePass(IrModule *module, const PassContext *context);
#endif
