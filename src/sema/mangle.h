/* mangle.h - the Itanium names of functions and variables, as nvcc gives them. */
#ifndef BARRACUDA_SEMA_MANGLE_H
#define BARRACUDA_SEMA_MANGLE_H
#include "sema/unit.h"

const char *mangle_function(Unit *unit, const Function *function);
const char *mangle_variable(Unit *unit, const Variable *variable);
#endif
