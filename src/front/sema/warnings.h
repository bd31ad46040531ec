/* warnings.h - mistakes in device code that are legal C++, and that nvcc warns of unasked. */
#ifndef BARRACUDA_SEMA_WARNINGS_H
#define BARRACUDA_SEMA_WARNINGS_H
#include "front/sema/unit.h"

/* Looks through the checked functions, but for the library's. A template gets each warning once. */
void warn_of_mistakes(Unit *unit);

/* returns.c: whether the end of a function's body can be reached. In doubt, it cannot. */
bool body_may_run_off_end(Unit *unit, const Function *function);

/* format.c: what is wrong with a call of printf, and where; NULL if nothing is, or if the format is not a literal. */
const char *format_fault(Arena *arena, const Expr *call, SourceLoc *loc);
#endif
