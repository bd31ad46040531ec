/* ssa.h - gives a variable that is set in several blocks its value anywhere, adding phis where values meet.
 *
 * Define it in all its blocks first, and keep the graph as it is while asking. A path without a definition gives an
 * undefined value. The cost is that of the blocks between the definitions and the questions. */
#ifndef BARRACUDA_IR_SSA_H
#define BARRACUDA_IR_SSA_H
#include "middle/ir/ir.h"

/* Start one as `IrVariable variable = {.scratch = scratch, .type = type}`. */
typedef struct {
    Arena *scratch;
    IrType type;
    Map at_end, at_start; /* by block id */
    Map replacements;     /* of the phis that turned out to merge one value */
    IrInstVec new_phis;
} IrVariable;

/* The variable holds `value` at the end of `block`. */
void ir_variable_define(IrVariable *variable, const IrBlock *block, IrInst *value);
IrInst *ir_variable_at_end(IrVariable *variable, IrBlock *block);
/* What it holds before any definition in `block`. */
IrInst *ir_variable_at_start(IrVariable *variable, IrBlock *block);
/* Makes `use` read the variable. If its block has a definition, that must come before the use. */
void ir_variable_rewrite(IrVariable *variable, IrUse *use);
/* The one value other than itself that a phi merges, or NULL if there are several. */
IrInst *ir_phi_only_value(const IrInst *phi);
#endif
