/* verify.h - check that IR keeps every rule of ir.h and ops.def: links, types, and that definitions dominate uses. */
#ifndef BARRACUDA_IR_VERIFY_H
#define BARRACUDA_IR_VERIFY_H
#include "middle/ir/ir.h"

/* These return NULL if all is well, or else a description of the first fault, which lives in `scratch`. */
const char *ir_verify_func(IrFunc *fn, Arena *scratch);
const char *ir_verify_module(const IrModule *module, Arena *scratch);
/* The rule that the types or the attribute of this instruction break, or NULL. */
const char *ir_verify_types(const IrInst *inst);
/* A fault of an instruction, in the words of the functions above. */
const char *ir_describe_fault(Arena *arena, const IrInst *inst, const char *fault);
#endif
