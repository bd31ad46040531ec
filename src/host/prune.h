/* prune.h - erases the templates and inline functions of the C++ library that the program has no way to use.
 *
 * Most of the host compiler's time goes to parsing the library, and most of the library is never named. A declaration
 * stays if its name is spelt anywhere that stays, so all the overloads and specialisations of a name stay or go
 * together, and no choice among them can change. */
#ifndef BARRACUDA_HOST_PRUNE_H
#define BARRACUDA_HOST_PRUNE_H
#include "host/editor.h"

void prune_library(Editor *editor);
#endif
