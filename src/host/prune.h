/* prune.h - erases the declarations of system headers that the program has no way to use.
 *
 * Most of the host compiler's time goes to parsing libraries, and most of a library is never named. A declaration
 * stays if its name is spelt anywhere that stays, so the overloads and specialisations of a name stay or go together,
 * and no choice among them can change. The exception is one that only a class's instances can reach:
 *
 *     template <class T> struct hash<optional<T>> { ... };     // stays only if `optional` is spelt too
 *
 * This comes after rewriting, so that what only device code names goes as well. */
#ifndef BARRACUDA_HOST_PRUNE_H
#define BARRACUDA_HOST_PRUNE_H
#include "host/editor.h"

void prune_library(Editor *editor);
#endif
