/* vector_integer.c - the loops of vector_integer.def. */
#include "sim/formula.h"

#define FORMULA_ROWS "sim/vector_integer.def"
#define FORMULA_TABLE integer_formulas
#include "sim/formula_table.h"
