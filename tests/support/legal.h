/* legal.h - legalisation on its own, without the optimiser, for tests. */
#ifndef BARRACUDA_TESTS_LEGAL_H
#define BARRACUDA_TESTS_LEGAL_H
#include "middle/ir/ir.h"

/* Parses the text and runs every pass of legalize.h. If a verifier objects, the test program ends. */
IrModule *legal_module(Arena *arena, const char *text, const char *processor, bool optimise);
#endif
