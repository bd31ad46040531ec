/* print.h - the checked tree as indented text, one node to a line. */
#ifndef BARRACUDA_SEMA_PRINT_H
#define BARRACUDA_SEMA_PRINT_H
#include "front/sema/unit.h"

/* Prints the user's device variables and functions. With `is_explicit`, each expression shows its type and category,
 * and the loads, conversions and temporaries that checking added appear too. `locs`, unless NULL, gets the
 * SourceLoc of each line. */
void print_unit(Buffer *out, Unit *unit, bool is_explicit, IndexVec *locs);
#endif
