/* vector_compare.c - the loops of vector_compare.def. */
#include "sim/formula.h"

#define FORMULA_ROWS "sim/vector_compare.def"
#define FORMULA_TABLE compare_formulas
#include "sim/formula_table.h"
