/* leftovers.h - however the compiler ends, its temporary folder goes and the commands that it runs stop. */
#ifndef BARRACUDA_HOST_LEFTOVERS_H
#define BARRACUDA_HOST_LEFTOVERS_H
#include "base/base.h"

#include <sys/types.h>

/* Called once, before the rest. Only one thread may leave signals unblocked. */
void leftovers_watch(void);
/* As mkdtemp. The folder and its files last until exit or a signal. There can be only one. */
const char *leftovers_make_folder(const char *pattern);
/* Starts a command, with its messages in the file `log` unless that is NULL. Returns 0, or the reason that it could
 * not.
 */
int leftovers_start(char **words, const char *log, pid_t *process);
/* Waits for its end. Returns 0, or the reason that it could not. */
int leftovers_wait(pid_t process, int *status);
#endif
