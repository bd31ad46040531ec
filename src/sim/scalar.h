/* scalar.h - the rows of scalar.def, as code for the interpreter and as text for the translator. */
#ifndef BARRACUDA_SIM_SCALAR_H
#define BARRACUDA_SIM_SCALAR_H
#include "sim/step.h"

typedef struct {
    Handler *run;
    const char *result;
    const char *flag; /* SCC says whether it is not zero; of an instruction that writes EXEC, it is the new EXEC */
} ScalarFormula;

extern const ScalarFormula *const scalar_formulas[ISA_OP_COUNT];
#endif
