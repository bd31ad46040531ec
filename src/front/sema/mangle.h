/* mangle.h - the Itanium names of functions and variables, as nvcc gives them. */
#ifndef BARRACUDA_SEMA_MANGLE_H
#define BARRACUDA_SEMA_MANGLE_H
#include "front/sema/unit.h"

const char *mangle_function(Unit *unit, const Function *function);
const char *mangle_variable(Unit *unit, const Variable *variable);
/* Whether the name of a function or variable mentions something that belongs to one file, such as a template argument
 * from an unnamed namespace. In another file the same name then means something else. */
bool mangle_is_file_local(Unit *unit, const Decl *decl);
#endif
