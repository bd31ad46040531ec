/* ir_text.h - IR from and to text, for tests. */
#ifndef BARRACUDA_TESTS_IR_TEXT_H
#define BARRACUDA_TESTS_IR_TEXT_H
#include "middle/ir/ir.h"

/* The text has no version line. If it does not parse or verify, the test program ends. */
IrModule *module_from_text(Arena *arena, const char *text);
/* Likewise without the version line. */
const char *module_to_text(Arena *arena, const IrModule *module);
const char *func_to_text(Arena *arena, const IrFunc *fn);
/* The test program ends if there is none. */
IrFunc *func_named(const IrModule *module, const char *name);
uint32_t count_op(const IrFunc *fn, IrOp op);
#endif
