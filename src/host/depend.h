/* depend.h - the make rules of -MD and its kin. */
#ifndef BARRACUDA_HOST_DEPEND_H
#define BARRACUDA_HOST_DEPEND_H
#include "host/host.h"

/* The user's flags, with the -MF and -MT that making `target` implies. Empty if no rule is wanted. */
TextVec depend_flags(Arena *arena, TextVec given, const char *target);
/* Writes the rule that `flags` ask for, if any. Given no `input`, it adds to the host compiler's rule those of the
 * `headers` that only device code includes. */
void depend_write(Diags *diags, TextVec flags, const char *input, TextVec headers);
/* The file that `flags` send the rule to, or NULL. */
const char *depend_path(TextVec flags);
/* The rule with one path changed. */
const char *depend_rename(Arena *arena, const char *rule, const char *from, const char *to);
#endif
