/* depend.h - the make rules of -MD and its kin. */
#ifndef BARRACUDA_DRIVER_DEPEND_H
#define BARRACUDA_DRIVER_DEPEND_H
#include "driver/driver.h"

/* The user's flags, with the -MF and -MT that making `target` implies. Empty if no rule is wanted. */
TextVec depend_flags(Driver *driver, const char *target);
/* Writes the rule that `flags` ask for, if any. Given no `input`, it adds to the host compiler's rule those of the
 * `headers` that only device code includes. */
void depend_write(Driver *driver, TextVec flags, const char *input, TextVec headers);
/* Changes a path in the rule that the host compiler wrote. */
void depend_rename(Driver *driver, TextVec flags, const char *from, const char *to);
#endif
