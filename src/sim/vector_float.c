/* vector_float.c - the loops of vector_float.def. */
#include "sim/formula.h"

#define FORMULA_ROWS "sim/vector_float.def"
#define FORMULA_TABLE float_formulas
#include "sim/formula_table.h"
