/* leftovers.h - however the compiler ends, its temporary folder goes and the command that it runs stops. */
#ifndef BARRACUDA_DRIVER_LEFTOVERS_H
#define BARRACUDA_DRIVER_LEFTOVERS_H
#include "base/base.h"

/* Called once, before the rest. Only one thread may leave signals unblocked. */
void leftovers_watch(void);
/* As mkdtemp. The folder and its files last until exit or a signal. There can be only one. */
const char *leftovers_make_folder(const char *pattern);
/* Runs a command to its end. Returns 0, or the reason that it could not run. */
int leftovers_run(char **words, int *status);
#endif
